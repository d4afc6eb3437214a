//! The crowd at any time: at a frame, or between two.

use glam::{Vec3, Vec4};

use crate::camera::to_glam;

use crate::frame::Record;
use crate::math::{Place, Real};
use crate::stage::Stage;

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
        let before = Record::find(self.earlier, record.id).filter(|_| self.share < 1.0);
        before.map_or(root, |before| before.motion().root.mix(root, self.share))
    }

    /// The point halfway up a walker, and its height.
    pub fn stature(&self, stage: &Stage, record: &Record) -> (Vec3, f32) {
        let tall = stage.member(record.id).height;
        (to_glam(self.root(record).position.at_height(self.floor(stage, record) + 0.5 * tall)), tall)
    }

    /// The height of the ground that a walker's pelvis follows.
    pub fn floor(&self, stage: &Stage, record: &Record) -> f32 {
        let before = Record::find(self.earlier, record.id).filter(|_| self.share < 1.0).unwrap_or(record);
        before.stand(stage).y.mix(record.stand(stage).y, self.share)
    }

    /// The point halfway up the followed walker.
    pub fn subject_centre(&self, stage: &Stage) -> Option<Vec3> {
        Some(self.stature(stage, self.find(self.subject?)?).0)
    }

    /// That point and 1, or zeros if nobody is followed, as the shaders take it.
    pub(super) fn subject_mark(&self, stage: &Stage) -> Vec4 {
        self.subject_centre(stage).map_or(Vec4::ZERO, |centre| centre.extend(1.0))
    }

    /// The record in the frame before of the walker at `index`, or its own if it has only just entered.
    pub(super) fn before(&self, index: usize) -> &'a Record {
        let record = &self.records[index];
        // Most frames have the same walkers as the last, which spares the search.
        let in_place = self.earlier.get(index).filter(|earlier| earlier.id == record.id);
        in_place.or_else(|| Record::find(self.earlier, record.id)).unwrap_or(record)
    }
}
