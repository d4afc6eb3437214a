//! Which joint is which, and the rig that walkers are posed on.

use super::leg::{FootShape, LegPose, LegShape};
use super::skeleton::Skeleton;
use crate::math::{Quat, Real, Transform, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegJoints {
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    pub ball: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArmJoints {
    pub shoulder: usize,
    pub elbow: usize,
    pub wrist: usize,
}

/// The joints that make a skeleton a person. The pelvis is joint 0, and others may lie between these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roles {
    /// The pelvis's child that carries the upper body.
    pub waist: usize,
    /// Where the arms and the neck branch off.
    pub chest: usize,
    pub head: usize,
    pub arms: [ArmJoints; 2],
    pub legs: [LegJoints; 2],
}

/// A skeleton in standard form.
///
/// It is symmetric and in metres. With no rotations it stands upright facing +Z, with straight legs, flat
/// feet that point ahead, and arms that hang as they do on average in its walk, or a character's as modelled. Joint 0's offset is zero,
/// and the head and the toes have tips.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pub skeleton: Skeleton,
    pub roles: Roles,
    pub leg: LegShape,
}

impl Rig {
    /// Measures the legs of a `skeleton` that is already in standard form.
    pub fn new(skeleton: Skeleton, roles: Roles) -> Self {
        let mut rest = skeleton.rest_pose();
        skeleton.to_world(&mut rest);
        let left = roles.legs[0];
        let [hip, knee, ankle, ball] = [left.hip, left.knee, left.ankle, left.ball].map(|j| rest[j].position);
        let toes = skeleton.joints[left.ball].tip.unwrap_or_default().z;
        let foot = FootShape::of_adult(hip.y - ankle.y, ball - ankle, toes);
        let leg = LegShape { left_hip: hip, thigh: hip.y - knee.y, shin: knee.y - ankle.y, foot };
        Self { skeleton, roles, leg }
    }

    /// The pelvis above the ground, at rest.
    pub fn pelvis_height(&self) -> f32 {
        self.leg.thigh + self.leg.shin + self.leg.foot.ankle_height - self.leg.left_hip.y
    }

    /// The rest pose with the soles on y = 0, in world space.
    pub fn standing(&self) -> Vec<Transform> {
        let mut pose = self.skeleton.rest_pose();
        pose[0].position = Vec3::Y * self.pelvis_height();
        self.skeleton.to_world(&mut pose);
        pose
    }

    /// From the soles to the top of the head, at rest.
    pub fn height(&self) -> f32 {
        let head = self.roles.head;
        (self.standing()[head] * self.skeleton.joints[head].tip.unwrap_or_default()).y
    }

    /// Writes both legs into a pose that is relative to each parent.
    #[inline(always)]
    pub fn pose_legs<R: Real>(&self, legs: &[LegPose<R>; 2], pose: &mut [Transform<R>]) {
        for (joints, leg) in self.roles.legs.iter().zip(legs) {
            pose[joints.hip].rotation = leg.hip;
            pose[joints.knee].rotation = Quat::from_pitch(leg.knee);
            pose[joints.ankle].rotation = leg.ankle;
            pose[joints.ball].rotation = Quat::from_pitch(-leg.toes);
        }
    }
}
