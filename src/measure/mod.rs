//! How good the feet are and how the crowd gets along, judged from the final pose alone.
//!
//! A solver that is graded only while it holds a foot always scores zero, so nothing here reads what the
//! solver says it holds: the stances are found again from the motion. Frames stream through, and a walker's
//! state does not grow with their number.

mod exits;
mod figures;
mod foot;
mod footwork;
mod glitch;
mod histogram;
mod journey;
mod plot;
mod recorded;
mod speed;
mod stance;
mod stats;
mod take;
mod tally;
#[cfg(test)]
mod tests;
mod walker;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::exits::Exit;
pub use self::figures::{Figure, Figures, GROUPS, JOURNEYS};
pub use self::footwork::foot_speeds;
use self::footwork::ground;
pub use self::glitch::{Glitch, GlitchKind};
use self::journey::Sighting;
pub use self::plot::plot;
pub use self::speed::{Speed, Speedometer};
pub use self::stats::{GlitchRow, Stats};
pub use self::take::Info;
pub use self::tally::Footprint;
use self::tally::Tally;
use self::walker::Walker;
use crate::brain::Senses;
use crate::frame::{Action, ActiveSet, Frame};
use crate::math::{Grid, Real, Vec2};
use crate::sim::unplanted;
use crate::stage::Stage;
use crate::world::obstacles::STOREY;

/// Fewer walkers than this are not worth waking a thread for.
const WALKERS_PER_TASK: usize = 16;

/// Measures the consecutive frames of one crowd.
pub struct Meter {
    stage: Arc<Stage>,
    active: ActiveSet,
    walkers: Vec<Walker>,
    /// Each with its id and its storey.
    pelvises: Vec<(Vec2, (u32, f32))>,
    grid: Grid<(u32, f32)>,
    /// Of those who have left.
    tallies: Vec<Tally>,
}

impl Meter {
    pub fn new(stage: Arc<Stage>) -> Self {
        let (active, walkers, pelvises, grid, tallies) = Default::default();
        Self { stage, active, walkers, pelvises, grid, tallies }
    }

    pub fn observe(&mut self, frame: &Frame) {
        let stage = &*self.stage;
        self.active.update(frame.ids());
        let left = self.active.follow(&mut self.walkers, |id| {
            let mut walker = Walker::new(id, stage.leg(stage.member(id)));
            walker.has_stairs = stage.venue.is_some();
            walker
        });
        for mut walker in left {
            walker.tally.journey.arrive(frame.index);
            walker.tally.journey.has_left = true;
            self.tallies.push(walker.finish());
        }
        self.pelvises.clear();
        self.pelvises.extend(
            frame.records.iter().map(|record| (record.pelvis().flat(), (record.id, record.storey(stage)))),
        );
        self.grid.rebuild(journey::NEAR, self.pelvises.iter().copied());
        let [walked, to_go] = ["walked", "goal_distance"]
            .map(|sense| Senses::NAMES.iter().position(|&name| name == sense).expect("it is a sense"));
        let walkers = (&mut self.walkers, &frame.records, &self.pelvises).into_par_iter();
        walkers.with_min_len(WALKERS_PER_TASK).for_each(|(walker, record, &(pelvis, (id, storey)))| {
            let others = self
                .grid
                .around(pelvis, journey::NEAR)
                .filter(|&(_, other)| other.0 != id && (other.1 - storey).magnitude() < STOREY);
            let nearest = others.map(|(way, _)| way.length()).reduce(Real::at_most);
            let (senses, purpose) = (record.senses(), record.purpose());
            let sighting = Sighting {
                pelvis,
                nearest,
                storey,
                purpose,
                distance: senses[to_go],
                sits: record.action() == Action::Sit,
                going: senses[walked] > 0.0,
            };
            walker.tally.journey.observe(frame.index, sighting, stage.obstacles.on(storey));

            walker.observe(
                frame.index,
                &record.motion(),
                &record.body(),
                &unplanted(stage, record),
                &ground(stage),
            );
        });
    }

    /// The stances that have ended since this was last asked: each foot's latest.
    pub fn take_footprints(&mut self) -> impl Iterator<Item = Footprint> {
        self.walkers.iter_mut().flat_map(|walker| std::mem::take(&mut walker.tally.footprints)).flatten()
    }

    /// What has been found so far, without the stances that are under way.
    pub fn so_far(&self) -> Report {
        let present = self.walkers.iter().map(|walker| &walker.tally);
        let mut tallies: Vec<Tally> = self.tallies.iter().chain(present).cloned().collect();
        tallies.sort_by_key(|tally| (self.stage.member(tally.id).group, tally.id));
        Report { tallies }
    }

    pub fn finish(mut self) -> Report {
        self.tallies.par_extend(self.walkers.into_par_iter().map(Walker::finish));
        self.tallies.sort_by_key(|tally| (self.stage.member(tally.id).group, tally.id));
        Report { tallies: self.tallies }
    }
}

/// What a [`Meter`] found.
pub struct Report {
    /// Group after group.
    tallies: Vec<Tally>,
}

impl Report {
    pub fn crowd(&self) -> Figures<'_> {
        Figures(&self.tallies)
    }

    /// The name and figures of each group of which anyone was seen.
    pub fn groups<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = (&'a str, Figures<'a>)> {
        let group = |tally: &Tally| stage.member(tally.id).group;
        let groups = self.tallies.chunk_by(move |one, next| group(one) == group(next));
        groups.map(move |tallies| (stage.groups[group(&tallies[0])].as_str(), Figures(tallies)))
    }

    /// The id and figures of each walker who was seen.
    pub fn walkers(&self) -> impl Iterator<Item = (u32, Figures<'_>)> {
        let mut tallies: Vec<&Tally> = self.tallies.iter().collect();
        tallies.sort_by_key(|tally| tally.id);
        tallies.into_iter().map(|tally| (tally.id, Figures(std::slice::from_ref(tally))))
    }

    /// The share of all walkers' time that went to each action.
    pub fn actions(&self) -> [(Action, f64); Action::ALL.len()] {
        Action::ALL.map(|action| {
            (action, self.crowd().per_frame(|tally| tally.actions[action as usize].into()).unwrap_or(0.0))
        })
    }

    /// Slides in metres, each to within a few percent, and how many stances had it.
    pub fn slides(&self) -> impl Iterator<Item = (f32, u32)> {
        self.tallies.iter().flat_map(|tally| tally.slide.bins())
    }

    /// The `each` worst moments of every kind, the most severe first.
    pub fn glitches(&self, each: usize) -> Vec<Glitch> {
        glitch::rank(self.tallies.iter().map(|tally| &tally.worst), each)
    }
}
