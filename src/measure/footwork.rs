//! The measures of single steps and frames, for those who draw them.

use super::walker::legs;
use crate::crowd::{Record, Stage};
use crate::math::{DT, Vec2};

/// One stance, as the measure found it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub walker: u32,
    /// The ankle and the toe tip, when the foot lay flattest.
    pub span: [Vec2; 2],
    /// Its frames.
    pub first: u32,
    pub last: u32,
    /// In metres.
    pub slide: f32,
}

/// The speed over the ground of each foot's slowest point, from one of a walker's records to its next.
pub fn foot_speeds(stage: &Stage, records: [&Record; 2]) -> [f32; 2] {
    let shape = stage.leg(stage.member(records[0].id));
    let [(from, then), (to, now)] = records.map(|record| {
        let motion = record.motion();
        (motion.root.position, legs(&shape, &motion, &record.body(), &stage.terrain))
    });
    [0, 1].map(|side| then[side].sample(&then[side].travel_to(&now[side], to - from)).slip.length() / DT)
}
