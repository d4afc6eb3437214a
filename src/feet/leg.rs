//! Two-bone inverse kinematics, as the least change to a pose.

use crate::math::{Quat, Real, Transform, Vec3, soft_min};
use crate::rig::{LegPose, LegShape};

/// The most that a knee bends, in radians. It keeps the ankle away from the hip, where a leg has no direction.
const TIGHTEST_KNEE: f32 = 2.6;

/// Poses a leg so that its ankle has the position and rotation of `goal`, or comes as near as it can.
///
/// The knee bends about its own side axis and the thigh takes the shortest turn from where `hip` has it, so
/// no pole vector is needed and a straight leg is no special case. `hip` and `goal` are in the space that
/// `pelvis` is in.
#[inline]
pub fn reach<R: Real>(
    shape: &LegShape<R>,
    pelvis: Quat<R>,
    hip: Transform<R>,
    goal: Transform<R>,
    toes: R,
) -> LegPose<R> {
    let (thigh, shin, way) = (shape.thigh, shape.shin, goal.position - hip.position);
    let cosine = (way.dot(way) - thigh * thigh - shin * shin) / (thigh * shin * 2.0);
    let cosine = cosine.within(R::from(TIGHTEST_KNEE).sine_cosine().1, 1.0);
    let sine = (-cosine * cosine + 1.0).sqrt();
    let knee = sine.angle_with(cosine);
    let bent = hip.rotation * Vec3::new(0.0.into(), -thigh - shin * cosine, -shin * sine);
    let swung = Quat::between(bent, way) * hip.rotation;
    let ankle = (swung * Quat::from_pitch(knee)).inverse() * goal.rotation;
    LegPose { hip: pelvis.inverse() * swung, knee, ankle, toes }
}

/// Brings `goal` within `limit` of `hip`, easing in over `softness`, since a knee that met the limit at
/// speed would snap straight.
#[inline]
pub fn within_reach<R: Real>(hip: Vec3<R>, goal: Vec3<R>, limit: R, softness: R) -> Vec3<R> {
    let way = goal - hip;
    hip + way.capped(soft_min(way.length(), limit, softness))
}

/// How far `hip` can rise, or must come down, to be `span` from `ankle`.
#[inline]
pub fn headroom<R: Real>(hip: Vec3<R>, ankle: Vec3<R>, span: R) -> R {
    let out = (hip - ankle).flat();
    ankle.y + (span * span - out.dot(out)).at_least(0.0).sqrt() - hip.y
}
