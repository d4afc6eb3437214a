//! The bounds of the walkers' world.

use crate::math::{Real, Vec2};

/// A rectangle along the axes. Above all, the one that walkers stay in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub centre: Vec2,
    pub half_size: Vec2,
}

impl Field {
    /// Metres. In the open, even a lone walker needs room to get into its stride, and a whole wave to cross.
    pub const MIN_SIDE: f32 = 20.0;
    /// Metres. Further out, `f32` is too coarse to hold a foot still.
    pub const MAX_SIDE: f32 = 1500.0;

    /// The square, centred on the origin, that holds `agents` at `density` per square metre.
    pub fn holding(agents: u32, density: f32) -> Self {
        let half = (agents as f32 / density).sqrt().at_least(Self::MIN_SIDE) / 2.0;
        Self { centre: Vec2::ZERO, half_size: Vec2::new(half, half) }
    }

    /// From any two opposite corners.
    pub fn between(one: Vec2, other: Vec2) -> Self {
        let half = (other - one) * 0.5;
        Self { centre: one + half, half_size: Vec2::new(half.x.magnitude(), half.z.magnitude()) }
    }

    /// The least rectangle that holds all `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let corners = points.into_iter().map(|point| (point, point)).reduce(|(low, high), (point, _)| {
            (
                Vec2::new(low.x.at_most(point.x), low.z.at_most(point.z)),
                Vec2::new(high.x.at_least(point.x), high.z.at_least(point.z)),
            )
        });
        corners.map(|(low, high)| Self::between(low, high))
    }

    /// With every side moved outwards.
    pub fn grown(&self, metres: f32) -> Self {
        Self { half_size: self.half_size + Vec2::new(metres, metres), ..*self }
    }

    /// The corner with the least x and z.
    pub fn low(&self) -> Vec2 {
        self.centre - self.half_size
    }

    /// The corner with the greatest x and z.
    pub fn high(&self) -> Vec2 {
        self.centre + self.half_size
    }

    pub fn corners(&self) -> [Vec2; 4] {
        let (low, high) = (self.low(), self.high());
        [low, Vec2::new(high.x, low.z), high, Vec2::new(low.x, high.z)]
    }

    pub fn area(&self) -> f32 {
        4.0 * self.half_size.x * self.half_size.z
    }

    /// Each side's outward direction, and the distance to it from `at`: negative beyond it.
    pub fn sides(&self, at: Vec2) -> [(Vec2, f32); 4] {
        let (half, at) = (self.half_size, at - self.centre);
        [
            (Vec2::new(1.0, 0.0), half.x - at.x),
            (Vec2::new(-1.0, 0.0), half.x + at.x),
            (Vec2::new(0.0, 1.0), half.z - at.z),
            (Vec2::new(0.0, -1.0), half.z + at.z),
        ]
    }

    /// The distance to the nearest side: negative outside.
    pub fn clearance(&self, at: Vec2) -> f32 {
        let at = at - self.centre;
        (self.half_size.x - at.x.magnitude()).at_most(self.half_size.z - at.z.magnitude())
    }

    /// `at` itself if it is inside.
    pub fn nearest(&self, at: Vec2) -> Vec2 {
        let (low, high) = (self.low(), self.high());
        Vec2::new(at.x.within(low.x, high.x), at.z.within(low.z, high.z))
    }

    pub fn meets(&self, other: &Self) -> bool {
        Self { half_size: self.half_size + other.half_size, ..*self }.clearance(other.centre) >= 0.0
    }
}
