//! How far a walker sees, and the distances at which it minds others.

use super::presence::Presence;
use crate::math::{Real, Vec2};
use crate::sim::root::Root;
use crate::sim::schedule::THOUGHT;

/// How far a walker sees, in metres. No distance but the goal's reads more than this.
pub const SIGHT: f32 = 6.0;

/// Seconds for which a turn carries on after the brain has ended it.
pub const TURN_LAG: f32 = 0.32;

/// One who is turning allows for the rest of the turn, or it would overshoot and weave.
#[inline(always)]
pub fn course<R: Real>(root: &Root<R>, me: &Presence<R>) -> Vec2<R> {
    me.heading.turned(root.turn_rate.value * TURN_LAG)
}

/// Metres beyond its spacing within which a walker queues behind someone who goes first, and so asks nobody to make way.
pub const QUEUE: f32 = 0.5;

/// The least seconds in which a walker may close a gap. Two who close it from both sides, each a thought
/// late, must not overshoot.
pub const CLOSING_TIME: f32 = 2.0 * THOUGHT;

/// The metres within which a walker that wishes for this `speed` must mind what stands still.
#[inline(always)]
pub fn reach<R: Real>(me: &Presence<R>, speed: R) -> R {
    me.braking.length() + (speed + 1.0) * CLOSING_TIME
}
