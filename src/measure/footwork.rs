//! The measures of single steps and frames, for those who draw them.

use super::moment::{Moment, ground};
use crate::frame::Record;
use crate::math::DT;
use crate::stage::Stage;

/// The speed over the ground of each foot's slowest point, from one of a walker's records to its next.
pub fn foot_speeds(stage: &Stage, records: [&Record; 2]) -> [f32; 2] {
    let shape = stage.leg(stage.member(records[0].id));
    let [then, now] = records
        .map(|record| Moment::new(&shape, &record.motion(), [&record.body(); 2], &ground::<f32>(stage)).legs);
    [0, 1].map(|side| then[side].sample(&then[side].travel_to(&now[side])).slip.length() / DT)
}
