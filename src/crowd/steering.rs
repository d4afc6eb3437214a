//! The passes that move roots. They know nothing of actions or feet.

use rayon::prelude::*;

use super::avoid::Caution;
use super::manners::Claim;
use super::mind::{Mind, Wish};
use super::neighbours::{Neighbours, Presence};
use super::sense::sense;
use super::sound::Air;
use super::view::View;
use super::{Aim, Errand, Roll, Root, Stage, THINK_PERIOD};
use crate::brain::{Brain, Senses};

/// The fewest walkers that are worth handing to another thread.
pub const CHUNK: usize = 64;

/// Every array holds those who are present, in id order. A pass writes only to a walker's own entries, and reads
/// of others only what an earlier pass left, so the order in which threads run cannot matter.
#[derive(Default)]
pub struct Steering {
    pub roots: Vec<Root>,
    pub senses: Vec<Senses>,
    pub minds: Vec<Mind>,
    /// None is a wish to stand.
    wishes: Vec<Option<Wish>>,
    cautions: Vec<Caution>,
    presences: Vec<Presence>,
    neighbours: Neighbours,
    air: Air,
    /// Walkers think when this is their index in their group, modulo the period.
    turn: u32,
}

impl Steering {
    /// Follows the last call of the `roll`. `root` gives that of a newcomer.
    pub fn follow(&mut self, stage: &Stage, roll: &Roll, root: impl Fn(u32) -> Root) {
        let is_idle =
            |id| stage.member(id).due.is_none() && stage.itinerary(stage.member(id)).stops.is_empty();
        roll.follow(&mut self.roots, &root);
        roll.follow(&mut self.senses, |_| Senses::default());
        roll.follow(&mut self.minds, |id| Mind::new(stage.member(id), is_idle(id)));
        roll.follow(&mut self.wishes, |_| None);
        roll.follow(&mut self.cautions, |_| Caution::default());
        roll.follow(&mut self.presences, |id| Presence::of(id, &root(id), Claim::default()));
    }

    pub fn tick(&mut self, stage: &Stage, errands: &[Errand]) {
        self.sense(stage, errands);
        self.listen(stage, errands);
        self.think(stage, errands);
        self.avoid(stage, errands);
        self.advance();
    }

    pub fn sense(&mut self, stage: &Stage, errands: &[Errand]) {
        self.turn = (self.turn + 1) % THINK_PERIOD;
        self.neighbours.rebuild(&self.presences);
        let walkers = (&mut self.senses, &self.minds, &self.cautions, &self.roots, &self.presences);
        due(self.turn, stage, errands, walkers).for_each(|(errand, (senses, mind, caution, root, me))| {
            let view = View::new(stage, errand, root, me, &self.neighbours);
            *senses = sense(&view, mind, &caution.manners, senses);
        });
    }

    pub fn listen(&mut self, stage: &Stage, errands: &[Errand]) {
        if stage.brains.iter().any(Brain::makes_sound) {
            let everyone = self.presences.iter().zip(&self.minds);
            self.air.fill(everyone.map(|(seen, mind)| (seen.position, (seen.id, mind.expression.sound))));
            due(self.turn, stage, errands, (&mut self.senses, &self.roots))
                .for_each(|(errand, (senses, root))| self.air.hear(errand.id, root.place, senses));
        }
    }

    pub fn think(&mut self, stage: &Stage, errands: &[Errand]) {
        let walkers = (&mut self.wishes, &mut self.minds, &self.senses);
        due(self.turn, stage, errands, walkers).for_each(|(errand, (wish, mind, senses))| {
            let member = stage.member(errand.id);
            *wish = mind.think(stage, member, senses).filter(|_| errand.aim != Aim::Wait);
        });
    }

    /// Gives each root the safe part of its wish for a command.
    pub fn avoid(&mut self, stage: &Stage, errands: &[Errand]) {
        let walkers = (&mut self.roots, &mut self.cautions, &self.wishes, &self.senses, &self.presences);
        due(self.turn, stage, errands, walkers).for_each(|(errand, (root, caution, wish, senses, me))| {
            let safe = caution.limit(&View::new(stage, errand, root, me, &self.neighbours), senses, *wish);
            safe.steer(root, stage, stage.member(errand.id));
        });
    }

    pub fn advance(&mut self) {
        let walkers = (&mut self.roots, &mut self.presences, &self.cautions).into_par_iter();
        walkers.with_min_len(THINK_PERIOD as usize * CHUNK).for_each(|(root, presence, caution)| {
            root.advance();
            *presence = Presence::of(presence.id, root, caution.manners.claim);
        });
    }
}

/// Those of `walkers` whose `turn` it is, each with its errand.
fn due<'a, I>(
    turn: u32,
    stage: &Stage,
    errands: &'a [Errand],
    walkers: I,
) -> impl ParallelIterator<Item = (&'a Errand, I::Item)>
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    let walkers = errands.par_iter().zip(walkers).with_min_len(THINK_PERIOD as usize * CHUNK);
    walkers.filter(move |(errand, _)| stage.member(errand.id).index % THINK_PERIOD == turn)
}
