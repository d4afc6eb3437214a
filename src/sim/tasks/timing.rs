//! Keeping a mark: the pace that brings a walker there on the second.

use super::aim::{Aim, Dock};
use super::task::Task;
use crate::math::{Place, Real, Vec2, ramp};
use crate::scene::Stop;
use crate::sim::root::Root;
use crate::stage::Scenario;

/// The shares of its own pace: under which it would sooner stand a while, and from which it then sets off.
const DAWDLING: (f32, f32) = (0.65, 0.95);
/// Metres from the mark within which it no longer does so.
const COMMITTED: f32 = 2.5;
/// The share by which it is ahead of its time, in case it is held up, and the seconds to go over which it spends that.
const RESERVE: (f32, [f32; 2]) = (0.12, [1.5, 5.0]);
/// Metres per second.
const SLOWEST: f32 = 0.35;
/// With fewer seconds than this to change anything in, it keeps its pace.
const TOO_LATE: f32 = 0.25;
/// Metres from the mark within which it walks straight on, and within which it begins to come to rest on it.
const UPON: (f32, f32) = (0.35, 1.2);
/// Seconds that coming to rest takes beyond walking there, and metres by which it may then be off.
const RESTING: (f32, f32) = (1.3, 0.07);

impl Task {
    /// Sets its pace for the next mark of its itinerary, if there is one, and takes it over that mark.
    pub(super) fn keep_time(&mut self, scenario: &Scenario, root: &Root, now: f32) {
        let is_waiting = matches!(self.aim, Aim::Wait | Aim::Back(_) | Aim::Sit);
        let ahead = self.itinerary(scenario).stops.get(self.next.saturating_sub(usize::from(!is_waiting))..);
        let Some(stops) = ahead.and_then(|stops| stops.split_inclusive(|stop| stop.at.is_some()).next())
        else {
            return;
        };
        let [before @ .., last @ Stop { goal: Some(goal), at: Some(time), .. }] = stops else { return };
        if self.aim == Aim::Roam || self.part.follows || self.clock == f32::INFINITY {
            return;
        }
        let (member, at) = (scenario.stage.member(self.id), root.on_floor());
        let (mark, is_next) = (scenario.mark(member, *goal), before.is_empty() && !is_waiting);
        let (metres, rests) = (
            scenario.way_to_mark(at, stops, mark),
            if is_next { self.lingers(scenario) } else { last.holds() },
        );
        let waits = Scenario::waits(before)[1] + if is_waiting { self.clock } else { 0.0 };
        let seconds = time - now - waits - if rests { RESTING.0 } else { 0.0 } - root.braking_time();
        let (own, old) = (self.pace, self.part.marking);
        let needed = if seconds > TOO_LATE {
            (metres - root.braking().z) / seconds
        } else if old > 0.0 {
            old
        } else {
            own
        };
        let needed = needed * (1.0 + RESERVE.0 * ramp(seconds, RESERVE.1[0], RESERVE.1[1]));
        let least = if old == 0.0 && root.is_halting() { DAWDLING.1 } else { DAWDLING.0 };
        let bides = needed < least * own && (metres > COMMITTED || old == 0.0) && seconds > TOO_LATE;
        self.part.marking =
            if bides { 0.0 } else { needed.within(SLOWEST, scenario.stage.top_speed(member)) };
        self.orders.holds |= bides;
        (self.orders.pace, self.orders.is_timed) = (if bides { own } else { self.part.marking }, true);
        if !is_next {
            return;
        }
        let (way, heading) = ((mark - at).flat(), Vec2::from_yaw(root.place.yaw));
        if let Aim::Dock(Dock { slack, .. }) = self.aim {
            if now >= *time && (way.length() < 2.0 * slack || now > time + RESTING.0) {
                self.arrive(scenario);
            }
        } else if !scenario.sees_mark(at, mark) {
            self.aim = Aim::Goal(*goal);
        } else if rests && metres < UPON.1 {
            let place = Place { position: mark.flat(), yaw: last.facing.unwrap_or(way.yaw()) };
            self.aim = Aim::Dock(Dock { place, slack: RESTING.1, backs_up: false });
        } else if metres < UPON.1 && way.dot(heading) <= 0.0 && !root.is_halting() && now > time - 1.0 {
            self.arrive(scenario);
        } else {
            self.aim = Aim::Towards(if metres < UPON.0 { at.flat() + heading } else { mark.flat() }, metres);
        }
    }
}
