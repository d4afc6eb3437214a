//! The sections of format 2, in order. Results are kept, not only the seed, so a run outlives the code and the
//! captures that made it.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{cast, directives, figure, ground, set, venue};
use crate::anim::feet::FeetMode;
use crate::anim::{Grip, Prop};
use crate::frame::Record;
use crate::math::Vec3;
use crate::run::checks::check_set;
use crate::run::container::{Fault, Layout, Sections, Tag, encode_named, ensure};
use crate::run::contents::Contents;
use crate::scene::Viewpoint;
use crate::stage::{Script, Stage};

const HEAD: Tag = *b"HEAD";
const SCRIPT: Tag = *b"TEXT";
const MAX_HEAD_BYTES: usize = 8 << 20;
const MAX_SCRIPT_BYTES: usize = 256 << 20;
const MAX_WALKERS: usize = 200_000;
const MAX_SETS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Head {
    version: String,
    revision: u32,
    channels: Vec<String>,
    name: String,
    seed: u64,
    seconds: f32,
    feet: String,
    groups: Vec<String>,
    camera: Vec<StoredViewpoint>,
    has_comings_and_goings: bool,
    offset: [f64; 3],
    /// How many of each follow.
    figures: usize,
    actors: usize,
    sets: usize,
    walkers: usize,
    walk_ons: usize,
    /// Each its joint and its grip. Their meshes follow the clip sets.
    props: Vec<(String, Option<String>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredViewpoint {
    time: f32,
    position: [f32; 3],
    look_at: [f32; 3],
    field_of_view: f32,
    gate: f32,
    roll: f32,
    is_absolute: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredScript {
    scene: String,
    brains: Vec<String>,
    directives: Vec<(u32, directives::Stored)>,
}

/// `revision` is that of the simulation whose frames are to follow.
pub fn write(stage: &Stage, revision: u32, out: &mut impl Write) -> io::Result<()> {
    let viewpoint =
        |&Viewpoint { time, position, look_at, field_of_view, gate, roll, is_absolute }| StoredViewpoint {
            time,
            position: position.to_array(),
            look_at: look_at.to_array(),
            field_of_view,
            gate,
            roll,
            is_absolute,
        };
    let (figures, actors) = (stage.figures(), stage.actors());
    let head = Head {
        version: env!("CARGO_PKG_VERSION").into(),
        revision,
        channels: Record::channel_names(),
        name: stage.name.clone(),
        seed: stage.seed,
        seconds: stage.seconds,
        feet: stage.feet.name().into(),
        groups: stage.groups.clone(),
        camera: stage.camera.iter().map(viewpoint).collect(),
        has_comings_and_goings: stage.has_comings_and_goings,
        offset: stage.offset,
        figures: figures.len(),
        actors: actors.len(),
        sets: stage.sets.len(),
        walkers: stage.cast.len(),
        walk_ons: stage.walk_ons,
        props: stage
            .props
            .iter()
            .map(|prop| (prop.joint.clone(), prop.grip.map(|grip| grip.name().into())))
            .collect(),
    };
    let Script { scene, brains, directives } = stage.script.clone();
    let directives = directives.into_iter().map(|(frame, own)| (frame, own.into())).collect();
    out.write_all(&encode_named(HEAD, &head)?)?;
    out.write_all(&encode_named(SCRIPT, &StoredScript { scene, brains, directives })?)?;
    figures.iter().try_for_each(|figure| figure::write(figure, out))?;
    actors
        .iter()
        .map(|actor| &***actor)
        .chain(&stage.sets)
        .try_for_each(|set| set::write(set, &figures, &actors, out))?;
    stage.props.iter().try_for_each(|prop| figure::write(&prop.figure, out))?;
    ground::write(stage, out)?;
    venue::write(stage.venue.as_deref(), stage.edges.as_ref(), out)?;
    cast::write(stage, out)
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Contents, Fault> {
    let head: Head = file.read_named(HEAD, MAX_HEAD_BYTES)?;
    ensure(
        head.walkers <= MAX_WALKERS
            && head.sets <= MAX_SETS
            && head.figures.max(head.actors) <= head.sets
            && head.props.len() <= Prop::MOST,
        "it has more walkers, clip sets, characters or props than a scene can",
    )?;
    let feet = FeetMode::ALL.into_iter().find(|mode| mode.name() == head.feet);
    let feet = feet.ok_or_else(|| Fault::Damaged("its feet are of no known mode".into()))?;
    let StoredScript { scene, brains, directives } = file.read_named(SCRIPT, MAX_SCRIPT_BYTES)?;
    let directives = directives.into_iter().map(|(frame, own)| (frame, own.into())).collect();
    let figures =
        (0..head.figures).map(|_| figure::read(file).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    let actor = |_| {
        let mut actor = set::read(file, &[], &[])?;
        check_set(&actor)?;
        actor.prepare();
        Ok(Arc::new(actor))
    };
    let actors = (0..head.actors).map(actor).collect::<Result<Vec<_>, Fault>>()?;
    let sets = (0..head.sets).map(|_| set::read(file, &figures, &actors)).collect::<Result<_, _>>()?;
    let prop = |(joint, grip): (String, Option<String>)| {
        let grip = Grip::ALL.into_iter().find(|known| grip.as_deref() == Some(known.name()));
        Ok(Prop { figure: Arc::new(figure::read(file)?), joint, grip })
    };
    let props = head.props.into_iter().map(prop).collect::<Result<_, Fault>>()?;
    let (field, terrain, obstacles, goals) = ground::read(file)?;
    let (venue, edges) = venue::read(file, field)?;
    let (cast, fates) = cast::read(file, head.walkers)?;
    let viewpoint =
        |StoredViewpoint { time, position, look_at, field_of_view, gate, roll, is_absolute }| Viewpoint {
            time,
            position: Vec3::from_array(position),
            look_at: Vec3::from_array(look_at),
            field_of_view,
            gate,
            roll,
            is_absolute,
        };
    let stage = Stage {
        name: head.name,
        seed: head.seed,
        seconds: head.seconds,
        feet,
        groups: head.groups,
        goals,
        camera: head.camera.into_iter().map(viewpoint).collect(),
        has_comings_and_goings: head.has_comings_and_goings,
        sets,
        props,
        field,
        terrain,
        venue: venue.map(Arc::new),
        edges,
        offset: head.offset,
        obstacles,
        cast,
        walk_ons: head.walk_ons,
        fates,
        script: Script { scene, brains, directives },
    };
    Ok(Contents {
        version: head.version,
        revision: head.revision,
        stage,
        layout: Layout::new(&head.channels, true, Layout::BLOCK)?,
    })
}
