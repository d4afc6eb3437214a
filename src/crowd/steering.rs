//! The passes that move roots. They know nothing of actions or feet.

use rayon::prelude::*;

use super::avoid::Caution;
use super::mind::{Mind, Wish};
use super::neighbours::{Neighbours, Presence};
use super::sense::{View, sense};
use super::spawn::scatter;
use super::{Root, Stage, THINK_PERIOD};
use crate::brain::Senses;

/// The fewest walkers that are worth handing to another thread.
pub const CHUNK: usize = 64;

/// Every array is in id order. A pass writes only to a walker's own entries, and reads of others only what
/// an earlier pass left, so the order in which threads run cannot matter.
pub struct Steering {
    pub roots: Vec<Root>,
    pub senses: Vec<Senses>,
    minds: Vec<Mind>,
    wishes: Vec<Wish>,
    cautions: Vec<Caution>,
    presences: Vec<Presence>,
    neighbours: Neighbours,
    /// The first of those whose turn it is to think.
    turn: usize,
}

impl Steering {
    /// Everyone at rest.
    pub fn new(stage: &Stage) -> Self {
        let walkers = stage.cast.len();
        let roots: Vec<Root> = scatter(stage).into_iter().map(|place| Root::new(place, 0.0)).collect();
        Self {
            senses: vec![Senses::default(); walkers],
            minds: stage.cast.iter().map(|member| Mind::new(stage.scene.seed, member.id)).collect(),
            wishes: vec![Wish::default(); walkers],
            cautions: vec![Caution::default(); walkers],
            presences: roots.iter().map(Presence::of).collect(),
            neighbours: Neighbours::new(stage.field, walkers),
            roots,
            turn: 0,
        }
    }

    pub fn tick(&mut self, stage: &Stage) {
        self.sense(stage);
        self.think(stage);
        self.avoid(stage);
        self.advance(stage);
    }

    pub fn sense(&mut self, stage: &Stage) {
        self.turn = (self.turn + 1) % THINK_PERIOD as usize;
        self.neighbours.rebuild(&self.presences);
        let neighbours = &self.neighbours;
        due(self.turn, (&mut self.senses, &self.minds, &self.roots, &stage.cast)).for_each(
            |(senses, mind, root, member)| *senses = sense(View { stage, member, root, neighbours }, mind),
        );
    }

    pub fn think(&mut self, stage: &Stage) {
        due(self.turn, (&mut self.wishes, &mut self.minds, &self.senses, &stage.cast))
            .for_each(|(wish, mind, senses, member)| *wish = mind.think(&stage.brain, member, senses));
    }

    pub fn avoid(&mut self, stage: &Stage) {
        let neighbours = &self.neighbours;
        due(self.turn, (&mut self.wishes, &mut self.cautions, &self.senses, &self.roots, &stage.cast))
            .for_each(|(wish, caution, senses, root, member)| {
                *wish = caution.limit(&View { stage, member, root, neighbours }, *wish, senses.open_side);
            });
    }

    pub fn advance(&mut self, stage: &Stage) {
        let walkers = (&mut self.roots, &mut self.presences, &self.wishes, &stage.cast).into_par_iter();
        walkers.with_min_len(THINK_PERIOD as usize * CHUNK).for_each(|(root, presence, wish, member)| {
            if (member.id % THINK_PERIOD) as usize == self.turn {
                wish.steer(root, stage, member);
            }
            root.advance();
            *presence = Presence::of(root);
        });
    }
}

/// Those of `walkers` whose `turn` it is.
fn due<I>(turn: usize, walkers: I) -> impl ParallelIterator<Item = I::Item>
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    walkers.into_par_iter().skip(turn).step_by(THINK_PERIOD as usize).with_min_len(CHUNK)
}
