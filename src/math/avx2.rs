//! Eight lanes in an AVX2 register.
#![allow(unsafe_code, reason = "these instructions may run only on a processor that has them")]

use std::arch::x86_64::*;
use std::ops::{Neg, Not};

use bytemuck::{Pod, Zeroable, must_cast};

use super::four::Four;
use super::prefetch::prefetch_line;
use super::wide::{copy_some, operators};
use super::{Kernel, Lanes, Mask, Real, WIDEST, Whole};

/// Runs `kernel` eight wide if this processor can, and otherwise four wide.
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    if is_x86_feature_detected!("avx2") { kernel.run::<Eight>() } else { kernel.run::<Four>() }
}

/// Private, so only [`run`] can hand it out. Any code that is given this type thus runs where AVX2 does.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
struct Eight(__m256);

/// Each lane has all its bits set, or none.
#[derive(Clone, Copy)]
struct EightMask(__m256);

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: see `Eight`. These instructions work on registers alone.
        unsafe { $instructions }
    };
}

operators!(
    avx2,
    Eight,
    EightMask,
    [_mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps, _mm256_and_ps, _mm256_or_ps]
);

impl Neg for Eight {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

impl Not for EightMask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))))
    }
}

impl Mask<Eight> for EightMask {
    #[inline(always)]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)).cast_unsigned()
    }

    #[inline(always)]
    fn either(self, then: impl Into<Eight>, otherwise: impl Into<Eight>) -> Eight {
        let (then, otherwise) = (then.into(), otherwise.into());
        Eight(avx2!(_mm256_blendv_ps(otherwise.0, then.0, self.0)))
    }
}

impl Real for Eight {
    const WIDTH: usize = 8;
    type Mask = EightMask;
    type Whole<T: Whole> = Self;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        avx2!(with_avx2(work))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self(avx2!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)))
    }

    // These two instructions are defined as the very comparisons that `f32` makes, NaNs and zeros included.
    #[inline(always)]
    fn at_most(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self(avx2!(_mm256_min_ps(self.0, limit.0)))
    }

    #[inline(always)]
    fn at_least(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self(avx2!(_mm256_max_ps(self.0, limit.0)))
    }

    #[inline(always)]
    fn below(self, bound: impl Into<Self>) -> EightMask {
        let bound = bound.into();
        EightMask(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, bound.0)))
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> EightMask {
        let other = other.into();
        EightMask(avx2!(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn to_count(self) -> Self {
        Self(avx2!(_mm256_castsi256_ps(_mm256_cvttps_epi32(self.0))))
    }

    #[inline(always)]
    fn count_value(self) -> Self {
        Self(avx2!(_mm256_cvtepi32_ps(_mm256_castps_si256(self.0))))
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
        must_cast(self)
    }

    #[inline(always)]
    fn from_lanes(lanes: [f32; WIDEST]) -> Self {
        must_cast(lanes)
    }

    #[inline(always)]
    fn rows<T>(table: &[T], index: Self) -> [&T; WIDEST] {
        let last = table.len().checked_sub(1).expect("a table has rows");
        let rows = clamped(index.to_count(), last);
        // SAFETY: none of `rows` is beyond `last`.
        Self::per_lane(|lane| unsafe { table.get_unchecked(rows[lane] as usize) })
    }

    #[inline(always)]
    fn corners(grid: &[f32], columns: usize, row: Self, column: Self) -> [[Self; 2]; 2] {
        let cells = cells(grid, columns, row, column);
        let mut corners = [[Self::zero(); 2]; 2];
        for (pairs, offset) in corners.iter_mut().zip([0, columns]) {
            // SAFETY: each of `cells` leaves room in the grid for the offset and a pair.
            let pair = |lane: usize| unsafe {
                &*grid.as_ptr().add(cells[lane] as usize + offset).cast::<[f32; 2]>()
            };
            *pairs = unzipped(&Self::per_lane(pair));
        }
        corners
    }

    #[inline(always)]
    fn prefetch_corners(grid: &[f32], columns: usize, row: Self, column: Self) {
        for cell in cells(grid, columns, row, column) {
            let corner = grid.as_ptr().wrapping_add(cell as usize);
            prefetch_line(corner.cast());
            prefetch_line(corner.wrapping_add(columns).cast());
        }
    }

    #[inline(always)]
    fn transpose_in<T: Lanes<Real = Self>>(ones: [&T::One; WIDEST], all: &mut T) {
        let columns = all.numbers_mut();
        let count = columns.len();
        if count == 2 {
            columns.copy_from_slice(&unzipped(&ones));
        } else if count < 4 {
            for (at, column) in columns.iter_mut().enumerate() {
                *column = Self::from_fn(|lane| ones[lane].numbers()[at]);
            }
        } else {
            for block in 0..count.div_ceil(4) {
                // The last block overlaps the one before it.
                let at = (4 * block).min(count - 4);
                let mut rows = [Self::zero(); 4];
                for (lane, row) in rows.iter_mut().enumerate() {
                    *row = Self(avx2!(_mm256_set_m128(four(ones[lane + 4], at), four(ones[lane], at))));
                }
                columns[at..][..4].copy_from_slice(&transposed(&rows));
            }
        }
    }

    #[inline(always)]
    fn transpose_out<T: Lanes<Real = Self>>(all: &T, ones: [Option<&mut T::One>; WIDEST]) {
        let [Some(a), Some(b), Some(c), Some(d), Some(e), Some(f), Some(g), Some(h)] = ones else {
            return copy_some(all.numbers(), ones.map(|one| one.map(Lanes::numbers_mut)));
        };
        let (columns, mut ones) = (all.numbers(), [a, b, c, d, e, f, g, h]);
        let (count, step) = (columns.len(), if columns.len() < 4 { 1 } else { 4 });
        for block in 0..count.div_ceil(step) {
            let at = (step * block).min(count - step);
            let rows = if step == 4 { transposed(&columns[at..]) } else { [columns[at]; 4] };
            for (lane, one) in ones.iter_mut().enumerate() {
                let (row, first) = (rows[lane % 4].to_lanes(), lane / step * step);
                one.numbers_mut()[at..][..step].copy_from_slice(&row[first..][..step]);
            }
        }
    }
}

/// Where the first corner of each cell is in a `grid`, but never so late that the last is beyond it.
#[inline(always)]
fn cells(grid: &[f32], columns: usize, row: Eight, column: Eight) -> [u32; WIDEST] {
    let last = grid.len().checked_sub(columns.saturating_add(2)).expect("a grid has a cell");
    let row_start = avx2!(_mm256_mullo_epi32(must_cast(row.to_count()), _mm256_set1_epi32(columns as i32)));
    clamped(must_cast(avx2!(_mm256_add_epi32(row_start, must_cast(column.to_count())))), last)
}

/// One check of bounds for eight `counts`.
#[inline(always)]
fn clamped(counts: Eight, last: usize) -> [u32; WIDEST] {
    let last = u32::try_from(last).unwrap_or(u32::MAX);
    // Reading them back from memory is quicker than picking them out of a register, as the compiler would.
    std::hint::black_box(must_cast(avx2!(_mm256_min_epu32(must_cast(counts), must_cast([last; WIDEST])))))
}

#[inline(always)]
fn four(one: &impl Lanes<Real = f32>, at: usize) -> __m128 {
    bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&one.numbers()[at..][..4]))
}

/// Transposes the 4 × 4 block in each half of four registers.
#[inline(always)]
fn transposed(rows: &[Eight]) -> [Eight; 4] {
    let [a, b, c, d] = [rows[0].0, rows[1].0, rows[2].0, rows[3].0];
    avx2!({
        let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (next_low, next_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            Eight(_mm256_shuffle_ps::<0x44>(low, next_low)),
            Eight(_mm256_shuffle_ps::<0xee>(low, next_low)),
            Eight(_mm256_shuffle_ps::<0x44>(high, next_high)),
            Eight(_mm256_shuffle_ps::<0xee>(high, next_high)),
        ]
    })
}

/// The firsts and the seconds of eight pairs.
#[inline(always)]
fn unzipped(pairs: &[&impl Lanes<Real = f32>; WIDEST]) -> [Eight; 2] {
    let pair = |lane: usize| bytemuck::pod_read_unaligned::<f64>(bytemuck::bytes_of(pairs[lane]));
    avx2!({
        let even = _mm256_castpd_ps(_mm256_setr_pd(pair(0), pair(1), pair(4), pair(5)));
        let odd = _mm256_castpd_ps(_mm256_setr_pd(pair(2), pair(3), pair(6), pair(7)));
        [Eight(_mm256_shuffle_ps::<0x88>(even, odd)), Eight(_mm256_shuffle_ps::<0xdd>(even, odd))]
    })
}
