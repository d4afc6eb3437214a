//! Easing, soft limits, springs and inertialization.

use std::f32::consts::LN_2;
use std::ops::{Add, Mul, Sub};

use super::{Lanes, Mask, Real, lanewise};

/// 0 at `from`, 1 at `to`, and level at and beyond both. `to` may be the smaller.
#[inline(always)]
pub fn ramp<R: Real>(x: R, from: impl Into<R>, to: impl Into<R>) -> R {
    let (from, to) = (from.into(), to.into());
    // The ends are mostly constants, and then so is the reciprocal.
    let t = ((x - from) * (R::from(1.0) / (to - from))).within(0.0, 1.0);
    t * t * (t * -2.0 + 3.0)
}

/// The smaller of two, with the corner rounded where they are within `softness`. Never above either.
#[inline(always)]
pub fn soft_min<R: Real>(a: R, b: R, softness: R) -> R {
    let overlap = (softness - (a - b).magnitude()).at_least(0.0);
    a.at_most(b) - overlap * overlap / (softness * 4.0).at_least(1e-12)
}

/// The larger of two, with the corner rounded where they are within `softness`. Never below either.
#[inline(always)]
pub fn soft_max<R: Real>(a: R, b: R, softness: R) -> R {
    -soft_min(-a, -b, softness)
}

/// The cubic that leaves `value` with `slope` at `t` = 0 and comes to rest at zero at `t` = 1.
#[inline(always)]
pub fn hermite<R: Real, V: Mul<R, Output = V> + Add<Output = V>>(value: V, slope: V, t: R) -> V {
    let t = t.within(0.0, 1.0);
    let left = -t + 1.0;
    value * (left * left * (t * 2.0 + 1.0)) + slope * (left * left * t)
}

lanewise! {
    /// A critically damped spring: it follows a goal with no overshoot and no jump in velocity.
    #[derive(Default)]
    pub struct Spring<V = f32> {
        pub value: V,
        pub velocity: V,
    }
}

impl<V: Lanes + Add<Output = V> + Sub<Output = V>> Spring<V> {
    #[inline(always)]
    pub fn at_rest(value: V) -> Self {
        Self { value, velocity: V::zero() }
    }

    /// Advances `dt` seconds. From rest, about 40% of the way to `goal` is gone after `half_life`.
    #[inline(always)]
    pub fn follow<R: Real>(&mut self, goal: V, half_life: R, dt: f32) -> V
    where
        V: Lanes<Real = R> + Mul<R, Output = V>,
    {
        let rate = R::from(2.0 * LN_2) / half_life;
        let decay = decay(rate * dt);
        let offset = self.value - goal;
        let drift = (self.velocity + offset * rate) * R::from(dt);
        *self =
            Self { value: goal + (offset + drift) * decay, velocity: (self.velocity - drift * rate) * decay };
        // Its tail would end in subnormal numbers, which are slow.
        for number in self.numbers_mut() {
            *number = number.magnitude().above(1e-12).only(*number);
        }
        self.value
    }

    /// The integral of the value over the next `seconds`: for a velocity, how far it will carry.
    #[inline(always)]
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
#[inline(always)]
pub fn decay<R: Real>(x: R) -> R {
    let x = x * 0.25;
    let root = x * (x * (x * (x * (1.0 / 24.0) + 1.0 / 6.0) + 0.5) + 1.0) + 1.0;
    R::from(1.0) / ((root * root) * (root * root))
}

lanewise! {
    /// Hides a jump in a signal: the offset and its velocity at the jump die away along a cubic.
    #[derive(Default)]
    pub struct Inertializer<V: Lanes = f32> {
        offset: V,
        /// Per `duration`, not per second.
        slope: V,
        duration: V::Real,
        remaining: V::Real,
    }
}

impl<R: Real, V: Lanes<Real = R> + Add<Output = V> + Mul<R, Output = V>> Inertializer<V> {
    /// Takes up a jump, given as the old signal less the new, on top of what is left of earlier ones.
    #[inline(always)]
    pub fn absorb(&mut self, offset: V, velocity: V, duration: f32) {
        let (offset, velocity, duration) =
            (self.offset() + offset, self.velocity() + velocity, duration.into());
        *self = Self { offset, slope: velocity * duration, duration, remaining: duration };
    }

    #[inline(always)]
    pub fn advance(&mut self, dt: f32) {
        self.remaining = (self.remaining - dt).at_least(0.0);
    }

    /// What to add to the new signal.
    #[inline(always)]
    pub fn offset(&self) -> V {
        hermite(self.offset, self.slope, self.elapsed())
    }

    #[inline(always)]
    pub fn velocity(&self) -> V {
        let t = self.elapsed();
        let per_second = (-t + 1.0) / self.duration.at_least(1e-6);
        self.offset * (t * -6.0 * per_second) + self.slope * ((t * -3.0 + 1.0) * per_second)
    }

    #[inline(always)]
    fn elapsed(&self) -> R {
        -self.remaining / self.duration.at_least(1e-6) + 1.0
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
