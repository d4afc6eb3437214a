//! A task as a record keeps it, and one that carries on from that.

use super::aim::Aim;
use super::task::Task;
use crate::frame::{Booking, Progress, Purpose, Record};
use crate::math::Real;
use crate::scene::Facility;
use crate::stage::Scenario;

impl Task {
    /// At the second of the run at which it was last advanced. `seat` is the one that its body is to be on.
    #[inline]
    pub fn progress(&self, scenario: &Scenario, seat: Option<usize>, now: f32) -> Progress {
        let until = match self.aim {
            Aim::Wait | Aim::Back(_) | Aim::Sit if self.clock == f32::INFINITY => -1.0,
            Aim::Wait | Aim::Back(_) | Aim::Sit => (now + self.clock).at_least(0.0) + 1.0,
            _ => 0.0,
        };
        let progress = Progress { stops: self.next, until, ..Progress::default() };
        if !scenario.is_directed {
            return progress;
        }
        let (part, edge) = (&self.part, |seat: usize| scenario.seating.all[seat].edge);
        let (booking, post) = match (seat, self.seat(), part.facility.zip(part.turn)) {
            (Some(seat), ..) => (Booking::Seated, edge(seat)),
            (_, Some(seat), _) => (Booking::Seat, edge(seat)),
            (.., Some((Facility::Queue(queue), turn))) => {
                (Booking::Queue, turn.post(&scenario.lines[queue]).on_floor())
            }
            _ => Default::default(),
        };
        Progress {
            event: part.event.map_or(0.0, |event| scenario.scene.events[event].at + 1.0),
            pace: if self.pace == scenario.stage.member(self.id).pace { 0.0 } else { self.pace },
            booking,
            post,
            ..progress
        }
    }

    /// From a walker's `record` at a second of the run, in which it is in no queue.
    pub fn resumed(scenario: &Scenario, record: &Record, now: f32) -> Self {
        let (member, intent) = (scenario.stage.member(record.id), record.intent());
        let (mut task, Progress { stops, event, until, pace, .. }) =
            (Self::blank(scenario, member), intent.progress);
        task.part.event = scenario.scene.events.iter().rposition(|own| {
            own.itinerary.is_some()
                && own.is_for(scenario.group(member))
                && (own.at + 1.0 - event).magnitude() < 0.06
        });
        // It is never resumed while it takes one in, so any that is upon it has been heeded.
        let events = scenario.scene.events.iter().enumerate();
        for (index, own) in events.filter(|(_, own)| own.at <= now) {
            let is_heeded = task.part.event >= Some(index)
                || (own.place.at - record.motion().root.position).length() <= own.radius;
            task.part.past |= u64::from(is_heeded) << index;
        }
        task.pace = if pace > 0.0 { pace } else { member.pace };
        (task.next, task.orders.pace) = (stops.min(task.itinerary(scenario).stops.len()), task.pace);
        if until != 0.0 {
            let seat = intent.seat().and_then(|edge| scenario.seating.at(edge));
            let seats = scenario
                .seating
                .named
                .iter()
                .position(|named| seat.is_some_and(|seat| named.contains(&seat)));
            task.sit_on(seats.unwrap_or(0), seat);
            task.clock = if until < 0.0 { f32::INFINITY } else { until - 1.0 - now };
            // What it was to play once, it has played.
            task.part.waited = 1.0;
        } else {
            task.next -= usize::from(record.purpose() != Purpose::Roam && task.next > 0);
            task.move_on(scenario);
        }
        task
    }
}
