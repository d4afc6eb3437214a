//! Applying the leg IK to a captured skeleton, whose joints may have any axes and others between them.

use crate::anim::{FoundLeg, Skeleton, reach_askew};
use crate::import::Capture;
use crate::math::series::mean;
use crate::math::{Quat, Transform, Vec3};

/// A leg in its file's own space.
pub struct Limb {
    joints: FoundLeg,
    /// The knee's axis, in the space of the joint above it.
    hinge: Vec3,
}

impl Limb {
    /// The hinge is the one that the knee bends about in the frames from `skip` on.
    pub fn measure(capture: &Capture, skip: usize, joints: FoundLeg, other_hip: usize, sign: f32) -> Self {
        let stride = (capture.frames() - skip).div_ceil(200);
        let hinge = |frame: usize| {
            let pose = capture.world(frame);
            let [hip, knee, ankle] =
                [joints.hip, joints.knee, joints.ankle].map(|joint| pose[joint].position);
            // A knee that never bends is given the line of the hips.
            let across = (hip - pose[other_hip].position).normalized() * (0.01 * sign);
            let bend = (knee - hip).normalized().cross((ankle - knee).normalized());
            above(&capture.skeleton, &pose, joints.knee).inverse() * (bend + across)
        };
        Self { joints, hinge: mean((skip..capture.frames()).step_by(stride).map(hinge)).normalized() }
    }

    /// Changes a `pose`, of joints relative to their parents, as little as brings the ankle to `goal`.
    pub fn reach(&self, skeleton: &Skeleton, pose: &mut [Transform], goal: Transform, toes: Quat) {
        let FoundLeg { hip, knee, ankle, ball } = self.joints;
        let in_world = |pose: &[Transform]| {
            let mut world = pose.to_vec();
            skeleton.to_world(&mut world);
            world
        };
        let world = in_world(pose);
        let (thigh, shin) =
            (world[knee].position - world[hip].position, world[ankle].position - world[knee].position);
        let (way, hinge) = (goal.position - world[hip].position, above(skeleton, &world, knee) * self.hinge);

        let (bend, swing) = reach_askew(thigh, shin, hinge, way);
        pose[knee].rotation = Quat::from_axis_angle(self.hinge, bend) * pose[knee].rotation;
        pose[hip].rotation = above(skeleton, &world, hip).inverse() * swing * world[hip].rotation;

        for (joint, rotation) in [(Some(ankle), goal.rotation), (ball, toes)] {
            if let Some(joint) = joint {
                pose[joint].rotation = above(skeleton, &in_world(pose), joint).inverse() * rotation;
            }
        }
    }
}

/// The rotation in the `world` of a joint's parent.
pub fn above(skeleton: &Skeleton, world: &[Transform], joint: usize) -> Quat {
    skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |parent| world[parent].rotation)
}
