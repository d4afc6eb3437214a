//! Laying out a scene with the mouse. Every edit goes into the scene's file, which is then loaded as any other save is.

mod document;
mod edits;
mod entries;
mod painting;
mod shapes;

use std::path::Path;

use egui::{Event, Key, PointerButton, Pos2};

use self::document::Document;
pub use self::document::Way;
pub use self::edits::Edit;
pub use self::entries::{Address, as_number, list, number};
pub use self::shapes::{Kind, Shape};
use super::overlays::Pen;
use super::picking::{ground_at, under_pixel};
use super::show::Show;
use super::view::View;
use crate::error::{Error, Result};
use crate::math::{DT, Real, Vec3};
use crate::scene::Spot;
use crate::stage::Scenario;

/// Points of the window within which a handle is taken, and beyond which a press has become a drag.
const GRASP: f32 = 9.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Draw(Kind),
    /// For the chosen walker.
    Mark,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Chosen {
    Shape(Address),
    Walker(u32),
}

#[derive(Default)]
pub struct Editor {
    /// Whether it has the mouse.
    pub is_open: bool,
    pub chosen: Option<Chosen>,
    /// The one whose settings are on show, and who gets a route that is drawn.
    pub group: usize,
    /// The ground under the pointer.
    pub cursor: Option<Vec3>,
    pub shapes: Vec<Shape>,
    /// None for a run.
    pub document: Option<Document>,
    tool: Tool,
    /// Of what is being drawn.
    points: Vec<Vec3>,
    press: Option<Press>,
}

struct Press {
    at: Pos2,
    ground: Vec3,
    /// A shape, and the one point of it that is held unless all is.
    held: Option<(usize, Option<usize>)>,
}

/// What the editor makes of an event.
pub enum Reply {
    Ignored,
    Taken,
    Edit(Box<Edit>),
    Go(Way),
}

impl From<Option<Edit>> for Reply {
    fn from(edit: Option<Edit>) -> Self {
        edit.map_or(Self::Taken, |edit| Self::Edit(Box::new(edit)))
    }
}

impl Editor {
    /// Reads a `source` again if it is another or was changed outside, and finds its shapes on the ground on show.
    pub fn follow(&mut self, source: &Path, show: &Show) {
        let known = self.document.take().filter(|own| own.source == source && own.is_current());
        self.document = known.or_else(|| Document::open(source).ok()).filter(|_| !show.master.is_recorded());
        let both = self.document.as_ref().zip(show.master.scenario.as_ref());
        self.shapes = both.map_or(Vec::new(), |(document, scenario)| Shape::all(&document.toml, scenario));
        self.chosen.take_if(
            |chosen| matches!(chosen, &mut Chosen::Walker(id) if id as usize >= show.stage().cast.len()),
        );
        self.press = None;
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn take_up(&mut self, tool: Tool) {
        (self.tool, self.points) = (tool, Vec::new());
    }

    pub fn chosen_shape(&self) -> Option<&Shape> {
        self.shapes
            .iter()
            .find(|shape| matches!(&self.chosen, Some(Chosen::Shape(address)) if *address == shape.address))
    }

    /// Changes the file.
    pub fn make(&mut self, edit: Edit, show: &Show) -> Result<()> {
        let refusal =
            || Error::new("only a scene can be edited").mend("open one, or mend the one that is open");
        self.document.as_mut().ok_or_else(refusal)?.edit(|toml| edit.apply(toml, show.stage(), &self.shapes))
    }

    /// `view` is the one that the event's point is in, if it has one and no panel covers that.
    pub fn hear(&mut self, event: &Event, view: Option<&View>, show: &Show) -> Reply {
        let ground = |at: Pos2| view.and_then(|view| ground_at(show.stage(), view, at));
        match *event {
            _ if !self.is_open || self.document.is_none() => Reply::Ignored,
            Event::PointerMoved(to) => {
                self.cursor = ground(to);
                Reply::Ignored
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => view
                .filter(|_| !modifiers.shift)
                .map_or(Reply::Ignored, |view| self.press(pos, ground(pos), view, show)),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                match self.press.take() {
                    Some(press) => ground(pos)
                        .filter(|_| pos.distance(press.at) > GRASP)
                        .and_then(|to| self.drag(&press, to, show))
                        .into(),
                    None => Reply::Ignored,
                }
            }
            Event::Key { key, pressed: true, modifiers, .. } => match key {
                Key::Z if modifiers.command && !modifiers.shift => Reply::Go(Way::Undo),
                Key::Z | Key::Y if modifiers.command => Reply::Go(Way::Redo),
                Key::Enter if self.points.len() > usize::from(self.tool != Tool::Draw(Kind::Route)) => {
                    self.finish(show).into()
                }
                Key::Delete | Key::Backspace => {
                    self.points.pop().map_or_else(|| self.delete(), |_| None).into()
                }
                // It never quits from here, since it is pressed so often.
                Key::Escape => {
                    self.chosen.take_if(|_| self.tool == Tool::Select);
                    self.take_up(Tool::Select);
                    Reply::Taken
                }
                _ => Reply::Ignored,
            },
            _ => Reply::Ignored,
        }
    }

    /// Chooses the walker at a point of a `view`, or nothing.
    pub fn pick(&mut self, at: Pos2, view: &View, show: &Show) {
        let walker = under_pixel(
            show.stage(),
            view.still.moment(),
            &view.camera,
            view.place.size,
            view.place.pixel(at),
        );
        self.chosen = walker.map(Chosen::Walker);
        self.group = walker.map_or(self.group, |id| show.stage().member(id).group);
    }

    /// Takes away the chosen shape, or hides the chosen walker.
    pub fn delete(&mut self) -> Option<Edit> {
        Some(match self.chosen.take()? {
            Chosen::Shape(address) => Edit::Set(address, None),
            Chosen::Walker(id) => Edit::Walker(id, "hide", Some(true.into())),
        })
    }

    fn press(&mut self, at: Pos2, ground: Option<Vec3>, view: &View, show: &Show) -> Reply {
        let handles =
            self.handles().filter_map(|(held, point)| Some((Pen::place(view, point)?.distance(at), held)));
        let held = handles
            .filter(|&(off, _)| off < GRASP)
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, held)| held);
        let Some(ground) = ground.filter(|_| self.tool != Tool::Select || held.is_some()) else {
            return Reply::Ignored;
        };
        self.press = Some(Press { at, ground, held: held.filter(|_| self.tool == Tool::Select) });
        if let Some((shape, _)) = held.filter(|_| self.tool == Tool::Select) {
            self.chosen = Some(Chosen::Shape(self.shapes[shape].address.clone()));
            return Reply::Taken;
        }
        self.add(ground, show).into()
    }

    fn drag(&mut self, press: &Press, to: Vec3, show: &Show) -> Option<Edit> {
        match press.held {
            Some((shape, only)) => Some(Edit::Move(self.shapes[shape].clone(), only, to - press.ground)),
            None if self.points.is_empty() => None,
            None => self.add(to, show),
        }
    }

    /// Each with its shape, and its point of that unless it is the middle.
    fn handles(&self) -> impl Iterator<Item = ((usize, Option<usize>), Vec3)> {
        self.shapes.iter().enumerate().flat_map(|(index, shape)| {
            let points =
                shape.points.iter().enumerate().map(move |(point, &(_, at))| ((index, Some(point)), at));
            points.chain((shape.outline.len() > 1).then(|| ((index, None), shape.middle())))
        })
    }

    fn add(&mut self, point: Vec3, show: &Show) -> Option<Edit> {
        self.points.push(point);
        let enough = match self.tool {
            Tool::Draw(Kind::Wall | Kind::Route | Kind::Queue) => usize::MAX,
            Tool::Draw(Kind::Area | Kind::Obstacle | Kind::Seats) => 2,
            _ => 1,
        };
        (self.points.len() == enough).then(|| self.finish(show)).flatten()
    }

    fn finish(&mut self, show: &Show) -> Option<Edit> {
        let (scenario, tool) = (show.master.scenario.as_ref()?, std::mem::take(&mut self.tool));
        let points: Vec<Spot> = self.points.drain(..).map(|point| spot(scenario, point)).collect();
        let second = show.playhead.frame() as f32 * DT;
        match (tool, &self.chosen) {
            (Tool::Draw(Kind::Start), &Some(Chosen::Walker(id))) => {
                Some(Edit::Walker(id, "start", Some(entries::point(points[0]))))
            }
            (Tool::Mark, &Some(Chosen::Walker(id))) => {
                let progress = show.panes[0]
                    .moment()
                    .find(id)
                    .map(|record| record.intent().progress)
                    .unwrap_or_default();
                Some(Edit::Mark {
                    id,
                    at: points[0],
                    second,
                    stops: progress.stops.saturating_sub(usize::from(progress.until == 0.0)),
                })
            }
            (Tool::Draw(kind), _) if kind != Kind::Start => {
                Some(Edit::Draw { kind, points, group: self.group, second })
            }
            _ => None,
        }
    }
}

/// A `point` of the ground as a scene gives it: with a height only if there is another floor under it.
fn spot(scenario: &Scenario, point: Vec3) -> Spot {
    let (plain, floors) = (Spot { at: point.flat(), y: None }, &scenario.floors);
    let lowest = floors.on(plain.at, floors.level(&plain.zone(0.3))).filter(|_| floors.has_storeys());
    Spot { y: lowest.filter(|lowest| (lowest.y - point.y).magnitude() > 1.0).map(|_| point.y), ..plain }
}
