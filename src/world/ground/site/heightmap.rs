//! Ground from the shades of an image.

use super::mesh::SEAM;
use super::placement::Placement;
use crate::import::ground::Shades;
use crate::math::{Real, Vec2};
use crate::world::field::Field;
use crate::world::ground::terrain::Terrain;

/// The image as seen from above: x to the right and z downwards, with its corner pixels on the extent's corners.
pub struct Heightmap {
    pub extent: Field,
    shades: Shades,
    /// The height of black, and the metres from there to white.
    black: f32,
    rise: f32,
}

impl Heightmap {
    /// `heights` are those of black and white. With none, the samples are themselves heights.
    pub fn new(shades: Shades, extent: Field, heights: Option<[f32; 2]>, placement: &Placement) -> Self {
        let (black, rise) = match heights {
            Some([black, white]) => (black, white - black),
            None => (0.0, (placement.scale * shades.white) as f32),
        };
        Self { extent, shades, black: (f64::from(black) + placement.offset[1]) as f32, rise }
    }

    /// Sets the points of `terrain` that have ground.
    pub fn sample(&self, terrain: &mut Terrain) {
        for (index, at) in terrain.lattice().within(self.extent.grown(SEAM)) {
            let (from_corner, size) = (at - self.extent.low(), self.extent.half_size * 2.0);
            if let Some(shade) = self.shade(Vec2::new(from_corner.x / size.x, from_corner.z / size.z)) {
                terrain.heights.set(index, self.black + self.rise * shade);
            }
        }
    }

    /// Bilinear, at shares of the image's sides.
    fn shade(&self, at: Vec2) -> Option<f32> {
        let cell = |share: f32, pixels: usize| {
            let (index, across) = Terrain::cell(share * (pixels - 1) as f32, pixels);
            // In a row of over 2^24 pixels, a float can round past the last.
            ((index as usize).min(pixels - 2), across)
        };
        let ((column, x), (row, z)) = (cell(at.x, self.shades.width), cell(at.z, self.shades.height));
        let along =
            |row: usize| Some(self.shades.get(column, row)?.mix(self.shades.get(column + 1, row)?, x));
        Some(along(row)?.mix(along(row + 1)?, z))
    }
}
