//! The passes that move roots. They know nothing of clips or feet.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::command_filter::CommandFilter;
use super::mind::Mind;
use super::sitter::Sitter;
use super::thought::{Due, Impression, Thinker, Thought};
use crate::brain::Brain;
use crate::frame::{Action, ActiveSet, BLOCK};
use crate::math::{Lanes, Real, Vec2, WIDEST, enter, prefetch};
use crate::sim::perception::{
    Air, Claim, Foreknowledge, Habits, Neighbours, Outsider, Presence, Recall, View, World,
};
use crate::sim::rerouting::Rerouting;
use crate::sim::root::Root;
use crate::sim::schedule::Schedule;
use crate::sim::stopwatch::{Pass, Stopwatch};
use crate::sim::tasks::Task;
use crate::stage::{Fate, Scenario};

/// The blocks that a thread takes at a time. Those in them who think in one tick fill four packs.
const BLOCKS: usize = 3;
pub const SHARE: usize = BLOCKS * BLOCK;

/// Every array holds those who are present, in id order; a walker's index there is its slot. A pass writes only
/// to a walker's own entries, and reads of others only what an earlier pass left, so the order in which threads
/// run cannot matter.
#[derive(Default)]
pub struct Steering {
    pub roots: Vec<Root>,
    pub thinkers: Vec<Thinker>,
    /// What each one's body is doing, for its brain to sense.
    pub actions: Vec<Action>,
    pub schedule: Schedule,
    /// In a retake.
    pub foreknowledge: Option<Foreknowledge>,
    pub outsiders: Vec<Outsider>,
    /// For each share, of those who have thought in this tick. Their slots hold until someone comes or goes.
    pub impressions: Vec<Vec<Impression>>,
    presences: Vec<Presence>,
    /// Where there are seats: from each root to where others find its walker.
    offsets: Vec<Vec2>,
    neighbours: Neighbours,
    rerouting: Rerouting,
    air: Air,
    /// Room to work in, for each share.
    views: Vec<[View; WIDEST]>,
}

impl Steering {
    /// Follows the last update of the `active` set, which comes only at the end of a period. `root` gives
    /// that of a newcomer, and the `tasks` have followed it already.
    pub fn follow(
        &mut self,
        scenario: &Scenario,
        active: &ActiveSet,
        tasks: &[Task],
        root: impl Fn(u32) -> Root,
    ) {
        let sitter = |id| Sitter::new(&tasks[tasks.partition_point(|task| task.id < id)], root(id).place.yaw);
        let thinker = |id| {
            let member = scenario.stage.member(id);
            let is_idle = member.due.is_none() && scenario.itinerary(member).stops.is_empty();
            let mut mind =
                Mind::new(&scenario.stage, member, is_idle && scenario.stage.fate(id) == Fate::New);
            mind.sitter = sitter(id);
            Thinker {
                recall: Recall::default(),
                mind,
                habits: Habits::of(scenario, member),
                filter: CommandFilter::default(),
            }
        };
        active.follow(&mut self.roots, &root);
        active.follow(&mut self.thinkers, thinker);
        active.follow(&mut self.actions, |_| Action::default());
        self.schedule.assign(active.ids().iter().map(|&id| scenario.stage.member(id).index));
        active.follow(&mut self.presences, |id| {
            Presence::of(
                &root(id),
                Claim::new(Vec2::ZERO, None, 0.0, scenario.girth(scenario.stage.member(id))),
            )
        });
        if !scenario.seating.all.is_empty() {
            active.follow(&mut self.offsets, |id| sitter(id).offset);
        }
        let shares = active.ids().len().div_ceil(SHARE);
        self.views.resize_with(shares, Default::default);
        self.impressions.resize_with(shares, Vec::new);
    }

    pub fn tick<R: Real>(&mut self, scenario: &Scenario, tasks: &[Task], stopwatch: &Stopwatch) {
        let begins_a_period = self.schedule.advance();
        if let Some(known) = &mut self.foreknowledge {
            if begins_a_period {
                known.survey();
            }
            self.presences.extend(known.presences(scenario));
        }
        if begins_a_period {
            stopwatch.time(Pass::Keep, || self.neighbours.sort(&self.presences));
        }
        stopwatch.time(Pass::Keep, || self.rerouting.tick(scenario, &self.presences));
        self.think::<R>(scenario, tasks, stopwatch);
        self.presences.truncate(self.roots.len());
        self.foreknowledge.iter_mut().for_each(|known| known.frame += 1.0);
        self.advance::<R>(stopwatch);
    }

    fn think<R: Real>(&mut self, scenario: &Scenario, tasks: &[Task], stopwatch: &Stopwatch) {
        let Self { roots, thinkers, actions, schedule, presences, neighbours, rerouting, air, views, .. } =
            self;
        let (simulated, foreknowledge) = (roots.len(), self.foreknowledge.as_ref());
        let air = scenario.brains.iter().any(Brain::makes_sound).then(|| {
            let sounds = (0..).zip(&*thinkers).map(|(slot, thinker)| (slot, thinker.mind.expression.sound));
            stopwatch.time(Pass::Keep, || air.fill(presences.iter().map(|one| one.position).zip(sounds)));
            &*air
        });
        let thought = Thought {
            world: World {
                scenario,
                everyone: presences,
                simulated,
                foreknowledge,
                outsiders: &self.outsiders,
                neighbours,
                congestion: &rerouting.congestion,
            },
            air,
            stopwatch,
        };
        let shares =
            (roots.par_chunks_mut(SHARE), thinkers.par_chunks_mut(SHARE), &mut self.impressions, views);
        shares.into_par_iter().enumerate().for_each(|(share, (roots, thinkers, impressions, views))| {
            let mut places = ArrayVec::<_, SHARE>::new();
            for block in 0..BLOCKS {
                places.extend(schedule.due(share * BLOCKS + block).map(|place| block * BLOCK + place));
            }
            impressions.resize_with(places.len(), Impression::default);
            let (mut due, mut rest, mut passed) =
                (ArrayVec::<Due, SHARE>::new(), roots.iter_mut().zip(thinkers), 0);
            for (&place, impression) in places.iter().zip(impressions) {
                let (root, thinker) = rest.nth(place - passed).expect("only those present have turns");
                let slot = share * SHARE + place;
                (impression.slot, passed) = (slot as u32, place + 1);
                due.push(Due { impression, thinker, root, task: &tasks[slot], action: actions[slot] });
            }
            due.iter().for_each(|due| due.prefetch(thought.world));
            let brain = |due: &Due| scenario.stage.member(due.task.id).brain;
            for alike in due.chunk_by_mut(|one, next| brain(one) == brain(next)) {
                alike.chunks_mut(R::WIDTH).for_each(|pack| thought.run::<R>(pack, views));
            }
        });
    }

    fn advance<R: Real>(&mut self, stopwatch: &Stopwatch) {
        let Self { roots, thinkers, schedule, presences, .. } = self;
        let blocks =
            roots.par_chunks_mut(BLOCK).zip(presences.par_chunks_mut(BLOCK)).with_min_len(2 * BLOCKS);
        blocks.enumerate().for_each(|(block, (roots, presences))| {
            stopwatch.time(Pass::Advance, || {
                let claim =
                    |block: usize, place: usize| &thinkers[block * BLOCK + place].filter.right_of_way.claim;
                schedule.due(block + 1).for_each(|place| prefetch(claim(block + 1, place)));
                schedule.due(block).for_each(|place| presences[place].claim = *claim(block, place));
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
        for block in 0..self.offsets.len().div_ceil(BLOCK) {
            let slots = schedule.due(block).map(|place| block * BLOCK + place);
            slots.for_each(|slot| self.offsets[slot] = thinkers[slot].mind.sitter.offset);
        }
        presences.iter_mut().zip(&self.offsets).for_each(|(presence, &offset)| presence.position += offset);
    }
}
