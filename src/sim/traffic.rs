//! Walkers as roots: who is present, where each is bound, and how they move. Bodies come later.

use rayon::prelude::*;

use super::root::Root;
use super::schedule::THINK_PERIOD;
use super::steering::Steering;
use super::stopwatch::{Pass, Stopwatch};
use super::tasks::{Emitter, Task};
use crate::frame::{ActiveSet, BLOCK};
use crate::math::{Kernel, Real, Width};
use crate::stage::Scenario;

/// `tasks`, and every array of `steering`, have an entry for each walker in the `active` set.
pub struct Traffic {
    pub active: ActiveSet,
    pub tasks: Vec<Task>,
    pub steering: Steering,
    emitters: Vec<Emitter>,
    /// Since the warm-up began.
    ticks: u32,
}

impl Traffic {
    /// As the warm-up begins, with those who are there from the first at rest.
    pub fn new(scenario: &Scenario) -> Self {
        let (steering, emitters) = (Steering::default(), Emitter::all(scenario));
        let mut traffic =
            Self { active: ActiveSet::default(), tasks: Vec::new(), steering, emitters, ticks: 0 };
        let first = scenario.stage.cast.iter().filter(|member| member.due.is_none());
        traffic.turn_over(
            scenario,
            first
                .map(|member| (member.id, Root::paced((member.start, member.storey), 0.0, member.pace)))
                .collect(),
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
            let has_anyone_left = self.progress(scenario, stopwatch);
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

    fn emit(&mut self, scenario: &Scenario, has_anyone_left: bool) -> bool {
        let mut newcomers = Vec::new();
        for emitter in &mut self.emitters {
            emitter.emit(scenario, self.ticks, &self.steering.roots, &mut newcomers);
        }
        let is_change = !newcomers.is_empty() || has_anyone_left;
        if is_change {
            self.turn_over(scenario, newcomers);
        }
        is_change
    }

    /// Drops those who have left, and takes in `newcomers`, who are in id order.
    fn turn_over(&mut self, scenario: &Scenario, newcomers: Vec<(u32, Root)>) {
        let staying = self.tasks.iter().filter(|task| !task.has_left()).map(|task| task.id);
        let mut present: Vec<u32> = staying.chain(newcomers.iter().map(|&(id, _)| id)).collect();
        present.sort();
        self.active.update(present);
        self.active.follow(&mut self.tasks, |id| Task::new(scenario, scenario.stage.member(id)));
        let root = |id| newcomers[newcomers.partition_point(|&(other, _)| other < id)].1;
        self.steering.follow(scenario, &self.active, root);
    }
}
