//! All that a directed scene adds to a period: first what each walker heeds alone, and then what is shared.

use super::aim::{Aim, Orders};
use super::parties::{Surroundings, keep_together};
use super::task::Task;
use super::{queues, seats};
use crate::frame::{Action, Booking};
use crate::math::{Real, TICK_RATE, Vec2};
use crate::sim::kept::Kept;
use crate::sim::root::Root;
use crate::stage::Scenario;

/// Radians within which a walker faces as it is told.
const FACING: f32 = 0.2;
/// Seconds for which a place in a queue must be free of those who are kept.
const NOTICE: f32 = 2.0;

impl Task {
    /// Gives it its own orders, at a second of the run. `action` is its body's.
    pub fn direct(&mut self, scenario: &Scenario, root: &Root, action: Action, now: f32) {
        self.orders = Orders { pace: self.pace, ..Orders::default() };
        if self.aim == Aim::Wait && !self.part.follows {
            self.orders.facing = self.stop(scenario).and_then(|stop| stop.facing);
            let is_turned =
                self.orders.facing.is_none_or(|yaw| (yaw - root.place.yaw).wrapped().magnitude() < FACING);
            if action == Action::Stand && root.is_halting() && is_turned {
                self.part.settling = 0.0;
            }
        }
        self.orders.play = self.play(scenario, scenario.stage.member(self.id));
        self.heed_events(scenario, root, now);
        self.keep_time(scenario, root, now);
    }
}

/// The one part of a tick that is serial, since it hands out what only one can have.
#[derive(Default)]
pub struct Usher {
    /// For each seat.
    is_taken: Vec<bool>,
}

impl Usher {
    /// `around` is given a slot.
    pub fn run(
        &mut self,
        scenario: &Scenario,
        (tasks, roots): (&mut [Task], &[Root]),
        around: impl Fn(usize) -> Surroundings,
        kept: Option<&Kept>,
        now: f32,
    ) {
        let (party, mut first) = (|task: &Task| scenario.stage.member(task.id).party, 0);
        for party in tasks.chunk_by_mut(|one, next| party(one) == party(next)) {
            let count = party.len();
            (0..).zip(&mut *party).for_each(|(place, task)| task.mates = [place, count as u8 - 1 - place]);
            if count > 1 || party[0].is_led && party[0].part.follows {
                keep_together(scenario, party, &roots[first..first + count], |one| around(first + one), now);
            }
            first += count;
        }
        let frames =
            |seconds: f32| (now * TICK_RATE as f32) as u32..((now + seconds) * TICK_RATE as f32) as u32 + 1;
        let booked = |seconds: f32| kept.into_iter().flat_map(move |kept| kept.bookings(frames(seconds)));
        if !scenario.lines.is_empty() {
            let places: Vec<Vec2> =
                booked(NOTICE).filter(|own| own.0 == Booking::Queue).map(|own| own.1.flat()).collect();
            let is_kept = |at: Vec2| places.iter().any(|&place| (place - at).length() < 0.3);
            (0..scenario.lines.len()).for_each(|queue| queues::usher(scenario, queue, tasks, roots, is_kept));
        }
        if !scenario.seating.all.is_empty() {
            self.is_taken.clear();
            self.is_taken.resize(scenario.seating.all.len(), false);
            let edges = booked(scenario.stage.seconds - now).filter(|own| own.0 != Booking::Queue);
            edges
                .filter_map(|(_, edge)| scenario.seating.at(edge))
                .for_each(|seat| self.is_taken[seat] = true);
            seats::usher(scenario, tasks, roots, &mut self.is_taken);
        }
    }
}
