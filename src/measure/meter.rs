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
use crate::math::{Grid, Kernel, Lanes, Real, Vec2, Width, enter};
use crate::sim::animations;
use crate::stage::Stage;
use crate::world::obstacles::STOREY;

/// Fewer walkers than this are not worth waking a thread for.
const WALKERS_PER_TASK: usize = 16;

/// Frames that are measured together, so that a walker's state is fetched once for all of them.
const BACKLOG: usize = 6;

/// Measures the consecutive frames of one crowd.
pub struct Meter {
    stage: Arc<Stage>,
    active: ActiveSet,
    walkers: Vec<Walker>,
    /// The first few are `waiting`, and have just these walkers.
    backlog: [Sighted; BACKLOG],
    waiting: usize,
    /// Of those who have left.
    tallies: Vec<Tally>,
}

#[derive(Default)]
struct Sighted {
    frame: Frame,
    /// Each with its id and its storey.
    pelvises: Vec<(Vec2, (u32, f32))>,
    grid: Grid<(u32, f32)>,
}

impl Meter {
    pub fn new(stage: Arc<Stage>) -> Self {
        let (active, walkers, backlog, tallies) = Default::default();
        Self { stage, active, walkers, backlog, waiting: 0, tallies }
    }

    pub fn observe(&mut self, frame: &Frame) {
        if self.active.update(frame.ids()) || self.waiting == BACKLOG {
            self.catch_up();
        }
        for mut walker in
            self.active.follow(&mut self.walkers, |id| Walker::new(id, self.stage.venue.is_some()))
        {
            walker.tally.journey.arrive(frame.index);
            walker.tally.journey.has_left = true;
            self.tallies.push(walker.finish());
        }
        self.backlog[self.waiting].frame.copy_from(frame);
        self.waiting += 1;
    }

    fn catch_up(&mut self) {
        let (stage, frames) = (&*self.stage, &mut self.backlog[..std::mem::take(&mut self.waiting)]);
        frames.par_iter_mut().for_each(|Sighted { frame, pelvises, grid }| {
            pelvises.clear();
            pelvises.extend(
                frame
                    .records
                    .iter()
                    .map(|record| (record.pelvis().flat(), (record.id, record.storey(stage)))),
            );
            grid.rebuild(journey::NEAR, pelvises.iter().copied());
        });
        Width::Widest.run(Measuring { stage, walkers: &mut self.walkers, frames });
    }

    /// The stances that have ended since this was last asked: each foot's latest.
    pub fn take_footprints(&mut self) -> impl Iterator<Item = Footprint> {
        self.catch_up();
        self.walkers.iter_mut().flat_map(|walker| std::mem::take(&mut walker.tally.footprints)).flatten()
    }

    /// What has been found so far, without the stances that are under way.
    pub fn so_far(&mut self) -> Report {
        self.catch_up();
        let present = self.walkers.iter().map(|walker| &walker.tally);
        let mut tallies: Vec<Tally> = self.tallies.iter().chain(present).cloned().collect();
        tallies.sort_by_key(|tally| (self.stage.member(tally.id).group, tally.id));
        Report { tallies }
    }

    pub fn finish(mut self) -> Report {
        self.catch_up();
        self.tallies.par_extend(self.walkers.into_par_iter().map(Walker::finish));
        self.tallies.sort_by_key(|tally| (self.stage.member(tally.id).group, tally.id));
        Report { tallies: self.tallies }
    }
}

struct Measuring<'a> {
    stage: &'a Stage,
    walkers: &'a mut [Walker],
    frames: &'a [Sighted],
}

impl Kernel for Measuring<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self { stage, walkers, frames } = self;
        let senses = ["walked", "goal_distance"].map(Senses::index);
        let packs = walkers.par_chunks_mut(R::WIDTH).with_min_len(WALKERS_PER_TASK / R::WIDTH);
        packs.enumerate().for_each(|(pack, walkers)| {
            for sighted @ Sighted { frame, .. } in frames {
                let records = &frame.records[pack * R::WIDTH..][..walkers.len()];
                records.iter().for_each(|record| record.prefetch(R::WIDTH));
                let (moments, changes) = enter!(R, {
                    let (motion, body) = (Record::motions::<R>(records), Record::bodies(records));
                    let animation = animations::<R>(stage, records);
                    let now =
                        Moment::new(&animation.shape, &motion, [&body, &animation.body()], &ground(stage));
                    (now.spread(), Moment::gather(walkers, |walker| &walker.latest).change_to(&now).spread())
                });
                for (lane, (walker, record)) in walkers.iter_mut().zip(records).enumerate() {
                    let sighting = sighted.sighting(pack * R::WIDTH + lane, senses);
                    walker.tally.journey.observe(frame.index, sighting, stage.obstacles.on(sighting.storey));
                    walker.observe(
                        frame.index,
                        record.action(),
                        &moments[lane],
                        &changes[lane],
                        &ground::<f32>(stage),
                    );
                }
            }
        });
    }
}

impl Sighted {
    /// Of the walker in a `slot`, given the indices of two senses.
    fn sighting(&self, slot: usize, [walked, to_go]: [usize; 2]) -> Sighting {
        let (record, (pelvis, (id, storey))) = (&self.frame.records[slot], self.pelvises[slot]);
        let others = (self.grid.around(pelvis, journey::NEAR))
            .filter(|&(_, other)| other.0 != id && (other.1 - storey).magnitude() < STOREY);
        Sighting {
            pelvis,
            nearest: others.map(|(way, _)| way.length()).reduce(Real::at_most),
            storey,
            purpose: record.purpose(),
            distance: record.sense_at(to_go),
            sits: record.action() == Action::Sit,
            going: record.sense_at(walked) > 0.0,
        }
    }
}
