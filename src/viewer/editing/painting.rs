//! The shapes of a scene, their handles and what is being drawn, over the picture.

use egui::{Align2, Color32, FontId, Painter, vec2};

use super::{Chosen, Editor, Kind, Tool};
use crate::math::{Vec2, Vec3};
use crate::stage::Stage;
use crate::viewer::colours::{ACCENT, BAD, DOUBTFUL, FEET, GHOST, GLASS, GOOD, TEXT};
use crate::viewer::overlays::Pen;
use crate::viewer::view::View;
use crate::world::Region;

impl Kind {
    fn colour(self) -> Color32 {
        match self {
            Self::Area => GOOD,
            Self::Wall | Self::Obstacle => FEET[1],
            Self::Route | Self::Start => ACCENT,
            Self::Queue => DOUBTFUL,
            Self::Seats => GHOST,
            Self::Event => BAD,
        }
    }
}

impl Editor {
    pub fn paint(&self, painter: &Painter, stage: &Stage, view: &View) {
        let pen = Pen::new(painter, view, stage);
        let dragged = self
            .press
            .as_ref()
            .zip(self.cursor)
            .and_then(|(press, to)| Some((press.held?, to - press.ground)));
        for (index, shape) in self.shapes.iter().enumerate() {
            let is_chosen = self.chosen_shape().is_some_and(|chosen| chosen.address == shape.address);
            let by = dragged.filter(|&(held, _)| held == (index, None)).map_or(Vec3::ZERO, |(_, by)| by);
            pen.line(
                shape.outline.iter().map(|&at| at + by),
                if is_chosen { 3.5 } else { 2.0 },
                shape.kind.colour(),
            );
            // A route may lie on another shape, whose name it must not hide.
            if shape.kind != Kind::Route || !shape.points.is_empty() {
                label(&pen, shape.middle() + by, &shape.name, shape.kind.colour());
            }
        }
        for ((shape, point), at) in self.handles() {
            let moves = |&((held, only), _): &((usize, Option<usize>), Vec3)| {
                held == shape && (only.is_none() || only == point)
            };
            let at = at + dragged.filter(moves).map_or(Vec3::ZERO, |(_, by)| by);
            pen.dot(at, 5.5, GLASS);
            pen.dot(at, 4.0, if point.is_some() { self.shapes[shape].kind.colour() } else { TEXT });
        }
        if let Tool::Draw(kind) = self.tool {
            let points: Vec<Vec3> = self.points.iter().copied().chain(self.cursor).collect();
            match (kind, &points[..]) {
                (Kind::Area | Kind::Obstacle, &[one, other]) => {
                    pen.line(
                        [one, Vec3 { x: other.x, ..one }, other, Vec3 { x: one.x, ..other }, one],
                        2.0,
                        kind.colour(),
                    );
                }
                _ => pen.line(points, 2.0, kind.colour()),
            }
        }
        if let Some(Chosen::Walker(id)) = self.chosen
            && let Some(at) = view.still.moment().find(id).map(|record| record.stand(stage))
        {
            let ring: Vec<Vec2> = Region::Circle { centre: at.flat(), radius: 0.45 }.outline();
            pen.line(ring.iter().chain(&ring[..1]).map(|point| point.at_height(at.y)), 3.0, TEXT);
        }
        if let Some(at) = self.cursor {
            pen.dot(at, 2.5, TEXT);
            label(&pen, at, &format!("[{:.2}, {:.2}, {:.2}]", at.x, at.y, at.z), TEXT);
        }
    }
}

fn label(pen: &Pen, point: Vec3, text: &str, colour: Color32) {
    let Some(at) = pen.project(point) else { return };
    let galley = pen.painter.layout_no_wrap(text.into(), FontId::proportional(12.0), colour);
    let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 10.0), galley.size());
    pen.painter.rect_filled(rect.expand(2.0), 3.0, GLASS);
    pen.painter.galley(rect.min, galley, colour);
}
