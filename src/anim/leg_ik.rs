//! Two-bone inverse kinematics, as the least change to a pose.

use super::rig::{LegPose, LegShape};
use crate::math::{Quat, Real, Transform, Vec3, soft_min};

/// The straightest that a knee is meant to be, in radians. From there to a locked knee is a millimetre or two of leg.
pub const EASY_KNEE: f32 = 0.13;
/// The most that a knee bends, in radians. It keeps the ankle away from the hip, where a leg has no direction.
const TIGHTEST_KNEE: f32 = 2.6;

/// Poses a leg so that its ankle has the position and rotation of `goal`, or comes as near as it can.
///
/// The knee bends about its own side axis and the thigh takes the shortest turn from where `hip` has it, so
/// no pole vector is needed and a straight leg is no special case. `hip` and `goal` are in the space that
/// `pelvis` is in.
#[inline(always)]
pub fn reach<R: Real>(
    shape: &LegShape<R>,
    pelvis: Quat<R>,
    hip: Transform<R>,
    goal: Transform<R>,
    toes: R,
) -> LegPose<R> {
    let (thigh, shin, way) = (shape.thigh, shape.shin, goal.position - hip.position);
    let (sine, cosine) = knee_bend(thigh, shin, way.dot(way), TIGHTEST_KNEE);
    let knee = sine.angle_with(cosine);
    let bent = hip.rotation * Vec3::new(0.0.into(), -thigh - shin * cosine, -shin * sine);
    let swung = Quat::between(bent, way) * hip.rotation;
    let ankle = (swung * Quat::from_pitch(knee)).inverse() * goal.rotation;
    LegPose { hip: pelvis.inverse() * swung, knee, ankle, toes }
}

/// The same on a captured leg, whose bones need not lie square to the knee's `hinge`. All four are in one space,
/// and `way` is from the hip to the ankle's goal. Returns the knee's further bend, and then the thigh's turn.
pub fn reach_askew(thigh: Vec3, shin: Vec3, hinge: Vec3, way: Vec3) -> (f32, Quat) {
    /// Radians. A dancer kneels on a tighter knee than any walker has.
    const KNEELING: f32 = 2.82;
    // Only what lies across the hinge turns with the knee.
    let [upper, lower] = [thigh, shin].map(|bone| bone - hinge * bone.dot(hinge));
    let along = (thigh + shin).dot(hinge);
    let (sine, cosine) = knee_bend(upper.length(), lower.length(), way.dot(way) - along * along, KNEELING);
    let bend = sine.angle_with(cosine) - upper.cross(lower).dot(hinge).angle_with(upper.dot(lower));
    (bend, Quat::between(thigh + Quat::from_axis_angle(hinge, bend) * shin, way))
}

/// The sine and cosine of the bend that puts the ankle at a squared distance from the hip, or as near as can be.
#[inline(always)]
fn knee_bend<R: Real>(thigh: R, shin: R, squared_span: R, tightest: f32) -> (R, R) {
    let cosine = (squared_span - thigh * thigh - shin * shin) / (thigh * shin * 2.0);
    let cosine = cosine.within(R::from(tightest).sine_cosine().1, 1.0);
    ((-cosine * cosine + 1.0).sqrt(), cosine)
}

/// Brings `goal` within `limit` of `hip`, easing in over `softness`, since a knee that met the limit at
/// speed would snap straight.
#[inline(always)]
pub fn within_reach<R: Real>(hip: Vec3<R>, goal: Vec3<R>, limit: R, softness: R) -> Vec3<R> {
    let way = goal - hip;
    hip + way.capped(soft_min(way.length(), limit, softness))
}

/// How far `hip` can rise, or must come down, to be `span` from `ankle`.
#[inline(always)]
pub fn headroom<R: Real>(hip: Vec3<R>, ankle: Vec3<R>, span: R) -> R {
    let out = (hip - ankle).flat();
    ankle.y + (span * span - out.dot(out)).at_least(0.0).sqrt() - hip.y
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::anim::rig::{LegPoints, Rig, Side};
    use crate::testing::seeded;

    /// Solves the standard left leg from `pose` for an ankle that is `way` from the hip.
    fn solve(pose: LegPose, way: Vec3) -> (LegPose, LegPoints) {
        let shape = Rig::standard().leg;
        let before = shape.points(Side::Left, Transform::IDENTITY, &pose);
        let goal = Transform { position: before.hip.position + way, ..before.ankle };
        let solved = reach(&shape, Quat::IDENTITY, before.hip, goal, pose.toes);
        let after = shape.points(Side::Left, Transform::IDENTITY, &solved);
        assert!(after.ankle.rotation.angle_to(goal.rotation) < 1e-4);
        (solved, after)
    }

    #[test]
    fn a_straight_leg_bends_its_knee_forwards() {
        let (pose, leg) = solve(LegPose::default(), Vec3::Y * -0.7);
        let knee = leg.knee.position - leg.hip.position;
        assert!(pose.knee > 1.0 && knee.z > 0.2 && knee.x.abs() < 1e-5, "{knee:?}");
        assert!((leg.ankle.position - leg.hip.position - Vec3::Y * -0.7).length() < 1e-5);
    }

    #[test]
    fn a_target_at_the_hip_folds_the_leg_as_far_as_a_knee_goes() {
        let (pose, leg) = solve(LegPose::default(), Vec3::ZERO);
        assert!((pose.knee - TIGHTEST_KNEE).abs() < 1e-4);
        assert!(pose.hip.angle_to(Quat::IDENTITY) < 1e-4 && leg.tip.length().is_finite());
    }

    #[test]
    fn a_target_out_of_reach_is_pointed_at_with_a_leg_that_keeps_its_length() {
        for way in [Vec3::new(1.0, -2.0, 3.0), Vec3::Y * 2.0] {
            let (pose, leg) = solve(LegPose::default(), way);
            let reached = leg.ankle.position - leg.hip.position;
            assert!(
                pose.knee == 0.0 && reached.angle_to(way) < 1e-4 && (reached.length() - 0.84).abs() < 1e-5
            );
        }
    }

    #[test]
    fn a_soft_limit_is_approached_ever_more_slowly_and_never_passed() {
        let span = |asked: f32| within_reach(Vec3::ZERO, Vec3::Y * -asked, 0.8, 0.02).length();
        let spans: Vec<f32> = (0..60).map(|mm| span(0.77 + mm as f32 / 1000.0)).collect();
        assert!(spans.iter().all(|&span| span < 0.800_001) && (spans[0] - 0.77).abs() < 1e-6);
        assert!(spans.array_windows().all(|[a, b, c]| (-1e-6..3e-5).contains(&(b - a - (c - b)))));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_small_move_of_the_ankle_is_met_with_a_small_change_of_pose(
            hip in prop::array::uniform3(-0.6f32..0.6),
            knee in 0.6f32..1.5,
            nudge in prop::array::uniform3(-0.01f32..0.01),
        ) {
            let pose = LegPose { hip: Quat::from_rotation_vector(Vec3::from_array(hip)), knee, ..LegPose::default() };
            let before = Rig::standard().leg.points(Side::Left, Transform::IDENTITY, &pose);
            let (way, nudge) = (before.ankle.position - before.hip.position, Vec3::from_array(nudge));
            let (solved, after) = solve(pose, way + nudge);
            prop_assert!((after.ankle.position - before.ankle.position - nudge).length() < 1e-5);
            prop_assert!(solved.hip.angle_to(pose.hip) < 6.0 * nudge.length() + 1e-4);
        }
    }
}
