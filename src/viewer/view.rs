//! One picture of the crowd, and its place in the window.

use egui::{Pos2, Rect, pos2, vec2};

use super::show::Still;
use crate::camera::{Camera, Size};

/// Pixels between pictures that stand side by side.
const GUTTER: u32 = 2;

#[derive(Clone, PartialEq)]
pub struct View {
    pub place: Place,
    pub camera: Camera,
    pub still: Still,
    /// As in a [`Renderer`](crate::render::Renderer).
    pub cut: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    /// The top left pixel.
    pub corner: [u32; 2],
    pub size: Size,
    pixels_per_point: f32,
}

impl Place {
    /// Shares a `room` among so many pictures of one size. There are none if it is too small.
    pub fn share(room: Rect, count: u32, pixels_per_point: f32) -> impl Iterator<Item = Self> {
        let [left, top, right, bottom] = [room.left(), room.top(), room.right(), room.bottom()]
            .map(|points| (points * pixels_per_point).round() as u32);
        let width = (right + GUTTER).saturating_sub(left) / count;
        let size = Size { width: width.saturating_sub(GUTTER), height: bottom.saturating_sub(top) };
        let count = if size.width.min(size.height) == 0 { 0 } else { count };
        (0..count).map(move |index| Self { corner: [left + index * width, top], size, pixels_per_point })
    }

    /// In points.
    pub fn rect(&self) -> Rect {
        let [x, y] = self.corner;
        let size = vec2(self.size.width as f32, self.size.height as f32);
        Rect::from_min_size(pos2(x as f32, y as f32), size) / self.pixels_per_point
    }

    /// The picture's own pixel at a `point` of the window.
    pub fn pixel(&self, point: Pos2) -> glam::Vec2 {
        let offset = (point - self.rect().min) * self.pixels_per_point;
        glam::Vec2::new(offset.x, offset.y)
    }
}
