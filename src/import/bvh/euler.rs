//! Euler angles that follow a rotation from frame to frame.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::math::{Mask, Quat, Real, inlined};

/// The radians about three axes, outermost first, that make `rotation` and lie nearest to `near`, whole turns apart.
///
/// The method is Bernardes and Viollet's, which stays exact where the gimbal locks.
#[inline(always)]
pub fn nearest_angles<R: Real>(rotation: Quat<R>, [i, j, k]: [usize; 3], near: [R; 3]) -> [R; 3] {
    let parts = [rotation.x, rotation.y, rotation.z];
    let hand = if j == (i + 1) % 3 { 1.0 } else { -1.0 };
    let (w, x, y, z) = (rotation.w, parts[i], parts[j], parts[3 - i - j] * hand);
    // Three different axes are the same problem as two, with the middle angle a quarter turn on.
    let ([a, b, c, d], quarter, sign) =
        if i == k { ([w, x, y, z], 0.0, 1.0) } else { ([w - y, x - z, w + y, x + z], FRAC_PI_2, -hand) };
    // At a lock the outer and the inner angle share an axis, and either their sum or their difference is free.
    let polar = inlined!(|cosine: R, sine: R, if_free: R| {
        let radius = (sine * sine + cosine * cosine).sqrt();
        (radius, radius.below(2e-7).either(if_free, sine.angle_with(cosine)))
    });
    let (level, half_sum) = polar(a, b, (near[0] + near[2] * sign) * 0.5);
    let (raised, half_difference) = polar(c, d, (near[0] - near[2] * sign) * 0.5);
    let (outer, inner) = (half_sum + half_difference, (half_sum - half_difference) * sign);
    let middle = raised.angle_with(level) * 2.0;

    let (one, other) = ([outer, middle - quarter, inner], [outer + PI, -middle - quarter, inner + PI]);
    let distance = inlined!(|angles: [R; 3]| {
        let off = inlined!(|axis: usize| (angles[axis] - near[axis]).wrapped().magnitude());
        off(0) + off(1) + off(2)
    });
    let [outer, middle, inner] = distance(other).below(distance(one)).pick(other, one);
    [outer.wrapped(), middle.wrapped(), inner.wrapped()]
}

/// The degrees of an `angle`, with the whole turns that bring it nearest to some degrees that are `near`. Those may be too
/// many for an `f32`.
#[inline(always)]
pub fn wound(angle: f32, near: f64) -> f64 {
    /// Adding this leaves no room for a fraction, which rounds to the nearest whole number.
    const ROUND: f64 = 1.5 / f64::EPSILON;
    let degrees = f64::from(angle).to_degrees();
    degrees + ((near - degrees) * (1.0 / 360.0) + ROUND - ROUND) * 360.0
}
