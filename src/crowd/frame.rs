//! What a tick produces: the one seam between the simulation and all who look at it.

use super::Record;
use crate::bake::LIFT_OFF;
use crate::feet::Footing;
use crate::math::{Place, Quat};
use crate::rig::Side;

/// The most clips that a walker blends at once.
pub const LAYERS: usize = 4;

/// The crowd at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Sixtieths of a second since the run began.
    pub index: u32,
    /// Of those who are present, in id order. A walker's frames are consecutive: nobody comes back.
    pub records: Vec<Record>,
}

impl Frame {
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.records.iter().map(|record| record.id)
    }

    pub fn find(&self, id: u32) -> Option<&Record> {
        Record::find(&self.records, id)
    }
}

/// What a walker is doing, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Stand,
    Start,
    Walk,
    Turn,
    Stop,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Stand, Self::Start, Self::Walk, Self::Turn, Self::Stop];

    pub const fn name(self) -> &'static str {
        ["stand", "start", "walk", "turn", "stop"][self as usize]
    }
}

/// One clip of the action set in a blend. An unused layer is all zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer {
    pub clip: usize,
    /// In steps.
    pub time: f32,
    pub weight: f32,
}

/// Turns added to the blended clips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lean {
    /// A pitch, into a slope.
    pub forward: f32,
    /// A bank, into a turn.
    pub side: f32,
    /// A yaw of the chest and head, ahead of a turn.
    pub look: f32,
}

impl Lean {
    /// The part of the forward lean that the pelvis takes. The waist has the rest.
    pub fn pelvis_tilt(&self) -> Quat {
        Quat::from_pitch(0.5 * self.forward)
    }

    /// Leans an `upright` pelvis.
    pub fn pelvis(&self, upright: Quat) -> Quat {
        Quat::from_bank(self.side) * upright * self.pelvis_tilt()
    }
}

/// A walker before planting. Planting depends on nothing else, so it can be replayed from a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub root: Place,
    pub action: Action,
    /// In steps, from 0 to 2. The left foot touches down at 0 and the right at 1.
    pub phase: f32,
    /// The weights sum to 1.
    pub layers: [Layer; LAYERS],
    pub lean: Lean,
    pub footings: [Footing; 2],
    /// How far the hips can rise, or must come down, for the swinging foot to reach its spot at touchdown.
    pub landing_room: f32,
}

impl Motion {
    /// The foot that is down for the whole of this step.
    pub fn support(&self) -> Side {
        if self.phase < 1.0 || self.phase >= 2.0 { Side::Left } else { Side::Right }
    }

    /// The share of this step that is done.
    pub fn step_share(&self) -> f32 {
        self.phase - (self.phase as i32) as f32
    }

    /// How far a foot is through its swing, from 0 to 1, if it is in one.
    pub fn swing(&self, side: Side) -> Option<f32> {
        let swing = (self.step_share() - LIFT_OFF) / (1.0 - LIFT_OFF);
        (side != self.support() && swing > 0.0).then_some(swing)
    }
}
