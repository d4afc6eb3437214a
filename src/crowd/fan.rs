//! The directions that a walker weighs against each other, and how far it could go along one.

use crate::math::{Real, Vec2};
use crate::world::Segment;

/// Radians to the left. They are closest in the middle, where most choices fall.
pub const ANGLES: [f32; 15] =
    [-1.75, -1.35, -1.0, -0.72, -0.48, -0.28, -0.12, 0.0, 0.12, 0.28, 0.48, 0.72, 1.0, 1.35, 1.75];

/// A value for each of the [`ANGLES`].
pub type Fan<T = f32> = [T; ANGLES.len()];

pub fn about(middle: Vec2) -> Fan<Vec2> {
    ANGLES.map(|angle| middle.turned(angle))
}

/// How far a disc of `radius` goes along `direction` before it touches a point at `offset` from it.
#[inline]
pub fn clear_of_point(offset: Vec2, radius: f32, direction: Vec2) -> f32 {
    let (along, aside) = (offset.dot(direction), offset.dot(direction.left()));
    let depth = radius * radius - aside * aside;
    if along > 0.0 && depth > 0.0 { along - depth.sqrt() } else { f32::INFINITY }
}

/// The same for a disc that starts `at` a place on the open side of a surface.
#[inline]
pub fn clear_of_surface(surface: &Segment, at: Vec2, radius: f32, direction: Vec2) -> f32 {
    let [from, to] = [surface.from, surface.to].map(|end| end - at);
    let ends = [from, to].map(|end| clear_of_point(end, radius + surface.radius, direction));
    let inwards = (from - to).left().normalized();
    let (approach, height) = (direction.dot(inwards), from.dot(inwards) - radius);
    let [first, last] = [from, to].map(|end| (end - inwards * radius).dot(direction.left()));
    let meets_face = approach > 1e-4 && height > 0.0 && first * last <= 0.0;
    ends[0].at_most(ends[1]).at_most(if meets_face { height / approach } else { f32::INFINITY })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_disc_goes_until_it_touches_a_surface_and_no_further(
            x in -3f32..3.0, z in -3f32..-0.9, yaw in -1.5f32..1.5, round: bool,
        ) {
            let (from, to) = (Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0));
            let surface = if round { Segment { from, to: from, radius: 0.5 } } else { Segment { from, to, radius: 0.0 } };
            let (at, direction) = (Vec2::new(x, z), Vec2::from_yaw(yaw));
            let free = clear_of_surface(&surface, at, 0.3, direction);
            let gap = |gone: f32| surface.gap(at + direction * gone).distance;
            prop_assert!((0..=100).all(|step| gap(free.at_most(8.0) * step as f32 / 100.0) > 0.299));
            prop_assert!(free.is_infinite() || gap(free) < 0.301);
        }
    }
}
