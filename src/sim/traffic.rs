//! Walkers as roots: who is present, where each is bound, and how they move. Bodies come later.

use std::sync::Arc;

use rayon::prelude::*;

use super::kept::Kept;
use super::perception::Foreknowledge;
use super::root::Root;
use super::schedule::THINK_PERIOD;
use super::steering::Steering;
use super::stopwatch::{Pass, Stopwatch};
use super::tasks::{Emitter, Surroundings, Task, Usher, has_room};
use crate::frame::{Action, ActiveSet, BLOCK, Record};
use crate::math::{DT, Kernel, Real, TICK_RATE, Width};
use crate::stage::{Fate, Scenario};

/// `tasks`, and every array of `steering`, have an entry for each walker in the `active` set.
pub struct Traffic {
    pub active: ActiveSet,
    pub tasks: Vec<Task>,
    pub steering: Steering,
    /// The walk-ons who have been called, and wait for room. Each may have an errand.
    pub(super) wings: Vec<(u32, Option<usize>)>,
    emitters: Vec<Emitter>,
    usher: Usher,
    /// Since the warm-up began.
    ticks: u32,
    /// The second of the run at which the last period ended.
    pub now: f32,
}

impl Traffic {
    /// As the warm-up begins, with those who are there from the first at rest.
    pub fn new(scenario: &Scenario) -> Self {
        Self::among(scenario, None)
    }

    /// The same in a retake, which has only those who are not `kept`.
    pub(super) fn among(scenario: &Scenario, kept: Option<Arc<Kept>>) -> Self {
        let (active, tasks, mut steering, usher): (_, _, Steering, _) = Default::default();
        let first = -(scenario.scene.warm_up_ticks() as f32);
        steering.foreknowledge = kept.map(|kept| Foreknowledge::new(kept, first));
        let mut traffic = Self {
            active,
            tasks,
            steering,
            wings: Vec::new(),
            emitters: Emitter::all(scenario),
            usher,
            ticks: 0,
            now: first * DT,
        };
        let first = scenario
            .stage
            .cast
            .iter()
            .filter(|member| member.due.is_none() && scenario.stage.fate(member.id) == Fate::New);
        traffic.turn_over(
            scenario,
            first
                .map(|member| (member.id, Root::paced((member.start, member.storey), 0.0, member.pace)))
                .collect(),
            &[],
        );
        traffic.emit(scenario, traffic.tasks.iter().any(Task::has_left));
        traffic
    }

    /// Returns whether anyone came or went.
    pub fn tick(&mut self, scenario: &Scenario) -> bool {
        self.tick_at(Width::Widest, scenario)
    }

    pub(super) fn tick_at(&mut self, width: Width, scenario: &Scenario) -> bool {
        struct Tick<'a>(&'a mut Traffic, &'a Scenario);
        impl Kernel for Tick<'_> {
            type Output = bool;
            fn run<R: Real>(self) -> bool {
                let stopwatch = Stopwatch::default();
                self.0.steering.tick::<R>(self.1, &self.0.tasks, &stopwatch);
                self.0.keep(self.1, &stopwatch)
            }
        }
        width.run(Tick(self, scenario))
    }

    /// The rest of a tick, after steering.
    pub(super) fn keep(&mut self, scenario: &Scenario, stopwatch: &Stopwatch) -> bool {
        self.ticks += 1;
        self.ticks.is_multiple_of(THINK_PERIOD) && {
            self.now = (i64::from(self.ticks) - i64::from(scenario.scene.warm_up_ticks())) as f32 * DT;
            let has_anyone_left = self.progress(scenario, stopwatch);
            let has_anyone_left = if scenario.is_directed {
                stopwatch.time(Pass::Keep, || self.direct(scenario))
            } else {
                has_anyone_left
            };
            stopwatch.time(Pass::Keep, || self.emit(scenario, has_anyone_left))
        }
    }

    /// Returns whether anyone has left.
    fn progress(&mut self, scenario: &Scenario, stopwatch: &Stopwatch) -> bool {
        let blocks = self.tasks.par_chunks_mut(4 * BLOCK).zip(self.steering.roots.par_chunks(4 * BLOCK));
        let progress = |(tasks, roots): (&mut [Task], &[Root])| {
            stopwatch.time(Pass::Keep, || {
                tasks.iter_mut().zip(roots).for_each(|(task, root)| task.advance(scenario, root));
                tasks.iter().any(Task::has_left)
            })
        };
        blocks.map(progress).reduce(|| false, |one, other| one | other)
    }

    /// Gives everyone new orders. Returns whether anyone has left.
    fn direct(&mut self, scenario: &Scenario) -> bool {
        let (Steering { roots, actions, thinkers, foreknowledge, .. }, now) = (&self.steering, self.now);
        let direct =
            |(task, root, &action): (&mut Task, &Root, &Action)| task.direct(scenario, root, action, now);
        (&mut self.tasks, roots, actions).into_par_iter().with_min_len(4 * BLOCK).for_each(direct);
        let around = |slot: usize| Surroundings {
            density: thinkers[slot].recall.density,
            stood: thinkers[slot].recall.stood,
        };
        let kept = foreknowledge.as_ref().map(|known| &*known.kept);
        self.usher.run(scenario, (&mut self.tasks, roots), around, kept, now);
        self.tasks.iter().any(Task::has_left)
    }

    /// Takes in those who carry on from their `records`, which are in id order, at the end of a period.
    pub(super) fn resume(&mut self, scenario: &Scenario, kept: &Kept, records: &[Record]) {
        let roots = records.iter().map(|record| (record.id, kept.paths[record.id as usize].root(record)));
        self.turn_over(scenario, roots.collect(), records);
    }

    fn emit(&mut self, scenario: &Scenario, has_anyone_left: bool) -> bool {
        let mut newcomers = Vec::new();
        for emitter in &mut self.emitters {
            let foreseen = self.steering.foreknowledge.iter().flat_map(|known| {
                let frames =
                    (0..6u8).map(|quarter| known.frame + f32::from(quarter) * 0.25 * TICK_RATE as f32);
                frames.flat_map(|frame| known.kept.about(frame, 0.0)).map(|(_, point)| point.body())
            });
            emitter.emit(scenario, self.ticks, (&self.steering.roots, foreseen), &mut newcomers);
        }
        let enters = |&mut (id, _): &mut (u32, _)| {
            let member = scenario.stage.member(id);
            let root = Root::paced((member.start, member.storey), 0.0, member.pace);
            let enters =
                has_room(&root, self.steering.roots.iter().chain(newcomers.iter().map(|(_, root)| root)));
            newcomers.extend(enters.then_some((id, root)));
            enters
        };
        let entering: Vec<_> = self.wings.extract_if(.., enters).collect();
        let is_change = !newcomers.is_empty() || has_anyone_left;
        if is_change {
            self.turn_over(scenario, newcomers, &[]);
        }
        for (id, errand) in entering {
            let slot = self.tasks.partition_point(|task| task.id < id);
            errand.into_iter().for_each(|errand| self.tasks[slot].send(scenario, errand));
        }
        is_change
    }

    /// Drops those who have left, and takes in `newcomers`, who are in id order. Some may be `resumed` from records.
    fn turn_over(&mut self, scenario: &Scenario, newcomers: Vec<(u32, Root)>, resumed: &[Record]) {
        let staying = self.tasks.iter().filter(|task| !task.has_left()).map(|task| task.id);
        let mut present: Vec<u32> = staying.chain(newcomers.iter().map(|&(id, _)| id)).collect();
        present.sort();
        self.active.update(present);
        self.active.follow(&mut self.tasks, |id| match Record::find(resumed, id) {
            Some(record) => Task::resumed(scenario, record, self.now),
            None => Task::new(scenario, scenario.stage.member(id)),
        });
        let root = |id| newcomers[newcomers.partition_point(|&(other, _)| other < id)].1;
        self.steering.follow(scenario, &self.active, &self.tasks, root);
    }
}
