//! Square grids of points, numbered row after row.

use std::ops::{Range, RangeInclusive};

use super::field::Field;
use super::segment::Segment;
use crate::math::{Real, Vec2};

/// Metres between a route's points. Even the coarsest diagonal is shorter than a body is wide, so two
/// neighbours with room for a body never have a wall between them.
const SPACING: RangeInclusive<f32> = 0.1..=0.25;
/// A field is covered finely as long as this many points will do.
const THRIFT: f32 = 400_000.0;

/// Steps in x and z. Each is a quarter turn on from the last, the way that an outline goes round a lone cell.
const HEADINGS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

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
        Self::spaced(field, (field.area() / THRIFT).sqrt().within(*SPACING.start(), *SPACING.end()))
    }

    /// The same at any `spacing`.
    pub fn spaced(field: Field, spacing: f32) -> Self {
        let [x, z] = [field.half_size.x, field.half_size.z].map(|half| libm::ceilf(half / spacing) + 1.0);
        let [columns, rows] = [x, z].map(|cells| 2 * cells as usize + 1);
        Self { origin: field.centre - Vec2::new(x, z) * spacing, spacing, columns, rows }
    }

    /// The index of the point that is nearest `at`, if that is within the lattice.
    #[inline]
    pub fn nearest(&self, at: Vec2) -> Option<usize> {
        let Vec2 { x, z } = (at - self.origin) / self.spacing + Vec2::new(0.5, 0.5);
        let (column, row) = (x as i32 as usize, z as i32 as usize);
        (x >= 0.0 && z >= 0.0 && column < self.columns && row < self.rows)
            .then(|| row * self.columns + column)
    }

    pub fn place(&self, index: usize) -> Vec2 {
        self.point(index % self.columns, index / self.columns)
    }

    /// The index of the point that is one of the [`HEADINGS`] on from another, which is not on the rim.
    #[inline]
    pub fn beside(&self, index: usize, heading: usize) -> usize {
        let [x, z] = HEADINGS[heading % 4];
        index.wrapping_add_signed(z as isize * self.columns as isize + x as isize)
    }

    pub fn is_on_rim(&self, index: usize) -> bool {
        !(1..self.columns - 1).contains(&(index % self.columns))
            || !(1..self.rows - 1).contains(&(index / self.columns))
    }

    /// From a point to the middle of its cell's side on a `heading`.
    pub fn towards_side(&self, heading: usize) -> Vec2 {
        let [x, z] = HEADINGS[heading % 4].map(|part| part as f32 * 0.5 * self.spacing);
        Vec2::new(x, z)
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
        self.points(rows.map(move |row| (row, columns.clone())))
    }

    /// The same for the points inside a closed `outline` or within `reach` of it, and a few more.
    pub fn near(self, outline: &[Vec2], reach: f32) -> impl Iterator<Item = (usize, Vec2)> {
        self.points(self.spans_near(outline, reach))
    }

    /// Those points as rows, each with its columns. A long thin shape that lies aslant has few of the points in its
    /// bounding box, so each row goes only as far as the sides that pass it.
    pub fn spans_near(self, outline: &[Vec2], reach: f32) -> impl Iterator<Item = (usize, Range<usize>)> {
        let bounds = Field::around(outline.iter().copied()).expect("outlines have points").grown(reach);
        let [columns, rows] = self.spans(bounds);
        // Far more than rounding can move a point, here or in the caller's own test.
        let reach = reach + 1e-5 * (1.0 + bounds.centre.length() + bounds.half_size.length());
        rows.map(move |row| {
            let (z, mut low, mut high) = (self.point(0, row).z, f32::MAX, f32::MIN);
            for Segment { from, to, .. } in Segment::ring(outline) {
                let (near, far) = if from.z <= to.z { (from, to) } else { (to, from) };
                if near.z <= z + reach && far.z >= z - reach {
                    let at = |z: f32| near.x.mix(far.x, (z - near.z) / (far.z - near.z));
                    let first = if near.z < z - reach { at(z - reach) } else { near.x };
                    let last = if far.z > z + reach { at(z + reach) } else { far.x };
                    (low, high) = (low.at_most(first).at_most(last), high.at_least(first).at_least(last));
                }
            }
            let [first, last] = [low - reach, high + reach].map(|x| (x - self.origin.x) / self.spacing);
            (row, columns.start.max(libm::ceilf(first) as usize)..columns.end.min((last + 1.0) as usize))
        })
    }

    fn points(
        self,
        spans: impl Iterator<Item = (usize, Range<usize>)>,
    ) -> impl Iterator<Item = (usize, Vec2)> {
        let point = move |column: usize, row: usize| (row * self.columns + column, self.point(column, row));
        spans.flat_map(move |(row, columns)| columns.map(move |column| point(column, row)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LATTICE: Lattice =
        Lattice { origin: Vec2::new(1490.0, -10.0), spacing: 0.25, columns: 81, rows: 81 };

    #[test]
    fn a_sliver_costs_its_length_and_not_its_bounding_box() {
        let sliver = [(1490.0, -10.0), (1510.0, 10.0), (1510.0, 9.99)].map(|(x, z)| Vec2::new(x, z));
        assert_eq!(LATTICE.near(&sliver, 1e-3).count(), 81);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_point_in_or_beside_an_outline_is_passed_over(
            corners in prop::collection::vec((-20..100, -20..100, prop_oneof![Just(0.0), -2e-3f32..2e-3, 0f32..1.0]), 2..7),
            reach in prop::sample::select(&[1e-3_f32, 0.125]),
        ) {
            let place = |&(x, z, off): &(i32, i32, f32)| LATTICE.origin + Vec2::new(x as f32 - off, z as f32 + off) * 0.25;
            let outline: Vec<Vec2> = corners.iter().map(place).collect();
            let is_wanted = |&(_, at): &(usize, Vec2)| {
                Segment::ring(&outline).map(|side| side.winding(at)).sum::<i32>() != 0
                    || Segment::ring(&outline).any(|side| side.gap(at).distance <= reach)
            };
            let all = LATTICE.within(Field::around(outline.iter().copied()).unwrap().grown(reach));
            prop_assert!(LATTICE.near(&outline, reach).filter(is_wanted).eq(all.filter(is_wanted)));
        }
    }
}
