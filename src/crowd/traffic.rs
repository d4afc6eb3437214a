//! Walkers as roots: who is present, where each is bound, and how they move. Bodies come later.

use rayon::prelude::*;

use super::emitter::Emitter;
use super::steering::Steering;
use super::stopwatch::{Pass, Stopwatch};
use super::{BLOCK, Errand, Roll, Root, Stage, THINK_PERIOD};
use crate::math::{Kernel, Real, Width};

/// `errands`, and every array of `steering`, have an entry for each walker on the `roll`.
pub struct Traffic {
    pub roll: Roll,
    pub errands: Vec<Errand>,
    pub steering: Steering,
    emitters: Vec<Emitter>,
    /// Since the warm-up began.
    ticks: u32,
}

impl Traffic {
    /// As the warm-up begins, with those who are there from the first at rest.
    pub fn new(stage: &Stage) -> Self {
        let (steering, emitters) = (Steering::default(), Emitter::all(stage));
        let mut traffic = Self { roll: Roll::default(), errands: Vec::new(), steering, emitters, ticks: 0 };
        let first = stage.cast.iter().filter(|member| member.due.is_none());
        traffic.turn_over(stage, first.map(|member| (member.id, Root::new(member.start, 0.0))).collect());
        traffic.emit(stage, traffic.errands.iter().any(Errand::has_left));
        traffic
    }

    /// Returns whether anyone came or went.
    pub fn tick(&mut self, stage: &Stage) -> bool {
        self.tick_at(Width::Widest, stage)
    }

    pub(super) fn tick_at(&mut self, width: Width, stage: &Stage) -> bool {
        struct Tick<'a>(&'a mut Traffic, &'a Stage);
        impl Kernel for Tick<'_> {
            type Output = bool;
            fn run<R: Real>(self) -> bool {
                self.0.tick_in::<R>(self.1, &Stopwatch::default())
            }
        }
        width.run(Tick(self, stage))
    }

    pub(super) fn tick_in<R: Real>(&mut self, stage: &Stage, stopwatch: &Stopwatch) -> bool {
        self.steering.tick::<R>(stage, &self.errands, stopwatch);
        self.ticks += 1;
        self.ticks.is_multiple_of(THINK_PERIOD) && {
            let has_anyone_left = self.progress(stage, stopwatch);
            stopwatch.time(Pass::Keep, || self.emit(stage, has_anyone_left))
        }
    }

    /// Returns whether anyone has left.
    fn progress(&mut self, stage: &Stage, stopwatch: &Stopwatch) -> bool {
        let blocks = self.errands.par_chunks_mut(4 * BLOCK).zip(self.steering.roots.par_chunks(4 * BLOCK));
        let progress = |(errands, roots): (&mut [Errand], &[Root])| {
            stopwatch.time(Pass::Keep, || {
                errands.iter_mut().zip(roots).for_each(|(errand, root)| errand.advance(stage, root));
                errands.iter().any(Errand::has_left)
            })
        };
        blocks.map(progress).reduce(|| false, |one, other| one | other)
    }

    fn emit(&mut self, stage: &Stage, has_anyone_left: bool) -> bool {
        let mut newcomers = Vec::new();
        for emitter in &mut self.emitters {
            emitter.emit(stage, self.ticks, &self.steering.roots, &mut newcomers);
        }
        let is_change = !newcomers.is_empty() || has_anyone_left;
        if is_change {
            self.turn_over(stage, newcomers);
        }
        is_change
    }

    /// Drops those who have left, and takes in `newcomers`, who are in id order.
    fn turn_over(&mut self, stage: &Stage, newcomers: Vec<(u32, Root)>) {
        let staying = self.errands.iter().filter(|errand| !errand.has_left()).map(|errand| errand.id);
        let mut present: Vec<u32> = staying.chain(newcomers.iter().map(|&(id, _)| id)).collect();
        present.sort();
        self.roll.call(present);
        self.roll.follow(&mut self.errands, |id| Errand::new(stage, stage.member(id)));
        let root = |id| newcomers[newcomers.partition_point(|&(other, _)| other < id)].1;
        self.steering.follow(stage, &self.roll, root);
    }
}
