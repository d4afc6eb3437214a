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

use crate::crowd::{Action, Frame, Roll, Stage, unplanted};
use tally::Tally;
use walker::Walker;

/// Fewer walkers than this are not worth waking a thread for.
const WALKERS_PER_TASK: usize = 16;

/// Measures the consecutive frames of one crowd.
pub struct Meter {
    stage: Arc<Stage>,
    roll: Roll,
    walkers: Vec<Walker>,
    /// Of those who have left.
    tallies: Vec<Tally>,
}

impl Meter {
    pub fn new(stage: Arc<Stage>) -> Self {
        Self { stage, roll: Roll::default(), walkers: Vec::new(), tallies: Vec::new() }
    }

    pub fn observe(&mut self, frame: &Frame) {
        let stage = &*self.stage;
        self.roll.call(frame.ids());
        let left = self.roll.follow(&mut self.walkers, |id| Walker::new(id, stage.leg(stage.member(id))));
        self.tallies.extend(left.into_iter().map(Walker::finish));
        let walkers = (&mut self.walkers, &frame.records).into_par_iter();
        walkers.with_min_len(WALKERS_PER_TASK).for_each(|(walker, record)| {
            let (member, motion) = (stage.member(record.id), record.motion());
            let before = unplanted(stage, member, &motion);
            walker.observe(frame.index, &motion, &record.body(), &before, &stage.terrain);
        });
    }

    pub fn finish(mut self) -> Report {
        self.tallies.par_extend(self.walkers.into_par_iter().map(Walker::finish));
        self.tallies.sort_by_key(|tally| tally.id);
        Report { tallies: self.tallies }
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

    /// The id and figures of each walker who was seen.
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
