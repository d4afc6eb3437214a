//! Drawing in the world with egui's painter.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Mat4;

use crate::anim::Ground;
use crate::math::{Vec2, Vec3};
use crate::stage::Stage;
use crate::viewer::view::View;

/// Metres. Nearer to the eye, a point would be drawn far outside the window.
const NEAR: f32 = 0.2;

pub struct Pen<'a> {
    pub painter: Painter,
    stage: &'a Stage,
    world_to_clip: Mat4,
    rect: Rect,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &Painter, view: &View, stage: &'a Stage) -> Self {
        let (rect, world_to_clip) = (view.place.rect(), view.camera.world_to_clip(view.place.size));
        Self { painter: painter.with_clip_rect(rect), stage, world_to_clip, rect }
    }

    /// Where in the window a `point` appears, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        project(self.world_to_clip, self.rect, point)
    }

    /// The same in a `view`, with no pen.
    pub fn place(view: &View, point: Vec3) -> Option<Pos2> {
        project(view.camera.world_to_clip(view.place.size), view.place.rect(), point)
    }

    pub fn sees(&self, point: Vec3) -> bool {
        self.project(point).is_some_and(|at| self.rect.expand(0.25 * self.rect.width()).contains(at))
    }

    /// On the storey that is at about this `height`.
    pub fn on_ground(&self, at: Vec2, height: f32) -> Vec3 {
        at.at_height(self.stage.ground_near(height).height(at))
    }

    /// It is broken where it passes behind the camera.
    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, width: f32, colour: Color32) {
        let points: Vec<_> = points.into_iter().map(|point| self.project(point)).collect();
        for seen in points.split(Option::is_none).filter(|seen| seen.len() > 1) {
            self.painter.line(seen.iter().flatten().copied().collect(), Stroke::new(width, colour));
        }
    }

    pub fn dot(&self, point: Vec3, radius: f32, colour: Color32) {
        self.project(point).map(|at| self.painter.circle_filled(at, radius, colour));
    }

    /// A convex patch of the ground or, in a set, of a tread at this `height`.
    pub fn patch(&self, corners: impl IntoIterator<Item = Vec2>, height: f32, fill: Color32, edge: Stroke) {
        let corners: Option<_> = corners
            .into_iter()
            .map(|at| {
                self.project(if self.stage.venue.is_some() {
                    at.at_height(height)
                } else {
                    self.on_ground(at, 0.0)
                })
            })
            .collect();
        corners.map(|corners| self.painter.add(Shape::convex_polygon(corners, fill, edge)));
    }
}

fn project(world_to_clip: Mat4, rect: Rect, point: Vec3) -> Option<Pos2> {
    let clip = world_to_clip * glam::Vec4::new(point.x, point.y, point.z, 1.0);
    (clip.w > NEAR).then(|| rect.center() + vec2(clip.x, -clip.y) / clip.w * 0.5 * rect.size())
}
