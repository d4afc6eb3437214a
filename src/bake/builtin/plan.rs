//! Where and when the feet come down.

use super::figures::{CADENCE, STAND_AHEAD, STAND_WIDTH, TOE_OFF, WALK_WIDTH};
use super::posture::{spot, standing_spot};
use super::wander::Wander;
use crate::anim::Side;
use crate::math::Place;

/// Seconds of standing before anything moves.
pub const WAIT: f32 = 0.5;
/// Seconds from then until the first step begins, in which the weight shifts.
const ANTICIPATION: f32 = 0.3;
/// The shares by which steps vary in length and in time.
const UNSTEADY: (f32, f32) = (0.012, 0.013);

/// The time from one foot's touchdown to the other's.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The foot that has come down, and where.
    pub side: Side,
    pub spot: Place,
    /// How far that is ahead of the other foot.
    pub length: f32,
    pub time: f32,
    pub duration: f32,
}

impl Step {
    /// The time at a share of the step.
    pub fn at(&self, share: f32) -> f32 {
        self.time + share * self.duration
    }

    /// When the other foot leaves the ground.
    pub fn toe_off(&self) -> f32 {
        self.at(TOE_OFF)
    }
}

/// A straight walk from standing to standing, given each step's length and the seconds that it takes.
///
/// The first step is that of the left foot, which stays where it stands. A step of no length closes up.
pub fn steps(strides: &[(f32, f32)]) -> Vec<Step> {
    let (side, time) = (Side::Left, WAIT + ANTICIPATION);
    let mut last = Step { side, spot: standing_spot(side), length: 0.0, time, duration: 0.0 };
    let mut steps = Vec::new();
    let mut ahead = -STAND_AHEAD;
    for (index, &(length, duration)) in strides.iter().enumerate() {
        steps.push(Step { duration, ..last });
        ahead += length;
        let side = last.side.other();
        let width = if index + 2 < strides.len() { WALK_WIDTH } else { STAND_WIDTH };
        last = Step { side, spot: spot(side, width, ahead), length, time: last.time + duration, duration };
    }
    steps.push(last);
    steps
}

pub fn steady(length: f32, index: usize) -> (f32, f32) {
    let seconds = 60.0 / CADENCE.at(length);
    let wander = Wander::at(index as f32 * seconds);
    (length * (1.0 + UNSTEADY.0 * wander.channel(1)), seconds * (1.0 + UNSTEADY.1 * wander.channel(3)))
}
