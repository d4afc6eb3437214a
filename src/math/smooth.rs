//! Easing, soft limits, springs and inertialization.

use std::f32::consts::LN_2;
use std::ops::{Add, Mul, Sub};

use super::Real;

/// 0 at `from`, 1 at `to`, and level at and beyond both. `to` may be the smaller.
#[inline]
pub fn ramp<R: Real>(x: R, from: f32, to: f32) -> R {
    let t = ((x - from) / (to - from)).within(0.0, 1.0);
    t * t * (t * -2.0 + 3.0)
}

/// The smaller of two, with the corner rounded where they are within `softness`. Never above either.
#[inline]
pub fn soft_min<R: Real>(a: R, b: R, softness: R) -> R {
    let overlap = (softness - (a - b).magnitude()).at_least(0.0);
    a.at_most(b) - overlap * overlap / (softness * 4.0).at_least(1e-12)
}

/// The larger of two, with the corner rounded where they are within `softness`. Never below either.
#[inline]
pub fn soft_max<R: Real>(a: R, b: R, softness: R) -> R {
    -soft_min(-a, -b, softness)
}

/// The cubic that leaves `value` with `slope` at `t` = 0 and comes to rest at zero at `t` = 1.
#[inline]
pub fn hermite<R: Real, V: Mul<R, Output = V> + Add<Output = V>>(value: V, slope: V, t: R) -> V {
    let t = t.within(0.0, 1.0);
    let left = -t + 1.0;
    value * (left * left * (t * 2.0 + 1.0)) + slope * (left * left * t)
}

/// A critically damped spring: it follows a goal with no overshoot and no jump in velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring<V = f32> {
    pub value: V,
    pub velocity: V,
}

impl<V: Copy + Add<Output = V> + Sub<Output = V>> Spring<V> {
    pub fn at_rest(value: V) -> Self
    where
        V: Default,
    {
        Self { value, velocity: V::default() }
    }

    /// Advances `dt` seconds. From rest, about 40% of the way to `goal` is gone after `half_life`.
    #[inline]
    pub fn follow<R: Real>(&mut self, goal: V, half_life: R, dt: f32) -> V
    where
        V: Mul<R, Output = V>,
    {
        let rate = R::from(2.0 * LN_2) / half_life;
        let decay = decay(rate * dt);
        let offset = self.value - goal;
        let drift = (self.velocity + offset * rate) * R::from(dt);
        self.value = goal + (offset + drift) * decay;
        self.velocity = (self.velocity - drift * rate) * decay;
        self.value
    }

    /// The integral of the value over the next `seconds`: for a velocity, how far it will carry.
    #[inline]
    pub fn travel<R: Real>(&self, goal: V, half_life: R, seconds: R) -> V
    where
        V: Mul<R, Output = V>,
    {
        let lag = half_life / (2.0 * LN_2);
        let x = seconds / lag;
        let (offset, left) = (self.value - goal, decay(x));
        let drift = self.velocity * lag + offset;
        goal * seconds + (offset * (-left + 1.0) + drift * (-left * (x + 1.0) + 1.0)) * lag
    }
}

/// e to the power of -`x`, for `x` of 0 or more.
#[inline]
pub fn decay<R: Real>(x: R) -> R {
    let x = x * 0.25;
    let root = x * (x * (x * (x / 24.0 + 1.0 / 6.0) + 0.5) + 1.0) + 1.0;
    R::from(1.0) / ((root * root) * (root * root))
}

/// Hides a jump in a signal: the offset and its velocity at the jump die away along a cubic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertializer<V = f32> {
    offset: V,
    /// Per `duration`, not per second.
    slope: V,
    duration: f32,
    remaining: f32,
}

impl<V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>> Inertializer<V> {
    /// Takes up a jump, given as the old signal less the new, on top of what is left of earlier ones.
    pub fn absorb(&mut self, offset: V, velocity: V, duration: f32) {
        let (offset, velocity) = (self.offset() + offset, self.velocity() + velocity);
        *self = Self { offset, slope: velocity * duration, duration, remaining: duration };
    }

    pub fn advance(&mut self, dt: f32) {
        self.remaining = (self.remaining - dt).at_least(0.0);
    }

    /// What to add to the new signal.
    pub fn offset(&self) -> V {
        hermite(self.offset, self.slope, self.elapsed())
    }

    pub fn velocity(&self) -> V {
        let t = self.elapsed();
        let per_second = (1.0 - t) / self.duration.at_least(1e-6);
        self.offset * (-6.0 * t * per_second) + self.slope * ((1.0 - 3.0 * t) * per_second)
    }

    fn elapsed(&self) -> f32 {
        1.0 - self.remaining / self.duration.at_least(1e-6)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::DT;
    use crate::testing::seeded;

    #[test]
    fn a_second_jump_keeps_the_value_and_velocity_left_of_the_first() {
        let mut blend = Inertializer::default();
        blend.absorb(1.0, 2.0, 0.3);
        blend.advance(0.1);
        let (offset, velocity) = (blend.offset(), blend.velocity());
        blend.absorb(0.5, 0.0, 0.2);
        assert!((blend.offset() - offset - 0.5).abs() < 1e-6 && (blend.velocity() - velocity).abs() < 1e-5);
        blend.advance(0.2);
        assert_eq!((blend.offset(), blend.velocity()), (0.0, 0.0));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_spring_arrives_without_overshoot(goal in 0.1f32..5.0, half_life in 0.01f32..0.4) {
            let mut spring = Spring::at_rest(0.0);
            for _ in 0..300 {
                prop_assert!(spring.follow(goal, half_life, DT) <= goal * 1.0001);
            }
            prop_assert!((spring.value - goal).abs() < 1e-3);
        }

        #[test]
        fn a_soft_minimum_stays_just_under_the_hard_one(a in -1f32..1.0, b in -1f32..1.0, k in 0f32..0.5) {
            let under = a.at_most(b) - soft_min(a, b, k);
            prop_assert!((0.0..=k / 4.0 + 1e-6).contains(&under));
        }
    }
}
