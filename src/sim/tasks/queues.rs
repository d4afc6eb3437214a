//! Queues: joined at the back, moved up one by one, and served in order.
//!
//! Who is where is read from the tasks afresh in each period, so anyone may leave at any time.

use super::aim::{Aim, Dock};
use super::part::Turn;
use super::task::{PERIOD, Task};
use crate::math::{Real, Vec2};
use crate::scene::Facility;
use crate::sim::root::Root;
use crate::stage::{Line, Post, Scenario, draw};
use crate::world::obstacles::STOREY;

/// Metres from the back of a queue: within which it is made for if it is in view, and within which it is joined.
const JOINING: (f32, f32) = (15.0, 2.0);
/// Metres from its place within which a walker takes the next, and from the line within which it is on it.
const IN_PLACE: f32 = 1.6;
/// The least and the most seconds that one who stands takes to move up, from the restless to the idle.
const MOVING_UP: (f32, f32) = (0.4, 1.0);
/// Metres by which it may be off its place, and off its desk when it is served.
const SLACK: (f32, f32) = (0.13, 0.45);
/// Metres per second. Nobody is quicker in a queue.
const SHUFFLING: f32 = 1.1;

/// Moves on all who are in the `queue` with this index, or are bound for it. `is_kept` tells a place that someone who
/// is not simulated has, or is about to have.
pub fn usher(
    scenario: &Scenario,
    queue: usize,
    tasks: &mut [Task],
    roots: &[Root],
    is_kept: impl Fn(Vec2) -> bool,
) {
    let line = &scenario.lines[queue];
    let is_bound =
        |&slot: &usize| tasks[slot].is_led && tasks[slot].part.facility == Some(Facility::Queue(queue));
    let (mut queueing, mut coming): (Vec<usize>, Vec<usize>) =
        (0..tasks.len()).filter(is_bound).partition(|&slot| tasks[slot].part.turn.is_some());
    queueing.sort_by_key(|&slot| tasks[slot].part.turn);
    let kept = |posts: &[Post]| posts.iter().map(|post| is_kept(post.place.position)).collect::<Vec<_>>();
    let (mut is_busy, mut is_taken) = (kept(&line.desks), kept(&line.places));
    for slot in queueing {
        let (task, root) = (&mut tasks[slot], &roots[slot]);
        task.part.turn = match task.part.turn {
            Some(Turn::Desk(desk)) => {
                task.be_served(scenario, queue, line.desks[desk], root).then_some(Turn::Desk(desk))
            }
            Some(Turn::Place(place)) if !is_taken[place] => {
                Some(task.move_up(scenario, line, place, root, [&is_busy, &is_taken]))
            }
            _ => None,
        };
        match task.part.turn {
            Some(Turn::Desk(desk)) => is_busy[desk] = true,
            Some(Turn::Place(place)) => is_taken[place] = true,
            None => {}
        }
    }
    let mut back = is_taken.iter().rposition(|&is_taken| is_taken).map_or(0, |last| last + 1);
    let distance = |slot: usize, back: usize| {
        (line.places[back.min(line.places.len() - 1)].on_floor() - roots[slot].on_floor()).length()
    };
    coming.retain(|&slot| !tasks[slot].part.follows);
    coming.sort_by(|&one, &other| distance(one, back).total_cmp(&distance(other, back)));
    for slot in coming {
        if !tasks[slot].approach(scenario, line, back, &roots[slot]) {
            continue;
        }
        let party = scenario.stage.member(tasks[slot].id).party;
        let first = tasks.partition_point(|task| task.id < party);
        let mates =
            (first..tasks.len()).take_while(|&mate| scenario.stage.member(tasks[mate].id).party == party);
        let mut mates: Vec<usize> = mates.collect();
        mates.sort_by_key(|&mate| mate != slot);
        for (mate, place) in mates.into_iter().zip(back..line.places.len()) {
            (tasks[mate].part.turn, tasks[mate].clock, back) = (Some(Turn::Place(place)), 0.0, place + 1);
            tasks[mate].stand_at(line.places[place]);
        }
    }
}

impl Task {
    fn stand_at(&mut self, post: Post) {
        self.aim = Aim::Dock(Dock { place: post.place, slack: SLACK.0, backs_up: false });
        self.orders.pace = self.orders.pace.at_most(SHUFFLING);
    }

    /// Returns whether it stays at its `desk`.
    fn be_served(&mut self, scenario: &Scenario, queue: usize, desk: Post, root: &Root) -> bool {
        self.stand_at(desk);
        if self.part.waited == 0.0 {
            if (desk.place.position - root.place.position).length() > SLACK.1 || !root.goal_velocity.is_zero()
            {
                return true;
            }
            self.clock = draw(scenario.scene.queues[queue].service, &mut self.random);
        }
        let is_done = self.pass_time(scenario);
        if is_done {
            self.move_on(scenario);
        }
        !is_done
    }

    /// Its turn from now on, given which desks and which of the places before its own are `taken`.
    fn move_up(
        &mut self,
        scenario: &Scenario,
        line: &Line,
        place: usize,
        root: &Root,
        taken: [&[bool]; 2],
    ) -> Turn {
        let away = |post: &Post| (post.place.position - root.place.position).length();
        let free = (0..line.desks.len()).filter(|&desk| !taken[0][desk] && !self.part.follows);
        let next = match place.checked_sub(1) {
            Some(ahead) => (!taken[1][ahead]).then_some(Turn::Place(ahead)),
            None => free
                .min_by(|&one, &other| away(&line.desks[one]).total_cmp(&away(&line.desks[other])))
                .map(Turn::Desk),
        };
        self.clock = next.map_or(0.0, |_| self.clock + PERIOD);
        let hesitation = MOVING_UP.1.mix(MOVING_UP.0, scenario.stage.member(self.id).temperament);
        let is_ready = away(&line.places[place]) < IN_PLACE
            && (self.clock > hesitation || !root.goal_velocity.is_zero());
        let turn = next.filter(|_| is_ready).inspect(|_| self.clock = 0.0).unwrap_or(Turn::Place(place));
        self.stand_at(turn.post(line));
        turn
    }

    /// Makes for the `back` of a line from behind. Returns whether it is there.
    fn approach(&mut self, scenario: &Scenario, line: &Line, back: usize, root: &Root) -> bool {
        let (at, last) = (root.on_floor(), line.places.len() - 1);
        let away = |place: usize| (line.places[place.min(last)].on_floor() - at).length();
        let sees = |place: usize| {
            let post = line.places[place.min(last)];
            away(place) < JOINING.0
                && (post.storey - at.y).magnitude() < 0.5 * STOREY
                && scenario.stage.is_in_view(at, post.place.position)
        };
        let is_ahead =
            |post: Post| (at.flat() - post.place.position).dot(Vec2::from_yaw(post.place.yaw)) > 0.3;
        if away(back) < JOINING.1 && sees(back) {
            self.orders.holds |= back > last;
            if back <= last && (back == 0 || !is_ahead(line.places[back]) || away(back) < 0.5 * JOINING.1) {
                return true;
            }
        }
        let nearest = (0..=last).min_by(|&one, &other| away(one).total_cmp(&away(other))).unwrap_or(0);
        let towards = |step: usize| {
            if nearest < back { (nearest + step).min(back) } else { nearest.saturating_sub(step).max(back) }
        };
        let along = (1..=3).rev().map(towards).filter(|_| away(nearest) < IN_PLACE);
        self.aim = match [back].into_iter().chain(along).find(|&place| sees(place)) {
            Some(place) => Aim::Towards(line.places[place.min(last)].place.position, away(back)),
            None => self.stop(scenario).and_then(|stop| stop.goal).map_or(self.aim, Aim::Goal),
        };
        false
    }
}
