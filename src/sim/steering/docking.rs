//! The last steps to a place, and turning on the spot, which are finer than a brain steers.

use crate::math::{Real, Vec2, ramp};
use crate::sim::root::{Command, Root};
use crate::sim::tasks::Dock;

/// Metres from the place within which the brain has no say, and within which it no longer faces the way there.
const NEAR: (f32, f32) = (1.0, 0.3);
/// Seconds in which it would close what is left: of a way, and of a turn.
const CLOSING: (f32, f32) = (0.55, 0.3);
/// The least metres and radians per second that legs take up: from rest, and under way.
const LEAST_SPEED: (f32, f32) = (0.28, 0.16);
const LEAST_TURN: (f32, f32) = (0.75, 0.4);
/// The share of its slack to which it closes in, once it has begun to.
const FINISHING: f32 = 0.4;
/// Radians by which a walker may face off the way that it is told.
const FACING: f32 = 0.15;

/// The command that takes a `root` to a `dock`, given the `wish` of its brain. None is a wish to stand.
pub fn dock(root: &Root, dock: &Dock, wish: Option<Command>) -> Option<Command> {
    let rest = root.rest();
    let way = (dock.place.position - rest.position).turned(-root.place.yaw);
    let (metres, speed) = (way.length(), way.length() / CLOSING.0);
    if metres > NEAR.0 {
        return wish.map(|wish| Command { velocity: wish.velocity.capped(speed), ..wish });
    }
    let is_still = root.goal_velocity.is_zero();
    if metres < dock.slack * if is_still { 1.0 } else { FINISHING } {
        return turn(root, dock.place.yaw, dock.turn_slack());
    }
    // A step or two back or aside is taken as it stands.
    let is_turned_for_it = (dock.place.yaw - rest.yaw).wrapped().magnitude() < 1.0 && way.z < 0.5 * metres;
    let walks = metres > if is_turned_for_it { 2.0 * NEAR.1 } else { NEAR.1 };
    let yaw = if walks { root.place.yaw + way.yaw() } else { dock.place.yaw };
    let speed = speed.at_least(if is_still { LEAST_SPEED.0 } else { LEAST_SPEED.1 });
    let speed =
        Root::manageable(way.normalized(), speed) * if walks { ramp(way.z / metres, -0.3, 0.3) } else { 1.0 };
    Some(Command {
        velocity: way.normalized() * speed,
        ..turn(root, yaw, dock.turn_slack()).unwrap_or_default()
    })
}

/// The command that turns a `root` on the spot to a `yaw`, unless it is there.
pub fn face(root: &Root, yaw: f32) -> Option<Command> {
    turn(root, yaw, FACING)
}

fn turn(root: &Root, yaw: f32, slack: f32) -> Option<Command> {
    let (off, is_still) = ((yaw - root.rest().yaw).wrapped(), root.goal_turn_rate == 0.0);
    // Half a turn could be made either way, and is gone on with.
    let sign = if off.magnitude() > 2.8 && !is_still { root.goal_turn_rate.signum() } else { off.signum() };
    let rate = (off.magnitude() / CLOSING.1).at_least(if is_still { LEAST_TURN.0 } else { LEAST_TURN.1 });
    let is_off = off.magnitude() > slack * if is_still { 1.0 } else { FINISHING };
    is_off.then_some(Command { velocity: Vec2::ZERO, turn_rate: rate * sign })
}
