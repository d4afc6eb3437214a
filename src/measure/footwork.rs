//! The measures of single steps and frames, for those who draw them.

use super::walker::legs;
use crate::frame::Record;
use crate::math::{DT, Vec3};
use crate::stage::Stage;

/// The speed over the ground of each foot's slowest point, from one of a walker's records to its next.
pub fn foot_speeds(stage: &Stage, records: [&Record; 2]) -> [f32; 2] {
    let shape = stage.leg(stage.member(records[0].id));
    let [(from, then), (to, now)] = records.map(|record| {
        let motion = record.motion();
        (motion.root.position, legs(&shape, &motion, &record.body(), &ground(stage)))
    });
    [0, 1].map(|side| then[side].sample(&then[side].travel_to(&now[side], to - from)).slip.length() / DT)
}

/// The height of the real faces under a point. Beyond them it is a metre down.
pub fn ground(stage: &Stage) -> impl Fn(Vec3) -> f32 {
    |point| stage.ground_under(point).unwrap_or(point.y - 1.0)
}
