//! Keeping clear of those who give way to nobody: the walkers whom a retake keeps, and outside bodies.
//!
//! A walker tries some ways of going in its head, each for a few seconds, and takes the one that comes nearest to its
//! wish without meeting any of them.

use crate::math::{Real, TICK_RATE, Vec2, ramp};
use crate::sim::perception::{HORIZON, Outsider, View, World};
use crate::sim::root::{Command, Root};
use crate::sim::schedule::THOUGHT;
use crate::world::Segment;
use crate::world::obstacles::STOREY;

const STEPS: usize = (HORIZON / THOUGHT) as usize;
/// Metres between roots from which a meeting begins to cost, and those further in at which it costs 2 a thought.
const BERTH: (f32, f32) = (0.6, 0.15);
/// Metres of an outside body's radius that the berth allows for already.
const ALLOWED_FOR: f32 = 0.1;
/// Seconds ahead of itself at which it is kept clear of. One who left only just in time would be late.
const BERTH_AHEAD: [f32; 3] = [0.0, 0.6, 1.2];
/// The radians off its wish, and the shares of its pace, that it tries.
const TURNS: [f32; 12] = [0.0, 0.2, -0.2, 0.45, -0.45, 0.8, -0.8, 1.3, -1.3, 2.0, -2.0, 3.1];
const SPEEDS: [f32; 4] = [0.35, 0.65, 1.0, 1.35];
/// What a squared metre per second costs: off its wish, and off its last command.
const COSTS: (f32, f32) = (1.0, 0.25);
/// Radians per second for each radian that it has yet to turn, and the seconds for which a brain's turn is taken to last.
const STEERING: (f32, f32) = (3.5, 0.28);
/// Metres from a wall at which it would have to stop.
const MARGIN: f32 = 0.27;

/// One way of going.
#[derive(Clone, Copy)]
struct Course {
    /// In the world.
    velocity: Vec2,
    /// Whether it turns that way, and does not merely step.
    turns: bool,
}

/// A `wish`, or the nearest to it that is clear. None is a wish to stand.
pub fn clear_of_the_unyielding(world: World, view: &View, wish: Option<Command>) -> Option<Command> {
    let (root, pace, others) = (&view.own.root, view.own.pace.at_least(1.0), to_come(world, view));
    let wished = wish.unwrap_or_default();
    let yaw = root.rest().yaw + wished.turn_rate * STEERING.1;
    let own =
        Course { velocity: wished.velocity.turned(yaw), turns: wished.velocity.z > Root::SIDESTEP_SPEED };
    let least = own.meetings(view, &others);
    if least == 0.0 {
        return wish;
    }
    let walks = TURNS.into_iter().flat_map(|turn| SPEEDS.map(|share| (turn, share * pace, true)));
    let steps = [0.0, 0.8, -0.8, 1.57, -1.57, 2.3, -2.3, 3.1].map(|turn| (turn, Root::SIDESTEP_SPEED, false));
    let (last, mut best) = (root.goal_velocity.turned(root.place.yaw), (least, wish));
    for (turn, speed, turns) in [(0.0, 0.0, false)].into_iter().chain(steps).chain(walks) {
        let course = Course { velocity: Vec2::from_yaw(yaw + turn) * speed, turns };
        let [off, change] =
            [own.velocity, last].map(|other| (course.velocity - other).dot(course.velocity - other));
        let straying = COSTS.0 * off + COSTS.1 * change;
        if straying < best.0 {
            let cost = straying + course.meetings(view, &others);
            best = if cost < best.0 { (cost, Some(course.command(root))) } else { best };
        }
    }
    best.1
}

/// For each thought to come, where those are whom it could then meet.
fn to_come(world: World, view: &View) -> [Vec<Segment>; STEPS] {
    let (root, pace) = (&view.own.root, view.own.pace.at_least(1.0));
    let mut others: [Vec<Segment>; STEPS] = std::array::from_fn(|_| Vec::new());
    let steps = || (1u8..).map(|step| f32::from(step) * THOUGHT);
    let reach = |seconds: f32| BERTH.0 + seconds * (SPEEDS[3] * pace).at_least(root.velocity.value.z);
    for (known, path) in world
        .foreknowledge
        .iter()
        .flat_map(|known| known.paths_near(root.place.position).map(move |path| (known, path)))
    {
        for (others, seconds) in others.iter_mut().zip(steps()) {
            let way = path
                .at(known.frame + seconds * TICK_RATE as f32)
                .map(|(point, _)| point.body() - root.on_floor());
            let near = way.filter(|way| {
                way.y.magnitude() < STOREY + 0.5 * seconds && way.flat().length() < reach(seconds)
            });
            others.extend(near.map(|way| root.place.position + way.flat()).map(|at| Segment {
                from: at,
                to: at,
                radius: 0.0,
            }));
        }
    }
    let could_come = |own: &&Outsider| {
        own.shape.gap(root.place.position).distance
            < reach(HORIZON) + (HORIZON + BERTH_AHEAD[2]) * own.velocity.length()
    };
    for outsider in world.outsiders_by(root).filter(could_come) {
        for (others, seconds) in others.iter_mut().zip(steps()) {
            let shapes = BERTH_AHEAD.map(|ahead| Segment {
                radius: outsider.shape.radius - ALLOWED_FOR,
                ..outsider.after(seconds + ahead)
            });
            others.extend(
                shapes.into_iter().filter(|shape| shape.gap(root.place.position).distance < reach(seconds)),
            );
        }
    }
    others
}

impl Course {
    fn command(&self, root: &Root) -> Command {
        let own = self.velocity.turned(-root.place.yaw);
        if !self.turns {
            return Command { velocity: own, turn_rate: 0.0 };
        }
        let off = own.yaw();
        let speed = own.length() * ramp(off.magnitude(), 1.9, 0.7);
        Command {
            velocity: Vec2::new(own.x, speed),
            turn_rate: STEERING.0 * (off - 0.4 * root.turn_rate.value),
        }
    }

    /// What it costs in meetings with `others`, who are given for each thought to come.
    fn meetings(&self, view: &View, others: &[Vec<Segment>; STEPS]) -> f32 {
        let (mut root, mut cost) = (view.own.root, 0.0);
        let walls =
            view.surfaces.iter().filter(|wall| wall.gap.distance < HORIZON * self.velocity.length() + 1.0);
        let last = others.iter().rposition(|others| !others.is_empty()).map_or(0, |last| last + 1);
        for (step, others) in (0u8..).zip(&others[..last]) {
            let (mut command, end) = (self.command(&root), root.place * root.braking());
            let is_walled = walls.clone().map(|wall| wall.segment.gap(end)).any(|gap| {
                gap.distance < MARGIN
                    && gap.away.dot(command.velocity.turned(root.place.yaw).normalized()) < -0.3
            });
            let is_there = view.is_waiting
                && view
                    .lead
                    .is_some_and(|lead| (end - view.own.me.position).dot(lead.direction) > lead.distance);
            command.velocity = if is_walled || is_there { Vec2::ZERO } else { command.velocity };
            root.steer(command, view.own.top_speed, root.slope);
            root.advance_by(THOUGHT);
            for other in others {
                let depth = (BERTH.0 - other.gap(root.place.position).distance).at_least(0.0) / BERTH.1;
                cost += depth * depth * (1.0 + depth * depth) / (1.0 + f32::from(step) * THOUGHT);
            }
        }
        cost
    }
}
