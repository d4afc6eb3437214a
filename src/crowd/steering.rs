//! The passes that move roots. They know nothing of actions or feet.

use rayon::prelude::*;

use super::avoid::Caution;
use super::mind::{Mind, Wish};
use super::neighbours::{Neighbours, Presence};
use super::sense::{View, sense};
use super::{Aim, Errand, Member, Roll, Root, Stage, THINK_PERIOD};
use crate::brain::Senses;

/// The fewest walkers that are worth handing to another thread.
pub const CHUNK: usize = 64;

/// Every array holds those who are present, in id order. A pass writes only to a walker's own entries, and reads of others only what
/// an earlier pass left, so the order in which threads run cannot matter.
pub struct Steering {
    pub roots: Vec<Root>,
    pub senses: Vec<Senses>,
    minds: Vec<Mind>,
    wishes: Vec<Wish>,
    cautions: Vec<Caution>,
    presences: Vec<Presence>,
    neighbours: Neighbours,
    /// Walkers think when this is their index in their group, modulo the period.
    turn: u32,
}

impl Steering {
    /// With nobody yet.
    pub fn new(stage: &Stage) -> Self {
        let (roots, senses, minds, wishes, cautions, presences) = Default::default();
        let neighbours = Neighbours::new(stage.field, stage.cast.len());
        Self { roots, senses, minds, wishes, cautions, presences, neighbours, turn: 0 }
    }

    /// Follows the last call of the `roll`. `root` gives that of a newcomer.
    pub fn follow(&mut self, stage: &Stage, roll: &Roll, root: impl Fn(u32) -> Root) {
        roll.follow(&mut self.roots, &root);
        roll.follow(&mut self.senses, |_| Senses::default());
        roll.follow(&mut self.minds, |id| Mind::new(stage.member(id)));
        roll.follow(&mut self.wishes, |id| Wish { velocity: root(id).goal_velocity, turn_rate: 0.0 });
        roll.follow(&mut self.cautions, |_| Caution::default());
        roll.follow(&mut self.presences, |id| Presence::of(&root(id)));
    }

    pub fn tick(&mut self, stage: &Stage, errands: &[Errand]) {
        self.sense(stage, errands);
        self.think(stage, errands);
        self.avoid(stage, errands);
        self.advance(stage, errands);
    }

    pub fn sense(&mut self, stage: &Stage, errands: &[Errand]) {
        self.turn = (self.turn + 1) % THINK_PERIOD;
        self.neighbours.rebuild(&self.presences);
        let neighbours = &self.neighbours;
        due(self.turn, stage, errands, (&mut self.senses, &self.minds, &self.roots)).for_each(
            |(slot, member, (senses, mind, root))| {
                *senses = sense(View { stage, member, slot, root, neighbours }, mind)
            },
        );
    }

    pub fn think(&mut self, stage: &Stage, errands: &[Errand]) {
        due(self.turn, stage, errands, (&mut self.wishes, &mut self.minds, &self.senses, errands)).for_each(
            |(_, member, (wish, mind, senses, errand))| {
                let thought = mind.think(stage.brain(member), member, senses);
                *wish = if errand.aim == Aim::Wait { Wish::default() } else { thought };
            },
        );
    }

    pub fn avoid(&mut self, stage: &Stage, errands: &[Errand]) {
        let neighbours = &self.neighbours;
        due(self.turn, stage, errands, (&mut self.wishes, &mut self.cautions, &self.senses, &self.roots))
            .for_each(|(slot, member, (wish, caution, senses, root))| {
                *wish =
                    caution.limit(&View { stage, member, slot, root, neighbours }, *wish, senses.open_side);
            });
    }

    pub fn advance(&mut self, stage: &Stage, errands: &[Errand]) {
        due(self.turn, stage, errands, (&mut self.roots, &self.wishes))
            .for_each(|(_, member, (root, wish))| wish.steer(root, stage, member));
        let walkers = (&mut self.roots, &mut self.presences).into_par_iter();
        walkers.with_min_len(THINK_PERIOD as usize * CHUNK).for_each(|(root, presence)| {
            root.advance();
            *presence = Presence::of(root);
        });
    }
}

/// Those of `walkers` whose `turn` it is, each with its slot and who it is.
fn due<'a, I>(
    turn: u32,
    stage: &'a Stage,
    errands: &[Errand],
    walkers: I,
) -> impl ParallelIterator<Item = (u32, &'a Member, I::Item)>
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    let walkers = errands.par_iter().zip(walkers).enumerate().with_min_len(THINK_PERIOD as usize * CHUNK);
    walkers
        .map(|(slot, (errand, walker))| (slot as u32, stage.member(errand.id), walker))
        .filter(move |(_, member, _)| member.index % THINK_PERIOD == turn)
}
