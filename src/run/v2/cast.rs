//! Everyone who takes part, as a run stores them.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use crate::math::{Place, Vec2};
use crate::run::container::{Fault, Sections, Tag, encode, encode_named, ensure};
use crate::stage::{Fate, Look, Member, Stage};

const CAST: Tag = *b"CAST";
const FATES: Tag = *b"FATE";
const MAX_MEMBER_BYTES: usize = 1024;

#[derive(Serialize, Deserialize)]
struct StoredMember {
    group: usize,
    index: u32,
    party: u32,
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
    prop: Option<usize>,
    /// x, z and yaw.
    start: [f32; 3],
    storey: f32,
    due: Option<u32>,
    hidden: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Fate")]
enum FateForm {
    Kept,
    Recast,
    Resumed(u32),
    New,
}

#[derive(Serialize, Deserialize)]
struct StoredFate(#[serde(with = "FateForm")] Fate);

pub fn write(stage: &Stage, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&encode_named(CAST, &stage.cast.iter().map(StoredMember::of).collect::<Vec<_>>())?)?;
    out.write_all(&encode(FATES, &stage.fates.iter().copied().map(StoredFate).collect::<Vec<_>>())?)
}

pub fn read(
    file: &mut Sections<impl Read + Seek>,
    walkers: usize,
) -> Result<(Vec<Member>, Vec<Fate>), Fault> {
    let cast: Vec<StoredMember> = file.read_named(CAST, 16 + walkers * MAX_MEMBER_BYTES)?;
    let fates: Vec<StoredFate> = file.read(FATES, 16 + walkers * size_of::<Fate>())?;
    ensure(
        cast.len() == walkers && [0, walkers].contains(&fates.len()),
        "its cast is not as large as it says",
    )?;
    let cast = cast.into_iter().zip(0..).map(|(member, id)| member.with_id(id));
    Ok((cast.collect(), fates.into_iter().map(|fate| fate.0).collect()))
}

impl StoredMember {
    fn of(member: &Member) -> Self {
        let Look { skin, hair, top, trousers, shoes } = member.look;
        Self {
            group: member.group,
            index: member.index,
            party: member.party,
            seed: member.seed,
            set: member.set,
            brain: member.brain,
            height: member.height,
            scale: member.scale,
            pace: member.pace,
            temperament: member.temperament,
            variety: member.variety,
            manner: bytemuck::must_cast(member.manner),
            colours: [skin, hair, top, trousers, shoes],
            prop: member.prop,
            start: [member.start.position.x, member.start.position.z, member.start.yaw],
            storey: member.storey,
            due: member.due,
            hidden: member.hidden,
        }
    }

    fn with_id(self, id: u32) -> Member {
        let ([skin, hair, top, trousers, shoes], [x, z, yaw]) = (self.colours, self.start);
        Member {
            id,
            group: self.group,
            index: self.index,
            party: self.party,
            seed: self.seed,
            set: self.set,
            brain: self.brain,
            height: self.height,
            scale: self.scale,
            pace: self.pace,
            temperament: self.temperament,
            variety: self.variety,
            manner: bytemuck::must_cast(self.manner),
            look: Look { skin, hair, top, trousers, shoes },
            prop: self.prop,
            start: Place { position: Vec2::new(x, z), yaw },
            storey: self.storey,
            due: self.due,
            hidden: self.hidden,
        }
    }
}
