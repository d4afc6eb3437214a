//! The tables `[terrain]` and `[set]`, and the ground that they ask for.

use std::path::PathBuf;

use super::choices::Named;
use super::places::{metres, rectangle_by_corners_or_size};
use super::table::{Origin, Quantity, Table, Value};
use crate::error::{Error, Result};
use crate::import::extension;
use crate::import::ground::{MESHES, TIFFS};
use crate::math::Real;
use crate::world::{Field, Landform, Limits, Placement, Up};

const KINDS: [&str; 4] = ["flat", "waves", "heightmap", "mesh"];
const SLOPE: Quantity<f32> = Quantity { key: "slope", meaning: "a number of degrees", range: 0.0..=30.0 };
const STEEPEST: Quantity<f32> = Quantity { key: "steepest", range: 1.0..=45.0, ..SLOPE };
const WAVELENGTH: Quantity<f32> = metres("wavelength", 4.0, 200.0);
const HEIGHTS: Quantity<f32> = metres("heights", -12_000.0, 12_000.0);
const STEP_HEIGHT: Quantity<f32> = metres("step_height", 0.02, 0.28);
const HEAD_ROOM: Quantity<f32> = metres("head_room", 1.5, 5.0);
const SCALE: Quantity<f32> = metres("scale", 1e-4, 1e3);

#[derive(Clone, Debug, PartialEq)]
pub struct Landscape {
    pub(super) source: Source,
    pub placement: Placement,
    /// Whether the scene says which way is up.
    pub(super) states_up: bool,
    /// Degrees beyond which ground is an obstacle.
    pub(super) steepest: f32,
    pub(super) origin: Origin,
}

/// Files are named as the scene names them.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Landform(Landform),
    Heightmap { file: PathBuf, extent: Field, heights: Option<[f32; 2]> },
    Mesh { file: PathBuf },
    Set { file: PathBuf, limits: Limits, leave_out: Vec<Named>, walk_round: Vec<Named> },
}

impl Default for Landscape {
    fn default() -> Self {
        Self {
            source: Source::Landform(Landform::Flat),
            placement: Placement::AS_IT_IS,
            states_up: false,
            steepest: 25.0,
            origin: Origin::default(),
        }
    }
}

impl Landscape {
    pub(super) fn read(table: &Table) -> Result<Self> {
        let file = table.text("file")?.map(PathBuf::from);
        let format = file.as_deref().map(extension);
        let is_tiff = format.as_deref().is_some_and(|format| TIFFS.contains(&format));
        let kind = match (table.choice("kind", &KINDS)?, format.as_deref()) {
            (Some(kind), _) => KINDS[kind],
            (None, None) => "waves",
            (None, Some(format)) if is_tiff || format == "png" => "heightmap",
            (None, Some(format)) if MESHES.contains(&format) => "mesh",
            (None, Some(_)) => {
                let error = Error::new("ground cannot be read from this kind of `file`")
                    .mend("name a .obj, .gltf, .glb or .fbx mesh, or a .png or .tif heightmap");
                return Err(table.need("file", "")?.blame(error));
            }
        };
        let allow = |keys: &[&str]| table.allow(&[&["kind", STEEPEST.key], keys].concat());
        let file = |example: &str| table.need("file", example).map(|_| file.unwrap_or_default());
        let source = match kind {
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
                allow(&["file", "size", "centre", "box", HEIGHTS.key, SCALE.key, "offset"])?;
                table.keep_apart(SCALE.key, HEIGHTS.key, "it is for a TIFF whose samples are heights")?;
                let (file, extent) = (file("\"ground.png\"")?, rectangle_by_corners_or_size(table)?);
                let range =
                    if is_tiff { table.get(HEIGHTS.key) } else { Some(table.need(HEIGHTS.key, "[0, 5]")?) };
                Source::Heightmap { file, extent, heights: range.map(heights).transpose()? }
            }
            _ => {
                allow(&["file", SCALE.key, "up", "offset"])?;
                Source::Mesh { file: file("\"ground.obj\"")? }
            }
        };
        let usual = Self::default();
        let steepest = table.real(&STEEPEST)?.unwrap_or(match source {
            // Waves are asked for in order to be walked.
            Source::Landform(Landform::Waves { slope, .. }) => usual.steepest.at_least(slope),
            _ => usual.steepest,
        });
        let origin = table.get("file").map_or(usual.origin, |file| file.origin());
        Ok(Self {
            source,
            placement: placement(table)?,
            states_up: table.get("up").is_some(),
            steepest,
            origin,
        })
    }

    pub(super) fn read_set(table: &Table) -> Result<Self> {
        table.allow(&[
            "file",
            SCALE.key,
            "up",
            "offset",
            STEP_HEIGHT.key,
            HEAD_ROOM.key,
            STEEPEST.key,
            "leave_out",
            "walk_round",
        ])?;
        let (origin, file) =
            (table.need("file", "\"station.obj\"")?.origin(), table.text("file")?.unwrap_or_default().into());
        let name = |value: Value| {
            let name = value
                .as_text()
                .ok_or_else(|| value.refuse("the name of an object in quotes, or a list of them"))?;
            Ok(Named { name: name.into(), origin: Some(value.origin()) })
        };
        let names = |key: &str| {
            table
                .get(key)
                .map_or_else(Vec::new, Value::one_or_more)
                .into_iter()
                .map(name)
                .collect::<Result<_>>()
        };
        // Any steeper, and a slope could not be told from stairs.
        let steepest =
            table.real(&Quantity { range: 1.0..=35.0, ..STEEPEST })?.unwrap_or(Self::default().steepest);
        let limits = Limits {
            step_height: table.real(&STEP_HEIGHT)?.unwrap_or(0.25),
            head_room: table.real(&HEAD_ROOM)?.unwrap_or(1.9),
            steepest,
        };
        let source =
            Source::Set { file, limits, leave_out: names("leave_out")?, walk_round: names("walk_round")? };
        Ok(Self {
            source,
            placement: placement(table)?,
            states_up: table.get("up").is_some(),
            steepest,
            origin,
        })
    }

    /// As the scene writes it.
    pub(super) fn table(&self) -> &'static str {
        if matches!(self.source, Source::Set { .. }) { "[set]" } else { "[terrain]" }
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

fn heights(range: Value) -> Result<[f32; 2]> {
    let [black, white] =
        range.as_pair().ok_or_else(|| range.refuse("the metres of black and white, as in `[0, 5]`"))?;
    Ok([black.real(&HEIGHTS)?, white.real(&HEIGHTS)?])
}

fn placement(table: &Table) -> Result<Placement> {
    // In 32 bits, a scale of 0.01 would be out by a hand's breadth at survey coordinates.
    let scale = table.read(SCALE.key, |value| value.real(&SCALE).map(|_| value.as_number()))?.flatten();
    let up = table.choice("up", &["Y", "Z"])?.map_or(Up::Y, |up| [Up::Y, Up::Z][up]);
    Ok(Placement {
        scale: scale.unwrap_or(1.0),
        up,
        offset: table.read("offset", offset)?.unwrap_or_default(),
    })
}

fn offset(value: Value) -> Result<[f64; 3]> {
    let most = Placement::MAX_OFFSET;
    let metres = |part: Value| part.as_number().filter(|metres| metres.abs() <= most);
    match value.one_or_more().into_iter().map(metres).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) => Ok([x, y, z]),
        Some(&[x, z]) => Ok([x, 0.0, z]),
        _ => Err(value.refuse(&format!("`[x, y, z]` or `[x, z]` in metres from -{most} to {most}"))),
    }
}
