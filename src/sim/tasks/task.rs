//! A walker's progress along its itinerary, and all that steering needs to know of it.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::frame::Purpose;
use crate::math::{DT, Real, Vec2, Vec3, ramp};
use crate::scene::{End, Layout, Spot};
use crate::sim::root::Root;
use crate::sim::schedule::THINK_PERIOD;
use crate::stage::{Draw, Member, Scenario, draw, is_open};
use crate::world::{Lead, Route};

/// Seconds between looks at a walker's progress.
const PERIOD: f32 = THINK_PERIOD as f32 * DT;
/// The most seconds that a walker who starts at rest takes to set off, so that a crowd is not in step.
const REACTION: f32 = 0.8;
/// Metres gained that count as progress.
const PROGRESS: f32 = 0.2;
/// Seconds without progress after which a walker begins to settle for where it is.
const PATIENCE: f32 = 3.0;
/// The metres short of a crowded goal that it settles for, for each further second.
const SETTLING: f32 = 1.0;
/// The most metres short at which it passes a crowded waypoint: at least, and for the root of the size of the cast.
const NEAR_ENOUGH: (f32, f32) = (2.0, 0.3);
/// Metres per second. Time is lost as far as it nears a waypoint more slowly.
const HINDERED: f32 = 0.6;
/// Seconds without progress, and metres per second under which, a goal that it touches is as good as entered.
const TOUCHING: (f32, f32) = (0.6, 0.2);
/// Metres from where it waits at which it goes back, and at which it is back.
const DISPLACED: (f32, f32) = (0.45, 0.25);

/// What a walker is after just now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Nothing: its brain is free.
    Roam,
    /// One of the stage's routes.
    Goal(usize),
    /// A point in plain view, at which it is going to wait.
    Spot(Vec2),
    /// To stand where it is.
    Wait,
    /// The point at which it was waiting before it made way.
    Back(Vec2),
}

impl Aim {
    /// The way to go from `at`, if there is somewhere to go.
    pub fn lead(self, scenario: &Scenario, at: Vec3) -> Option<Lead> {
        match self {
            Self::Roam | Self::Wait => None,
            Self::Goal(goal) => scenario.routes[goal].lead(at),
            Self::Spot(spot) | Self::Back(spot) => Some(Lead {
                distance: (spot - at.flat()).length(),
                direction: (spot - at.flat()).normalized(),
            }),
        }
    }
}

/// A walker who is present, and what it is after.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: u32,
    pub aim: Aim,
    /// The stop that follows this one.
    next: usize,
    /// Seconds that are left of a wait, or else that have passed without progress.
    clock: f32,
    /// The fewest metres that there have been to go.
    closest: f32,
    /// Seconds that it has lost in the throng round a waypoint.
    lost: f32,
    /// Where it came to rest in this wait.
    post: Option<Vec2>,
    has_left: bool,
    random: Xoshiro256PlusPlus,
}

impl Task {
    pub fn new(scenario: &Scenario, member: &Member) -> Self {
        let random = Draw::Task.stream(member.seed);
        let mut task = Self {
            id: member.id,
            aim: Aim::Wait,
            next: 0,
            clock: 0.0,
            closest: 0.0,
            lost: 0.0,
            post: None,
            has_left: false,
            random,
        };
        let is_on_cue = member.due.is_some() || matches!(scenario.group(member).layout, Layout::Formation(_));
        if let Some(delay) = scenario.role(member).traits.delay {
            task.clock = draw(delay, &mut task.random);
        } else if is_on_cue || scenario.itinerary(member).stops.is_empty() {
            task.move_on(scenario);
        } else {
            task.clock = REACTION * task.random.random::<f32>();
        }
        task
    }

    pub fn purpose(&self) -> Purpose {
        match self.aim {
            Aim::Roam => Purpose::Roam,
            Aim::Goal(_) | Aim::Spot(_) => Purpose::Travel,
            Aim::Wait if self.clock == f32::INFINITY => Purpose::Arrived,
            Aim::Wait | Aim::Back(_) => Purpose::Wait,
        }
    }

    /// What the stop that it is bound for, or is at, has it look at.
    pub fn look_at(&self, scenario: &Scenario) -> Option<Spot> {
        let stop = self.next.checked_sub(1).filter(|_| self.aim != Aim::Roam)?;
        scenario.itinerary(scenario.stage.member(self.id)).stops[stop].look_at
    }

    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Takes in where the walker has got to. It is called once in every [`THINK_PERIOD`].
    pub fn advance(&mut self, scenario: &Scenario, root: &Root) {
        let at = root.on_floor();
        match self.aim {
            Aim::Roam => {}
            Aim::Wait | Aim::Back(_) => {
                self.clock -= PERIOD;
                if self.clock < PERIOD / 2.0 {
                    self.move_on(scenario);
                } else if self.clock.is_finite() {
                    self.keep_post(scenario, root);
                }
            }
            Aim::Goal(goal) if scenario.routes[goal].has_arrived(at) => match self.spot(scenario, goal, root)
            {
                Some(spot) => self.aim_at(Aim::Spot(spot)),
                None => self.arrive(scenario),
            },
            Aim::Goal(_) | Aim::Spot(_) => {
                let Some(lead) = self.aim.lead(scenario, at) else { return };
                self.clock += PERIOD;
                if lead.distance < self.closest - PROGRESS {
                    (self.closest, self.clock) = (lead.distance, 0.0);
                }
                if lead.distance < waypoint_reach(scenario) {
                    self.lost += PERIOD * ramp(root.world_velocity().dot(lead.direction), HINDERED, 0.0);
                }
                if self.is_near_enough(scenario, root, lead) {
                    self.arrive(scenario);
                }
            }
        }
    }

    /// One who has made way goes back to its place.
    fn keep_post(&mut self, scenario: &Scenario, root: &Root) {
        let end = root.place.position + root.braking().turned(root.place.yaw);
        if self.post.is_none() && root.is_halting() {
            self.post = Some(end);
        }
        let most = if self.aim == Aim::Wait { DISPLACED.0 } else { DISPLACED.1 };
        let is_away = |&post: &Vec2| {
            (post - end).length() > most
                && !scenario.stage.obstacles.on(root.storey).crosses(root.place.position, post)
        };
        self.aim = self.post.filter(is_away).map_or(Aim::Wait, Aim::Back);
    }

    /// A goal may be full of others. An exit never is, since they vanish.
    fn is_near_enough(&self, scenario: &Scenario, root: &Root, lead: Lead) -> bool {
        if let Aim::Spot(_) = self.aim {
            let braking = root.braking_time() * root.velocity.value.length();
            return lead.distance < braking + PROGRESS || self.clock > PATIENCE;
        }
        // Further off than the whole cast would reach, standing round the goal, something else holds it up.
        let throng = (scenario.stage.cast.len() as f32).sqrt();
        let enough = match () {
            () if self.is_last_before(scenario, End::Leave) => 0.0,
            () if self.lingers(scenario) => ((self.clock - PATIENCE) * SETTLING).at_most(throng),
            () => (self.lost * SETTLING).at_most(waypoint_reach(scenario)),
        };
        let (at, obstacles) = (root.place.position, scenario.stage.obstacles.on(root.storey));
        self.clock > TOUCHING.0
            && root.velocity.value.length() < TOUCHING.1
            && lead.distance < Route::BODY + scenario.floors.lattice.spacing + 0.05
            || lead.distance < enough
                && obstacles.free_distance(at, lead.direction, lead.distance) >= lead.distance
    }

    fn is_last_before(&self, scenario: &Scenario, end: End) -> bool {
        let itinerary = scenario.itinerary(scenario.stage.member(self.id));
        self.next == itinerary.stops.len() && itinerary.end == end
    }

    /// Whether it will stand still at this stop.
    fn lingers(&self, scenario: &Scenario) -> bool {
        let stops = &scenario.itinerary(scenario.stage.member(self.id)).stops;
        stops[self.next - 1].wait.is_some()
            || stops.get(self.next).is_some_and(|next| next.goal.is_none())
            || self.is_last_before(scenario, End::Stand)
    }

    /// Where to stand in a goal that it has entered. Those who stood at its rim would shut the rest out.
    fn spot(&mut self, scenario: &Scenario, goal: usize, root: &Root) -> Option<Vec2> {
        let (at, heading) = (root.place.position, Vec2::from_yaw(root.place.yaw));
        let (region, level) =
            scenario.routes[goal].reached(root.on_floor()).filter(|_| self.lingers(scenario))?;
        (0..8).map(|_| region.sample(&mut self.random)).find(|&spot| {
            (spot - at).normalized().dot(heading) > 0.5
                && scenario.floors.on(spot, *level).is_some_and(|spot| is_open(&scenario.stage, spot))
                && !scenario.stage.obstacles.on(root.storey).crosses(at, spot)
        })
    }

    fn arrive(&mut self, scenario: &Scenario) {
        match scenario.itinerary(scenario.stage.member(self.id)).stops[self.next - 1].wait {
            Some(wait) => (self.aim, self.clock) = (Aim::Wait, draw(wait, &mut self.random)),
            None => self.move_on(scenario),
        }
    }

    fn move_on(&mut self, scenario: &Scenario) {
        let itinerary = scenario.itinerary(scenario.stage.member(self.id));
        if self.is_last_before(scenario, End::Repeat) {
            self.next = 0;
        }
        let Some(stop) = itinerary.stops.get(self.next) else {
            match itinerary.end {
                End::Leave => self.has_left = true,
                End::Stand => (self.aim, self.clock) = (Aim::Wait, f32::INFINITY),
                End::Wander | End::Repeat => self.aim = Aim::Roam,
            }
            return;
        };
        self.next += 1;
        match stop.goal {
            Some(goal) => self.aim_at(Aim::Goal(goal)),
            None => self.arrive(scenario),
        }
    }

    fn aim_at(&mut self, aim: Aim) {
        (self.aim, self.clock, self.closest, self.lost, self.post) = (aim, 0.0, f32::INFINITY, 0.0, None);
    }
}

fn waypoint_reach(scenario: &Scenario) -> f32 {
    NEAR_ENOUGH.0.at_least(NEAR_ENOUGH.1 * (scenario.stage.cast.len() as f32).sqrt())
}
