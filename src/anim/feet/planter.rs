//! The choice among the foot solvers.

use super::ankle_hold::AnkleHold;
use super::body::{Animation, Body};
use super::plant::Plant;
use super::toe_lock::ToeLock;
use crate::anim::ground::Ground;

/// One walker's foot solver, with what it remembers from tick to tick.
#[derive(Clone, Debug)]
pub enum Planter {
    Off,
    Ankle(AnkleHold),
    Inertial(ToeLock),
    Plant(Plant),
}

impl Planter {
    pub fn new(mode: FeetMode) -> Self {
        match mode {
            FeetMode::Off => Self::Off,
            FeetMode::Ankle => Self::Ankle(AnkleHold::default()),
            FeetMode::Inertial => Self::Inertial(ToeLock::default()),
            FeetMode::Plant => Self::Plant(Plant::default()),
        }
    }

    /// Our own solver, which can also be run on a pack of walkers.
    #[inline]
    pub fn ours(&self) -> Option<&Plant> {
        if let Self::Plant(plant) = self { Some(plant) } else { None }
    }

    #[inline]
    pub fn ours_mut(&mut self) -> Option<&mut Plant> {
        if let Self::Plant(plant) = self { Some(plant) } else { None }
    }

    /// Solves one tick.
    pub fn plant(&mut self, animation: &Animation, ground: &impl Ground) -> Body {
        match self {
            Self::Off => animation.body(),
            Self::Ankle(solver) => solver.solve(animation, &animation.nearby(ground)),
            Self::Inertial(solver) => solver.solve(animation, &animation.nearby(ground)),
            Self::Plant(solver) => solver.solve(animation, ground),
        }
    }
}

/// How feet are kept from sliding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FeetMode {
    /// Not at all: the blended recording.
    Off,
    /// The ankle is held until the heel lifts.
    Ankle,
    /// The toe is locked and released by inertialization.
    Inertial,
    /// The foot is held from touchdown and rolls over heel, ball and toe tip.
    #[default]
    Plant,
}

impl FeetMode {
    pub const ALL: [Self; 4] = [Self::Off, Self::Ankle, Self::Inertial, Self::Plant];

    pub const fn name(self) -> &'static str {
        ["off", "ankle", "inertial", "plant"][self as usize]
    }
}
