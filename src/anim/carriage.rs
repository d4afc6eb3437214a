//! How an actor carries the upper body on average, which a walker's own manner departs from.

use super::clip::Clip;
use super::rig::{ArmJoints, Rig};
use crate::math::{Quat, Real, Vec3};

/// Radians between the greatest bends of the two knees in a walk.
const LAME: f32 = 0.35;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carriage {
    /// Each joint's mean rotation in a walk, relative to its parent.
    pub rotations: Vec<Quat>,
    /// The axis about which each elbow bends, in the space of its upper arm.
    pub hinges: [Vec3; 2],
    /// For each joint above the pelvis, the [`Part`] that it belongs to.
    pub parts: Vec<Option<Part>>,
    /// Whether one knee bends far less than the other. Such an actor takes stairs with both feet on each tread.
    pub is_lame: bool,
}

/// What a gesture can take over from a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    LeftArm,
    RightArm,
    /// With the neck and the head.
    Trunk,
}

impl Carriage {
    pub fn of(Rig { skeleton, roles, .. }: &Rig, walk: &Clip) -> Self {
        let mean = |joint: usize| {
            let keys = (0..walk.keys.len()).map(|key| walk.upper_at(key)[joint]);
            keys.fold(Quat::ZERO, |sum, rotation| sum.plus(rotation, 1.0)).normalized().positive()
        };
        let rotations: Vec<Quat> = (0..skeleton.joints.len()).map(mean).collect();
        let hinge = |arm: ArmJoints| {
            let above = skeleton.lineage(arm.elbow).skip(1).take_while(|&joint| joint != roles.chest);
            above.fold(Quat::IDENTITY, |below, joint| rotations[joint] * below).inverse() * Vec3::X
        };
        let part = |joint: usize| {
            let is_in = |arm: &ArmJoints| {
                let top = skeleton.lineage(arm.shoulder).take_while(|&above| above != roles.chest).last();
                top.is_some_and(|top| skeleton.carries(top, joint))
            };
            let arm = roles.arms.iter().position(is_in).map(|side| [Part::LeftArm, Part::RightArm][side]);
            arm.or(skeleton.carries(roles.waist, joint).then_some(Part::Trunk))
        };
        let [left, right] =
            [0, 1].map(|side| walk.keys.iter().fold(0.0, |most, key| key.legs[side].knee.at_least(most)));
        Self {
            is_lame: (left - right).magnitude() > LAME,
            hinges: roles.arms.map(hinge),
            parts: (0..rotations.len()).map(part).collect(),
            rotations,
        }
    }
}
