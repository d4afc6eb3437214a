//! The stage as a run stores it. Results are kept, not only the seed, so a run outlives the code and the
//! captures that made it.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use super::numbers::{from_bits, is_sound, to_bits};
use super::section::{Fault, Sections, Tag, encode, ensure};
use super::stored_set;
use super::table::Table;
use crate::brain::Brain;
use crate::crowd::{Look, Member, Stage};
use crate::error::Result;
use crate::math::Vec2;
use crate::scene::Scene;
use crate::world::{Field, Terrain};

const SCENE: Tag = *b"SCEN";
const BRAIN: Tag = *b"BRAN";
const GROUND: Tag = *b"GRND";
const HEIGHTS: Tag = *b"HGTS";
const CAST: Tag = *b"CAST";

const MAX_TEXT_BYTES: usize = 8 << 20;
/// Along either side of the terrain. The largest field needs about 6,000.
const MAX_POINTS: usize = 8192;
const ROWS_PER_SECTION: usize = 256;

#[derive(Serialize, Deserialize)]
struct StoredGround {
    half_field: [f32; 2],
    origin: [f32; 2],
    spacing: f32,
    columns: usize,
    rows: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    scale: f32,
    pace: f32,
    temperament: f32,
    colours: [[u8; 3]; 5],
}

pub fn write(stage: &Stage, out: &mut impl Write) -> io::Result<()> {
    let Stage { scene, brain, set, field, terrain, cast } = stage;
    out.write_all(&encode(SCENE, &scene.to_toml())?)?;
    out.write_all(&encode(BRAIN, &brain.source)?)?;
    stored_set::write(set, out)?;
    write_ground(field, terrain, out)?;
    let member = |&Member { id: _, scale, pace, temperament, look }: &Member| {
        let Look { skin, hair, top, trousers, shoes } = look;
        StoredMember { scale, pace, temperament, colours: [skin, hair, top, trousers, shoes] }
    };
    out.write_all(&encode(CAST, &cast.iter().map(member).collect::<Vec<_>>())?)
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Stage, Fault> {
    let scene = read_text(file, SCENE, "scene", Scene::parse)?;
    let brain = read_text(file, BRAIN, "brain", Brain::parse)?;
    let set = stored_set::read(file)?;
    let (field, terrain) = read_ground(file)?;
    let cast = read_cast(file, scene.agents as usize)?;
    Ok(Stage { scene, brain, set, field, terrain, cast })
}

fn read_text<T>(
    file: &mut Sections<impl Read + Seek>,
    tag: Tag,
    what: &str,
    parse: fn(&str) -> Result<T>,
) -> Result<T, Fault> {
    let text: String = file.read(tag, MAX_TEXT_BYTES)?;
    parse(&text).map_err(|error| Fault::Damaged(format!("its {what} cannot be read: {error}")))
}

fn write_ground(field: &Field, terrain: &Terrain, out: &mut impl Write) -> io::Result<()> {
    let &Terrain { origin, spacing, columns, rows, ref heights } = terrain;
    let [half_field, origin] = [field.half_size, origin].map(|point| [point.x, point.z]);
    out.write_all(&encode(GROUND, &StoredGround { half_field, origin, spacing, columns, rows })?)?;
    for band in heights.chunks(columns * ROWS_PER_SECTION) {
        let mut table = Table::default();
        band.chunks(columns).for_each(|row| table.push(row.iter().copied().map(to_bits)));
        out.write_all(&encode(HEIGHTS, &table)?)?;
    }
    Ok(())
}

fn read_ground(file: &mut Sections<impl Read + Seek>) -> Result<(Field, Terrain), Fault> {
    let StoredGround { half_field, origin, spacing, columns, rows } = file.read(GROUND, 64)?;
    let sides = Field::MIN_SIDE..=Field::MAX_SIDE;
    ensure(half_field.iter().all(|half| sides.contains(&(2.0 * half))), "its field is out of range")?;
    let is_grid = [columns, rows].iter().all(|points| (2..=MAX_POINTS).contains(points))
        && (0.01..=1.0).contains(&spacing)
        && origin.into_iter().all(is_sound);
    ensure(is_grid, "its terrain is out of range")?;
    let mut heights = Vec::new();
    for first in (0..rows).step_by(ROWS_PER_SECTION) {
        let count = ROWS_PER_SECTION.min(rows - first);
        let table: Table = file.read(HEIGHTS, Table::limit(count, columns))?;
        for bits in table.unpack(count, columns)? {
            heights.push(from_bits(bits)?);
        }
    }
    let [half_size, origin] = [half_field, origin].map(|[x, z]| Vec2::new(x, z));
    Ok((Field { centre: Vec2::ZERO, half_size }, Terrain { origin, spacing, columns, rows, heights }))
}

fn read_cast(file: &mut Sections<impl Read + Seek>, agents: usize) -> Result<Vec<Member>, Fault> {
    let stored: Vec<StoredMember> = file.read(CAST, 16 + agents * size_of::<StoredMember>())?;
    ensure(stored.len() == agents, "its cast is not its scene's")?;
    let member = |(id, StoredMember { scale, pace, temperament, colours })| {
        let sound = (0.1..=10.0).contains(&scale) && (0.0..=20.0).contains(&pace) && is_sound(temperament);
        ensure(sound, "a walker's traits are out of range")?;
        let [skin, hair, top, trousers, shoes] = colours;
        Ok(Member { id, scale, pace, temperament, look: Look { skin, hair, top, trousers, shoes } })
    };
    (0..).zip(stored).map(member).collect()
}
