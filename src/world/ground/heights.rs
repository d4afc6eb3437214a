//! The numbers of a terrain, laid out for the cache.
//!
//! A walker reads the ground some twenty times a tick, all within a stride. Row after row, that would be half a
//! dozen pages of memory. In narrow strips it is one or two.

use std::ops::Index;

use crate::math::Real;

/// Points across a strip. Its last are also the next one's first, so no cell lies in two strips.
const WIDTH: usize = 8;
const CELLS: usize = WIDTH - 1;

/// A grid of at least two points each way. An index counts them row after row.
#[derive(Clone, Debug, PartialEq)]
pub struct Heights {
    columns: usize,
    rows: usize,
    strips: Vec<f32>,
}

impl Heights {
    pub fn zeros(columns: usize, rows: usize) -> Self {
        Self { columns, rows, strips: vec![0.0; columns.div_ceil(CELLS) * rows * WIDTH] }
    }

    /// From `heights` that come row after row.
    pub fn new(columns: usize, rows: usize, heights: impl IntoIterator<Item = f32>) -> Self {
        let mut grid = Self::zeros(columns, rows);
        heights.into_iter().enumerate().for_each(|(index, height)| grid.set(index, height));
        grid
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.strips[..])
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        (0..self.columns).map(move |column| self.strips[self.place(column, row)])
    }

    pub fn iter(&self) -> impl Iterator<Item = f32> {
        (0..self.rows).flat_map(|row| self.row(row))
    }

    pub fn set(&mut self, index: usize, height: f32) {
        let (column, row) = (index % self.columns, index / self.columns);
        let place = self.place(column, row);
        self.strips[place] = height;
        if column > 0 && column.is_multiple_of(CELLS) {
            let twin = self.place(column - 1, row) + 1;
            self.strips[twin] = height;
        }
    }

    /// Replaces each height with what `change` makes of its index and itself.
    pub fn update(&mut self, mut change: impl FnMut(usize, f32) -> f32) {
        (0..self.count()).for_each(|index| self.set(index, change(index, self[index])));
    }

    /// The heights at the corners of a cell, row by row.
    #[inline(always)]
    pub fn corners<R: Real>(&self, column: R, row: R) -> [[R; 2]; 2] {
        let (along, across) = self.in_strips(column, row);
        R::corners(&self.strips, WIDTH, along, across)
    }

    /// A hint that they are soon to be asked for.
    #[inline(always)]
    pub fn prefetch<R: Real>(&self, column: R, row: R) {
        let (along, across) = self.in_strips(column, row);
        R::prefetch_corners(&self.strips, WIDTH, along, across);
    }

    /// The row and column in the one long grid that the strips make, end to end.
    #[inline(always)]
    fn in_strips<R: Real>(&self, column: R, row: R) -> (R, R) {
        let strip = ((column + 0.5) * (1.0 / CELLS as f32)).whole_part();
        (strip * self.rows as i32 as f32 + row, column - strip * CELLS as f32)
    }

    fn place(&self, column: usize, row: usize) -> usize {
        (column / CELLS * self.rows + row) * WIDTH + column % CELLS
    }
}

impl Index<usize> for Heights {
    type Output = f32;

    fn index(&self, index: usize) -> &f32 {
        assert!(index < self.count());
        &self.strips[self.place(index % self.columns, index / self.columns)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_has_its_own_corners_whatever_the_width() {
        for (columns, rows) in (2..24).map(|columns| (columns, 4)).chain([(8192, 2), (2, 8192)]) {
            let numbers = || (0..columns * rows).map(|index| index as f32);
            let heights = Heights::new(columns, rows, numbers());
            assert!(heights.iter().eq(numbers()));
            for (column, row) in (0..columns - 1).flat_map(|x| (0..rows - 1).map(move |z| (x, z))) {
                let pair = |row: usize| [0, 1].map(|step| (row * columns + column + step) as f32);
                assert_eq!(heights.corners(column as f32, row as f32), [pair(row), pair(row + 1)]);
            }
        }
    }
}
