//! What a foot needs to know of the ground.

use crate::math::{Real, Transform, Vec2, Vec3, lanewise};

/// A surface with one height everywhere.
pub trait Ground<R = f32> {
    fn height(&self, at: Vec2<R>) -> R;
}

impl<F: Fn(Vec2) -> f32> Ground for F {
    fn height(&self, at: Vec2) -> f32 {
        self(at)
    }
}

lanewise! {
    /// The ground as one foot has it, carried on past any edge.
    #[derive(Default)]
    pub struct Plane<R = f32> {
        pub through: Vec3<R>,
        /// The rise per metre along x and z.
        pub slope: Vec2<R>,
    }
}

impl<R: Real> Plane<R> {
    /// Under a foot that lies flat on `base`.
    #[inline(always)]
    pub fn under(base: Transform<R>) -> Self {
        let up = base.rotation * Vec3::splat(Vec3::Y);
        Self { through: base.position, slope: -up.flat() / up.y }
    }
}

impl<R: Real> Ground<R> for Plane<R> {
    #[inline(always)]
    fn height(&self, at: Vec2<R>) -> R {
        self.through.y + (at - self.through.flat()).dot(self.slope)
    }
}
