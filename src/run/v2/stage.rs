//! The sections of format 2, in order. Results are kept, not only the seed, so a run outlives the code and the
//! captures that made it.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{figure, ground, set, venue};
use crate::anim::feet::FeetMode;
use crate::frame::Record;
use crate::math::{Place, Vec2, Vec3};
use crate::run::container::{Fault, Layout, Sections, Tag, encode_named, ensure};
use crate::run::contents::Contents;
use crate::scene::Viewpoint;
use crate::stage::{Look, Member, Script, Stage};

const HEAD: Tag = *b"HEAD";
const SCRIPT: Tag = *b"TEXT";
const CAST: Tag = *b"CAST";
const MAX_HEAD_BYTES: usize = 8 << 20;
const MAX_SCRIPT_BYTES: usize = 256 << 20;
const MAX_MEMBER_BYTES: usize = 1024;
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
    sets: usize,
    walkers: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredViewpoint {
    time: f32,
    position: [f32; 3],
    look_at: [f32; 3],
    field_of_view: f32,
}

#[derive(Serialize, Deserialize)]
struct StoredScript {
    scene: String,
    brains: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    group: usize,
    index: u32,
    seed: u64,
    set: usize,
    brain: usize,
    height: f32,
    scale: f32,
    pace: f32,
    temperament: f32,
    variety: f32,
    /// In the order of its fields.
    manner: [f32; 17],
    /// Skin, hair, top, trousers and shoes.
    colours: [[u8; 3]; 5],
    /// x, z and yaw.
    start: [f32; 3],
    storey: f32,
    due: Option<u32>,
    hidden: bool,
}

/// `revision` is that of the simulation whose frames are to follow.
pub fn write(stage: &Stage, revision: u32, out: &mut impl Write) -> io::Result<()> {
    let viewpoint = |&Viewpoint { time, position, look_at, field_of_view }| StoredViewpoint {
        time,
        position: position.to_array(),
        look_at: look_at.to_array(),
        field_of_view,
    };
    let figures = stage.figures();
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
        sets: stage.sets.len(),
        walkers: stage.cast.len(),
    };
    let Script { scene, brains } = stage.script.clone();
    out.write_all(&encode_named(HEAD, &head)?)?;
    out.write_all(&encode_named(SCRIPT, &StoredScript { scene, brains })?)?;
    figures.iter().try_for_each(|figure| figure::write(figure, out))?;
    stage.sets.iter().try_for_each(|set| set::write(set, &figures, out))?;
    ground::write(stage, out)?;
    venue::write(stage.venue.as_deref(), stage.edges.as_ref(), out)?;
    out.write_all(&encode_named(CAST, &stage.cast.iter().map(StoredMember::of).collect::<Vec<_>>())?)
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Contents, Fault> {
    let head: Head = file.read_named(HEAD, MAX_HEAD_BYTES)?;
    ensure(
        head.walkers <= MAX_WALKERS && head.sets <= MAX_SETS && head.figures <= head.sets,
        "it has more walkers, clip sets or characters than a scene can",
    )?;
    let feet = FeetMode::ALL.into_iter().find(|mode| mode.name() == head.feet);
    let feet = feet.ok_or_else(|| Fault::Damaged("its feet are of no known mode".into()))?;
    let StoredScript { scene, brains } = file.read_named(SCRIPT, MAX_SCRIPT_BYTES)?;
    let figures =
        (0..head.figures).map(|_| figure::read(file).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
    let sets = (0..head.sets).map(|_| set::read(file, &figures)).collect::<Result<_, _>>()?;
    let (field, terrain, obstacles, goals) = ground::read(file)?;
    let (venue, edges) = venue::read(file, field)?;
    let cast: Vec<StoredMember> = file.read_named(CAST, 16 + head.walkers * MAX_MEMBER_BYTES)?;
    ensure(cast.len() == head.walkers, "its cast is not as large as it says")?;
    let viewpoint = |StoredViewpoint { time, position, look_at, field_of_view }| Viewpoint {
        time,
        position: Vec3::from_array(position),
        look_at: Vec3::from_array(look_at),
        field_of_view,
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
        field,
        terrain,
        venue: venue.map(Arc::new),
        edges,
        offset: head.offset,
        obstacles,
        cast: cast.into_iter().zip(0..).map(|(member, id)| member.with_id(id)).collect(),
        script: Script { scene, brains },
    };
    Ok(Contents {
        version: head.version,
        revision: head.revision,
        stage,
        layout: Layout::new(&head.channels, true)?,
    })
}

impl StoredMember {
    fn of(member: &Member) -> Self {
        let Member {
            id: _,
            group,
            index,
            seed,
            set,
            brain,
            height,
            scale,
            pace,
            temperament,
            variety,
            manner,
            look,
            start,
            storey,
            due,
            hidden,
        } = *member;
        let (Look { skin, hair, top, trousers, shoes }, manner) = (look, bytemuck::must_cast(manner));
        let (colours, start) =
            ([skin, hair, top, trousers, shoes], [start.position.x, start.position.z, start.yaw]);
        Self {
            group,
            index,
            seed,
            set,
            brain,
            height,
            scale,
            pace,
            temperament,
            variety,
            manner,
            colours,
            start,
            storey,
            due,
            hidden,
        }
    }

    fn with_id(self, id: u32) -> Member {
        let Self {
            group,
            index,
            seed,
            set,
            brain,
            height,
            scale,
            pace,
            temperament,
            variety,
            manner,
            colours,
            start,
            storey,
            due,
            hidden,
        } = self;
        let ([skin, hair, top, trousers, shoes], [x, z, yaw], manner) =
            (colours, start, bytemuck::must_cast(manner));
        let (look, start) =
            (Look { skin, hair, top, trousers, shoes }, Place { position: Vec2::new(x, z), yaw });
        Member {
            id,
            group,
            index,
            seed,
            set,
            brain,
            height,
            scale,
            pace,
            temperament,
            variety,
            manner,
            look,
            start,
            storey,
            due,
            hidden,
        }
    }
}
