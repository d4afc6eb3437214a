//! All that the window knows, and what input and time do to it.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Order, Rect};

use super::controls::Controls;
use super::editing::{Editor, Reply};
use super::layout::Layout;
use super::loading::{Loader, Recipe, is_set};
use super::notices::{Notices, Tone};
use super::operator::Operator;
use super::overlays::Overlays;
use super::picking::under_pixel;
use super::saving::Saver;
use super::show::Show;
use super::view::{Place, View};
use super::wish::Wish;
use crate::anim::feet::FeetMode;
use crate::error::Result;
use crate::measure::{Glitch, GlitchKind};
use crate::run::{Source, is_run};

pub const SYNTHETIC: &str = "synthetic gait; --clips cmu-104 for real capture";
/// How often a progress bar moves.
const PROGRESS: Duration = Duration::from_millis(100);

pub struct Studio {
    pub show: Show,
    pub loader: Loader,
    pub operator: Operator,
    pub overlays: Overlays,
    /// The height above which a set is cut away.
    pub cut: Option<f32>,
    pub saver: Saver,
    pub editor: Editor,
    pub notices: Notices,
    pub layout: Layout,
    /// The pictures to put under what egui paints, one for each pane.
    pub views: Vec<View>,
    pub wants_screenshot: bool,
    pub wants_to_quit: bool,
    /// The take that is being recorded, to be locked.
    pub(super) locking: Option<PathBuf>,
    controls: Controls,
    /// When the last pass was, if anything was moving then.
    moved: Option<f64>,
    /// Whether keys are a widget's. It is a pass old, since Escape has taken the focus away by the time it is seen.
    is_typing: bool,
}

impl Studio {
    /// `source` is what `recipe` opens.
    pub fn new(source: Source, recipe: Recipe, ui: &Context) -> Self {
        let mut notices = Notices::default();
        let show = begin(source, &recipe, &mut notices, ui);
        let mut editor = Editor::default();
        editor.follow(&recipe.source, &show);
        Self {
            editor,
            locking: None,
            operator: Operator::new(show.stage()),
            show,
            loader: Loader::new(recipe, ui),
            overlays: Overlays::default(),
            cut: None,
            saver: Saver::default(),
            notices,
            layout: Layout::default(),
            views: Vec::new(),
            wants_screenshot: false,
            wants_to_quit: false,
            controls: Controls::default(),
            moved: None,
            is_typing: false,
        }
    }

    /// Takes what has come in, and moves time on.
    pub fn begin_pass(&mut self, ui: &Context) {
        if let Some((source, is_same)) = self.loader.poll() {
            self.replace(source, is_same, ui);
        }
        if let Some(outcome) = self.saver.poll() {
            if let Some(take) = self.locking.take().filter(|_| outcome.is_ok()) {
                self.loader.load(Recipe { keep: Some(take), ..self.loader.latest().clone() });
            }
            self.notices.report(outcome);
        }
        self.listen(ui);
        let seconds = self.moved.map_or(0.0, |then| (ui.time() - then) as f32);
        self.show.advance(seconds, self.operator.followed());
        self.operator.advance(&self.show, seconds);
    }

    /// Asks for the next pass. A still window has none, and uses no processor.
    pub fn end_pass(&mut self, ui: &Context) {
        self.is_typing = ui.egui_wants_keyboard_input() || ui.any_popup_open();
        let is_waiting = self.show.awaited().is_some();
        let is_playing = self.show.playhead.halt().is_none() && !is_waiting;
        self.moved = (is_playing || self.operator.is_moving()).then_some(ui.time());
        let has_jumped = !is_waiting && !self.show.is_settled() && self.show.failure.is_none();
        if self.moved.is_some() || has_jumped {
            ui.request_repaint();
        } else if is_waiting || self.saver.job().is_some() {
            ui.request_repaint_after(PROGRESS);
        }
    }

    pub fn frame_views(&mut self, room: Rect, pixels_per_point: f32) {
        let places = Place::share(room, self.show.panes.len() as u32, pixels_per_point);
        let views = places.zip(&self.show.panes).map(|(place, pane)| View {
            place,
            camera: self.operator.camera(self.show.stage(), place.size),
            still: pane.still(self.operator.followed()),
            cut: self.cut.filter(|_| self.show.stage().venue.is_some()),
        });
        self.views = views.collect();
    }

    /// Puts another crowd on show. If it `is_same` source, changed, whoever was looking keeps their place.
    fn replace(&mut self, source: Source, is_same: bool, ui: &Context) {
        self.notices.0.retain(|notice| notice.tone == Tone::News);
        let new = begin(source, &self.loader.recipe, &mut self.notices, ui);
        let old = std::mem::replace(&mut self.show, new);
        self.show.set_modes(self.loader.recipe.overrides.feet.unwrap_or(self.show.feet()), old.compared());
        if is_same {
            self.show.playhead.resume(&old.playhead);
        }
        let stage = self.show.stage();
        let is_cast = |id: u32| (id as usize) < stage.cast.len();
        if !is_same || !self.operator.followed().map_or(stage.field == old.stage().field, is_cast) {
            self.operator = Operator::new(stage);
        }
        self.views.clear();
        self.editor.follow(&self.loader.latest().source, &self.show);
    }

    fn listen(&mut self, ui: &Context) {
        let (events, dropped): (_, Vec<PathBuf>) = ui.input(|input| {
            (input.events.clone(), input.raw.dropped_files.iter().map(|file| file.path().into()).collect())
        });
        if !dropped.is_empty() {
            self.open(&dropped);
        }
        let height = self.views.first().map_or(1.0, |view| view.place.rect().height());
        for event in events {
            let is_key = matches!(event, egui::Event::Key { .. } | egui::Event::Text(_));
            let in_picture = |at| {
                self.views.iter().any(|view| view.place.rect().contains(at))
                    && ui.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
            };
            if is_key && self.is_typing {
                continue;
            }
            let at = match event {
                egui::Event::PointerMoved(at) | egui::Event::PointerButton { pos: at, .. } => Some(at),
                _ => None,
            };
            let view = at
                .filter(|&at| in_picture(at))
                .and_then(|at| self.views.iter().find(|view| view.place.rect().contains(at)));
            match self.editor.hear(&event, view, &self.show) {
                Reply::Ignored => self
                    .controls
                    .interpret(&event, height, in_picture)
                    .into_iter()
                    .for_each(|wish| self.grant(wish)),
                Reply::Taken => {}
                Reply::Edit(edit) => self.edit(*edit),
                Reply::Go(way) => self.undo(way),
            }
        }
    }

    pub fn grant(&mut self, wish: Wish) {
        let (last, playhead) = (self.show.last_frame(), &mut self.show.playhead);
        let (frame, [start, end]) = (playhead.frame(), playhead.looped.unwrap_or([0, last]));
        match wish {
            Wish::Camera(wish) => self.operator.obey(wish, self.show.stage(), self.show.panes[0].moment()),
            Wish::Pick(at) if self.editor.is_open => {
                self.views
                    .iter()
                    .filter(|view| view.place.rect().contains(at))
                    .for_each(|view| self.editor.pick(at, view, &self.show));
            }
            Wish::Pick(at) => {
                let view = self.views.iter().find(|view| view.place.rect().contains(at));
                let picked = view.and_then(|View { place, camera, still, .. }| {
                    under_pixel(self.show.stage(), still.moment(), camera, place.size, place.pixel(at))
                });
                self.operator.follow(picked.or(self.operator.followed()));
            }
            Wish::TogglePause => playhead.toggle_pause(),
            Wish::Step(frames) => playhead.step(frames),
            Wish::ShiftSpeed(by) => playhead.shift_speed(by),
            Wish::Rewind => playhead.rewind(),
            Wish::LoopFromHere => playhead.set_loop([frame, if end > frame { end } else { last }]),
            Wish::LoopToHere => playhead.set_loop([if start < frame { start } else { 0 }, frame]),
            Wish::StopLooping => playhead.looped = None,
            Wish::Toggle(overlay) => *self.overlays.switch(overlay) ^= true,
            Wish::TogglePanels => self.layout.toggle_panels(),
            Wish::ToggleBare => self.layout.is_bare ^= true,
            Wish::ToggleHelp => self.layout.shows_help ^= true,
            Wish::Reload => self.loader.load(self.loader.latest().clone()),
            Wish::Screenshot => self.wants_screenshot = true,
            Wish::Back if self.layout.shows_help => self.layout.shows_help = false,
            Wish::Back if self.operator.followed().is_some() => self.operator.follow(None),
            Wish::Back | Wish::Quit => self.wants_to_quit = true,
        }
    }

    pub fn open(&mut self, files: &[PathBuf]) {
        if let [file] = files
            && is_set(file)
        {
            return self.use_set(file).unwrap_or_else(|error| self.notices.add(Tone::Error, error));
        }
        match self.loader.latest().clone().with_files(files) {
            Ok(recipe) => self.loader.load(recipe),
            Err(error) => self.notices.add(Tone::Error, error),
        }
    }

    pub fn set_feet(&mut self, feet: FeetMode) {
        self.loader.keep_feet(feet);
        // Choosing the mode that is being compared swaps the two.
        let compared = self.show.compared().map(|other| if other == feet { self.show.feet() } else { other });
        self.show.set_modes(feet, compared);
    }

    /// Pauses at a glitch, looking at the part that has it.
    pub fn go_to(&mut self, glitch: &Glitch) {
        self.show.playhead.pause();
        self.show.playhead.seek(glitch.frame());
        self.operator.follow(Some(glitch.walker));
        self.operator.foot = (glitch.kind != GlitchKind::HipTwitch).then_some(glitch.foot);
    }

    pub fn save_screenshot(&mut self, picture: Result<image::RgbaImage>) {
        self.notices.report(picture.and_then(|picture| self.saver.screenshot(&self.show, &picture)));
    }

    pub fn title(&self) -> String {
        let (stage, playhead) = (self.show.stage(), &self.show.playhead);
        let halt = playhead.halt().filter(|_| self.show.is_settled());
        let halt = halt.map(|why| format!("{why} at frame {}", playhead.frame()));
        let followed = self.operator.followed().map(|id| format!("following walker {id}"));
        let state = halt.into_iter().chain(followed).collect::<Vec<_>>().join(", ");
        let is_synthetic = stage.sets.iter().any(|set| set.synthetic);
        let kind = if is_synthetic { format!(" ({SYNTHETIC})") } else { String::new() };
        let dash = if state.is_empty() { "" } else { " - " };
        format!("Surefoot: {}, {}{kind}{dash}{state}", stage.name, stage.set_names())
    }
}

/// A live crowd walks on past its scene's end, unless it was told how long to last.
fn begin(source: Source, recipe: &Recipe, notices: &mut Notices, ui: &Context) -> Show {
    for warning in source.warnings() {
        notices.add(Tone::Warning, warning);
    }
    if !source.changes().is_empty() {
        notices.add(Tone::News, source.changes().join("\n"));
    }
    Show::new(
        if recipe.overrides.seconds.is_none() { source.endless() } else { source },
        is_run(&recipe.source),
        ui,
    )
}
