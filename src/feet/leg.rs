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
#[inline(always)]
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
    use crate::rig::{LegPoints, Rig, Side};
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
