//! The sections of format 1, in order.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::sync::Arc;

use serde::Deserialize;

use super::{figure, scene, set};
use crate::anim::feet::FeetMode;
use crate::math::{Place, Vec2};
use crate::run::checks::checked_obstacles;
use crate::run::container::{Fault, Layout, Sections, ensure, read_heights};
use crate::run::contents::Contents;
use crate::stage::{Look, Member, Script, Stage};
use crate::world::{Field, Terrain};

const MAX_TEXT_BYTES: usize = 8 << 20;
const MAX_SETS: u16 = 256;
const MAX_WALKERS: u32 = 200_000;
const MAX_ROUGH_BYTES: usize = 16 + 9 * 2_000_000;
const FEET: [FeetMode; 4] = [FeetMode::Off, FeetMode::Ankle, FeetMode::Inertial, FeetMode::Plant];

/// The parts of a record in order, each with its count of channels.
const PARTS: [(&str, usize); 3] = [("root", 3), ("action", 1), ("phase", 1)];
const LAYER: [(&str, usize); 3] = [("layer clip", 1), ("layer time", 1), ("layer weight", 1)];
const STEPS: [(&str, usize); 5] =
    [("lean", 3), ("landing room", 1), ("footing", 12), ("pelvis position", 3), ("pelvis rotation", 3)];
const LEG: [(&str, usize); 5] = [("hip", 3), ("knee", 1), ("ankle", 3), ("toes", 1), ("foot state", 1)];
const REST: [(&str, usize); 3] = [("hip drop", 1), ("purpose", 1), ("tint", 2)];
const SENSES: &str = "edge edge_bearing obstacle obstacle_bearing room open_side errand goal_bearing goal_distance \
    opening headway squeeze threat threat_time threat_side threat_ahead density flow slope own_speed action \
    action_time walked stood held_up age gestured heard heard_pitch heard_bearing whim mood temperament quirk pace";

/// The scene as it was written, and the settings that flags may have replaced.
#[derive(Deserialize)]
struct SceneV1 {
    name: String,
    text: String,
    seed: u64,
    agents: u32,
    seconds: f32,
    feet: usize,
    /// How many of each follow.
    brains: u16,
    figures: u16,
    sets: u16,
}

#[derive(Deserialize)]
struct GroundV1 {
    centre: [f32; 2],
    half_field: [f32; 2],
    origin: [f32; 2],
    spacing: f32,
    columns: usize,
    rows: usize,
}

#[derive(Deserialize)]
struct MemberV1 {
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

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Contents, Fault> {
    let version = file.read(*b"VERS", 64)?;
    let SceneV1 { name, text, seed, agents, seconds, feet, brains, figures, sets } =
        file.read(*b"SCEN", MAX_TEXT_BYTES)?;
    ensure(
        brains <= MAX_SETS && sets <= MAX_SETS && figures <= sets && (1..=MAX_WALKERS).contains(&agents),
        "it has more walkers, brains, clip sets or characters than a scene can",
    )?;
    let scene = scene::read(&text, seed, agents).zip(FEET.get(feet));
    let (scene, &feet) = scene.ok_or_else(|| Fault::Damaged("its scene cannot be read".into()))?;
    let brains = (0..brains).map(|_| file.read(*b"BRAN", MAX_TEXT_BYTES)).collect::<Result<_, _>>()?;
    let figures = (0..figures).map(|_| figure::read(file).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    let sets = (0..sets).map(|_| set::read(file, &figures)).collect::<Result<_, _>>()?;

    let GroundV1 { centre, half_field, origin, spacing, columns, rows } = file.read(*b"GRND", 64)?;
    let heights = read_heights(file, columns, rows)?;
    let rough: Vec<Vec<[f32; 2]>> =
        if file.is_at(*b"RUFF")? { file.read(*b"RUFF", MAX_ROUGH_BYTES)? } else { Vec::new() };
    let rough = rough.into_iter().map(|outline| outline.into_iter().map(point).collect()).collect();

    let members: Vec<MemberV1> = file.read(*b"CAST", 16 + agents as usize * size_of::<MemberV1>())?;
    ensure(members.len() == scene.roster.len(), "its cast is not its scene's")?;
    let cast: Vec<Member> =
        members.into_iter().zip(scene.roster).map(|(own, listed)| own.convert(listed)).collect();
    let stage = Stage {
        name: scene.name.unwrap_or(name),
        seed,
        seconds,
        feet,
        groups: scene.groups,
        has_comings_and_goings: scene.goals.iter().any(|goal| goal.is_exit)
            || cast.iter().any(|member| member.due.is_some()),
        goals: scene.goals,
        camera: scene.camera,
        sets,
        props: Vec::new(),
        field: Field { centre: point(centre), half_size: point(half_field) },
        terrain: Terrain { origin: point(origin), spacing, columns, rows, heights },
        venue: None,
        edges: None,
        offset: [0.0; 3],
        obstacles: checked_obstacles(scene.obstacles, rough, Vec::new())?,
        cast,
        walk_ons: 0,
        fates: Vec::new(),
        script: Script { scene: text, brains, directives: Vec::new() },
    };
    Ok(Contents { version, revision: 1, stage, layout: Layout::new(&channels(), false, 128)? })
}

impl MemberV1 {
    /// `listed` is what its scene says of it.
    fn convert(self, listed: Member) -> Member {
        let Self { set, brain, height, scale, pace, temperament, colours, start: [x, z, yaw], due } = self;
        let [skin, hair, top, trousers, shoes] = colours;
        let (look, start) =
            (Look { skin, hair, top, trousers, shoes }, Place { position: Vec2::new(x, z), yaw });
        Member {
            set: set.into(),
            brain: brain.into(),
            height,
            scale,
            pace,
            temperament,
            look,
            start,
            due,
            ..listed
        }
    }
}

fn point([x, z]: [f32; 2]) -> Vec2 {
    Vec2::new(x, z)
}

/// Under the names that later formats give them.
fn channels() -> Vec<String> {
    let parts = [&PARTS[..], &LAYER, &LAYER, &LAYER, &LAYER, &STEPS, &LEG, &LEG, &REST].concat();
    let (mut counts, mut names) = (BTreeMap::<_, usize>::new(), Vec::new());
    for (part, count) in parts {
        let before = counts.entry(part).or_default();
        names.extend((*before..*before + count).map(|place| format!("{part}.{place}")));
        *before += count;
    }
    names.into_iter().chain(SENSES.split(' ').map(|sense| format!("sense.{sense}"))).collect()
}
