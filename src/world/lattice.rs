//! Square grids of points, numbered row after row.

use std::ops::{Range, RangeInclusive};

use super::field::Field;
use crate::math::{Real, Vec2};

/// Metres between a route's points. Even the coarsest diagonal is shorter than a body is wide, so two
/// neighbours with room for a body never have a wall between them.
const SPACING: RangeInclusive<f32> = 0.1..=0.25;
/// A field is covered finely as long as this many points will do.
const THRIFT: f32 = 400_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub origin: Vec2,
    pub spacing: f32,
    pub columns: usize,
    pub rows: usize,
}

impl Lattice {
    /// For routes. It overhangs the field, so every point inside has all its eight neighbours.
    pub fn over(field: Field) -> Self {
        let spacing = (field.area() / THRIFT).sqrt().within(*SPACING.start(), *SPACING.end());
        let [x, z] = [field.half_size.x, field.half_size.z].map(|half| libm::ceilf(half / spacing) + 1.0);
        let [columns, rows] = [x, z].map(|cells| 2 * cells as usize + 1);
        Self { origin: field.centre - Vec2::new(x, z) * spacing, spacing, columns, rows }
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn point(&self, column: usize, row: usize) -> Vec2 {
        self.origin + Vec2::new(column as f32, row as f32) * self.spacing
    }

    /// The columns and rows of the points inside `area`.
    pub fn spans(&self, area: Field) -> [Range<usize>; 2] {
        let [low, high] = [area.low(), area.high()].map(|corner| (corner - self.origin) / self.spacing);
        [(low.x, high.x, self.columns), (low.z, high.z, self.rows)]
            .map(|(low, high, points)| libm::ceilf(low) as usize..((high + 1.0) as usize).min(points))
    }

    /// The index and place of each point inside `area`, row after row.
    pub fn within(self, area: Field) -> impl Iterator<Item = (usize, Vec2)> {
        let [columns, rows] = self.spans(area);
        let point = move |column: usize, row: usize| (row * self.columns + column, self.point(column, row));
        rows.flat_map(move |row| columns.clone().map(move |column| point(column, row)))
    }
}
