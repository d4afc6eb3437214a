//! The pieces that outlines are made of.

use super::field::Field;
use crate::math::{Mask, Real, Vec2, lanewise};

lanewise! {
    /// A straight piece of an outline, with the open ground on its left. Or, with a radius and no length, a circle.
    pub struct Segment<R = f32> {
        pub from: Vec2<R>,
        pub to: Vec2<R>,
        pub radius: R,
    }

    /// How a point stands to the nearest part of a surface.
    pub struct Gap<R = f32> {
        /// On the surface.
        pub point: Vec2<R>,
        /// The unit direction in which the gap widens fastest.
        pub away: Vec2<R>,
        /// Metres: negative inside.
        pub distance: R,
    }
}

impl<R: Real> Segment<R> {
    #[inline(always)]
    pub fn gap(&self, at: Vec2<R>) -> Gap<R> {
        let along = self.to - self.from;
        let share = ((at - self.from).dot(along) / along.dot(along).at_least(1e-12)).within(0.0, 1.0);
        let core = self.from + along * share;
        let distance = (at - core).length();
        let away = distance.above(1e-6).pick(at - core, along.left()).normalized();
        Gap { point: core + away * self.radius, away, distance: distance - self.radius }
    }
}

impl Segment {
    /// The sides of the closed outline through `points`.
    pub fn ring(points: &[Vec2]) -> impl Iterator<Item = Self> + Clone {
        let next = points.iter().cycle().skip(1);
        points.iter().zip(next).map(|(&from, &to)| Self { from, to, radius: 0.0 })
    }

    pub fn bounds(&self) -> Field {
        Field::between(self.from, self.to).grown(self.radius)
    }

    /// How far `at` is to the left, times the segment's length.
    pub fn side(&self, at: Vec2) -> f32 {
        (at - self.from).dot((self.to - self.from).left())
    }

    /// The share of `step` that takes `start` from the open side on to the segment, if the step gets there.
    pub fn entry(&self, start: Vec2, step: Vec2) -> Option<f32> {
        let offset = start - self.from;
        let share = if self.radius > 0.0 {
            let (closing, square) = (-offset.dot(step), step.dot(step));
            let room = closing * closing - square * (offset.dot(offset) - self.radius * self.radius);
            (closing > 0.0 && room >= 0.0).then(|| (closing - room.sqrt()) / square)?
        } else {
            let closing = -step.dot((self.to - self.from).left());
            // Each end is tested alike by both sides that share it, so nothing slips through a corner.
            let [first, last] = [self.from, self.to].map(|end| (end - start).dot(step.left()));
            (closing > 0.0 && first * last <= 0.0).then(|| self.side(start) / closing)?
        };
        (0.0..=1.0).contains(&share).then_some(share)
    }

    /// Summed over closed outlines, this is how many of them hold `at`.
    pub fn winding(&self, at: Vec2) -> i32 {
        if self.radius > 0.0 {
            return i32::from((at - self.from).length() < self.radius);
        }
        // Crossings of the ray from `at` towards +x.
        match (self.from.z <= at.z, self.to.z <= at.z) {
            (true, false) if self.side(at) < 0.0 => 1,
            (false, true) if self.side(at) > 0.0 => -1,
            _ => 0,
        }
    }
}

/// The narrowest of `gaps`, and the first of equals.
pub fn narrowest(gaps: impl Iterator<Item = Gap>) -> Option<Gap> {
    gaps.min_by(|one, other| one.distance.total_cmp(&other.distance))
}
