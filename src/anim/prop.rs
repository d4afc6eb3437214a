//! Things that walkers carry.

use std::sync::Arc;

use super::action_set::ActionSet;
use super::clip::ClipKind;
use super::figure::{Figure, SkinVertex};
use super::rig::{Rig, Side};
use crate::math::Quat;

/// The share of a hand, from the wrist, at which it grips.
const PALM: f32 = 0.55;

/// A rigid mesh that hangs from a joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// About that joint or, in a hand, about the grip. Its axes are the walker's, as that stands and holds it.
    pub figure: Arc<Figure>,
    /// One of [`Prop::JOINTS`], or a name in the skeleton.
    pub joint: String,
    pub grip: Option<Grip>,
}

/// How an arm is held for a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// Down and clear of the leg, as for a weight.
    Carry,
    /// Up before the chest, to be looked at.
    Hold,
}

impl Grip {
    pub const ALL: [Self; 2] = [Self::Carry, Self::Hold];

    pub const fn name(self) -> &'static str {
        ["carry", "hold"][self as usize]
    }

    /// Of the clip that holds one arm so.
    pub fn clip_name(self, side: Side) -> String {
        format!("{} {}", self.name(), side.name())
    }
}

impl Prop {
    /// In one scene.
    pub const MOST: usize = 64;
    /// Those that every rig has.
    pub const JOINTS: [&str; 5] = ["left_hand", "right_hand", "chest", "head", "pelvis"];

    /// None if the `rig` has no such joint.
    pub fn joint_of(&self, Rig { skeleton, roles, .. }: &Rig) -> Option<usize> {
        let usual = [roles.arms[0].wrist, roles.arms[1].wrist, roles.chest, roles.head, 0];
        Self::JOINTS
            .iter()
            .position(|&name| name == self.joint)
            .map(|at| usual[at])
            .or(skeleton.find(&self.joint))
    }

    /// The clip of a `set` that poses the arm for it, if it has a grip and hangs from an arm.
    pub fn pose(&self, set: &ActionSet) -> Option<usize> {
        let (joint, Rig { skeleton, roles, .. }) = (self.joint_of(&set.rig)?, &set.rig);
        let side = Side::BOTH
            .into_iter()
            .find(|&side| skeleton.carries(roles.arms[side as usize].shoulder, joint))?;
        let name = self.grip?.clip_name(side);
        set.clips_of(ClipKind::Grip).find(|(_, clip)| clip.name == name).map(|(index, _)| index)
    }

    /// As a skin of the rig of a `set`. On one that lacks its joint, it hangs from the pelvis.
    pub fn bound(&self, set: &ActionSet) -> Figure {
        let (rig, joint) = (&set.rig, self.joint_of(&set.rig).unwrap_or(0));
        let stand = set.clips_of(ClipKind::Stand).next().map_or(0, |(index, _)| index);
        let posed = set.clips[self.pose(set).unwrap_or(stand)].upper_at(0);
        let unposed =
            rig.skeleton.lineage(joint).fold(Quat::IDENTITY, |below, joint| posed[joint] * below).inverse();
        let hand = rig.roles.arms.iter().find(|arm| arm.wrist == joint);
        let grip = hand.map(|arm| {
            let forearm = rig.skeleton.joints[arm.wrist].offset;
            rig.skeleton.joints[joint].tip.unwrap_or(forearm * 0.65) * PALM
        });
        let origin = rig.standing()[joint].position + grip.unwrap_or_default();
        let mut figure = Figure::clone(&self.figure);
        for vertex in figure.levels.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
            let (position, normal) =
                (origin + unposed * vertex.position, (unposed * vertex.normal).normalized());
            *vertex = SkinVertex { position, normal, joints: [joint as u16, 0, 0, 0], ..*vertex };
        }
        figure
    }
}
