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
/// The share of any speed beyond the clips' that comes from cadence rather than stride.
const BY_CADENCE: f32 = 0.6;
/// The highest playback rate.
const MOST_RATE: f32 = 1.25;
/// The share by which the shortest steps quicken their swing, and slow the rest.
const QUICK_SWING: f32 = 0.4;
/// The shares of the double support between which it is slowed in full.
const BOTH_DOWN: (f32, f32) = (0.3, 0.7);

lanewise! {
    pub struct WalkBlend<R = f32> {
        /// The walks just slower and just faster, and the turn, as clips and weights that sum to 1.
        pub loops: [[R; 2]; 3],
        /// The weight of stepping clips against the stand, which shortens every part of a stride alike.
        pub stride: R,
        /// What to multiply the clips' cadence by.
        pub rate: R,
        /// The speed as a share of the slowest walk's.
        pub speed_share: R,
    }
}

impl<R: Real> WalkBlend<R> {
    #[inline(always)]
    pub fn new(walker: &Walker<R>, speed: R) -> Self {
        let (set, turn_rate, one) = (&walker.set, walker.root.turn_rate.value, R::from(1.0));
        // Legs swing as pendulums: a larger walker has a slower beat, and is faster for the same gait.
        let size = walker.scale.sqrt();
        // Slopes and curves are taken in quicker, shorter steps.
        let quicker = (walker.root.slope.length() * QUICKER.0 + turn_rate.magnitude() * QUICKER.1)
            .at_most(QUICKER.2)
            + 1.0;
        let speed = speed.at_least(0.0) / (size * quicker);

        let slowest = Loop::<R>::look_up(&walker.catalogue.walks, set.first_walk);
        let (mut slower, mut faster, mut walk) = (slowest, slowest, set.first_walk);
        loop {
            let is_passed = !speed.below(faster.speed);
            (slower, walk) = (is_passed.pick(faster, slower), walk + is_passed.flag());
            if !(is_passed & !walk.above(set.last_walk)).any() {
                break;
            }
            faster = Loop::look_up(&walker.catalogue.walks, walk.at_most(set.last_walk));
        }
        let between =
            ((speed - slower.speed) / (faster.speed - slower.speed).at_least(1e-3)).within(0.0, 1.0);
        let speed_share = speed / slowest.speed;

        let leftwards = turn_rate.above(0.0);
        let turn = leftwards.pick(set.turns[0], set.turns[1]);
        let recorded = leftwards.either(set.turn_rates[0], set.turn_rates[1]);
        let turn_weight = (!recorded.equals(0.0)).only(
            ramp(turn_rate / recorded, TURN_BEGINS, 1.0)
                * ramp(speed_share, TURN_SPEEDS.0, TURN_SPEEDS.1)
                * MOST_TURN,
        );
        let walk_weight = one - turn_weight;
        let loops = [
            [slower.clip, (one - between) * walk_weight],
            [faster.clip, between * walk_weight],
            [turn.clip, turn_weight],
        ];

        // Whatever speed the clips lack is shared between cadence and stride.
        let ratio = speed / slower.speed.mix(faster.speed, between).mix(turn.speed, turn_weight);
        let shuffle = ramp(turn_rate.magnitude(), SHUFFLE_TURN.0, SHUFFLE_TURN.1) * SHUFFLE.1 + SHUFFLE.0;
        let rate = ratio.if_below(one, shuffle.mix(one, ratio * ratio), one.mix(ratio, BY_CADENCE.into()));
        let stride = R::from(LEAST_STRIDE).mix(one, (ratio / rate).at_most(1.0));
        Self { loops, stride, rate: (rate * quicker).at_most(MOST_RATE) / size, speed_share }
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
        self.loops[2][1]
    }
}
