//! One moment of a take, and one of a clip.

use crate::anim::{Clip, Key, LegJoints, LegPose, Rig};
use crate::math::{Quat, Transform};

/// One moment of a take on the standard form of its rig.
#[derive(Clone, Debug)]
pub struct Posture {
    /// In the world.
    pub pelvis: Transform,
    pub legs: [LegPose; 2],
    /// Every joint relative to its parent, with pelvis and legs left unturned.
    pub upper: Vec<Quat>,
}

impl Posture {
    /// From a `pose` of the `rig` itself, with every joint relative to its parent.
    pub fn of(rig: &Rig, pose: &[Transform]) -> Self {
        let pitch = |joint: usize| pose[joint].rotation.positive().to_rotation_vector().x;
        let leg = |LegJoints { hip, knee, ankle, ball }| LegPose {
            hip: pose[hip].rotation,
            knee: pitch(knee),
            ankle: pose[ankle].rotation,
            toes: -pitch(ball),
        };
        let upper = |joint: usize| {
            if rig.skeleton.carries(rig.roles.waist, joint) { pose[joint].rotation } else { Quat::IDENTITY }
        };
        Self { pelvis: pose[0], legs: rig.roles.legs.map(leg), upper: (0..pose.len()).map(upper).collect() }
    }
}

/// A whole body at one key.
#[derive(Clone, Debug)]
pub struct Pose {
    pub key: Key,
    pub upper: Vec<Quat>,
}

impl Pose {
    pub fn of(clip: &Clip, key: usize) -> Self {
        Self { key: clip.keys[key], upper: clip.upper_at(key).to_vec() }
    }

    /// The weights come to 1. The first is positive; others need not be.
    pub fn blend(parts: impl IntoIterator<Item = (Self, f32)>) -> Self {
        let (mut key, mut upper) = (Key::ZERO, Vec::new());
        for (part, weight) in parts {
            key = key.plus(&part.key, weight);
            upper.resize(part.upper.len(), Quat::ZERO);
            for (sum, rotation) in upper.iter_mut().zip(part.upper) {
                *sum = sum.plus(rotation, weight);
            }
        }
        Self { key: key.normalized(), upper: upper.into_iter().map(Quat::normalized).collect() }
    }

    pub fn mirrored(&self, twins: &[usize]) -> Self {
        Self {
            key: self.key.mirrored(),
            upper: twins.iter().map(|&twin| self.upper[twin].mirrored()).collect(),
        }
    }
}
