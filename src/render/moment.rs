//! The crowd at any time: at a frame, or between two.

use glam::Vec3;

use super::to_glam;
use crate::crowd::{Record, Stage, world_pose};
use crate::feet::Ground;
use crate::math::{Place, Transform};

/// Screens and films have their own frame rates, and would judder if they showed only whole ticks.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// The walkers to draw.
    pub records: &'a [Record],
    /// The frame before, in id order.
    pub earlier: &'a [Record],
    /// From 0 at the frame before to 1 at this one.
    pub share: f32,
    /// The followed walker. Whatever would hide it fades out.
    pub subject: Option<u32>,
}

impl<'a> Moment<'a> {
    pub fn at(records: &'a [Record]) -> Self {
        Self { records, earlier: &[], share: 1.0, subject: None }
    }

    pub fn find(&self, id: u32) -> Option<&'a Record> {
        Record::find(self.records, id)
    }

    pub fn root(&self, record: &Record) -> Place {
        let root = record.motion().root;
        self.before(record).map_or(root, |before| before.motion().root.mix(root, self.share))
    }

    /// The point halfway up a walker, and its height.
    pub fn stature(&self, stage: &Stage, record: &Record) -> (Vec3, f32) {
        let (at, tall) = (self.root(record).position, stage.member(record.id).height);
        (to_glam(at.at_height(stage.terrain.height(at) + 0.5 * tall)), tall)
    }

    /// The point halfway up the followed walker.
    pub fn subject_centre(&self, stage: &Stage) -> Option<Vec3> {
        Some(self.stature(stage, self.find(self.subject?)?).0)
    }

    /// Fills the first of `poses` with every joint in the world. The second is scratch space.
    pub fn pose(&self, stage: &Stage, record: &Record, [pose, scratch]: &mut [Vec<Transform>; 2]) {
        let member = stage.member(record.id);
        let set = stage.set(member);
        pose.resize(set.rig.skeleton.joints.len(), Transform::IDENTITY);
        scratch.resize(pose.len(), Transform::IDENTITY);
        world_pose(set, member, &record.motion(), &record.body(), pose);
        if let Some(before) = self.before(record) {
            world_pose(set, member, &before.motion(), &before.body(), scratch);
            pose.iter_mut().zip(scratch).for_each(|(joint, before)| *joint = before.mix(*joint, self.share));
        }
    }

    fn before(&self, record: &Record) -> Option<&'a Record> {
        if self.share < 1.0 { Record::find(self.earlier, record.id) } else { None }
    }
}
