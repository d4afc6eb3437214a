//! What a walker has before it when it thinks, and the same for a pack of walkers.

use super::foreknowledge::Foreknowledge;
use super::habits::Habits;
use super::neighbours::Neighbours;
use super::outsiders::Outsider;
use super::presence::Presence;
use super::reach::{QUEUE, SIGHT, course, reach};
use super::surface::Surface;
use crate::brain::Decision;
use crate::math::{Lanes, Real, Vec2, WIDEST, enter, lanewise, prefetch};
use crate::sim::root::Root;
use crate::sim::stairs::survey;
use crate::sim::tasks::{Aim, Dock, Task};
use crate::stage::Scenario;
use crate::world::obstacles::STOREY;
use crate::world::{Congestion, Gap, Lead, Segment, narrowest};

/// Metres from its seat within which a walker no longer keeps off it.
const BY_ITS_SEAT: f32 = 0.7;
/// Metres from a mark within which it goes straight there, and the personal space and time gap of one who has a mark.
const BOLD: f32 = 4.0;
const HURRIED: (f32, f32) = (0.42, 0.3);

/// All that is the same for everyone who thinks in one tick.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub scenario: &'a Scenario,
    /// By slot. So many are simulated, and after them come any whom a retake keeps.
    pub everyone: &'a [Presence],
    pub simulated: usize,
    pub foreknowledge: Option<&'a Foreknowledge>,
    pub outsiders: &'a [Outsider],
    pub neighbours: &'a Neighbours,
    /// By route.
    pub congestion: &'a [Congestion],
}

impl<'a> World<'a> {
    /// Those on the floor of a `root`.
    pub fn outsiders_by(self, root: &Root) -> impl Iterator<Item = &'a Outsider> + use<'a> {
        let storey = self.scenario.floors.has_storeys().then_some(root.storey);
        self.outsiders.iter().filter(move |own| own.is_on(storey))
    }
}

/// It is filled afresh for each thought, and keeps only the room in its lists.
#[derive(Default)]
pub struct View {
    pub slot: u32,
    pub own: Own,
    pub habits: Habits,
    /// The way to its goal, while it is bound for one.
    pub lead: Option<Lead>,
    /// Which of the stage's routes that way is, if any.
    pub route: Option<usize>,
    /// Whether it only keeps its place.
    pub is_waiting: bool,
    /// Whether it has a mark to keep.
    pub is_timed: bool,
    pub is_on_stairs: bool,
    /// The most metres at which it queues behind anyone.
    pub courtesy: f32,
    pub obstacle: Option<Gap>,
    /// The slots of those whom it may see, and of those whom it could touch before it stops.
    pub seen: Vec<u32>,
    pub near: Vec<u32>,
    /// Those of obstacles, and the field's edges, that are in sight.
    pub surfaces: Vec<Surface>,
}

lanewise! {
    /// What a view holds of the walker itself.
    #[derive(Default)]
    pub struct Own<R = f32> {
        pub root: Root<R>,
        /// As others see it.
        pub me: Presence<R>,
        pub pace: R,
        pub top_speed: R,
        /// How far it sees others.
        pub sight: R,
    }
}

impl View {
    /// For a walker whose `habits` are already in it.
    pub fn look<R: Real>(&mut self, world: World, slot: u32, task: &Task, root: &Root, sight: f32) {
        let (scenario, me, member) =
            (world.scenario, world.everyone[slot as usize], world.scenario.stage.member(task.id));
        // One who is in its goal walks on until its task notices.
        let onwards =
            |lead: Lead| if lead.direction.is_zero() { Lead { direction: me.heading, ..lead } } else { lead };
        let spacing =
            self.habits.personal_space.at_least(self.habits.girth.width + world.neighbours.widest());
        let sight = sight.at_least(spacing + QUEUE);
        (self.slot, self.is_on_stairs, self.courtesy) = (slot, false, spacing + QUEUE);
        self.own = Own {
            root: *root,
            me,
            pace: task.orders.pace,
            top_speed: self.habits.top_speed.at_most(Decision::FASTEST * task.orders.pace),
            sight,
        };
        self.lead = task.aim.lead(scenario, root.on_floor()).map(onwards);
        self.lead = self.lead.map(|lead| {
            world.outsiders_by(root).fold(lead, |lead, own| own.way_round(me.position, me.heading, lead))
        });
        self.route = if let Aim::Goal(goal) = task.aim { Some(goal) } else { None };
        (self.is_waiting, self.is_timed) = (task.keeps_a_place(), task.orders.is_timed);
        if self.is_timed {
            self.habits.personal_space = self.habits.personal_space.at_most(HURRIED.0);
            self.habits.time_gap = self.habits.time_gap.at_most(HURRIED.1);
        }
        self.surfaces.clear();
        if task.aim == Aim::Sit {
            // Nothing that it could see would move it.
            self.obstacle = None;
            return [&mut self.near, &mut self.seen].into_iter().for_each(Vec::clear);
        }
        if let Some((venue, edges)) = scenario.stage.venue.as_ref().zip(scenario.stage.edges.as_ref()) {
            let (slope, flight) =
                survey(venue, edges, root, self.lead.map_or(me.heading, |lead| lead.direction));
            self.is_on_stairs = flight.is_some();
            let speed =
                flight.map_or(f32::MAX, |flight| flight.speed(scenario.stage.set(member), member, root));
            (self.own.root.slope, self.own.top_speed) = (slope, self.own.top_speed.at_most(speed));
        }

        let touch = reach(&me, self.own.top_speed) + world.neighbours.longest_braking();
        let reaches = [spacing + touch.at_least(QUEUE), sight];
        let lists = [&mut self.near, &mut self.seen];
        enter!(R, world.neighbours.find::<R>(slot, me.position, course(root, &me), reaches, lists));
        self.seen.iter().for_each(|&slot| prefetch(&world.everyone[slot as usize]));

        if scenario.floors.has_storeys() {
            let is_on_its_floor =
                |&slot: &u32| (world.everyone[slot as usize].storey - root.storey).magnitude() < STOREY;
            self.seen.retain(is_on_its_floor);
            self.near.retain(is_on_its_floor);
        }
        if scenario.is_directed {
            // It does not steer round its own party. Near its mark it steers round nobody who can make way.
            let is_bold = self.is_timed && self.lead.is_some_and(|lead| lead.distance < BOLD);
            let mates = slot.saturating_sub(task.mates[0].into())..=slot + u32::from(task.mates[1]);
            self.seen.retain(|slot| *slot as usize >= world.simulated || !is_bold && !mates.contains(slot));
        }
        if world.foreknowledge.is_some() {
            // Avoidance counts on the other to take its share. Those who are kept are for foresight.
            self.near.retain(|&slot| (slot as usize) < world.simulated);
        }
        self.surfaces.extend(
            scenario
                .stage
                .obstacles
                .on(root.storey)
                .near(me.position, SIGHT)
                .map(|(&segment, gap)| Surface { segment, gap }),
        );
        let outsiders = world
            .outsiders_by(root)
            .map(|own| Surface { segment: own.shape, gap: own.shape.gap(me.position) });
        self.surfaces.extend(outsiders.filter(|own| own.gap.distance < SIGHT));
        if let Aim::Dock(Dock { place, backs_up: true, .. }) = task.aim {
            let is_seat =
                |gap: &Gap| gap.away.dot(Vec2::from_yaw(place.yaw)) > 0.5 && gap.distance < BY_ITS_SEAT;
            self.surfaces.retain(|surface| {
                !is_seat(&surface.gap) || (place.position - me.position).length() > BY_ITS_SEAT
            });
        }
        self.obstacle = narrowest(self.surfaces.iter().map(|surface| surface.gap));
        if scenario.stage.field.clearance(me.position) < SIGHT {
            let corners = scenario.stage.field.corners();
            let edges =
                (0..4).map(|side| Segment { from: corners[(side + 1) % 4], to: corners[side], radius: 0.0 });
            let edges = edges.map(|segment| Surface { segment, gap: segment.gap(me.position) });
            self.surfaces.extend(edges.filter(|edge| edge.gap.distance < SIGHT));
        }
    }

    /// The slot and presence of everyone else within `reach`, which is at most its `courtesy`.
    pub fn others<'a>(&'a self, world: World<'a>, reach: f32) -> impl Iterator<Item = (u32, &'a Presence)> {
        let near = self.near.iter().map(move |&slot| (slot, &world.everyone[slot as usize]));
        near.filter(move |(_, other)| {
            let apart = other.position - self.own.me.position;
            apart.dot(apart) < reach * reach
        })
    }
}

/// A pack of views, one to a lane.
pub struct Views<'a, R> {
    pub world: World<'a>,
    pub views: [&'a View; WIDEST],
    pub own: Own<R>,
    /// Of the ground under the root.
    pub slope: Vec2<R>,
}

impl<'a, R: Real> Views<'a, R> {
    #[inline(always)]
    pub fn new(world: World<'a>, pack: &'a [View]) -> Self {
        let own = Own::<R>::gather(pack, |view| &view.own);
        let views = R::per_lane(|lane| &pack[lane.min(pack.len() - 1)]);
        let stage = &world.scenario.stage;
        let slope = if stage.venue.is_some() { own.root.slope } else { stage.terrain.slope(own.me.position) };
        Self { world, views, own, slope }
    }

    /// One of every view's lists, side by side.
    #[inline(always)]
    pub fn lists<T>(&self, list: impl Fn(&'a View) -> &'a [T]) -> Lists<'a, T, R> {
        let lists = R::per_lane(|lane| list(self.views[lane]));
        let rows = lists.iter().fold(0, |most, list| list.len().max(most));
        Lists { lists, lengths: R::from_fn(|lane| lists[lane].len() as i32 as f32), rows }
    }
}

pub struct Lists<'a, T, R> {
    lists: [&'a [T]; WIDEST],
    lengths: R,
    /// The length of the longest.
    pub rows: usize,
}

impl<R: Real> Lists<'_, u32, R> {
    /// The walkers in one row, and the lanes whose lists are that long. The rest hold somebody else.
    #[inline(always)]
    pub fn walkers(&self, row: usize, world: World) -> (Presence<R>, R::Mask) {
        let slot = |lane: usize| *self.lists[lane].get(row).unwrap_or(&0) as usize;
        (Presence::fetch(|lane| &world.everyone[slot(lane)]), self.lengths.above(row as i32 as f32))
    }
}

impl<R: Real> Lists<'_, Surface, R> {
    #[inline(always)]
    pub fn surfaces(&self, row: usize) -> (Surface<R>, R::Mask) {
        let none = Surface::zero();
        (
            Surface::fetch(|lane| self.lists[lane].get(row).unwrap_or(&none)),
            self.lengths.above(row as i32 as f32),
        )
    }
}
