//! Euler angles that follow a rotation from frame to frame.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::math::Quat;

/// Adding this leaves no room for a fraction, which rounds to the nearest whole number.
const ROUND: f64 = 1.5 / f64::EPSILON;

/// The angles in radians about three axes, outermost first, that make `rotation` and lie nearest to `near`.
///
/// The method is Bernardes and Viollet's, which stays exact where the gimbal locks.
pub fn nearest_angles(rotation: Quat, [i, j, k]: [usize; 3], near: [f64; 3]) -> [f64; 3] {
    let parts = rotation.to_array().map(f64::from);
    let hand = if j == (i + 1) % 3 { 1.0 } else { -1.0 };
    let (w, x, y, z) = (parts[3], parts[i], parts[j], parts[3 - i - j] * hand);
    // Three different axes are the same problem as two, with the middle angle a quarter turn on.
    let ([a, b, c, d], quarter, sign) =
        if i == k { ([w, x, y, z], 0.0, 1.0) } else { ([w - y, x - z, w + y, x + z], FRAC_PI_2, -hand) };
    // At a lock the outer and the inner angle share an axis, and either their sum or their difference is free.
    let polar = |cosine: f64, sine: f64, if_free: f64| {
        let radius = (sine * sine + cosine * cosine).sqrt();
        (radius, if radius < 2e-7 { if_free } else { libm::atan2(sine, cosine) })
    };
    let (level, half_sum) = polar(a, b, (near[0] + near[2] * sign) / 2.0);
    let (raised, half_difference) = polar(c, d, (near[0] - near[2] * sign) / 2.0);
    let (outer, inner) = (half_sum + half_difference, (half_sum - half_difference) * sign);
    let middle = 2.0 * libm::atan2(raised, level);

    let both = [[outer, middle - quarter, inner], [outer + PI, -middle - quarter, inner + PI]];
    let [one, other] = both.map(|angles| {
        std::array::from_fn(|axis| angles[axis] + ((near[axis] - angles[axis]) / TAU + ROUND - ROUND) * TAU)
    });
    let distance = |angles: [f64; 3]| angles.iter().zip(near).map(|(a, b)| (a - b).abs()).sum::<f64>();
    if distance(other) < distance(one) { other } else { one }
}
