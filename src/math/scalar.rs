//! One lane: the reference, which every wider type matches bit for bit.

use super::{Lanes, Mask, Real, WIDEST, Whole};

impl Mask<f32> for bool {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }

    #[inline(always)]
    fn either(self, then: impl Into<f32>, otherwise: impl Into<f32>) -> f32 {
        if self { then.into() } else { otherwise.into() }
    }

    #[inline(always)]
    fn pick<T: Lanes<Real = f32>>(self, then: T, otherwise: T) -> T {
        if self { then } else { otherwise }
    }
}

impl Real for f32 {
    const WIDTH: usize = 1;
    type Mask = bool;
    type Whole<T: Whole> = T;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        // A function of its own, which the compiler is free not to inline.
        fn call<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        call(work)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn at_most(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        if self < limit { self } else { limit }
    }

    #[inline(always)]
    fn at_least(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        if self > limit { self } else { limit }
    }

    #[inline(always)]
    fn below(self, bound: impl Into<Self>) -> bool {
        self < bound.into()
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> bool {
        self == other.into()
    }

    #[inline(always)]
    fn to_count(self) -> Self {
        // As wide instructions have it, where `as` would saturate.
        let count = if self.abs() < -(i32::MIN as f32) { self as i32 } else { i32::MIN };
        Self::from_bits(count.cast_unsigned())
    }

    #[inline(always)]
    fn count_value(self) -> Self {
        self.to_bits().cast_signed() as f32
    }

    #[inline(always)]
    fn to_whole<T: Whole>(self) -> T {
        // A negative number must come out as no index of anything, rather than as the first.
        T::from_index(self as i32 as usize)
    }

    #[inline(always)]
    fn from_whole<T: Whole>(whole: T) -> Self {
        whole.number()
    }

    #[inline(always)]
    fn to_lanes(self) -> [f32; WIDEST] {
        [self; WIDEST]
    }

    #[inline(always)]
    fn from_lanes(lanes: [f32; WIDEST]) -> Self {
        lanes[0]
    }

    #[inline(always)]
    fn rows<T>(table: &[T], index: Self) -> [&T; WIDEST] {
        [&table[(index.indices()[0] as usize).min(table.len() - 1)]; WIDEST]
    }

    #[inline(always)]
    fn corners(grid: &[f32], columns: usize, row: Self, column: Self) -> [[Self; 2]; 2] {
        let first = row.indices()[0].wrapping_mul(columns as u32).wrapping_add(column.indices()[0]);
        let cell = &grid[(first as usize).min(grid.len() - columns - 2)..];
        [[cell[0], cell[1]], [cell[columns], cell[columns + 1]]]
    }

    #[inline(always)]
    fn transpose_in<T: Lanes<Real = Self>>(ones: [&T::One; WIDEST], all: &mut T) {
        *all = bytemuck::must_cast(*ones[0]);
    }

    #[inline(always)]
    fn transpose_out<T: Lanes<Real = Self>>(all: &T, [one, ..]: [Option<&mut T::One>; WIDEST]) {
        if let Some(one) = one {
            *one = bytemuck::must_cast(*all);
        }
    }
}
