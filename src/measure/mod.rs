//! How good the feet are, judged from the final pose alone.
//!
//! A solver that is graded only while it holds a foot always scores zero, so nothing here reads what the
//! solver says it holds: the stances are found again from the motion. Frames stream through, and a walker's
//! state does not grow with their number.

mod figures;
mod foot;
mod glitch;
mod histogram;
mod stance;
mod tally;
#[cfg(test)]
mod tests;
mod walker;

use std::sync::Arc;

use rayon::prelude::*;

pub use figures::{Figure, Figures, GROUPS};
pub use glitch::{Glitch, GlitchKind};

use crate::crowd::{Action, Frame, Stage, unplanted};
use tally::Tally;
use walker::Walker;

/// Fewer walkers than this are not worth waking a thread for.
const WALKERS_PER_TASK: usize = 16;

/// Measures the consecutive frames of one crowd.
pub struct Meter {
    stage: Arc<Stage>,
    walkers: Vec<Walker>,
}

impl Meter {
    pub fn new(stage: Arc<Stage>) -> Self {
        let leg = stage.set.rig.leg;
        let walkers = stage.cast.iter().map(|member| Walker::new(member.id, leg.scaled(member.scale)));
        Self { walkers: walkers.collect(), stage }
    }

    pub fn observe(&mut self, frame: &Frame) {
        let stage = &*self.stage;
        let walkers = (&mut self.walkers, &stage.cast, &frame.records).into_par_iter();
        walkers.with_min_len(WALKERS_PER_TASK).for_each(|(walker, member, record)| {
            let motion = record.motion();
            let before = unplanted(stage, member, &motion);
            walker.observe(frame.index, &motion, &record.body(), &before, &stage.terrain);
        });
    }

    pub fn finish(self) -> Report {
        Report { tallies: self.walkers.into_par_iter().map(Walker::finish).collect() }
    }
}

/// What a [`Meter`] found.
pub struct Report {
    tallies: Vec<Tally>,
}

impl Report {
    pub fn crowd(&self) -> Figures<'_> {
        Figures(&self.tallies)
    }

    /// Each walker's id and figures.
    pub fn walkers(&self) -> impl Iterator<Item = (u32, Figures<'_>)> {
        self.tallies.iter().map(|tally| (tally.id, Figures(std::slice::from_ref(tally))))
    }

    /// The share of all walkers' time that went to each action.
    pub fn actions(&self) -> [(Action, f64); Action::ALL.len()] {
        Action::ALL.map(|action| {
            (action, self.crowd().per_frame(|tally| tally.actions[action as usize].into()).unwrap_or(0.0))
        })
    }

    /// The `each` worst moments of every kind, the most severe first.
    pub fn glitches(&self, each: usize) -> Vec<Glitch> {
        glitch::rank(self.tallies.iter().map(|tally| &tally.worst), each)
    }
}
