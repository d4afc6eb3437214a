//! The lane type, and structs of it that hold several walkers side by side. Each is defined by the other.
//!
//! State is stored one walker after another, as plain structs of `f32`. A pass gathers a pack of them into the
//! same struct of a wider [`Real`], computes, and scatters it back. That transposition takes a few cycles a
//! field, and leaves storage, comings and goings and rare events as simple as they are for one walker.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable};

/// A closure that computes on lanes. Like any such function it must be inlined: see [`Real::enter`].
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}
pub(crate) use inlined;

/// The most lanes that a [`Real`] has.
pub const WIDEST: usize = 8;

/// Made of nothing but one kind of [`Real`]. [`lanewise!`] declares such a struct.
pub trait Lanes: Pod {
    type Real: Real;
    /// One lane of it.
    type One: Lanes<Real = f32>;

    #[inline(always)]
    fn zero() -> Self {
        Zeroable::zeroed()
    }

    /// Its fields, flattened.
    #[inline(always)]
    fn numbers(&self) -> &[Self::Real] {
        bytemuck::must_cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn numbers_mut(&mut self) -> &mut [Self::Real] {
        bytemuck::must_cast_slice_mut(std::slice::from_mut(self))
    }

    /// The same in every lane.
    #[inline(always)]
    fn splat(one: Self::One) -> Self {
        let mut all = Self::zero();
        for (lanes, &number) in all.numbers_mut().iter_mut().zip(one.numbers()) {
            *lanes = number.into();
        }
        all
    }

    /// Each lane from where `place` says.
    #[inline(always)]
    fn fetch<'a>(place: impl FnMut(usize) -> &'a Self::One) -> Self {
        let mut all = Self::zero();
        Self::Real::transpose_in(Self::Real::per_lane(place), &mut all);
        all
    }

    /// A lane for each of a `pack`, which is not empty. Spare lanes repeat its last.
    #[inline(always)]
    fn gather<'a, T>(pack: &'a [T], part: impl Fn(&'a T) -> &'a Self::One) -> Self {
        let mut all = Self::zero();
        all.load(pack, part);
        all
    }

    /// The same in place, which spares a large struct from being copied.
    #[inline(always)]
    fn load<'a, T>(&mut self, pack: &'a [T], part: impl Fn(&'a T) -> &'a Self::One) {
        let ones = Self::Real::per_lane(inlined!(|lane: usize| part(&pack[lane.min(pack.len() - 1)])));
        Self::Real::transpose_in(ones, self);
    }

    /// The row of a `table` that each lane of `index` names.
    #[inline(always)]
    fn look_up(table: &[Self::One], index: Self::Real) -> Self {
        let mut all = Self::zero();
        Self::Real::transpose_in(Self::Real::rows(table, index), &mut all);
        all
    }

    /// Writes a lane to each of a `pack`. Spare lanes are dropped.
    #[inline(always)]
    fn scatter<'a>(&self, pack: impl IntoIterator<Item = &'a mut Self::One>) {
        let mut pack = pack.into_iter().take(Self::Real::WIDTH);
        // Written out, these stay in registers. A loop would pass them through memory.
        let mut next = inlined!(|| pack.next());
        let ones = [next(), next(), next(), next(), next(), next(), next(), next()];
        Self::Real::transpose_out(self, ones);
    }

    /// Every lane, and then zeros.
    #[inline(always)]
    fn spread(&self) -> [Self::One; WIDEST] {
        let mut ones = [Self::One::zero(); WIDEST];
        self.scatter(&mut ones);
        ones
    }
}

impl Lanes for f32 {
    type Real = Self;
    type One = Self;
}

impl<T: Lanes, const N: usize> Lanes for [T; N] {
    type Real = T::Real;
    type One = [T::One; N];
}

/// An index or an enum, which lanes hold as a number.
pub trait Whole: Copy + Default + PartialEq + std::fmt::Debug {
    /// Any `index` gives some value, since a damaged file may hold any.
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;

    #[inline(always)]
    fn number(self) -> f32 {
        self.index() as i32 as f32
    }
}

impl Whole for usize {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index
    }

    #[inline(always)]
    fn index(self) -> usize {
        self
    }
}

/// Work that can be done at any width.
pub trait Kernel {
    type Output;
    fn run<R: Real>(self) -> Self::Output;
}

/// One `f32` for each of some number of walkers.
///
/// `f32` has inherent methods of its own for trigonometry, minimum and maximum, whose results differ
/// between platforms. The names here differ from those so that one cannot be called for the other.
pub trait Real:
    Lanes<Real = Self, One = f32>
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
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
    const WIDTH: usize;
    type Mask: Mask<Self>;
    /// A `T` in each lane. For `f32` it is `T` itself.
    type Whole<T: Whole>: Copy + Debug + Default + PartialEq;

    /// Calls a function that is compiled for this type's instructions; `enter!` is the way to write it.
    ///
    /// They are used only by code that is inlined into `work`, and elsewhere each operation is a call. So a
    /// function on lanes is either `#[inline(always)]` or enters again.
    fn enter<T>(work: impl FnOnce() -> T) -> T;

    fn sqrt(self) -> Self;
    fn magnitude(self) -> Self;
    /// `self` if it is below `limit`, so a NaN gives `limit`.
    fn at_most(self, limit: impl Into<Self>) -> Self;
    /// `self` if it is above `limit`, so a NaN gives `limit`.
    fn at_least(self, limit: impl Into<Self>) -> Self;
    fn below(self, bound: impl Into<Self>) -> Self::Mask;
    fn equals(self, other: impl Into<Self>) -> Self::Mask;

    /// The bits of the `i32` that is left when the fraction is dropped, or of the least if it does not fit.
    fn to_count(self) -> Self;
    /// The value of the `i32` that has these bits.
    fn count_value(self) -> Self;
    fn to_whole<T: Whole>(self) -> Self::Whole<T>;
    fn from_whole<T: Whole>(whole: Self::Whole<T>) -> Self;

    /// Only the first [`Real::WIDTH`] count, here and in what follows.
    fn to_lanes(self) -> [f32; WIDEST];
    fn from_lanes(lanes: [f32; WIDEST]) -> Self;
    /// The row of a `table` that each lane of `index` names. A bad index gives the last, here and in what follows.
    fn rows<T>(table: &[T], index: Self) -> [&T; WIDEST];
    /// The numbers at the corners of a cell, row by row, in a `grid` that has so many `columns`.
    fn corners(grid: &[f32], columns: usize, row: Self, column: Self) -> [[Self; 2]; 2];
    /// A hint that they are soon to be asked for.
    #[inline(always)]
    fn prefetch_corners(_grid: &[f32], _columns: usize, _row: Self, _column: Self) {}
    fn transpose_in<T: Lanes<Real = Self>>(ones: [&T::One; WIDEST], all: &mut T);
    fn transpose_out<T: Lanes<Real = Self>>(all: &T, ones: [Option<&mut T::One>; WIDEST]);

    /// Something for each lane. The rest repeat the first.
    #[inline(always)]
    fn per_lane<T: Copy>(mut value: impl FnMut(usize) -> T) -> [T; WIDEST] {
        let mut values = [value(0); WIDEST];
        for (lane, place) in values[1..Self::WIDTH].iter_mut().enumerate() {
            *place = value(lane + 1);
        }
        values
    }

    #[inline(always)]
    fn from_fn(number: impl FnMut(usize) -> f32) -> Self {
        Self::from_lanes(Self::per_lane(number))
    }

    /// The first of some `numbers`.
    #[inline(always)]
    fn read(numbers: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&numbers[..Self::WIDTH]))
    }

    /// The whole part of each lane, none of which is negative.
    #[inline(always)]
    fn indices(self) -> [u32; WIDEST] {
        bytemuck::must_cast(self.to_count().to_lanes())
    }

    #[inline(always)]
    fn whole_part(self) -> Self {
        self.to_count().count_value()
    }

    #[inline(always)]
    fn above(self, bound: impl Into<Self>) -> Self::Mask {
        bound.into().below(self)
    }

    /// Where it holds the number of `whole`.
    #[inline(always)]
    fn is(self, whole: impl Whole) -> Self::Mask {
        self.equals(whole.number())
    }

    /// `then` in the lanes where `self < bound`, `otherwise` in the rest.
    #[inline(always)]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        self.below(bound).either(then, otherwise)
    }

    #[inline(always)]
    fn within(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.at_least(low).at_most(high)
    }

    /// Linear interpolation: `self` at 0, `other` at 1.
    #[inline(always)]
    fn mix(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    /// The same angle in -π..=π.
    #[inline(always)]
    fn wrapped(self) -> Self {
        // Adding 1.5 × 2²³ leaves no room for a fraction, which rounds to the nearest whole number.
        const ROUND: f32 = 12_582_912.0;
        self - (self * (1.0 / TAU) + ROUND - ROUND) * TAU
    }

    /// Sine and cosine, within 1e-6 for angles of a few turns.
    #[inline(always)]
    fn sine_cosine(self) -> (Self, Self) {
        let (sine, cosine) = (self.wrapped() * 0.5).small_sine_cosine();
        (sine * cosine * 2.0, cosine * cosine - sine * sine)
    }

    /// The same in half the time, for up to a quarter turn either way. At a third of a turn it is within 3e-4.
    #[inline(always)]
    fn small_sine_cosine(self) -> (Self, Self) {
        let x = self * self;
        let sine = self * polynomial(x, [1.0, -1.666_666_6e-1, 8.333_025e-3, -1.980_742e-4, 2.601_903e-6]);
        (sine, polynomial(x, [1.0, -0.5, 4.166_664e-2, -1.388_839_7e-3, 2.476_09e-5, -2.605e-7]))
    }

    /// The angle whose sine and cosine are in proportion to `self` and `cosine`, as `atan2`.
    #[inline(always)]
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

/// A truth for each lane of `R`. For `f32` it is a `bool`.
pub trait Mask<R: Real>: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// A bit for each lane, the first lowest.
    fn bits(self) -> u32;

    /// For skipping work that no lane needs. A lane's result must not depend on it.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    fn either(self, then: impl Into<R>, otherwise: impl Into<R>) -> R;

    /// As [`Mask::either`], for every field.
    #[inline(always)]
    fn pick<T: Lanes<Real = R>>(self, then: T, mut otherwise: T) -> T {
        for (number, &chosen) in otherwise.numbers_mut().iter_mut().zip(then.numbers()) {
            *number = self.either(chosen, *number);
        }
        otherwise
    }

    /// `value` where it is true, and zero elsewhere.
    #[inline(always)]
    fn only<T: Lanes<Real = R>>(self, value: T) -> T {
        self.pick(value, T::zero())
    }

    /// As 1 or 0, which is how state holds a truth.
    #[inline(always)]
    fn flag(self) -> R {
        self.either(1.0, 0.0)
    }
}

/// `terms` are in rising powers of `x`.
#[inline(always)]
fn polynomial<R: Real, const N: usize>(x: R, terms: [f32; N]) -> R {
    // Odd and even powers are summed apart, so that neither sum waits for the other.
    let (mut sums, square) = ([R::from(terms[N - 2]), R::from(terms[N - 1])], x * x);
    for power in (0..N - 2).rev() {
        sums = [sums[1] * square + terms[power], sums[0]];
    }
    sums[0] + sums[1] * x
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
        let (sine, cosine) = (TAU / 3.0).small_sine_cosine();
        assert!((sine - 0.75f32.sqrt()).abs() < 3e-4 && (cosine + 0.5).abs() < 3e-4);
        assert_eq!(0.0.angle_with(0.0), 0.0);
        assert_eq!(0.0.sine_cosine(), (0.0, 1.0));
    }
}
