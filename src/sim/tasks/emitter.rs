//! Sources: groups whose walkers enter one after another, each when it is due and there is room.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::math::{Place, Vec3};
use crate::sim::root::Root;
use crate::stage::{Draw, Fate, Member, Occupancy, Scenario, face, group_seed, is_open};
use crate::world::Field;

/// The metres that a newcomer keeps from everyone's path to a stop.
const ROOM: f32 = 0.6;
/// No path to a stop is longer, in metres.
const LONGEST_PATH: f32 = 6.0;
/// Other starts of its group that a walker tries when its own is taken.
const TRIES: usize = 12;
/// Seconds that a walker goes on before it can be told to stop.
const REACTION: f32 = 0.2;
/// The shares of its pace at which a walker tries to enter.
const HASTES: [f32; 4] = [1.0, 0.7, 0.4, 0.0];

/// The unseen seconds that a gait takes to get into its stride.
pub const RUN_UP: f32 = 1.5;

pub struct Emitter {
    /// The ids of its group, and of those who are yet to enter.
    group: Range<u32>,
    next: u32,
    /// Others outside this cannot be in the way.
    surroundings: Field,
    random: Xoshiro256PlusPlus,
}

impl Emitter {
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let emitter = |members: &[Member]| {
            let first = members.first().filter(|first| first.due.is_some())?;
            Some(Self {
                group: first.id..first.id + members.len() as u32,
                next: first.id,
                surroundings: Field::around(members.iter().map(|member| member.start.position))?
                    .grown(2.0 * LONGEST_PATH),
                random: Draw::Layout.stream(group_seed(&scenario.scene, scenario.group(first))),
            })
        };
        scenario.stage.billed().chunk_by(|one, next| one.group == next.group).filter_map(emitter).collect()
    }

    /// Adds those who enter at `tick` to `newcomers`, in id order. One who is blocked holds back the rest. `foreseen` are
    /// points that others are known to be coming to.
    pub fn emit(
        &mut self,
        scenario: &Scenario,
        tick: u32,
        (present, foreseen): (&[Root], impl Iterator<Item = Vec3>),
        newcomers: &mut Vec<(u32, Root)>,
    ) {
        let waiting = &scenario.stage.cast[self.next as usize..self.group.end as usize];
        let parties = waiting.chunk_by(|one, next| one.party == next.party);
        let mut due = parties.take_while(|party| party[0].due <= Some(tick)).peekable();
        if due.peek().is_none() {
            return;
        }
        let mut taken = Occupancy::default();
        let others = present.iter().chain(newcomers.iter().map(|(_, root)| root));
        let near = others.filter(|root| self.surroundings.clearance(root.place.position) >= 0.0);
        near.flat_map(path).chain(foreseen).for_each(|at| taken.take(at, 0));
        for party in due {
            let simulated: Vec<&Member> =
                party.iter().filter(|own| scenario.stage.fate(own.id) == Fate::New).collect();
            let entrance = if simulated.is_empty() {
                Some(Vec::new())
            } else {
                self.entrance(scenario, &simulated, &taken)
            };
            let Some(roots) = entrance else { return };
            for (member, root) in simulated.into_iter().zip(roots) {
                path(&root).into_iter().for_each(|at| taken.take(at, member.id));
                newcomers.push((member.id, root));
            }
            self.next += party.len() as u32;
        }
    }

    /// The fastest way in that leaves each of a `party` room to stop.
    fn entrance(&mut self, scenario: &Scenario, party: &[&Member], taken: &Occupancy) -> Option<Vec<Root>> {
        let (member, start) = (party[0], |member: &Member| member.start.position.at_height(member.storey));
        let is_free = |member: &Member| {
            scenario.role(member).start.is_none() && !scenario.group(member).layout.is_exact()
        };
        let moved = |other: &Member| -> Option<Vec<(Place, f32)>> {
            let first = face(scenario, member, start(other)).ok()?;
            let beside = |mate: &&Member| {
                let at = (first * mate.start.relative_to(member.start)).position.at_height(other.storey);
                let floor = scenario.floors.follow(at).filter(|&at| is_open(&scenario.stage, at))?;
                let is_beside = !scenario.stage.obstacles.on(floor.y).crosses(first.position, floor.flat());
                is_beside.then_some((Place { position: floor.flat(), ..first }, floor.y))
            };
            [Some((first, other.storey))].into_iter().chain(party[1..].iter().map(beside)).collect()
        };
        let others = (0..if party.iter().all(|own| is_free(own)) { TRIES } else { 0 })
            .map(|_| scenario.stage.member(self.random.random_range(self.group.clone())))
            .filter(|other| is_free(other))
            .filter_map(moved);
        let own = party.iter().map(|member| (member.start, member.storey)).collect();
        let choices: Vec<Vec<(Place, f32)>> = std::iter::once(own).chain(others).collect();
        let waits = scenario.role(member).traits.delay.is_some()
            || scenario.itinerary(member).stops.first().is_some_and(|first| first.goal.is_none());
        let hastes = HASTES.into_iter().filter(|&haste| haste == 0.0 || !waits);
        let root = |haste: f32, &place: &(Place, f32)| Root::paced(place, haste * member.pace, member.pace);
        let mut entrances = hastes.flat_map(|haste| {
            choices
                .iter()
                .map(move |places| places.iter().map(|place| root(haste, place)).collect::<Vec<_>>())
        });
        // Its stride is got up unseen, on the way behind it. That is no way to come on to a stair.
        let is_smooth = |root: &Root| {
            let [from, to] =
                [-RUN_UP, 1.0].map(|seconds| root.place.position + root.world_velocity() * seconds);
            scenario.stage.edges.as_ref().is_none_or(|edges| !edges.are_along(from, to))
        };
        let has_room = |root: &Root| {
            let [start, .., end] = path(root);
            let is_unwalled = start == end
                || (is_open(&scenario.stage, end)
                    && !scenario.stage.obstacles.on(start.y).crosses(start.flat(), end.flat())
                    && is_smooth(root));
            is_unwalled && path(root).into_iter().all(|at| taken.within(at, ROOM).is_none())
        };
        entrances.find(|roots| roots.iter().all(has_room))
    }
}

/// Whether one who is at rest is clear of where all `others` are going.
pub fn has_room<'a>(root: &Root, others: impl Iterator<Item = &'a Root>) -> bool {
    let is_within = |at: Vec3, metres: f32| (at - root.on_floor()).length() < metres;
    !others
        .filter(|other| is_within(other.on_floor(), LONGEST_PATH + ROOM))
        .flat_map(path)
        .any(|at| is_within(at, ROOM))
}

/// Points from a root to where it could stop, with the way that it goes before it next thinks.
fn path(root: &Root) -> [Vec3; 9] {
    let whole = root.world_velocity() * (root.braking_time() + REACTION);
    std::array::from_fn(|eighth| root.on_floor() + (whole * (eighth as f32 / 8.0)).at_height(0.0))
}
