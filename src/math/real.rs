//! The lane type, and the functions built on its few exact operations.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// One `f32` for each of some number of walkers.
///
/// `f32` has inherent methods of its own for trigonometry, minimum and maximum, whose results differ
/// between platforms. The names here differ from those so that one cannot be called for the other.
pub trait Real:
    Copy
    + From<f32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    fn sqrt(self) -> Self;

    /// `then` in the lanes where `self < bound`, `otherwise` in the rest.
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self;

    #[inline]
    fn at_most(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        self.if_below(limit, self, limit)
    }

    #[inline]
    fn at_least(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        limit.if_below(self, self, limit)
    }

    #[inline]
    fn within(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.at_least(low).at_most(high)
    }

    #[inline]
    fn magnitude(self) -> Self {
        self.at_least(-self)
    }

    /// Linear interpolation: `self` at 0, `other` at 1.
    #[inline]
    fn mix(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    /// The same angle in -π..=π.
    #[inline]
    fn wrapped(self) -> Self {
        // Adding 1.5 × 2²³ leaves no room for a fraction, which rounds to the nearest whole number.
        const ROUND: f32 = 12_582_912.0;
        self - (self * (1.0 / TAU) + ROUND - ROUND) * TAU
    }

    /// Sine and cosine, within 1e-6 for angles of a few turns.
    #[inline]
    fn sine_cosine(self) -> (Self, Self) {
        let half = self.wrapped() * 0.5;
        let x = half * half;
        let sine = half * polynomial(x, [1.0, -1.666_666_6e-1, 8.333_025e-3, -1.980_742e-4, 2.601_903e-6]);
        let cosine = polynomial(x, [1.0, -0.5, 4.166_664e-2, -1.388_839_7e-3, 2.476_09e-5, -2.605e-7]);
        (sine * cosine * 2.0, cosine * cosine - sine * sine)
    }

    /// The angle whose sine and cosine are in proportion to `self` and `cosine`, as `atan2`.
    #[inline]
    fn angle_with(self, cosine: Self) -> Self {
        let (y, x, zero) = (self.magnitude(), cosine.magnitude(), Self::from(0.0));
        let ratio = x.at_most(y) / x.at_least(y).at_least(f32::MIN_POSITIVE);
        // Abramowitz and Stegun, 4.4.49.
        let terms = [
            1.0,
            -0.333_331_45,
            0.199_935_51,
            -0.142_089,
            0.106_562_64,
            -0.075_289_64,
            0.042_909_615,
            -0.016_165_737,
            0.002_866_225_7,
        ];
        let angle = ratio * polynomial(ratio * ratio, terms);
        let angle = x.if_below(y, -angle + FRAC_PI_2, angle);
        let angle = cosine.if_below(zero, -angle + PI, angle);
        self.if_below(zero, -angle, angle)
    }
}

impl Real for f32 {
    #[inline]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        if self < bound { then } else { otherwise }
    }
}

/// `terms` are in rising powers of `x`.
#[inline]
fn polynomial<R: Real, const N: usize>(x: R, terms: [f32; N]) -> R {
    terms[..N - 1].iter().rev().fold(R::from(terms[N - 1]), |sum, &term| sum * x + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trigonometry_matches_the_exact_functions_all_round() {
        for step in -2000..=2000 {
            let angle = step as f32 * 0.0047;
            let (sine, cosine) = angle.sine_cosine();
            assert!((sine - libm::sinf(angle)).abs() < 2e-6, "sine of {angle}");
            assert!((cosine - libm::cosf(angle)).abs() < 2e-6, "cosine of {angle}");
            assert!(((3.0 * sine).angle_with(3.0 * cosine) - angle).wrapped().abs() < 3e-6, "{angle}");
        }
        assert_eq!(0.0.angle_with(0.0), 0.0);
        assert_eq!(0.0.sine_cosine(), (0.0, 1.0));
    }
}
