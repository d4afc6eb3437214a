//! A venue as columns of solid spans, which do not care how its faces were joined or wound.

use std::ops::Range;

use rerecast::{Aabb3d, AreaType, HeightfieldBuilder};

use super::model::Venue;
use super::surface::too_many_layers;
use crate::error::{Error, Result};
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::lattice::Lattice;

/// Metres across a column, and to which heights are rounded up.
pub const CELL: f32 = 0.1;
pub const GRAIN: f32 = 0.005;
/// Of triangles in columns. It bounds the time that a heap of huge faces can take.
const MAX_WORK: f64 = 2e8;
/// Tops within so many grains of each other are one, and it is the later [`Top`].
const SAME_TOP: u16 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    Steep,
    Gentle,
    Shunned,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: f32,
    pub high: f32,
    /// Where the next one up begins.
    pub ceiling: f32,
    pub top: Top,
}

pub struct Voxels {
    /// The middles of the columns. Those on its rim are empty.
    pub lattice: Lattice,
    /// Column after column, each from the bottom up.
    pub spans: Vec<Span>,
    starts: Vec<u32>,
}

impl Voxels {
    pub fn new(venue: &Venue, field: Field) -> Result<Self> {
        // Modellers put walls on round numbers, which are here the middles of columns and not their sides.
        let centre =
            Vec2::new(libm::roundf(field.centre.x / CELL), libm::roundf(field.centre.z / CELL)) * CELL;
        let (lattice, [low, high]) = (Lattice::spaced(Field { centre, ..field }, CELL), venue.corners);
        if venue.mesh.triangles().map(|corners| work(corners, field)).sum::<f64>() > MAX_WORK {
            return Err(too_many_layers());
        }
        let half = Vec2::new(0.5, 0.5) * CELL;
        let (min, max) = (
            (lattice.origin - half).at_height(low.y - 1.0),
            (lattice.place(lattice.count() - 1) + half).at_height(high.y + 1.0),
        );
        let aabb = Aabb3d { min: min.to_array().into(), max: max.to_array().into() };
        let failure =
            |error: &dyn std::fmt::Display| Error::new(format!("the set's floors cannot be found: {error}"));
        let mut solid = HeightfieldBuilder { aabb, cell_size: CELL, cell_height: GRAIN }
            .build()
            .map_err(|error| failure(&error))?;
        let gentlest = libm::cosf(venue.limits.steepest.to_radians());
        for (part, &is_shunned) in venue.mesh.parts.iter().zip(&venue.shunned) {
            for corners @ [a, b, c] in part.triangles.iter().map(|&triangle| venue.mesh.corners(triangle)) {
                let is_gentle = (b - a).cross(c - a).normalized().y.magnitude() >= gentlest;
                let top = if is_shunned {
                    Top::Shunned
                } else if is_gentle {
                    Top::Gentle
                } else {
                    Top::Steep
                };
                solid
                    .rasterize_triangle(
                        corners.map(|corner| corner.to_array().into()),
                        AreaType(top as u8),
                        SAME_TOP,
                    )
                    .map_err(|error| failure(&error))?;
            }
        }
        let (mut spans, mut starts, height) =
            (Vec::new(), vec![0], |grains: u16| min.y + f32::from(grains) * GRAIN);
        for cell in 0..lattice.count() {
            let lowest = solid.span_key_at((cell % lattice.columns) as u16, (cell / lattice.columns) as u16);
            let column = std::iter::successors(lowest.filter(|_| !lattice.is_on_rim(cell)), |&key| {
                solid.span(key).next
            });
            spans.extend(column.map(|key| solid.span(key)).map(|span| Span {
                low: height(span.min),
                high: height(span.max),
                ceiling: span.next.map_or(f32::INFINITY, |above| height(solid.span(above).min)),
                top: [Top::Steep, Top::Gentle, Top::Shunned][usize::from(span.area.0)],
            }));
            starts.push(spans.len() as u32);
        }
        Ok(Self { lattice, spans, starts })
    }

    pub fn indices(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    pub fn column(&self, cell: usize) -> &[Span] {
        &self.spans[self.indices(cell)]
    }

    /// The four columns beside one that is not empty.
    pub fn around(&self, cell: usize) -> [&[Span]; 4] {
        [0, 1, 2, 3].map(|heading| self.column(self.lattice.beside(cell, heading)))
    }

    /// Whether the top of a `span` is not too steep. A bevel on the edge of a tread is not.
    pub fn is_gentle(&self, cell: usize, span: &Span) -> bool {
        /// Metres.
        const BEVEL: f32 = 0.06;
        let borders = |other: &Span| other.top == Top::Gentle && (other.high - span.high).magnitude() < BEVEL;
        span.top == Top::Gentle
            || span.top == Top::Steep && self.around(cell).into_iter().flatten().any(borders)
    }
}

/// About how many columns of the `field` a triangle lies in.
fn work([a, b, c]: [Vec3; 3], field: Field) -> f64 {
    let [a, b, c] = [a, b, c].map(Vec3::flat);
    let area = (0.5 * (b - a).dot((c - a).left()).magnitude()).at_most(field.area());
    let length = (b - a).length().at_least((c - a).length()).at_most(2.0 * field.half_size.length());
    f64::from(area / (CELL * CELL) + length / CELL)
}
