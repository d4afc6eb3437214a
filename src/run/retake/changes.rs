//! What an edit of a scene means for one walker of a take, and by when that must show.

use std::ops::RangeInclusive;

use crate::anim::{ActionSet, Ground};
use crate::frame::Booking;
use crate::math::{DT, Real, TICK_RATE, Vec2, Vec3};
use crate::scene::{Event, Facility, Itinerary, Layout, Scene, Stop};
use crate::sim::{Path, Waypoint};
use crate::stage::{Member, Scenario, Stage};

/// Frames of notice that a walker is given of something new in its way.
const NOTICE: u32 = 4 * TICK_RATE;
/// Metres from a goal that has moved within which the old way there no longer serves, and the cosine that it keeps to.
const ON_COURSE: (f32, f32) = (8.0, 0.8);
/// Metres from a wall within which a body meets it, and by which it must have come nearer.
const BRUSHING: (f32, f32) = (0.28, 0.02);
/// Metres from a root that its feet may be, and by which the ground may have moved under them.
const UNDERFOOT: (f32, f32) = (0.35, 0.002);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Hidden,
    Dressed,
    Recast,
    Added,
    Shown,
    Asked,
    Settings,
    Start,
    Clips,
    Brain,
    Route,
    Seat,
    Event,
    Obstacle,
    Ground,
    Longer,
    Party,
}

/// Why a walker cannot be kept, and the last frame of it that can, if there is one.
pub type Change = (Option<u32>, Reason);

/// A take and its scene, beside what that scene has become.
pub struct Edit<'a> {
    pub old: (&'a Stage, &'a Scene),
    pub new: &'a Scenario,
    /// For each old action set and each new one: whether they are the same, and whether their actors' clips are.
    sets: Vec<Vec<[bool; 2]>>,
    /// Those that only one of the two scenes has.
    events: Vec<&'a Event>,
    have_walls_moved: bool,
    has_ground_moved: bool,
}

impl<'a> Edit<'a> {
    pub fn new(old: (&'a Stage, &'a Scene), new: &'a Scenario) -> Self {
        let (was, is) = (old.0, &*new.stage);
        let moves_as = |one: &ActionSet, other: &ActionSet| one.rig == other.rig && one.clips == other.clips;
        let alike = |one: &ActionSet, other: &ActionSet| {
            let actors = [one, other].map(|set| set.actor.as_deref().unwrap_or(set));
            [moves_as(one, other), moves_as(actors[0], actors[1])]
        };
        let mut edit = Self {
            old,
            new,
            sets: was
                .sets
                .iter()
                .map(|one| is.sets.iter().map(|other| alike(one, other)).collect())
                .collect(),
            events: Vec::new(),
            have_walls_moved: was.obstacles != is.obstacles || was.field != is.field,
            has_ground_moved: was.terrain != is.terrain || was.venue != is.venue,
        };
        let gone = old
            .1
            .events
            .iter()
            .filter(|one| !new.scene.events.iter().any(|other| edit.is_same_event(one, other)));
        let come = new
            .scene
            .events
            .iter()
            .filter(|other| !old.1.events.iter().any(|one| edit.is_same_event(one, other)));
        edit.events = gone.chain(come).filter(|event| event.at.is_finite()).collect();
        edit
    }

    /// The earliest change to one who `was` on a `path`, and `is` now so.
    pub fn change(&self, was: &Member, is: &Member, path: &Path) -> Option<Change> {
        if let Some(reason) = self.of_settings(was, is) {
            return Some((None, reason));
        }
        let before = |frame: u32, frames: u32| frame.checked_sub(frames);
        let changes = [
            self.of_route(was, is, path).map(|frame| (frame, Reason::Route)),
            self.of_seats(path).map(|frame| (before(frame, 1), Reason::Seat)),
            self.of_events(was, is, path).map(|frame| (before(frame, 1), Reason::Event)),
            self.of_walls(path).map(|frame| (before(frame, NOTICE), Reason::Obstacle)),
            self.of_ground(path).map(|frame| (before(frame, NOTICE), Reason::Ground)),
        ];
        changes.into_iter().flatten().min()
    }

    /// Whether its body must be made anew, even on its old path.
    pub fn is_recast(&self, was: &Member, is: &Member) -> bool {
        let pose =
            |stage: &Stage, member: &Member| stage.prop(member).and_then(|prop| prop.pose(stage.set(member)));
        !self.sets[was.set][is.set][0]
            || was.scale != is.scale
            || pose(self.old.0, was) != pose(&self.new.stage, is)
    }

    /// Whether the scene says the same of where and when it starts.
    pub fn starts_alike(&self, was: &Member, is: &Member) -> bool {
        let (old, new) = (&self.old.1.groups[was.group], self.new.group(is));
        let (one, other) = (old.role(was.index), new.role(is.index));
        let is_laid_out_alike = match (&old.layout, &new.layout) {
            (Layout::Listed(..), Layout::Listed(..)) => old.row(was.index) == new.row(is.index),
            (&Layout::Seated(one, _), &Layout::Seated(other, _)) => {
                self.is_same_facility(Facility::Seats(one), Facility::Seats(other))
            }
            (Layout::Formation(_), Layout::Formation(_)) => was.start.position == is.start.position,
            (one, other) => one == other,
        };
        (is_laid_out_alike || one.start.is_some())
            && (one.start, one.facing, old.flow) == (other.start, other.facing, new.flow)
    }

    /// What has changed of all that holds from its first step.
    pub fn of_settings(&self, was: &Member, is: &Member) -> Option<Reason> {
        let ((stage, scene), new) = (self.old, self.new);
        let (old, group) = (&scene.groups[was.group], new.group(is));
        let (one, other) = (old.role(was.index), group.role(is.index));
        let is_alike = one.traits.undressed() == other.traits.undressed()
            && (one.keeps_its_route, old.child_height, was.id - was.party)
                == (other.keeps_its_route, group.child_height, is.id - is.party)
            && (scene.warm_up, scene.keep_to) == (new.scene.warm_up, new.scene.keep_to);
        let differences = [
            (was.hidden, Reason::Shown),
            (!is_alike, Reason::Settings),
            (!self.starts_alike(was, is), Reason::Start),
            (!self.sets[was.set][is.set][1], Reason::Clips),
            (stage.script.brains.get(was.brain) != Some(&new.brain(is).source), Reason::Brain),
            // Records have the heights of their steps only where there are any.
            (stage.edges.is_some() != new.stage.edges.is_some(), Reason::Ground),
        ];
        differences.into_iter().find_map(|(differs, reason)| differs.then_some(reason))
    }

    /// The last frame that suits its new itinerary, unless all do.
    fn of_route(&self, was: &Member, is: &Member, path: &Path) -> Option<Option<u32>> {
        let (old, new) = (&self.old.1.groups[was.group].role(was.index).itinerary, self.new.itinerary(is));
        let common = self.common_stops(old, new)?;
        // What follows the last stop decides how that is walked up to.
        let mut first =
            if common == old.stops.len().min(new.stops.len()) { common.checked_sub(1) } else { Some(common) };
        let is_timed = |own: &Itinerary| own.stops.iter().skip(common).any(|stop| stop.at.is_some());
        if is_timed(old) || is_timed(new) {
            let since_a_mark =
                new.stops[..common].iter().rposition(|stop| stop.at.is_some()).map_or(0, |mark| mark + 1);
            first = old.stops.len().checked_sub(1).map(|last| last.min(since_a_mark));
        }
        let Some(first) = first.filter(|_| !path.points.is_empty()) else { return Some(None) };
        let mut spells = path.progress.iter().skip_while(|(_, own)| own.stops <= first && own.event == 0.0);
        let &(since, leg) = spells.next().filter(|(_, own)| own.event == 0.0 || is_timed(new))?;
        let until = spells.next().map_or(path.end(), |&(frame, _)| frame);
        let stops = old
            .stops
            .get(first)
            .zip(new.stops.get(first))
            .filter(|(one, other)| one.look_at == other.look_at);
        let goal = stops
            .and_then(|(_, stop)| stop.goal)
            .filter(|_| leg.stops == first + 1 && leg.until == 0.0 && !is_timed(old) && !is_timed(new));
        let is_on_course = |&((_, from), to): &((u32, &Waypoint), &Waypoint)| {
            let way = to.place.position - from.place.position;
            let lead = goal.and_then(|goal| self.new.routes[goal].lead(from.body()));
            lead.is_some_and(|lead| {
                lead.distance > ON_COURSE.0 && way.dot(lead.direction) >= ON_COURSE.1 * way.length() - 0.02
            })
        };
        let steps =
            path.frames().zip(&path.points[1..]).filter(|((frame, _), _)| (since..until).contains(frame));
        Some(steps.take_while(is_on_course).last().map_or(since, |((frame, _), _)| frame).checked_sub(1))
    }

    /// When it first has a seat that is no longer there.
    fn of_seats(&self, path: &Path) -> Option<u32> {
        let seating = &self.new.seating;
        let is_there = |edge: Vec3| {
            seating.at(edge).is_some_and(|seat| (seating.all[seat].edge - edge).length() < 0.005)
        };
        let mut seats =
            path.progress.iter().filter(|(_, own)| matches!(own.booking, Booking::Seat | Booking::Seated));
        seats.find(|(_, own)| !is_there(own.post)).map(|&(frame, _)| frame)
    }

    /// When the first changed event that reaches it happens.
    fn of_events(&self, was: &Member, is: &Member, path: &Path) -> Option<u32> {
        let is_for_it =
            |event: &&&Event| event.is_for(&self.old.1.groups[was.group]) || event.is_for(self.new.group(is));
        let reached = self.events.iter().filter(is_for_it).filter(|event| heeding(event, path).is_some());
        reached.map(|event| (event.at * TICK_RATE as f32) as u32).min()
    }

    /// When it first meets a wall, an obstacle or an edge that it did not.
    fn of_walls(&self, path: &Path) -> Option<u32> {
        let room = |stage: &Stage, point: &Waypoint| {
            let (at, obstacles) = (point.place.position, stage.obstacles.on(point.storey));
            let room = obstacles.clearance(at, BRUSHING.0).at_most(stage.field.clearance(at));
            if obstacles.contains(at) { -1.0 } else { room }
        };
        let meets = |point: &Waypoint| {
            let now = room(&self.new.stage, point);
            now < BRUSHING.0 && now < room(self.old.0, point) - BRUSHING.1
        };
        path.frames()
            .filter(|_| self.have_walls_moved)
            .find(|(_, point)| meets(point))
            .map(|(frame, _)| frame)
    }

    /// When it first treads on ground that has moved.
    fn of_ground(&self, path: &Path) -> Option<u32> {
        let has_moved = |point: &Waypoint| {
            let [old, new] = [self.old.0, &self.new.stage].map(|stage| stage.ground_near(point.storey));
            let around = [[0.0, 0.0], [0.0, 1.0], [0.0, -1.0], [0.5, 0.0], [-0.5, 0.0]];
            let mut feet = around.into_iter().map(|[x, z]| point.place * (Vec2::new(x, z) * UNDERFOOT.0));
            feet.any(|at| (old.height(at) - new.height(at)).magnitude() > UNDERFOOT.1)
                || self.new.floors.follow(point.body()).is_none()
                    && self.new.stage.ground_under(point.body() + Vec3::Y * 0.2).is_none()
        };
        path.frames()
            .filter(|_| self.has_ground_moved)
            .find(|(_, point)| has_moved(point))
            .map(|(frame, _)| frame)
    }

    /// How many stops two itineraries begin with, unless they are the same throughout.
    fn common_stops(&self, old: &Itinerary, new: &Itinerary) -> Option<usize> {
        let common =
            old.stops.iter().zip(&new.stops).take_while(|(one, other)| self.is_same_stop(one, other)).count();
        (common < old.stops.len().max(new.stops.len()) || old.end != new.end).then_some(common)
    }

    fn is_same_stop(&self, one: &Stop, other: &Stop) -> bool {
        let is_same_place = match (one.facility, other.facility) {
            (Some(one), Some(other)) => self.is_same_facility(one, other),
            (None, None) => {
                one.goal.map(|goal| &self.old.1.goals[goal])
                    == other.goal.map(|goal| &self.new.scene.goals[goal])
            }
            _ => false,
        };
        is_same_place && *one == Stop { goal: one.goal, facility: one.facility, ..other.clone() }
    }

    /// Seats are judged one by one, by who has them.
    fn is_same_facility(&self, one: Facility, other: Facility) -> bool {
        let (old, new) = (self.old.1, &self.new.scene);
        match (one, other) {
            (Facility::Queue(one), Facility::Queue(other)) => old.queues[one] == new.queues[other],
            (Facility::Seats(one), Facility::Seats(other)) => old.seats[one].name == new.seats[other].name,
            _ => false,
        }
    }

    fn is_same_event(&self, one: &Event, other: &Event) -> bool {
        let leads_alike = match (&one.itinerary, &other.itinerary) {
            (Some(one), Some(other)) => self.common_stops(one, other).is_none(),
            (one, other) => one == other,
        };
        leads_alike && *one == Event { itinerary: one.itinerary.clone(), ..other.clone() }
    }
}

/// The frames in which someone on a `path` may be taking in an `event`, or be looking at it.
pub fn heeding(event: &Event, path: &Path) -> Option<RangeInclusive<u32>> {
    path.frames().find_map(|(frame, point)| {
        let metres = (event.place.at - point.place.position).length();
        let (delay, since) =
            (event.reaction.bounds()[1] + metres / event.spread + 0.5, frame as f32 * DT - event.at);
        let is_reached = metres <= event.radius + 0.5 && (0.0..delay + event.lasts).contains(&since);
        is_reached.then(|| frame..=frame + ((delay + event.look) * TICK_RATE as f32) as u32)
    })
}
