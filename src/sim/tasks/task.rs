//! A walker's progress along its itinerary, and all that steering needs to know of it.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::aim::{Aim, Orders};
use super::part::{Alarm, LazyPart};
use crate::anim::ClipKind;
use crate::frame::Purpose;
use crate::math::{DT, Real, Vec2, ramp};
use crate::scene::{End, Facility, Itinerary, Layout, Spot, Stop};
use crate::sim::root::Root;
use crate::sim::schedule::THINK_PERIOD;
use crate::stage::{Draw, Member, Scenario, draw, is_open};
use crate::world::{Lead, Route};

/// Seconds between looks at a walker's progress.
pub const PERIOD: f32 = THINK_PERIOD as f32 * DT;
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

/// The most seconds that it is given to come to rest and turn, before a wait with a `facing` or a `play` begins.
const SETTLING_DOWN: f32 = 4.0;
/// Seconds for which it asks for a clip that is played once, and that it stands after that or after a mere turn.
const ASKING: f32 = 0.3;
const BEAT: f32 = 0.8;

/// A walker who is present, and what it is after.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: u32,
    pub aim: Aim,
    pub orders: Orders,
    /// The stop that follows this one.
    pub(super) next: usize,
    /// Seconds that are left of a wait, or else that have passed without progress.
    pub(super) clock: f32,
    /// The fewest metres that there have been to go.
    closest: f32,
    /// Seconds that it has lost in the throng round a waypoint.
    lost: f32,
    /// Where it came to rest in this wait.
    pub(super) post: Option<Vec2>,
    /// How many of its party have the slots before its own, and after.
    pub mates: [u8; 2],
    has_left: bool,
    /// Whether its party, a queue or some seats say where it goes.
    pub(super) is_led: bool,
    pub(super) random: Xoshiro256PlusPlus,
    /// Metres per second: its own, or an event's.
    pub(super) pace: f32,
    /// The walker whose itinerary it follows, unless it follows that of an event or of an errand.
    pub(super) script: u32,
    pub(super) part: LazyPart,
}

impl Task {
    /// Of one who waits, and has yet to begin its itinerary.
    pub(super) fn blank(scenario: &Scenario, member: &Member) -> Self {
        let others = scenario
            .scene
            .events
            .iter()
            .enumerate()
            .filter(|(_, event)| !event.is_for(scenario.group(member)));
        let mut part = LazyPart::default();
        if scenario.is_directed {
            part.past = others.map(|(index, _)| 1 << index).sum();
        }
        Self {
            id: member.id,
            aim: Aim::Wait,
            orders: Orders { pace: member.pace, ..Orders::default() },
            next: 0,
            clock: 0.0,
            closest: 0.0,
            lost: 0.0,
            post: None,
            mates: [0; 2],
            has_left: false,
            is_led: false,
            random: Draw::Task.stream(member.seed),
            pace: member.pace,
            script: member.id,
            part,
        }
    }

    pub fn new(scenario: &Scenario, member: &Member) -> Self {
        let (mut task, layout) = (Self::blank(scenario, member), &scenario.group(member).layout);
        let (role, is_idle) = (scenario.role(member), scenario.itinerary(member).stops.is_empty());
        if let (&Layout::Seated(seats, _), None) = (layout, role.start) {
            task.sit_on(
                seats,
                scenario.seating.under(
                    &scenario.stage,
                    member.start,
                    member.storey,
                    &scenario.stage.leg(member),
                ),
            );
        }
        if let Some(delay) = role.traits.delay {
            task.clock = draw(delay, &mut task.random);
        } else if task.aim == Aim::Sit && is_idle {
            task.clock = f32::INFINITY;
        } else if member.due.is_some() || matches!(layout, Layout::Formation(_)) || is_idle {
            task.move_on(scenario);
        } else {
            task.clock = REACTION * task.random.random::<f32>();
        }
        task
    }

    /// Has it begin on a `seat` of some `seats`.
    pub(super) fn sit_on(&mut self, seats: usize, seat: Option<usize>) {
        if seat.is_some() {
            (self.aim, self.is_led) = (Aim::Sit, true);
            (self.part.facility, self.part.seat) = (Some(Facility::Seats(seats)), seat);
        }
    }

    pub fn purpose(&self) -> Purpose {
        self.orders.purpose.unwrap_or(match self.aim {
            Aim::Roam => Purpose::Roam,
            Aim::Wait | Aim::Sit if self.clock == f32::INFINITY => Purpose::Arrived,
            Aim::Wait | Aim::Back(_) | Aim::Sit => Purpose::Wait,
            _ if self.orders.holds || self.is_queueing() => Purpose::Wait,
            Aim::Goal(_) | Aim::Spot(_) | Aim::Towards(..) | Aim::Dock(_) => Purpose::Travel,
        })
    }

    fn is_queueing(&self) -> bool {
        self.is_led && self.part.turn.is_some()
    }

    /// Whether it only keeps its place, and so makes way for anyone who is going somewhere.
    pub fn keeps_a_place(&self) -> bool {
        match self.aim {
            Aim::Back(_) => true,
            Aim::Dock(dock) => !dock.backs_up && !self.orders.is_timed,
            _ => false,
        }
    }

    /// The seat that it has, or has just left.
    pub fn seat(&self) -> Option<usize> {
        self.part.seat.or(self.part.vacated)
    }

    pub fn alarm(&self) -> Option<Alarm> {
        self.part.alarm
    }

    pub(super) fn itinerary<'a>(&self, scenario: &'a Scenario) -> &'a Itinerary {
        if !scenario.is_directed {
            return scenario.itinerary(scenario.stage.member(self.id));
        }
        let redirected = self.part.event.and_then(|event| scenario.scene.events[event].itinerary.as_ref());
        let sent = self.part.errand.map(|errand| &scenario.errands[errand].itinerary);
        sent.or(redirected).unwrap_or_else(|| scenario.itinerary(scenario.stage.member(self.script)))
    }

    /// The one that it is bound for, or is at.
    pub(super) fn stop<'a>(&self, scenario: &'a Scenario) -> Option<&'a Stop> {
        let stop = self.next.checked_sub(1).filter(|_| self.aim != Aim::Roam)?;
        self.itinerary(scenario).stops.get(stop)
    }

    /// What that stop has it look at.
    pub fn look_at(&self, scenario: &Scenario) -> Option<Spot> {
        self.stop(scenario)?.look_at
    }

    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// It is gone at the end of the period.
    pub fn leave(&mut self) {
        self.has_left = true;
    }

    /// Takes in where the walker has got to. It is called once in every [`THINK_PERIOD`].
    pub fn advance(&mut self, scenario: &Scenario, root: &Root) {
        let at = root.on_floor();
        match self.aim {
            _ if self.is_led || self.orders.holds && self.post.is_none() && self.aim != Aim::Wait => {}
            Aim::Roam | Aim::Towards(..) | Aim::Dock(_) | Aim::Sit => {}
            Aim::Wait | Aim::Back(_) => {
                if self.pass_time(scenario) {
                    self.move_on(scenario);
                } else if self.clock.is_finite() {
                    self.keep_post(scenario, root);
                }
            }
            // A mark is reached on the spot, and not on entering its area.
            Aim::Goal(_)
                if self.orders.is_timed && self.stop(scenario).is_some_and(|stop| stop.at.is_some()) => {}
            Aim::Goal(goal) if scenario.routes[goal].has_arrived(at) => match self.spot(scenario, goal, root)
            {
                Some(spot) => self.aim_at(Aim::Spot(spot)),
                None => self.arrive(scenario),
            },
            Aim::Goal(_) | Aim::Spot(_) => {
                let Some(lead) = self.aim.lead(scenario, at) else { return };
                self.close_in(lead.distance);
                if lead.distance < waypoint_reach(scenario) {
                    self.lost += PERIOD * ramp(root.world_velocity().dot(lead.direction), HINDERED, 0.0);
                }
                if self.is_near_enough(scenario, root, lead) {
                    self.arrive(scenario);
                }
            }
        }
    }

    /// Counts a period of a wait. Returns whether that is over.
    pub(super) fn pass_time(&mut self, scenario: &Scenario) -> bool {
        if scenario.is_directed {
            self.part.settling -= PERIOD;
            if self.part.settling > 0.0 {
                return false;
            }
            self.part.waited += PERIOD;
        }
        self.clock -= PERIOD;
        self.clock < PERIOD / 2.0
    }

    /// Notes the `metres` that are left to go. Returns the seconds for which it has made no progress.
    pub(super) fn close_in(&mut self, metres: f32) -> f32 {
        self.clock += PERIOD;
        if metres < self.closest - PROGRESS {
            (self.closest, self.clock) = (metres, 0.0);
        }
        self.clock
    }

    /// The clip that its stop has it play just now, and whether that is for the upper body.
    pub(super) fn play(&self, scenario: &Scenario, member: &Member) -> Option<(usize, bool)> {
        let (set, name) = (scenario.stage.set(member), &self.stop(scenario)?.play.as_ref()?.name);
        let clip = set.play(name).filter(|_| self.part.waited > 0.0)?;
        let kind = set.clips[clip].kind;
        (kind != ClipKind::Gesture || self.part.waited <= ASKING).then_some((clip, kind == ClipKind::Hold))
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
        let throng = (scenario.stage.billed().len() as f32).sqrt();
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
        let itinerary = self.itinerary(scenario);
        self.next == itinerary.stops.len() && itinerary.end == end
    }

    /// Whether it will stand still at this stop.
    pub(super) fn lingers(&self, scenario: &Scenario) -> bool {
        let stops = &self.itinerary(scenario).stops;
        stops[self.next - 1].holds()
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

    pub(super) fn arrive(&mut self, scenario: &Scenario) {
        if self.itinerary(scenario).stops[self.next - 1].holds() {
            self.aim = Aim::Wait;
            self.begin_wait(scenario);
        } else {
            self.move_on(scenario);
        }
    }

    /// For as long as its stop says, and at least long enough for what it is to play.
    pub(super) fn begin_wait(&mut self, scenario: &Scenario) {
        let (stop, member) = (&self.itinerary(scenario).stops[self.next - 1], scenario.stage.member(self.id));
        let set = scenario.stage.set(member);
        let clip = stop.play.as_ref().and_then(|play| Some(&set.clips[set.play(&play.name)?]));
        let playing = clip.map_or(0.0, |clip| clip.seconds() * member.scale.sqrt()) + BEAT;
        let is_for_good = match clip {
            Some(clip) => clip.kind.loops() && self.is_last_before(scenario, End::Stand),
            None => self.aim == Aim::Sit,
        };
        self.clock = match stop.wait.map(|wait| draw(wait, &mut self.random)) {
            Some(wait) if clip.is_some_and(|clip| clip.kind == ClipKind::Gesture) => wait.at_least(playing),
            Some(wait) => wait,
            None if is_for_good => f32::INFINITY,
            None => playing,
        };
        if scenario.is_directed {
            let settles = stop.facing.is_some() || clip.is_some() || stop.at.is_some();
            (self.part.settling, self.part.waited) = (if settles { SETTLING_DOWN } else { 0.0 }, 0.0);
        }
    }

    pub(super) fn move_on(&mut self, scenario: &Scenario) {
        let itinerary = self.itinerary(scenario);
        if self.is_last_before(scenario, End::Repeat) {
            self.next = 0;
        }
        let stop = itinerary.stops.get(self.next);
        self.next += usize::from(stop.is_some());
        if scenario.is_directed {
            if self.aim == Aim::Sit
                && stop.is_some_and(|stop| stop.goal.is_none() || stop.facility == self.part.facility)
            {
                return self.begin_wait(scenario);
            }
            self.give_up(stop.and_then(|stop| stop.facility));
        }
        match (stop.map(|stop| stop.goal), itinerary.end) {
            (Some(Some(goal)), _) => self.aim_at(Aim::Goal(goal)),
            (Some(None), _) => self.arrive(scenario),
            (None, End::Leave) => self.has_left = true,
            (None, End::Stand) => (self.aim, self.clock) = (Aim::Wait, f32::INFINITY),
            (None, End::Wander | End::Repeat) => self.aim = Aim::Roam,
        }
    }

    /// Leaves any seat or place in a queue, for those of another `facility` or for none.
    pub(super) fn give_up(&mut self, facility: Option<Facility>) {
        if facility.is_some() || !self.part.is_blank() {
            let part = &mut *self.part;
            part.vacated = part.seat.take().filter(|_| self.aim == Aim::Sit).or(part.vacated);
            (part.facility, part.turn, part.settling, part.waited) = (facility, None, 0.0, 0.0);
        }
        self.is_led = facility.is_some() || self.part.follows;
        if self.aim == Aim::Sit {
            self.aim_at(Aim::Wait);
        }
    }

    pub(super) fn aim_at(&mut self, aim: Aim) {
        (self.aim, self.clock, self.closest, self.lost, self.post) = (aim, 0.0, f32::INFINITY, 0.0, None);
    }
}

fn waypoint_reach(scenario: &Scenario) -> f32 {
    NEAR_ENOUGH.0.at_least(NEAR_ENOUGH.1 * (scenario.stage.billed().len() as f32).sqrt())
}
