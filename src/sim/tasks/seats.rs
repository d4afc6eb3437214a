//! Seats: choosing a free one, walking up to it, turning, and staying for a while.

use rand::RngExt;

use super::aim::{Aim, Dock};
use super::task::Task;
use crate::math::{Place, Real, Vec3, ramp};
use crate::scene::Facility;
use crate::sim::root::Root;
use crate::stage::{Scenario, Seat};
use crate::world::obstacles::STOREY;

/// Metres from the nearest row: within which a seat is chosen, and at which those who find none stand.
const CHOOSING: (f32, f32) = (7.0, 2.5);
/// The metres of walking that a whim is worth, and that a free seat on each side is.
const TASTE: (f32, f32) = (4.0, 1.5);
/// So many choose in one period, since each looks at every seat.
const MOST_CHOICES: usize = 32;
/// Metres before its seat that a walker must have in view, and from how far.
const APPROACH: (f32, f32) = (0.45, 5.0);
/// Metres further out that it turns round, so that its toes clear the seat, and the radians over which it backs in.
const TURNING: (f32, [f32; 2]) = (0.18, [1.3, 0.7]);
/// Metres by which it may be off, at first and once it has tried for so many seconds.
const SLACK: (f32, f32, f32) = (0.06, 0.16, 8.0);
/// Seconds without progress after which it gives up a seat that it cannot get to.
const PATIENCE: f32 = 20.0;
/// Metres from a seat that it has left at which that is free again.
const CLEAR: f32 = 0.7;
/// Seconds from which a wait on a seat is counted, and the metres per second at which a seat is walked up to.
const SITTING_DOWN: f32 = 1.7;
const WALKING_UP: f32 = 1.2;

/// Moves on all who are on a seat, or are bound for one. `is_taken` is room to work in, and has those seats that
/// someone who is not simulated still needs.
pub fn usher(scenario: &Scenario, tasks: &mut [Task], roots: &[Root], is_taken: &mut [bool]) {
    let all = &scenario.seating.all;
    for (task, root) in tasks.iter_mut().zip(roots) {
        task.part.vacated.take_if(|&mut seat| (all[seat].before(0.0) - root.on_floor()).length() > CLEAR);
        task.part.seat.into_iter().chain(task.part.vacated).for_each(|seat| is_taken[seat] = true);
    }
    let party = |task: &Task| scenario.stage.member(task.id).party;
    let (mut choices, mut roots) = (0..MOST_CHOICES, roots);
    for party in tasks.chunk_by_mut(|one, next| party(one) == party(next)) {
        let roots = roots.split_off(..party.len()).expect("each task has a root");
        let Some(leader) = party.iter().position(|task| !task.part.follows) else { continue };
        let Some(Facility::Seats(seats)) = party[leader].part.facility else { continue };
        if party[leader].part.seat.is_none() {
            let left =
                party[leader].aim.lead(scenario, roots[leader].on_floor()).map_or(0.0, |lead| lead.distance);
            if left < CHOOSING.0 && party[leader].part.vacated.is_none() && choices.next().is_some() {
                choose(scenario, seats, party, roots[leader].on_floor(), is_taken);
            }
            if party[leader].part.seat.is_none() && left < CHOOSING.1 {
                party[leader].stand_by(scenario);
            }
        }
        let is_under_way = matches!(party[leader].aim, Aim::Goal(_));
        for (task, root) in party.iter_mut().zip(roots) {
            match task.part.seat {
                Some(_) if task.aim != Aim::Sit => task.take_seat(scenario, root, is_under_way),
                Some(_) if !task.part.follows => task.sit_through(scenario),
                _ => {}
            }
        }
    }
}

/// Gives a `party` that is `at` a point some of the `seats`, side by side, if there are so many.
fn choose(scenario: &Scenario, seats: usize, party: &mut [Task], at: Vec3, is_taken: &mut [bool]) {
    let (all, named, size) = (&scenario.seating.all, scenario.seating.named[seats].clone(), party.len());
    let is_beside = |seat: usize, other: usize| named.contains(&other) && all[other].row == all[seat].row;
    let holds_it = |&seat: &usize| (seat..seat + size).all(|next| is_beside(seat, next) && !is_taken[next]);
    let random = &mut party[0].random;
    let cost = |seat: usize| {
        let metres = scenario.routes[all[seat].route?]
            .lead(at)?
            .distance
            .at_least((all[seat].before(0.0) - at).length());
        let neighbours = [seat.wrapping_sub(1), seat + size]
            .into_iter()
            .filter(|&next| is_beside(seat, next) && is_taken[next]);
        Some((metres + TASTE.0 * random.random::<f32>() + TASTE.1 * neighbours.count() as f32, seat))
    };
    let best = named.clone().filter(holds_it).filter_map(cost).min_by(|one, other| one.0.total_cmp(&other.0));
    for (task, seat) in party.iter_mut().zip(best.into_iter().flat_map(|(_, first)| first..)) {
        (task.part.seat, task.part.waited, is_taken[seat]) = (Some(seat), 0.0, true);
        task.aim_at(task.aim);
    }
}

impl Task {
    /// With no seat to be had, it spends its wait on its feet nearby, and takes any that comes free.
    fn stand_by(&mut self, scenario: &Scenario) {
        if self.aim != Aim::Wait {
            self.aim = Aim::Wait;
            self.begin_wait(scenario);
            self.clock = self.stop(scenario).and_then(|stop| stop.wait).map_or(f32::INFINITY, |_| self.clock);
        } else {
            self.sit_through(scenario);
        }
    }

    /// Counts a period of its wait, and moves on if that is over.
    fn sit_through(&mut self, scenario: &Scenario) {
        if self.pass_time(scenario) {
            self.move_on(scenario);
        }
    }

    /// A follower keeps with its party while that `is_under_way`.
    fn take_seat(&mut self, scenario: &Scenario, root: &Root, is_under_way: bool) {
        let Some(seat) = self.part.seat.map(|seat| &scenario.seating.all[seat]) else { return };
        let (at, place) = (root.on_floor(), seat.stand(&scenario.stage.leg(scenario.stage.member(self.id))));
        let off = root.place.relative_to(place);
        let row =
            seat.route.and_then(|route| scenario.routes[route].lead(at)).map_or(0.0, |lead| lead.distance);
        let tried = self.close_in(off.position.length() + 4.0 * row);
        let dock = Dock { place, slack: SLACK.0, backs_up: true };
        let slack = SLACK.0.mix(SLACK.1, ramp(tried, 0.5 * SLACK.2, SLACK.2)) + 0.01;
        if off.position.length() < slack && off.yaw.magnitude() < 4.0 * slack && root.is_halting() {
            self.aim = Aim::Sit;
            self.begin_wait(scenario);
            self.part.settling = SITTING_DOWN;
        } else if tried > PATIENCE {
            self.part.seat = None;
            self.aim_at(self.stop(scenario).and_then(|stop| stop.goal).map_or(Aim::Wait, Aim::Goal));
        } else if is_within_reach(scenario, seat, at) || row < 0.1 {
            let out = seat.ahead * (TURNING.0 * ramp(off.yaw.magnitude(), TURNING.1[1], TURNING.1[0]));
            let aisle = seat.before(APPROACH.0).flat();
            self.aim = match off.position.length() {
                metres if metres > 1.5 => Aim::Towards(aisle, metres),
                _ => Aim::Dock(Dock { place: Place { position: place.position + out, ..place }, ..dock }),
            };
            self.orders.pace = self.pace.at_most(WALKING_UP);
        } else if !(self.part.follows && is_under_way) {
            self.aim = seat.route.map_or(self.aim, Aim::Goal);
        }
    }
}

fn is_within_reach(scenario: &Scenario, seat: &Seat, at: Vec3) -> bool {
    let way = seat.before(APPROACH.0) - at;
    way.flat().length() < APPROACH.1
        && way.y.magnitude() < 0.2 * STOREY
        && scenario.stage.is_in_view(at, (at + way).flat())
}
