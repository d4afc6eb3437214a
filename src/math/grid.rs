//! Finding what lies near a point, among things that are scattered over any extent.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::{Real, Vec2, WIDEST, prefetch};

/// For the most rows that a search can span, each in two parts.
const MOST_RUNS: usize = 20;
/// With this many, the rows of one search never share a bucket.
const FEWEST_BUCKETS: usize = 512;
/// Cells are counted from this many before the origin, so that no count is negative.
const FIRST_CELL: f32 = 1_048_576.0;

/// Things sorted by cell, and within a cell in the order that they were given.
///
/// The endless grid is folded into a table with a few buckets for each thing. A search thus costs the same
/// however large the field is and however things are spread over it, and a rebuild takes linear time. The cells
/// of a row follow each other, so a search reads one run of memory for each row.
#[derive(Clone, Debug, Default)]
pub struct Grid<T> {
    rows_per_metre: f32,
    /// Where each bucket begins in `things`, and then where the last one ends.
    starts: Vec<u32>,
    things: Vec<T>,
    /// The x and the z of each, and then enough to fill a pack.
    places: [Vec<f32>; 2],
    unsorted: Vec<(u32, Vec2, T)>,
}

impl<T: Copy + Default> Grid<T> {
    /// The farthest that a search may reach.
    pub const MOST_ROWS: f32 = 4.0;

    /// Holds `things` from now on, in rows that are `row` metres apart.
    pub fn rebuild(&mut self, row: f32, things: impl IntoIterator<Item = (Vec2, T)>) {
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.clear();
        unsorted.extend(things.into_iter().map(|(at, thing)| (0, at, thing)));
        self.rows_per_metre = 1.0 / row;
        self.starts.clear();
        self.starts.resize((2 * unsorted.len()).next_power_of_two().max(FEWEST_BUCKETS) + 1, 0);
        self.things.resize(unsorted.len(), T::default());
        self.places.iter_mut().for_each(|axis| axis.resize(unsorted.len() + WIDEST, 0.0));
        for (bucket, at, _) in &mut unsorted {
            *bucket = self.bucket(self.cell(*at)) as u32;
            self.starts[*bucket as usize] += 1;
        }
        self.starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        for &(bucket, at, thing) in unsorted.iter().rev() {
            self.starts[bucket as usize] -= 1;
            let index = self.starts[bucket as usize] as usize;
            (self.things[index], self.places[0][index], self.places[1][index]) = (thing, at.x, at.z);
        }
        self.unsorted = unsorted;
    }

    /// Each thing within `reach` of `at`, and the way to it.
    pub fn around(&self, at: Vec2, reach: f32) -> impl Iterator<Item = (Vec2, T)> {
        let way = move |index: usize| Vec2::new(self.places[0][index], self.places[1][index]) - at;
        let candidates =
            self.runs(at, reach).into_iter().flatten().map(move |index| (way(index), self.things[index]));
        candidates.filter(move |(way, _)| way.dot(*way) < reach * reach)
    }

    /// Shows `look` all that is within `reach` of `at`, and more besides, a pack at a time: the ways to them, and
    /// those of the lanes that hold something.
    #[inline(always)]
    pub fn search<R: Real>(&self, at: Vec2, reach: f32, mut look: impl FnMut(Vec2<R>, &[T])) {
        let runs = self.runs(at, reach);
        for run in &runs {
            self.places.iter().for_each(|axis| prefetch(&axis[run.start..][..WIDEST]));
            prefetch(&self.things[run.start..run.end.min(run.start + 1)]);
        }
        for run in &runs {
            let mut first = run.start;
            while first < run.end {
                let [x, z] = self.places.each_ref().map(|axis| R::read(&axis[first..]));
                let next = run.end.min(first + R::WIDTH);
                look(Vec2::new(x, z) - Vec2::splat(at), &self.things[first..next]);
                first = next;
            }
        }
    }

    /// Indices of `things` that take in all that is within `reach`, and nothing twice.
    #[inline(always)]
    fn runs(&self, at: Vec2, reach: f32) -> ArrayVec<Range<usize>, MOST_RUNS> {
        debug_assert!(reach * self.rows_per_metre < Self::MOST_ROWS + 0.01);
        let [(left, first), (right, last)] = [-reach, reach].map(|by| self.cell(at + Vec2::new(by, by)));
        let mut runs = ArrayVec::new();
        for row in first..last + 1 {
            let [from, to] = [left, right + 1].map(|column| self.bucket((column, row)));
            let [begin, end] = [from, to].map(|bucket| self.starts[bucket] as usize);
            if from <= to {
                runs.push(begin..end);
            } else {
                // The row's buckets run over the end of the table.
                runs.extend([begin..self.things.len(), 0..end]);
            }
        }
        runs
    }

    /// Columns are half as wide as rows, since more of them cost a search nothing.
    #[inline]
    fn cell(&self, at: Vec2) -> (u32, u32) {
        let count = |cells: f32| (cells.within(-FIRST_CELL, FIRST_CELL) + FIRST_CELL) as i32 as u32;
        (count(2.0 * at.x * self.rows_per_metre), count(at.z * self.rows_per_metre))
    }

    /// Rows begin a golden share of the table apart, which keeps any number of them spread out.
    #[inline]
    fn bucket(&self, (column, row): (u32, u32)) -> usize {
        let buckets = self.starts.len() - 1;
        let row_start = row.wrapping_mul(0x9e37_79b9) >> (32 - buckets.trailing_zeros());
        row_start.wrapping_add(column) as usize & (buckets - 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn it_finds_all_that_is_within_reach_once_and_nothing_else(
            points in prop::collection::vec((-150f32..150.0, -11f32..11.0), 1..200),
            row in 0.3f32..7.0,
            rows in 0.1..Grid::<u32>::MOST_ROWS,
        ) {
            let things: Vec<(Vec2, u32)> = points.iter().map(|&(x, z)| Vec2::new(x, z)).zip(0..).collect();
            let (mut grid, at, reach) = (Grid::default(), things[0].0, row * rows);
            grid.rebuild(row, things.iter().copied());
            let mut found: Vec<u32> = grid.around(at, reach).map(|(_, index)| index).collect();
            found.sort();
            let near = things.iter().filter(|&&(place, _)| (place - at).length() < reach);
            prop_assert!(near.map(|&(_, index)| index).eq(found));
        }
    }
}
