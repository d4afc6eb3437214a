//! The table `[terrain]`, and the ground that it asks for.

use std::path::PathBuf;

use super::places::{REACH, metres, rectangle_by_corners_or_size};
use super::table::{Origin, Quantity, Table};
use crate::error::Result;
use crate::math::Real;
use crate::world::{Field, Landform};

const KINDS: [&str; 4] = ["flat", "waves", "heightmap", "mesh"];
const SLOPE: Quantity<f32> = Quantity { key: "slope", meaning: "a number of degrees", range: 0.0..=30.0 };
const STEEPEST: Quantity<f32> = Quantity { key: "steepest", range: 1.0..=45.0, ..SLOPE };
const WAVELENGTH: Quantity<f32> = metres("wavelength", 4.0, 200.0);
const HEIGHTS: Quantity<f32> = metres("heights", -REACH, REACH);
const SCALE: Quantity<f32> = metres("scale", 1e-4, 1e3);

#[derive(Clone, Debug, PartialEq)]
pub struct Landscape {
    pub(super) source: Source,
    /// Degrees beyond which ground is an obstacle.
    pub(super) steepest: f32,
    pub(super) origin: Origin,
}

/// Files are named as the scene names them.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Landform(Landform),
    Heightmap { file: PathBuf, extent: Field, heights: [f32; 2] },
    Mesh { file: PathBuf, scale: f32 },
}

impl Default for Landscape {
    fn default() -> Self {
        Self { source: Source::Landform(Landform::Flat), steepest: 25.0, origin: Origin::default() }
    }
}

impl Landscape {
    pub(super) fn read(table: &Table) -> Result<Self> {
        let file = table.text("file")?.map(PathBuf::from);
        let implied = match &file {
            Some(file) if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) => {
                "heightmap"
            }
            Some(_) => "mesh",
            None => "waves",
        };
        let allow = |keys: &[&str]| table.allow(&[&["kind", STEEPEST.key], keys].concat());
        let file = |example: &str| table.need("file", example).map(|_| file.unwrap_or_default());
        let source = match table.choice("kind", &KINDS)?.map_or(implied, |kind| KINDS[kind]) {
            "flat" => table.allow(&["kind"]).map(|()| Source::Landform(Landform::Flat))?,
            "waves" => {
                allow(&[SLOPE.key, WAVELENGTH.key])?;
                let (slope, wavelength) = (table.real(&SLOPE)?, table.real(&WAVELENGTH)?);
                Source::Landform(Landform::Waves {
                    slope: slope.unwrap_or(11.0),
                    wavelength: wavelength.unwrap_or(22.0),
                })
            }
            "heightmap" => {
                allow(&["file", "size", "centre", "box", HEIGHTS.key])?;
                let (file, extent) = (file("\"ground.png\"")?, rectangle_by_corners_or_size(table)?);
                let range = table.need(HEIGHTS.key, "[0, 5]")?;
                let [black, white] = range
                    .as_pair()
                    .ok_or_else(|| range.refuse("the metres of black and white, as in `[0, 5]`"))?;
                Source::Heightmap { file, extent, heights: [black.real(&HEIGHTS)?, white.real(&HEIGHTS)?] }
            }
            _ => {
                allow(&["file", SCALE.key])?;
                Source::Mesh { file: file("\"ground.obj\"")?, scale: table.real(&SCALE)?.unwrap_or(1.0) }
            }
        };
        let usual = Self::default();
        let steepest = table.real(&STEEPEST)?.unwrap_or(match source {
            // Waves are asked for in order to be walked.
            Source::Landform(Landform::Waves { slope, .. }) => usual.steepest.at_least(slope),
            _ => usual.steepest,
        });
        Ok(Self { source, steepest, origin: table.get("file").map_or(usual.origin, |file| file.origin()) })
    }

    /// Whether some of the ground may be too steep to walk, or absent.
    pub fn may_be_rough(&self) -> bool {
        match self.source {
            Source::Landform(Landform::Flat) => false,
            Source::Landform(Landform::Waves { slope, .. }) => slope > self.steepest,
            _ => true,
        }
    }
}
