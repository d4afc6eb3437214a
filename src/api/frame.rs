//! A crowd at one moment.

use super::Transform;
use crate::frame::{Record, world_pose, world_poses};
use crate::math::Width;
use crate::stage::Stage;

/// The crowd at one moment.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(super) stage: &'a Stage,
    pub(super) frame: &'a crate::frame::Frame,
}

impl<'a> Frame<'a> {
    /// Sixtieths of a second since the run began.
    pub fn index(self) -> u32 {
        self.frame.index
    }

    /// Everyone who is present, in id order.
    pub fn walkers(self) -> impl Iterator<Item = Walker<'a>> {
        self.frame.records.iter().map(move |record| Walker { stage: self.stage, record })
    }

    /// Replaces `joints` with those of all [`Frame::walkers`], one walker after another, as [`Walker::joints`] has
    /// them. It uses every thread and SIMD lane, and is several times as fast as asking each walker.
    pub fn pose_all(self, joints: &mut Vec<Transform>) {
        world_poses(self.stage, &self.frame.records, Width::Widest, joints);
    }
}

/// One walker at one moment.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    stage: &'a Stage,
    record: &'a Record,
}

impl<'a> Walker<'a> {
    /// The same in every frame.
    pub fn id(self) -> u32 {
        self.record.id
    }

    /// The name of its group in the scene.
    pub fn group(self) -> &'a str {
        self.stage.group(self.stage.member(self.record.id))
    }

    /// How many joints it has.
    pub fn joint_count(self) -> usize {
        self.stage.set(self.stage.member(self.record.id)).rig.skeleton.joints.len()
    }

    /// Evaluates the whole pose. The pelvis comes first, and every joint after its parent.
    pub fn joints(self) -> impl Iterator<Item = Joint<'a>> {
        let Self { stage, record } = self;
        let member = stage.member(record.id);
        let set = stage.set(member);
        let mut pose = set.rig.skeleton.rest_pose();
        world_pose(set, member, record, &mut pose);
        set.rig.skeleton.joints.iter().zip(pose).map(|(joint, posed)| Joint {
            name: &joint.name,
            parent: joint.parent,
            position: posed.position.to_array(),
            rotation: posed.rotation.to_array(),
        })
    }
}

/// A joint in the world, which is right-handed with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint<'a> {
    /// As the clip set calls it.
    pub name: &'a str,
    /// An index into [`Walker::joints`].
    pub parent: Option<usize>,
    /// In metres.
    pub position: [f32; 3],
    /// A unit quaternion, x, y, z, w. With none, the walker stands upright and faces +Z.
    pub rotation: [f32; 4],
}
