//! A grid of heights, bilinear between its points.

use super::Field;
use super::lattice::Lattice;
use crate::feet::Ground;
use crate::math::{Real, Vec2, ramp};

/// The one surface that feet stand on, the picture shows and exports carry. Its edge heights continue
/// outwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The point with the least x and z.
    pub origin: Vec2,
    /// Metres between points.
    pub spacing: f32,
    /// Points along x: at least two.
    pub columns: usize,
    /// Points along z: at least two.
    pub rows: usize,
    /// Row after row.
    pub heights: Vec<f32>,
}

impl Terrain {
    /// Metres between the points of a new terrain.
    pub const SPACING: f32 = 0.25;
    /// Metres of ground beyond the field, for feet that swing past its edge and for the picture.
    pub const MARGIN: f32 = 4.0;

    /// At height zero under `field` and its margin, with points on whole spacings from the origin.
    pub fn level(field: Field) -> Self {
        let covered = field.grown(Self::MARGIN);
        let (low, high) = (covered.low() / Self::SPACING, covered.high() / Self::SPACING);
        let first = Vec2::new(libm::floorf(low.x), libm::floorf(low.z));
        let [columns, rows] =
            [high.x - first.x, high.z - first.z].map(|cells| libm::ceilf(cells) as usize + 1);
        let heights = vec![0.0; columns * rows];
        Self { origin: first * Self::SPACING, spacing: Self::SPACING, columns, rows, heights }
    }

    pub fn point(&self, column: usize, row: usize) -> Vec2 {
        self.lattice().point(column, row)
    }

    pub(super) fn lattice(&self) -> Lattice {
        Lattice { origin: self.origin, spacing: self.spacing, columns: self.columns, rows: self.rows }
    }

    /// Which cell of a row of `points` holds a `position`, counted in points, and how far across it that is.
    #[inline]
    pub(super) fn cell(position: f32, points: usize) -> (usize, f32) {
        let position = position.within(0.0, (points - 1) as f32);
        let index = (position as usize).min(points - 2);
        (index, position - index as f32)
    }

    /// The rise per metre along x and z, over a stride rather than at a point so that it has no jumps.
    pub fn slope(&self, at: Vec2) -> Vec2 {
        const REACH: f32 = 0.4;
        /// A change of slope over that reach, from the most that a hill has to the least that marks a cliff.
        const CLIFF: [f32; 2] = [0.6, 0.9];
        let here = self.height(at);
        let rise = |along: Vec2| {
            let (ahead, behind) = (self.height(at + along), self.height(at - along));
            let (up, down) = ((ahead - here) / REACH, (here - behind) / REACH);
            // The wall beside a walker is no part of the slope that it walks on.
            let gentler = up.magnitude().if_below(down.magnitude(), up, down).within(-1.0, 1.0);
            let mean = (ahead - behind) / (2.0 * REACH);
            mean.mix(gentler, ramp((up - down).magnitude(), CLIFF[0], CLIFF[1]))
        };
        Vec2::new(rise(Vec2::new(REACH, 0.0)), rise(Vec2::new(0.0, REACH)))
    }
}

impl Ground for Terrain {
    #[inline]
    fn height(&self, at: Vec2) -> f32 {
        let cell = |metres: f32, points: usize| Self::cell(metres / self.spacing, points);
        let (column, x) = cell(at.x - self.origin.x, self.columns);
        let (row, z) = cell(at.z - self.origin.z, self.rows);
        let corners = &self.heights[row * self.columns + column..][..self.columns + 2];
        corners[0].mix(corners[1], x).mix(corners[self.columns].mix(corners[self.columns + 1], x), z)
    }
}
