//! The directions that a walker weighs against each other, and how far it could go along one.

use std::sync::LazyLock;

use crate::math::{Lanes, Mask, Real, Vec2};
use crate::world::Segment;

/// Radians to the left. They are closest in the middle, where most choices fall.
pub const ANGLES: [f32; 15] =
    [-1.75, -1.35, -1.0, -0.72, -0.48, -0.28, -0.12, 0.0, 0.12, 0.28, 0.48, 0.72, 1.0, 1.35, 1.75];

/// A value for each of the [`ANGLES`].
pub type Samples<T> = [T; ANGLES.len()];

#[inline(always)]
pub fn about<R: Real>(middle: Vec2<R>) -> Samples<Vec2<R>> {
    static AHEAD: LazyLock<Samples<Vec2>> = LazyLock::new(|| ANGLES.map(Vec2::from_yaw));
    let mut samples = Samples::zero();
    for (direction, &turn) in samples.iter_mut().zip(&*AHEAD) {
        *direction = middle.along(Vec2::splat(turn));
    }
    samples
}

/// How far a disc of `radius` goes along `direction` before it touches a point at `offset` from it.
#[inline(always)]
pub fn clear_of_point<R: Real>(offset: Vec2<R>, radius: R, direction: Vec2<R>) -> R {
    let Vec2 { x: aside, z: along } = offset.seen_along(direction);
    let depth = radius * radius - aside * aside;
    (along.above(0.0) & depth.above(0.0)).either(along - depth.magnitude().sqrt(), f32::INFINITY)
}

/// The same for a disc that starts `at` a place on the open side of a surface.
#[inline(always)]
pub fn clear_of_surface<R: Real>(surface: &Segment<R>, at: Vec2<R>, radius: R, direction: Vec2<R>) -> R {
    let (from, to, round) = (surface.from - at, surface.to - at, radius + surface.radius);
    let ends = clear_of_point(from, round, direction).at_most(clear_of_point(to, round, direction));
    let inwards = (from - to).left().normalized();
    let (approach, height) = (direction.dot(inwards), from.dot(inwards) - radius);
    let (first, last) = (from - inwards * radius, to - inwards * radius);
    let misses = (first.dot(direction.left()) * last.dot(direction.left())).above(0.0);
    ends.at_most(
        (approach.above(1e-4) & height.above(0.0) & !misses).either(height / approach, f32::INFINITY),
    )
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
