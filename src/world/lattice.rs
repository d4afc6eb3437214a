//! The points at which routes are worked out.

use super::Field;
use crate::math::{Real, Vec2};

/// Metres between points. Even the coarsest diagonal is shorter than a body is wide, so two neighbouring
/// points with room for a body never have a wall between them.
const SPACING: std::ops::RangeInclusive<f32> = 0.1..=0.25;
/// A field is covered finely as long as this many points will do.
const THRIFT: f32 = 400_000.0;

/// It overhangs the field, so every point inside the field has all its eight neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    origin: Vec2,
    pub spacing: f32,
    pub columns: usize,
    rows: usize,
}

impl Lattice {
    pub fn over(field: Field) -> Self {
        let spacing = (field.area() / THRIFT).sqrt().within(*SPACING.start(), *SPACING.end());
        let [x, z] = [field.half_size.x, field.half_size.z].map(|half| libm::ceilf(half / spacing) + 1.0);
        let [columns, rows] = [x, z].map(|cells| 2 * cells as usize + 1);
        Self { origin: field.centre - Vec2::new(x, z) * spacing, spacing, columns, rows }
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn point(&self, index: usize) -> Vec2 {
        self.origin + Vec2::new((index % self.columns) as f32, (index / self.columns) as f32) * self.spacing
    }

    /// The points inside `area`, row after row.
    pub fn within(self, area: Field) -> impl Iterator<Item = usize> + Clone {
        let [low, high] = [area.low(), area.high()].map(|corner| (corner - self.origin) / self.spacing);
        let span = |low: f32, high: f32, points: usize| {
            libm::ceilf(low) as usize..((high + 1.0) as usize).min(points)
        };
        let columns = span(low.x, high.x, self.columns);
        span(low.z, high.z, self.rows)
            .flat_map(move |row| columns.clone().map(move |column| row * self.columns + column))
    }
}
