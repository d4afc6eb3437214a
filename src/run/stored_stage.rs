//! The stage as a run stores it. Results are kept, not only the seed, so a run outlives the code and the
//! captures that made it.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::numbers::is_sound;
use super::section::{Fault, Sections, Tag, encode, ensure};
use super::{stored_figure, stored_ground, stored_set};
use crate::brain::Brain;
use crate::crowd::{Look, Member, Stage};
use crate::error::{Error, Result};
use crate::feet::FeetMode;
use crate::math::{Place, Vec2};
use crate::scene::{MAX_BODIES, Overrides, Scene};

const SCENE: Tag = *b"SCEN";
const BRAIN: Tag = *b"BRAN";
const CAST: Tag = *b"CAST";

const MAX_TEXT_BYTES: usize = 8 << 20;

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
    figures: u16,
    sets: u16,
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
    let Stage { scene, brains, sets, cast, .. } = stage;
    let figures = stage.figures();
    let stored = StoredScene {
        name: scene.name.clone(),
        text: scene.text.clone(),
        seed: scene.seed,
        agents: scene.agents(),
        seconds: scene.seconds,
        feet: FeetMode::ALL.iter().position(|&mode| mode == scene.feet).unwrap_or_default(),
        brains: brains.len() as u16,
        figures: figures.len() as u16,
        sets: sets.len() as u16,
    };
    out.write_all(&encode(SCENE, &stored)?)?;
    brains.iter().try_for_each(|brain| out.write_all(&encode(BRAIN, &brain.source)?))?;
    figures.iter().try_for_each(|figure| stored_figure::write(figure, out))?;
    sets.iter().try_for_each(|set| stored_set::write(set, &figures, out))?;
    stored_ground::write(stage, out)?;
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
    let StoredScene { name, text, seed, agents, seconds, feet, brains, figures, sets } =
        file.read(SCENE, MAX_TEXT_BYTES)?;
    let (seed, agents, seconds, feet) =
        (Some(seed), Some(agents), Some(seconds), FeetMode::ALL.get(feet).copied());
    let scene = Scene::parse_as(&name, &text)
        .and_then(|scene| scene.with(Overrides { seed, agents, seconds, feet, ..Overrides::default() }))
        .map_err(unreadable("scene"))?;
    ensure(
        usize::from(brains) <= scene.groups.len() && usize::from(sets) <= MAX_BODIES && figures <= sets,
        "it has more brains, clip sets or characters than a scene can",
    )?;
    let brain = |_| Brain::parse(&file.read::<String>(BRAIN, MAX_TEXT_BYTES)?).map_err(unreadable("brain"));
    let brains = (0..brains).map(brain).collect::<Result<Vec<_>, _>>()?;
    let figures =
        (0..figures).map(|_| stored_figure::read(file).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    let sets = (0..sets).map(|_| stored_set::read(file, &figures)).collect::<Result<Vec<_>, _>>()?;
    let (field, terrain, obstacles) = stored_ground::read(file, &scene)?;
    let routes = Stage::route(&scene, field, &obstacles).map_err(unreadable("scene"))?;
    let cast = read_cast(file, &scene)?;
    let is_cast = |member: &Member| member.set < sets.len() && member.brain < brains.len();
    ensure(cast.iter().all(is_cast), "a walker has no clip set or no brain")?;
    Ok(Stage { scene, brains, sets, field, terrain, obstacles, routes, cast, warnings: Vec::new() })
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
