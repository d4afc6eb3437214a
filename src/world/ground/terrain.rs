//! A grid of heights, bilinear between its points.

use super::heights::Heights;
use crate::anim::Ground;
use crate::math::{Real, Vec2, enter, inlined, ramp};
use crate::world::field::Field;
use crate::world::lattice::Lattice;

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
    pub heights: Heights,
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
        let heights = Heights::zeros(columns, rows);
        Self { origin: first * Self::SPACING, spacing: Self::SPACING, columns, rows, heights }
    }

    pub fn point(&self, column: usize, row: usize) -> Vec2 {
        self.lattice().point(column, row)
    }

    pub fn lattice(&self) -> Lattice {
        Lattice { origin: self.origin, spacing: self.spacing, columns: self.columns, rows: self.rows }
    }

    /// Which cell of a row of `points` holds a `position`, counted in points, and how far across it that is.
    #[inline(always)]
    pub fn cell<R: Real>(position: R, points: usize) -> (R, R) {
        let last = (points - 1) as i32 as f32;
        let position = position.within(0.0, last);
        let index = position.at_most(last - 1.0).whole_part();
        (index, position - index)
    }

    /// The row and column of the cell that holds a point, and how far across it that is.
    #[inline(always)]
    fn locate<R: Real>(&self, at: Vec2<R>) -> (R, R, Vec2<R>) {
        let at = (at - Vec2::splat(self.origin)) * R::from(1.0 / self.spacing);
        let ((column, x), (row, z)) = (Self::cell(at.x, self.columns), Self::cell(at.z, self.rows));
        (row, column, Vec2::new(x, z))
    }

    /// A hint that the height `at` these points is soon to be asked for.
    #[inline(always)]
    pub fn prefetch<R: Real>(&self, at: Vec2<R>) {
        let (row, column, _) = self.locate(at);
        self.heights.prefetch(column, row);
    }

    /// The rise per metre along x and z, over a stride rather than at a point so that it has no jumps.
    #[inline(always)]
    pub fn slope<R: Real>(&self, at: Vec2<R>) -> Vec2<R> {
        const REACH: f32 = 0.4;
        /// A change of slope over that reach, from the most that a hill has to the least that marks a cliff.
        const CLIFF: [f32; 2] = [0.6, 0.9];
        let rise = inlined!(|here: R, along: Vec2| {
            let (ahead, behind) =
                (self.height(at + Vec2::splat(along)), self.height(at - Vec2::splat(along)));
            let (up, down) = ((ahead - here) * (1.0 / REACH), (here - behind) * (1.0 / REACH));
            // The wall beside a walker is no part of the slope that it walks on.
            let gentler = up.magnitude().if_below(down.magnitude(), up, down).within(-1.0, 1.0);
            ((up + down) * 0.5).mix(gentler, ramp((up - down).magnitude(), CLIFF[0], CLIFF[1]))
        });
        enter!(R, {
            let here = self.height(at);
            Vec2::new(rise(here, Vec2::new(REACH, 0.0)), rise(here, Vec2::new(0.0, REACH)))
        })
    }
}

impl<R: Real> Ground<R> for Terrain {
    #[inline(always)]
    fn height(&self, at: Vec2<R>) -> R {
        enter!(R, {
            let (row, column, Vec2 { x, z }) = self.locate(at);
            let [near, far] = self.heights.corners(column, row);
            near[0].mix(near[1], x).mix(far[0].mix(far[1], x), z)
        })
    }
}
