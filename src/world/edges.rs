//! Where the ground has an edge or a crease, so that a foot cannot be set down just anywhere.

use super::field::Field;
use super::ground::Terrain;
use super::lattice::Lattice;
use crate::math::{Real, Vec2};

/// Metres round each edge within which a step is planned.
const REACH: f32 = 0.3;
/// Metres by which a point of a terrain is off the line through its neighbours, twice over, at a crease of 8°.
const CREASE: f32 = 0.035;

/// As seen from above: an edge on one storey counts for all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Edges {
    pub lattice: Lattice,
    /// A bit for each point, the first lowest.
    pub bits: Vec<u8>,
}

impl Edges {
    /// `points` are indices into the `lattice`.
    pub fn around(lattice: Lattice, points: impl Iterator<Item = usize>) -> Self {
        let (mut bits, reach) =
            (vec![0; lattice.count().div_ceil(8)], (REACH / lattice.spacing + 0.01) as usize);
        let span = |middle: usize, count: usize| middle.saturating_sub(reach)..count.min(middle + reach + 1);
        for point in points {
            for row in span(point / lattice.columns, lattice.rows) {
                for index in span(point % lattice.columns, lattice.columns)
                    .map(|column| row * lattice.columns + column)
                {
                    bits[index / 8] |= 1 << (index % 8);
                }
            }
        }
        Self { lattice, bits }
    }

    /// None if a `terrain` is smooth within the `field`.
    pub fn of(terrain: &Terrain, field: Field) -> Option<Self> {
        let (lattice, heights) = (terrain.lattice(), &terrain.heights);
        let bends = |point: usize, heading: usize| {
            let [one, other] = [heading, heading + 2].map(|heading| heights[lattice.beside(point, heading)]);
            (one + other - 2.0 * heights[point]).magnitude() > CREASE
        };
        let inside = lattice.within(field.grown(-terrain.spacing)).map(|(point, _)| point);
        let mut creases = inside.filter(|&point| bends(point, 0) || bends(point, 1)).peekable();
        creases.peek().is_some().then(|| Self::around(lattice, creases))
    }

    #[inline]
    pub fn are_near(&self, at: Vec2) -> bool {
        self.lattice.nearest(at).is_some_and(|index| self.bits[index / 8] >> (index % 8) & 1 == 1)
    }

    /// Whether they are near any part of a straight way.
    pub fn are_along(&self, from: Vec2, to: Vec2) -> bool {
        let parts = ((to - from).length() / (2.0 * REACH)) as u32 + 1;
        (0..=parts).any(|part| self.are_near(from.mix(to, part as f32 / parts as f32)))
    }
}
