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
use crate::error::{Error, Result};
use crate::feet::FeetMode;
use crate::math::{Place, Vec2};
use crate::scene::{Overrides, Scene};
use crate::world::{Field, Obstacles, Terrain};

const SCENE: Tag = *b"SCEN";
const BRAIN: Tag = *b"BRAN";
const GROUND: Tag = *b"GRND";
const HEIGHTS: Tag = *b"HGTS";
const CAST: Tag = *b"CAST";

const MAX_TEXT_BYTES: usize = 8 << 20;
/// Along either side of the terrain. The largest field needs about 6,000.
const MAX_POINTS: usize = 8192;
const ROWS_PER_SECTION: usize = 256;

/// The scene as it was written, and the settings that flags may have replaced.
#[derive(Serialize, Deserialize)]
struct StoredScene {
    name: String,
    text: String,
    seed: u64,
    agents: u32,
    seconds: f32,
    feet: usize,
    /// How many of each follow.
    brains: u16,
    sets: u16,
}

#[derive(Serialize, Deserialize)]
struct StoredGround {
    centre: [f32; 2],
    half_field: [f32; 2],
    origin: [f32; 2],
    spacing: f32,
    columns: usize,
    rows: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    set: u16,
    brain: u16,
    height: f32,
    scale: f32,
    pace: f32,
    temperament: f32,
    colours: [[u8; 3]; 5],
    /// x, z and yaw.
    start: [f32; 3],
    due: Option<u32>,
}

pub fn write(stage: &Stage, out: &mut impl Write) -> io::Result<()> {
    let Stage { scene, brains, sets, field, terrain, cast, .. } = stage;
    let stored = StoredScene {
        name: scene.name.clone(),
        text: scene.text.clone(),
        seed: scene.seed,
        agents: scene.agents(),
        seconds: scene.seconds,
        feet: FeetMode::ALL.iter().position(|&mode| mode == scene.feet).unwrap_or_default(),
        brains: brains.len() as u16,
        sets: sets.len() as u16,
    };
    out.write_all(&encode(SCENE, &stored)?)?;
    brains.iter().try_for_each(|brain| out.write_all(&encode(BRAIN, &brain.source)?))?;
    sets.iter().try_for_each(|set| stored_set::write(set, out))?;
    write_ground(field, terrain, out)?;
    let member = |&Member { set, brain, height, scale, pace, temperament, look, start, due, .. }: &Member| {
        let Look { skin, hair, top, trousers, shoes } = look;
        let (colours, start) =
            ([skin, hair, top, trousers, shoes], [start.position.x, start.position.z, start.yaw]);
        StoredMember {
            set: set as u16,
            brain: brain as u16,
            height,
            scale,
            pace,
            temperament,
            colours,
            start,
            due,
        }
    };
    out.write_all(&encode(CAST, &cast.iter().map(member).collect::<Vec<_>>())?)
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Stage, Fault> {
    let unreadable = |what| move |error: Error| Fault::Damaged(format!("its {what} cannot be read: {error}"));
    let StoredScene { name, text, seed, agents, seconds, feet, brains, sets } =
        file.read(SCENE, MAX_TEXT_BYTES)?;
    let (seed, agents, seconds, feet) =
        (Some(seed), Some(agents), Some(seconds), FeetMode::ALL.get(feet).copied());
    let scene = Scene::parse_as(&name, &text)
        .and_then(|scene| scene.with(Overrides { seed, agents, seconds, feet, ..Overrides::default() }))
        .map_err(unreadable("scene"))?;
    ensure(
        usize::from(brains.max(sets)) <= scene.groups.len(),
        "it has more brains or clip sets than groups",
    )?;
    let brain = |_| Brain::parse(&file.read::<String>(BRAIN, MAX_TEXT_BYTES)?).map_err(unreadable("brain"));
    let brains = (0..brains).map(brain).collect::<Result<Vec<_>, _>>()?;
    let sets = (0..sets).map(|_| stored_set::read(file)).collect::<Result<Vec<_>, _>>()?;
    let (field, terrain) = read_ground(file)?;
    let obstacles = Obstacles::new(scene.obstacles.clone(), Vec::new());
    let routes = Stage::route(&scene, field, &obstacles).map_err(unreadable("scene"))?;
    let cast = read_cast(file, &scene)?;
    let is_cast = |member: &Member| member.set < sets.len() && member.brain < brains.len();
    ensure(cast.iter().all(is_cast), "a walker has no clip set or no brain")?;
    Ok(Stage { scene, brains, sets, field, terrain, obstacles, routes, cast, warnings: Vec::new() })
}

fn write_ground(field: &Field, terrain: &Terrain, out: &mut impl Write) -> io::Result<()> {
    let &Terrain { origin, spacing, columns, rows, ref heights } = terrain;
    let [centre, half_field, origin] =
        [field.centre, field.half_size, origin].map(|point| [point.x, point.z]);
    out.write_all(&encode(GROUND, &StoredGround { centre, half_field, origin, spacing, columns, rows })?)?;
    for band in heights.chunks(columns * ROWS_PER_SECTION) {
        let mut table = Table::default();
        band.chunks(columns).for_each(|row| table.push(row.iter().copied().map(to_bits)));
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
    let [centre, half_size, origin] = [centre, half_field, origin].map(|[x, z]| Vec2::new(x, z));
    Ok((Field { centre, half_size }, Terrain { origin, spacing, columns, rows, heights }))
}

fn read_cast(file: &mut Sections<impl Read + Seek>, scene: &Scene) -> Result<Vec<Member>, Fault> {
    let agents = scene.agents() as usize;
    let stored: Vec<StoredMember> = file.read(CAST, 16 + agents * size_of::<StoredMember>())?;
    ensure(stored.len() == agents, "its cast is not its scene's")?;
    let member = |(member, stored): (Member, StoredMember)| {
        let StoredMember { set, brain, height, scale, pace, temperament, colours, start, due } = stored;
        let sound = [height, scale].iter().all(|size| (0.1..=10.0).contains(size))
            && (0.0..=20.0).contains(&pace)
            && start.into_iter().chain([temperament]).all(is_sound)
            && due.is_some() == scene.groups[member.group].flow.is_some();
        ensure(sound, "a walker's traits are out of range")?;
        let ([skin, hair, top, trousers, shoes], [x, z, yaw]) = (colours, start);
        let (look, start) =
            (Look { skin, hair, top, trousers, shoes }, Place { position: Vec2::new(x, z), yaw });
        Ok(Member {
            set: set.into(),
            brain: brain.into(),
            height,
            scale,
            pace,
            temperament,
            look,
            start,
            due,
            ..member
        })
    };
    Member::roster(scene).zip(stored).map(member).collect()
}
