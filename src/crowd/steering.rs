//! The passes that move roots. They know nothing of clips or feet.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::caution::Caution;
use super::manners::Claim;
use super::mind::Mind;
use super::neighbours::Neighbours;
use super::presence::Presence;
use super::sound::Air;
use super::stopwatch::{Pass, Stopwatch};
use super::thought::{Due, Thinker, Thought};
use super::view::{View, World};
use super::{Action, BLOCK, Errand, Roll, Root, Stage, THINK_PERIOD};
use crate::brain::{Brain, Senses};
use crate::math::{Lanes, Real, WIDEST, enter};

/// So many that those of them who think in one tick fill whole packs.
const THINKING_BLOCK: usize = THINK_PERIOD as usize * BLOCK / 2;

/// Every array holds those who are present, in id order; a walker's index there is its slot. A pass writes only
/// to a walker's own entries, and reads of others only what an earlier pass left, so the order in which threads
/// run cannot matter.
#[derive(Default)]
pub struct Steering {
    pub roots: Vec<Root>,
    pub thinkers: Vec<Thinker>,
    /// What each one's body is doing, for its brain to sense.
    pub actions: Vec<Action>,
    /// A walker thinks when `turn` is its own: its index in its group, modulo the period.
    pub turns: Vec<u8>,
    pub turn: u8,
    presences: Vec<Presence>,
    neighbours: Neighbours,
    air: Air,
    /// Room to work in, for each block.
    views: Vec<[View; WIDEST]>,
}

impl Steering {
    /// Follows the last call of the `roll`, which comes only at the end of a period. `root` gives that of a newcomer.
    pub fn follow(&mut self, stage: &Stage, roll: &Roll, root: impl Fn(u32) -> Root) {
        let thinker = |id| {
            let member = stage.member(id);
            let is_idle = member.due.is_none() && stage.itinerary(member).stops.is_empty();
            Thinker {
                senses: Senses::default(),
                mind: Mind::new(member, is_idle),
                caution: Caution::default(),
            }
        };
        roll.follow(&mut self.roots, &root);
        roll.follow(&mut self.thinkers, thinker);
        roll.follow(&mut self.actions, |_| Action::default());
        roll.follow(&mut self.turns, |id| (stage.member(id).index % THINK_PERIOD) as u8);
        roll.follow(&mut self.presences, |id| Presence::of(&root(id), Claim::default()));
        self.views.resize_with(roll.ids().len().div_ceil(THINKING_BLOCK), Default::default);
    }

    pub fn tick<R: Real>(&mut self, stage: &Stage, errands: &[Errand], stopwatch: &Stopwatch) {
        if self.turn == 0 {
            stopwatch.time(Pass::Keep, || self.neighbours.sort(&self.presences));
        }
        self.turn = (self.turn + 1) % THINK_PERIOD as u8;
        self.think::<R>(stage, errands, stopwatch);
        self.advance::<R>(stopwatch);
    }

    fn think<R: Real>(&mut self, stage: &Stage, errands: &[Errand], stopwatch: &Stopwatch) {
        let Self { roots, thinkers, actions, turns, turn, presences, neighbours, air, views } = self;
        let air = stage.brains.iter().any(Brain::makes_sound).then(|| {
            let sounds = (0..).zip(&*thinkers).map(|(slot, thinker)| (slot, thinker.mind.expression.sound));
            stopwatch.time(Pass::Keep, || air.fill(presences.iter().map(|one| one.position).zip(sounds)));
            &*air
        });
        let thought = Thought { world: World { stage, everyone: presences, neighbours }, air, stopwatch };
        let blocks = (roots.par_chunks_mut(THINKING_BLOCK), thinkers.par_chunks_mut(THINKING_BLOCK), views);
        blocks.into_par_iter().enumerate().for_each(|(block, (roots, thinkers, views))| {
            let walkers = (block * THINKING_BLOCK..).zip(roots.iter_mut().zip(thinkers));
            let due = walkers.filter(|(slot, _)| turns[*slot] == *turn).map(|(slot, (root, thinker))| Due {
                slot: slot as u32,
                thinker,
                root,
                errand: &errands[slot],
                action: actions[slot],
            });
            let mut due: ArrayVec<Due, THINKING_BLOCK> = due.collect();
            let brain = |due: &Due| stage.member(due.errand.id).brain;
            for alike in due.chunk_by_mut(|one, next| brain(one) == brain(next)) {
                alike.chunks_mut(R::WIDTH).for_each(|pack| thought.run::<R>(pack, views));
            }
        });
    }

    fn advance<R: Real>(&mut self, stopwatch: &Stopwatch) {
        let Self { roots, thinkers, turns, turn, presences, .. } = self;
        let blocks = roots.par_chunks_mut(THINKING_BLOCK).zip(presences.par_chunks_mut(THINKING_BLOCK));
        blocks.enumerate().for_each(|(block, (roots, presences))| {
            stopwatch.time(Pass::Advance, || {
                for (slot, presence) in (block * THINKING_BLOCK..).zip(&mut *presences) {
                    if turns[slot] == *turn {
                        presence.claim = thinkers[slot].caution.manners.claim;
                    }
                }
                for (roots, presences) in roots.chunks_mut(R::WIDTH).zip(presences.chunks_mut(R::WIDTH)) {
                    enter!(R, {
                        let mut root = Root::<R>::gather(roots, |root| root);
                        root.advance();
                        root.scatter(&mut *roots);
                        Presence::of(&root, Claim::gather(presences, |one| &one.claim))
                            .scatter(&mut *presences);
                    });
                }
            });
        });
    }
}
