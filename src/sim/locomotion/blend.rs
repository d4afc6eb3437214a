//! The mix of loops, the stride and the playback rate that suit a speed, a turn and a slope.

use super::catalogue::Loop;
use super::walker::Walker;
use crate::anim::LIFT_OFF;
use crate::math::{Lanes, Mask, Real, lanewise, ramp};

/// The least weight of stepping clips against the stand. Even a step on the spot lifts a foot and swings
/// the arms a little.
const LEAST_STRIDE: f32 = 0.3;
/// The most weight of a recorded turn. The rest keeps the stride of the walk.
const MOST_TURN: f32 = 0.7;
/// The share by which steps quicken: for a slope of 1, for a radian per second of turn, and at most.
const QUICKER: (f32, f32, f32) = (0.45, 0.12, 0.18);
/// The share of a recorded turn's rate from which it blends in.
const TURN_BEGINS: f32 = 0.05;
/// The shares of the slowest walk's speed over which it does.
const TURN_SPEEDS: (f32, f32) = (0.2, 0.6);
/// The playback rate of steps on the spot, and what a turn adds to it.
const SHUFFLE: (f32, f32) = (0.85, 0.15);
/// The radians per second over which it adds that.
const SHUFFLE_TURN: (f32, f32) = (0.2, 1.0);
/// The share of any speed beyond the clips' that comes from cadence rather than stride: in a walk and in a run.
const BY_CADENCE: (f32, f32) = (0.5, 0.25);
/// The highest playback rate.
const MOST_RATE: f32 = 1.25;
/// The share by which the shortest steps quicken their swing, and slow the rest.
const QUICK_SWING: f32 = 0.4;
/// The shares of the double support between which it is slowed in full.
const BOTH_DOWN: (f32, f32) = (0.3, 0.7);

lanewise! {
    pub struct WalkBlend<R = f32> {
        /// The walks or runs just slower and just faster, and a manoeuvre.
        pub loops: [Loop<R>; 3],
        /// They sum to 1.
        pub weights: [R; 3],
        /// The weight of stepping clips against the stand, which shortens every part of a stride alike.
        pub stride: R,
        /// What to multiply the clips' cadence by.
        pub rate: R,
        /// The speed as a share of the slowest walk's.
        pub speed_share: R,
        /// The weight of the manoeuvre, if that is a stair gait.
        pub stairs: R,
    }
}

impl<R: Real> WalkBlend<R> {
    #[inline(always)]
    pub fn new(walker: &Walker<R>, speed: R, runs: R::Mask) -> Self {
        let (set, turn_rate, one) = (&walker.set, walker.root.turn_rate.value, R::from(1.0));
        // Legs swing as pendulums: a larger walker has a slower beat, and is faster for the same gait.
        let size = walker.scale.sqrt();
        // Slopes and curves are taken in quicker, shorter steps.
        let quicker = (walker.root.slope.length() * QUICKER.0 + turn_rate.magnitude() * QUICKER.1)
            .at_most(QUICKER.2)
            + 1.0;
        let speed = speed.at_least(0.0) / (size * quicker);

        let (first, last) = (
            runs.either(set.first_run, set.first_walk),
            runs.either(set.first_manoeuvre, set.first_run) - 1.0,
        );
        let slowest = Loop::<R>::look_up(&walker.catalogue.loops, first);
        let (mut slower, mut faster, mut row) = (slowest, slowest, first);
        loop {
            let is_passed = !speed.below(faster.rate);
            (slower, row) = (is_passed.pick(faster, slower), row + is_passed.flag());
            if !(is_passed & !row.above(last)).any() {
                break;
            }
            faster = Loop::look_up(&walker.catalogue.loops, row.at_most(last));
        }
        let between = ((speed - slower.rate) / (faster.rate - slower.rate).at_least(1e-3)).within(0.0, 1.0);
        let speed_share = runs.either(1.0, speed / slowest.speed);

        let under_way = ramp(speed_share, TURN_SPEEDS.0, TURN_SPEEDS.1);
        let (mut third, turning) = manoeuvre(walker, 0.0, turn_rate);
        let mut weight = (!runs).only(ramp(turning, TURN_BEGINS, 1.0) * under_way * MOST_TURN);
        let ratio = speed / slower.speed.mix(faster.speed, between).mix(third.speed, weight);

        // Whatever speed the clips lack is shared between cadence and stride. A run has no stand to shorten it.
        let shuffle = ramp(turn_rate.magnitude(), SHUFFLE_TURN.0, SHUFFLE_TURN.1) * SHUFFLE.1 + SHUFFLE.0;
        let walking =
            ratio.if_below(one, shuffle.mix(one, ratio * ratio), one.mix(ratio, BY_CADENCE.0.into()));
        let rate = runs.either(one.mix(ratio, BY_CADENCE.1.into()), walking);
        let mut stride = runs.either(one, (ratio / rate).at_most(1.0));

        let is_nimble = set.is_nimble.above(0.0) & under_way.below(1.0);
        if is_nimble.any() {
            let (step, need) = nimblest(walker, size);
            let need = need.at_most(1.0) * (one - under_way);
            let share = need / (need + stride + 1e-3);
            let serves = is_nimble & share.above(weight);
            (third, weight) = (serves.pick(step, third), serves.either(share, weight));
            stride = serves.either((stride + need).at_most(1.0), stride);
        }
        let mut stairs = R::zero();
        if let Some(guide) = walker.guide {
            // Near an edge there is no layer to spare for any other manoeuvre.
            let is_planned = guide.cadence.above(0.0);
            stairs = (!runs).only(guide.stairs.magnitude());
            (third, weight) = (
                is_planned.pick(manoeuvre(walker, 7.0, guide.stairs).0, third),
                is_planned.either(stairs, weight),
            );
            stride = stride.mix(one, stairs);
        }
        Self {
            stairs,
            loops: [slower, faster, third],
            weights: [(one - between) * (one - weight), between * (one - weight), weight],
            stride: R::from(LEAST_STRIDE).mix(one, stride),
            rate: (rate * quicker).at_most(MOST_RATE) / size,
            speed_share,
        }
    }

    /// The rate at a `share` of a step. Short steps keep both feet down for longer, and swing more quickly.
    #[inline(always)]
    pub fn rate_at(&self, share: R) -> R {
        let hurry = (-self.stride + 1.0) * QUICK_SWING;
        let both_down =
            ramp(share, 0.0, BOTH_DOWN.0 * LIFT_OFF) * ramp(share, LIFT_OFF, BOTH_DOWN.1 * LIFT_OFF);
        self.rate * (hurry + 1.0).mix(-hurry + 1.0, both_down)
    }

    #[inline(always)]
    pub fn turn_weight(&self) -> R {
        self.weights[2] - self.stairs
    }
}

/// Of the pair of manoeuvres at this `row`, the one that goes the way of `rate`, and how many times its own that is.
#[inline(always)]
fn manoeuvre<R: Real>(walker: &Walker<R>, row: f32, rate: R) -> (Loop<R>, R) {
    let found = Loop::<R>::look_up(
        &walker.catalogue.loops,
        walker.set.first_manoeuvre + row + rate.below(0.0).flag(),
    );
    (found, found.rate.above(0.0).only(rate.magnitude() / found.rate))
}

/// The pivot, side step or back step that the root needs most.
#[inline(always)]
fn nimblest<R: Real>(walker: &Walker<R>, size: R) -> (Loop<R>, R) {
    let velocity = walker.root.velocity.value / size;
    let (mut best, mut most) = manoeuvre(walker, 2.0, walker.root.turn_rate.value * size);
    for (row, rate) in [(4.0, velocity.x), (6.0, (-velocity.z).at_least(0.0))] {
        let (step, need) = manoeuvre(walker, row, rate);
        (best, most) = (need.above(most).pick(step, best), need.at_least(most));
    }
    (best, most)
}
