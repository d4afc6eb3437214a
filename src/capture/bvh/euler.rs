//! Euler angles that follow a rotation from frame to frame.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::math::Quat;

/// The angles in radians about Y, Z and X, outermost first, that make `rotation` and lie nearest `previous`.
///
/// Only the middle angle can lock the gimbal. That is the bank here, so a body may yaw and a knee may pitch
/// without limit. The method is Bernardes and Viollet's, which stays exact at the lock itself.
pub fn nearest_angles(rotation: Quat, previous: [f64; 3]) -> [f64; 3] {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    let [last_yaw, _, last_pitch] = previous;
    // At a lock the yaw and pitch share an axis, and either their sum or their difference is free.
    let polar = |sine: f64, cosine: f64, if_free: f64| {
        let radius = (sine * sine + cosine * cosine).sqrt();
        (radius, if radius < 2e-7 { if_free } else { libm::atan2(sine, cosine) })
    };
    let (rising, half_sum) = polar(y + x, w + z, (last_yaw + last_pitch) / 2.0);
    let (falling, half_difference) = polar(y - x, w - z, (last_yaw - last_pitch) / 2.0);
    let (yaw, pitch) = (half_sum + half_difference, half_sum - half_difference);
    let bank = 2.0 * libm::atan2(rising, falling) - FRAC_PI_2;

    let [upright, flipped] = [[yaw, bank, pitch], [yaw + PI, PI - bank, pitch + PI]].map(|angles| {
        std::array::from_fn(|axis| angles[axis] + libm::rint((previous[axis] - angles[axis]) / TAU) * TAU)
    });
    let distance = |angles: [f64; 3]| angles.iter().zip(previous).map(|(a, b)| (a - b).abs()).sum::<f64>();
    if distance(flipped) < distance(upright) { flipped } else { upright }
}
