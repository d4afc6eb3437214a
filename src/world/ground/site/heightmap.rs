//! Ground from the shades of a PNG.

use std::io::Cursor;

use super::mesh::SEAM;
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::field::Field;
use crate::world::ground::terrain::Terrain;

/// The image as seen from above: x to the right and z downwards, with its corner pixels on the extent's corners.
pub struct Heightmap {
    pub extent: Field,
    heights: [f32; 2],
    info: png::OutputInfo,
    pixels: Vec<u8>,
}

impl Heightmap {
    pub fn decode(bytes: &[u8], extent: Field, heights: [f32; 2]) -> Result<Self> {
        let unreadable = |error: png::DecodingError| {
            Error::new(format!("this is not a readable PNG: {error}")).mend("save it as a 16-bit grey PNG")
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        let size = reader.output_buffer_size().filter(|&size| size <= MAX_BYTES).ok_or_else(|| {
            let limit = MAX_BYTES >> 20;
            Error::new(format!("{width} by {height} pixels unpack to more than the limit of {limit} MiB"))
                .mend("scale the image down: the ground has four points to the metre")
        })?;
        let mut pixels = vec![0; size];
        let info = reader.next_frame(&mut pixels).map_err(unreadable)?;
        if info.width < 2 || info.height < 2 {
            return Err(Error::new("a heightmap needs at least 2 by 2 pixels"));
        }
        Ok(Self { extent, heights, info, pixels })
    }

    /// Sets the points of `terrain` that have ground.
    pub fn sample(&self, terrain: &mut Terrain) {
        for (index, at) in terrain.lattice().within(self.extent.grown(SEAM)) {
            let (from_corner, size) = (at - self.extent.low(), self.extent.half_size * 2.0);
            if let Some(shade) = self.shade(Vec2::new(from_corner.x / size.x, from_corner.z / size.z)) {
                terrain.heights.set(index, self.heights[0].mix(self.heights[1], shade));
            }
        }
    }

    /// Bilinear, at shares of the image's sides.
    fn shade(&self, at: Vec2) -> Option<f32> {
        let cell = |share: f32, pixels: u32| {
            let (index, across) = Terrain::cell(share * (pixels - 1) as f32, pixels as usize);
            (index as usize, across)
        };
        let ((column, x), (row, z)) = (cell(at.x, self.info.width), cell(at.z, self.info.height));
        let along = |row: usize| Some(self.pixel(column, row)?.mix(self.pixel(column + 1, row)?, x));
        Some(along(row)?.mix(along(row + 1)?, z))
    }

    /// The first channel, from 0 to 1. None where the image is mostly transparent.
    fn pixel(&self, column: usize, row: usize) -> Option<f32> {
        let (channels, bytes) = (self.info.color_type.samples(), self.info.bit_depth as usize / 8);
        let channel = |channel: usize| {
            let first = row * self.info.line_size + (column * channels + channel) * bytes;
            // A byte said twice is the same share of 16 bits.
            f32::from(u16::from_be_bytes([self.pixels[first], self.pixels[first + bytes - 1]])) / 65535.0
        };
        (channels % 2 == 1 || channel(channels - 1) >= 0.5).then(|| channel(0))
    }
}

/// Of a mesh or image file, and of all that is unpacked from one.
pub const MAX_BYTES: usize = 256 << 20;
