//! Events, as they reach one walker.

use super::aim::Aim;
use super::part::Alarm;
use super::task::{PERIOD, Task};
use crate::frame::Purpose;
use crate::math::Real;
use crate::scene::Event;
use crate::sim::root::Root;
use crate::stage::{Draw, Scenario, draw};

/// Seconds for which an event can reach a walker, and metres that the walker may go in a period.
const WINDOW: (f32, f32) = (2.0 * PERIOD, 0.7);
/// Seconds by which the head leads: until it halts, and until it turns its body.
const HEAD_FIRST: (f32, f32) = (0.3, 0.5);
/// Radians to either side that it can look for long.
const EASY_LOOK: f32 = 1.0;

impl Task {
    /// Takes in what has reached it by `now`, looks there, and then does as it is told.
    pub(super) fn heed_events(&mut self, scenario: &Scenario, root: &Root, now: f32) {
        self.part.alarm.iter_mut().for_each(|alarm| alarm.age += PERIOD);
        let seed = scenario.stage.member(self.id).seed;
        for (index, event) in scenario.scene.events.iter().enumerate().filter(|(_, event)| event.at <= now) {
            if self.part.past >> index & 1 == 1 {
                continue;
            }
            let metres = (event.place.at - root.place.position).length();
            let late =
                now - event.at - draw(event.reaction, &mut stream(event, seed)) - metres / event.spread;
            let is_over = late > event.lasts + WINDOW.0 + WINDOW.1 / event.spread;
            let has_come = late >= 0.0 && metres <= event.radius && !is_over;
            self.part.past |= u64::from(has_come || is_over) << index;
            if has_come {
                self.obey(scenario);
                self.part.alarm = Some(Alarm { event: index, age: 0.0, is_pending: true });
            }
        }
        let Some(Alarm { event, age, is_pending: true }) = self.part.alarm else { return };
        let event = &scenario.scene.events[event];
        if age >= event.look - 0.5 * PERIOD {
            return self.obey(scenario);
        }
        self.orders.gaze = Some(event.place);
        self.orders.holds |= event.itinerary.is_some() && age >= HEAD_FIRST.0;
        let bearing = ((event.place.at - root.place.position).yaw() - root.place.yaw).wrapped();
        if age >= HEAD_FIRST.1 && bearing.magnitude() > EASY_LOOK {
            self.orders.facing = Some(root.place.yaw + bearing - 0.5 * EASY_LOOK * bearing.signum());
        }
    }

    /// Takes the speed and the itinerary of an event that it has only looked at so far. A follower takes its leader's.
    fn obey(&mut self, scenario: &Scenario) {
        let Some(alarm) = self.part.alarm.as_mut().filter(|alarm| alarm.is_pending) else { return };
        alarm.is_pending = false;
        let (index, member) = (alarm.event, scenario.stage.member(self.id));
        let event = &scenario.scene.events[index];
        if self.part.follows {
            return;
        }
        if let Some(speed) = event.speed {
            let party = scenario.stage.cast[member.party as usize..]
                .iter()
                .take_while(|own| own.party == member.party);
            let top = party.map(|own| scenario.stage.top_speed(own)).fold(f32::MAX, Real::at_most);
            self.pace = draw(speed, &mut stream(event, !member.seed)).at_most(top);
            self.orders.pace = self.pace;
        }
        if event.itinerary.is_some() {
            (self.part.event, self.part.errand) = (Some(index), None);
            self.begin_again(scenario);
        }
    }

    /// Has it drop what it is doing for an `errand`. A follower goes with its leader.
    pub fn send(&mut self, scenario: &Scenario, errand: usize) {
        self.part.errand = Some(errand);
        if !self.part.follows {
            self.begin_again(scenario);
        }
    }

    /// The one that it is on its way for.
    pub fn errand(&self) -> Option<usize> {
        self.part.errand.filter(|_| self.purpose() != Purpose::Arrived)
    }

    /// Lets an `event` that has been raised anew reach it again.
    pub fn rearm(&mut self, scenario: &Scenario, event: usize) {
        let is_for_it = scenario.scene.events[event].is_for(scenario.group(scenario.stage.member(self.id)));
        self.part.past &= !(u64::from(is_for_it) << event);
    }

    fn begin_again(&mut self, scenario: &Scenario) {
        self.next = 0;
        self.give_up(None);
        self.aim_at(Aim::Wait);
        self.move_on(scenario);
    }
}

/// It is the event's by its time, so that adding another changes nothing.
fn stream(event: &Event, seed: u64) -> rand::rngs::Xoshiro256PlusPlus {
    Draw::Event.stream(seed ^ u64::from(event.at.to_bits()))
}
