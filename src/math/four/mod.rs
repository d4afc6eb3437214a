//! Four lanes in a 128-bit register, which every x86-64 and every 64-bit Arm processor has.
#![allow(unsafe_code, reason = "instructions are unsafe to call, even those that the target always has")]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod sse2;

use std::ops::{Neg, Not};

use bytemuck::{Pod, Zeroable, must_cast};

#[cfg(target_arch = "aarch64")]
use self::neon as cpu;
#[cfg(target_arch = "x86_64")]
use self::sse2 as cpu;
use super::prefetch::prefetch_line;
use super::wide::{copy_some, operators};
use super::{Lanes, Mask, Real, WIDEST, Whole};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Four(cpu::Register);

/// Each lane has all its bits set, or none.
#[derive(Clone, Copy)]
pub struct FourMask(cpu::Bits);

macro_rules! simd {
    ($instructions:expr) => {
        // SAFETY: they are part of the architecture, and work on registers alone.
        unsafe { $instructions }
    };
}

operators!(simd, Four, FourMask, [cpu::add, cpu::sub, cpu::mul, cpu::div, cpu::and, cpu::or]);

impl Neg for Four {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(simd!(cpu::neg(self.0)))
    }
}

impl Not for FourMask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(simd!(cpu::not(self.0)))
    }
}

impl Mask<Four> for FourMask {
    #[inline(always)]
    fn bits(self) -> u32 {
        simd!(cpu::bits(self.0))
    }

    #[inline(always)]
    fn either(self, then: impl Into<Four>, otherwise: impl Into<Four>) -> Four {
        let (then, otherwise) = (then.into(), otherwise.into());
        Four(simd!(cpu::either(self.0, then.0, otherwise.0)))
    }
}

impl Real for Four {
    const WIDTH: usize = 4;
    type Mask = FourMask;
    type Whole<T: Whole> = Self;

    // A function of its own, as each is at eight lanes, or a pass would become one too large to compile well.
    #[inline]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(simd!(cpu::sqrt(self.0)))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(simd!(cpu::magnitude(self.0)))
    }

    #[inline(always)]
    fn at_most(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self(simd!(cpu::at_most(self.0, limit.0)))
    }

    #[inline(always)]
    fn at_least(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self(simd!(cpu::at_least(self.0, limit.0)))
    }

    #[inline(always)]
    fn below(self, bound: impl Into<Self>) -> FourMask {
        let bound = bound.into();
        FourMask(simd!(cpu::below(self.0, bound.0)))
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> FourMask {
        let other = other.into();
        FourMask(simd!(cpu::equals(self.0, other.0)))
    }

    #[inline(always)]
    fn to_count(self) -> Self {
        Self(simd!(cpu::to_count(self.0)))
    }

    #[inline(always)]
    fn count_value(self) -> Self {
        Self(simd!(cpu::count_value(self.0)))
    }

    #[inline(always)]
    fn to_whole<T: Whole>(self) -> Self {
        self
    }

    #[inline(always)]
    fn from_whole<T: Whole>(whole: Self) -> Self {
        whole
    }

    #[inline(always)]
    fn to_lanes(self) -> [f32; WIDEST] {
        must_cast([self; 2])
    }

    #[inline(always)]
    fn from_lanes([a, b, c, d, ..]: [f32; WIDEST]) -> Self {
        must_cast([a, b, c, d])
    }

    #[inline(always)]
    fn rows<T>(table: &[T], index: Self) -> [&T; WIDEST] {
        let (rows, last) = (index.indices(), table.len() - 1);
        Self::per_lane(|lane| &table[(rows[lane] as usize).min(last)])
    }

    #[inline(always)]
    fn corners(grid: &[f32], columns: usize, row: Self, column: Self) -> [[Self; 2]; 2] {
        let cells = cells(grid, columns, row, column);
        let corners = |lane: usize| {
            let cell = &grid[cells[lane]..][..columns + 2];
            must_cast([cell[0], cell[1], cell[columns], cell[columns + 1]])
        };
        must_cast(transposed(&[corners(0), corners(1), corners(2), corners(3)]))
    }

    #[inline(always)]
    fn prefetch_corners(grid: &[f32], columns: usize, row: Self, column: Self) {
        for cell in cells(grid, columns, row, column) {
            [cell, cell + columns]
                .into_iter()
                .for_each(|at| prefetch_line(grid.as_ptr().wrapping_add(at).cast()));
        }
    }

    #[inline(always)]
    fn transpose_in<T: Lanes<Real = Self>>(ones: [&T::One; WIDEST], all: &mut T) {
        let columns = all.numbers_mut();
        let count = columns.len();
        if count < 4 {
            for (at, column) in columns.iter_mut().enumerate() {
                *column = Self::from_fn(|lane| ones[lane].numbers()[at]);
            }
        } else {
            for block in 0..count.div_ceil(4) {
                // The last block overlaps the one before it.
                let at = (4 * block).min(count - 4);
                let row = |lane: usize| {
                    bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&ones[lane].numbers()[at..][..4]))
                };
                columns[at..][..4].copy_from_slice(&transposed(&[row(0), row(1), row(2), row(3)]));
            }
        }
    }

    #[inline(always)]
    fn transpose_out<T: Lanes<Real = Self>>(all: &T, ones: [Option<&mut T::One>; WIDEST]) {
        let [Some(a), Some(b), Some(c), Some(d), ..] = ones else {
            return copy_some(all.numbers(), ones.map(|one| one.map(Lanes::numbers_mut)));
        };
        let (columns, mut ones) = (all.numbers(), [a, b, c, d]);
        let (count, step) = (columns.len(), if columns.len() < 4 { 1 } else { 4 });
        for block in 0..count.div_ceil(step) {
            let at = (step * block).min(count - step);
            let rows = if step == 4 { transposed(&columns[at..]) } else { [columns[at]; 4] };
            for (lane, one) in ones.iter_mut().enumerate() {
                one.numbers_mut()[at..][..step]
                    .copy_from_slice(&rows[lane].to_lanes()[lane / step * step..][..step]);
            }
        }
    }
}

/// Where the first corner of each cell is in a `grid`, but never so late that the last is beyond it.
#[inline(always)]
fn cells(grid: &[f32], columns: usize, row: Four, column: Four) -> [usize; 4] {
    let (rows, along, last) = (row.indices(), column.indices(), grid.len() - columns - 2);
    std::array::from_fn(|lane| {
        (rows[lane].wrapping_mul(columns as u32).wrapping_add(along[lane]) as usize).min(last)
    })
}

#[inline(always)]
fn transposed(rows: &[Four]) -> [Four; 4] {
    simd!({
        let ([a, b], [c, d]) = (cpu::zip(rows[0].0, rows[2].0), cpu::zip(rows[1].0, rows[3].0));
        must_cast([cpu::zip(a, c), cpu::zip(b, d)])
    })
}
