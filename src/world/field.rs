//! The bounds of the walkers' world.

use crate::math::{Real, Vec2};

/// The rectangle, centred on the origin, that walkers stay in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub half_size: Vec2,
}

impl Field {
    /// Metres. Even a lone walker needs room to get into its stride, and a whole wave to cross.
    pub const MIN_SIDE: f32 = 20.0;
    /// Metres. Further out, `f32` is too coarse to hold a foot still.
    pub const MAX_SIDE: f32 = 1500.0;

    /// The square that holds `agents` at `density` per square metre.
    pub fn holding(agents: u32, density: f32) -> Self {
        let half = (agents as f32 / density).sqrt().at_least(Self::MIN_SIDE) / 2.0;
        Self { half_size: Vec2::new(half, half) }
    }

    /// Each side's outward direction, and the distance to it from `at`: negative beyond it.
    pub fn sides(&self, at: Vec2) -> [(Vec2, f32); 4] {
        let half = self.half_size;
        [
            (Vec2::new(1.0, 0.0), half.x - at.x),
            (Vec2::new(-1.0, 0.0), half.x + at.x),
            (Vec2::new(0.0, 1.0), half.z - at.z),
            (Vec2::new(0.0, -1.0), half.z + at.z),
        ]
    }

    /// The distance to the nearest side: negative outside.
    pub fn clearance(&self, at: Vec2) -> f32 {
        (self.half_size.x - at.x.magnitude()).at_most(self.half_size.z - at.z.magnitude())
    }
}
