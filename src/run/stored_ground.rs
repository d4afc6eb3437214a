//! The ground as a run stores it, so that the heightmap or mesh that it came from is not needed again.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use super::numbers::{from_bits, is_sound, to_bits};
use super::section::{Fault, Sections, Tag, encode, ensure};
use super::table::Table;
use crate::crowd::Stage;
use crate::math::Vec2;
use crate::scene::Scene;
use crate::world::{Field, Heights, Obstacles, Terrain, rough};

const GROUND: Tag = *b"GRND";
const HEIGHTS: Tag = *b"HGTS";
const ROUGH: Tag = *b"RUFF";

/// Along either side of the terrain. The largest field needs about 6,000.
const MAX_POINTS: usize = 8192;
const ROWS_PER_SECTION: usize = 256;

#[derive(Serialize, Deserialize)]
struct StoredGround {
    centre: [f32; 2],
    half_field: [f32; 2],
    origin: [f32; 2],
    spacing: f32,
    columns: usize,
    rows: usize,
}

pub fn write(stage: &Stage, out: &mut impl Write) -> io::Result<()> {
    write_ground(&stage.field, &stage.terrain, out)?;
    if stage.scene.terrain.may_be_rough() {
        let pairs = |outline: &Vec<Vec2>| outline.iter().map(|point| [point.x, point.z]).collect::<Vec<_>>();
        out.write_all(&encode(ROUGH, &stage.obstacles.rough().iter().map(pairs).collect::<Vec<_>>())?)?;
    }
    Ok(())
}

pub fn read(
    file: &mut Sections<impl Read + Seek>,
    scene: &Scene,
) -> Result<(Field, Terrain, Obstacles), Fault> {
    let (field, terrain) = read_ground(file)?;
    let mut outlines: Vec<Vec<[f32; 2]>> = Vec::new();
    if scene.terrain.may_be_rough() {
        outlines = file.read(ROUGH, 16 + 9 * rough::MAX_SIDES)?;
    }
    let is_outline =
        |points: &Vec<[f32; 2]>| points.len() >= 3 && points.iter().flatten().all(|&x| is_sound(x));
    ensure(outlines.iter().all(is_outline), "an outline of its steep ground is out of range")?;
    let points = |outline: Vec<[f32; 2]>| outline.into_iter().map(|[x, z]| Vec2::new(x, z)).collect();
    Ok((field, terrain, Obstacles::new(scene.obstacles.clone(), outlines.into_iter().map(points).collect())))
}

fn write_ground(field: &Field, terrain: &Terrain, out: &mut impl Write) -> io::Result<()> {
    let &Terrain { origin, spacing, columns, rows, ref heights } = terrain;
    let [centre, half_field, origin] =
        [field.centre, field.half_size, origin].map(|point| [point.x, point.z]);
    out.write_all(&encode(GROUND, &StoredGround { centre, half_field, origin, spacing, columns, rows })?)?;
    for first in (0..rows).step_by(ROWS_PER_SECTION) {
        let mut table = Table::default();
        (first..rows).take(ROWS_PER_SECTION).for_each(|row| table.push(heights.row(row).map(to_bits)));
        out.write_all(&encode(HEIGHTS, &table)?)?;
    }
    Ok(())
}

fn read_ground(file: &mut Sections<impl Read + Seek>) -> Result<(Field, Terrain), Fault> {
    let StoredGround { centre, half_field, origin, spacing, columns, rows } = file.read(GROUND, 64)?;
    let sides = 0.5..=Field::MAX_SIDE;
    ensure(half_field.iter().all(|half| sides.contains(&(2.0 * half))), "its field is out of range")?;
    let is_grid = [columns, rows].iter().all(|points| (2..=MAX_POINTS).contains(points))
        && (0.01..=1.0).contains(&spacing)
        && origin.into_iter().chain(centre).all(is_sound);
    ensure(is_grid, "its terrain is out of range")?;
    let mut heights = Vec::new();
    for first in (0..rows).step_by(ROWS_PER_SECTION) {
        let count = ROWS_PER_SECTION.min(rows - first);
        let table: Table = file.read(HEIGHTS, Table::limit(count, columns))?;
        for bits in table.unpack(count, columns)? {
            heights.push(from_bits(bits)?);
        }
    }
    let heights = Heights::new(columns, rows, heights);
    let [centre, half_size, origin] = [centre, half_field, origin].map(|[x, z]| Vec2::new(x, z));
    Ok((Field { centre, half_size }, Terrain { origin, spacing, columns, rows, heights }))
}
