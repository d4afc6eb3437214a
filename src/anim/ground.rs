//! What a foot needs to know of the ground.

use crate::math::Vec2;

/// A surface with one height everywhere.
pub trait Ground<R = f32> {
    fn height(&self, at: Vec2<R>) -> R;
}

impl<F: Fn(Vec2) -> f32> Ground for F {
    fn height(&self, at: Vec2) -> f32 {
        self(at)
    }
}
