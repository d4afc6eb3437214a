//! Applying the leg IK to someone else's skeleton, whose joints may have any axes and others between them.

use super::leg_ik::reach_askew;
use super::rig::{FoundLeg, Side, Skeleton};
use crate::math::series::mean;
use crate::math::{Quat, Transform, Vec3};

/// A leg in its skeleton's own space. Every pose here is of joints relative to their parents.
pub struct Limb {
    pub joints: FoundLeg,
    /// The knee's axis, in the space of the joint above it.
    hinge: Vec3,
}

impl Limb {
    /// The hinge is the one that the knee bends about in these `poses`. `firmness` is how much the line of the hips
    /// counts beside the sine of that bend, for a knee that hardly bends.
    pub fn measure<'a>(
        skeleton: &Skeleton,
        poses: impl Iterator<Item = &'a [Transform]>,
        legs: [FoundLeg; 2],
        side: Side,
        firmness: f32,
    ) -> Self {
        let [joints, other] = [side, side.other()].map(|side| legs[side as usize]);
        let hinge = |pose: &[Transform]| {
            let [hip, knee, ankle, other] = [joints.hip, joints.knee, joints.ankle, other.hip]
                .map(|joint| skeleton.world_of(pose, joint).position);
            let across = (hip - other).normalized() * (firmness * side.sign());
            let bend = (knee - hip).normalized().cross((ankle - knee).normalized());
            above(skeleton, pose, joints.knee).inverse() * (bend + across)
        };
        Self { joints, hinge: mean(poses.map(hinge)).normalized() }
    }

    /// Changes a `pose` as little as brings the ankle to `goal`.
    pub fn reach(&self, skeleton: &Skeleton, pose: &mut [Transform], goal: Transform, toes: Quat) {
        let FoundLeg { hip, knee, ankle, ball } = self.joints;
        let [top, middle, end] = [hip, knee, ankle].map(|joint| skeleton.world_of(pose, joint));
        let (thigh, shin) = (middle.position - top.position, end.position - middle.position);
        let (way, hinge) = (goal.position - top.position, above(skeleton, pose, knee) * self.hinge);
        let (bend, swing) = reach_askew(thigh, shin, hinge, way);
        pose[knee].rotation = Quat::from_axis_angle(self.hinge, bend) * pose[knee].rotation;
        pose[hip].rotation = above(skeleton, pose, hip).inverse() * swing * top.rotation;
        for (joint, rotation) in [(Some(ankle), goal.rotation), (ball, toes)] {
            if let Some(joint) = joint {
                pose[joint].rotation = above(skeleton, pose, joint).inverse() * rotation;
            }
        }
    }
}

/// The rotation in the world of a joint's parent.
pub fn above(skeleton: &Skeleton, pose: &[Transform], joint: usize) -> Quat {
    skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |parent| skeleton.world_of(pose, parent).rotation)
}
