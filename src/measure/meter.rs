//! Taking a crowd's frames as they come.

use std::sync::Arc;

use rayon::prelude::*;

use super::Report;
use super::journey::{self, Sighting};
use super::moment::{Moment, ground};
use super::tally::{Footprint, Tally};
use super::walker::Walker;
use crate::brain::Senses;
use crate::frame::{Action, ActiveSet, Frame, Record};
use crate::math::{Grid, Kernel, Lanes, Real, Vec2, Width, enter, prefetch};
use crate::sim::animations;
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
        let left = self.active.follow(&mut self.walkers, |id| Walker::new(id, stage.venue.is_some()));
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
        Width::Widest.run(Observing(self, frame));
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

/// The pass over the walkers of a frame, once all their pelvises are known.
struct Observing<'a>(&'a mut Meter, &'a Frame);

impl Kernel for Observing<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self(Meter { stage, walkers, pelvises, grid, .. }, frame) = self;
        let [walked, to_go] = ["walked", "goal_distance"].map(Senses::index);
        let packs = (walkers.par_chunks_mut(R::WIDTH), frame.records.par_chunks(R::WIDTH), pelvises.par_chunks(R::WIDTH));
        packs.into_par_iter().with_min_len(WALKERS_PER_TASK / R::WIDTH).for_each(|(walkers, records, pelvises)| {
            walkers.iter().for_each(prefetch);
            let (moments, changes) = enter!(R, {
                let (motion, body) = (Record::motions::<R>(records), Record::bodies(records));
                let animation = animations::<R>(stage, records);
                let now = Moment::new(&animation.shape, &motion, [&body, &animation.body()], &ground(stage));
                (now.spread(), Moment::gather(walkers, |walker| &walker.latest).change_to(&now).spread())
            });
            for (lane, (walker, record)) in walkers.iter_mut().zip(records).enumerate() {
                let (pelvis, (id, storey)) = pelvises[lane];
                let others = grid
                    .around(pelvis, journey::NEAR)
                    .filter(|&(_, other)| other.0 != id && (other.1 - storey).magnitude() < STOREY);
                let sighting = Sighting {
                    pelvis,
                    nearest: others.map(|(way, _)| way.length()).reduce(Real::at_most),
                    storey,
                    purpose: record.purpose(),
                    distance: record.sense_at(to_go),
                    sits: record.action() == Action::Sit,
                    going: record.sense_at(walked) > 0.0,
                };
                walker.tally.journey.observe(frame.index, sighting, stage.obstacles.on(storey));
                walker.observe(frame.index, record.action(), &moments[lane], &changes[lane], &ground::<f32>(stage));
            }
        });
    }
}
