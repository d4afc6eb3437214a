//! The baked actions as a run stores them.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::numbers;
use super::numbers::Numbers;
use crate::anim::figure::Figure;
use crate::anim::{
    ActionSet, ArmJoints, Carriage, Clip, ClipKind, Footfall, Joint, Key, LegJoints, MAX_JOINTS, Rig, Roles,
    Side, Skeleton,
};
use crate::math::{Quat, Vec3};
use crate::run::container::{Fault, Sections, Table, Tag, encode, encode_named, ensure};

const SET: Tag = *b"ACTS";
const LEG: Tag = *b"LEGS";
const KEYS: Tag = *b"KEYS";
const UPPER: Tag = *b"UPPR";

const MAX_SET_BYTES: usize = 2 << 20;
/// In all clips together: 256 MiB, or about 6,000 steps on 31 joints.
const MAX_NUMBERS: usize = 1 << 26;

#[derive(Serialize, Deserialize)]
struct StoredSet {
    name: String,
    synthetic: bool,
    credit: String,
    /// Among those of the run.
    figure: Option<usize>,
    actor: Option<usize>,
    joints: Vec<StoredJoint>,
    /// Waist, chest and head.
    trunk: [usize; 3],
    arms: [[usize; 3]; 2],
    legs: [[usize; 4]; 2],
    clips: Vec<StoredClip>,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredJoint {
    name: String,
    parent: Option<usize>,
    offset: [f32; 3],
    tip: Option<[f32; 3]>,
}

#[derive(Serialize, Deserialize)]
struct StoredClip {
    name: String,
    kind: String,
    support: String,
    speed: f32,
    turn_rate: f32,
    cadence: f32,
    /// Each x, z and yaw.
    spots: [[f32; 3]; 2],
    keys: usize,
    is_borrowed: bool,
    flight: f32,
    /// Each its time, whether it is the right foot's, and its spot.
    footfalls: Vec<(f32, bool, [f32; 3])>,
}

pub fn write(
    set: &ActionSet,
    figures: &[&Arc<Figure>],
    actors: &[&Arc<ActionSet>],
    out: &mut impl Write,
) -> io::Result<()> {
    let ActionSet {
        name,
        synthetic,
        credit,
        rig: Rig { skeleton, roles, leg },
        figure,
        actor,
        clips,
        notes,
        carriage: _,
    } = set;
    let joint = |joint: &Joint| StoredJoint {
        name: joint.name.clone(),
        parent: joint.parent,
        offset: joint.offset.to_array(),
        tip: joint.tip.map(Vec3::to_array),
    };
    let clip = |clip: &Clip| StoredClip {
        name: clip.name.clone(),
        kind: clip.kind.name().into(),
        support: clip.support.name().into(),
        keys: clip.keys.len(),
        speed: clip.speed,
        turn_rate: clip.turn_rate,
        cadence: clip.cadence,
        spots: bytemuck::must_cast(clip.spots),
        is_borrowed: clip.is_borrowed,
        flight: clip.flight,
        footfalls: (clip.footfalls.iter())
            .map(|own| (own.time, own.side == Side::Right, bytemuck::must_cast(own.spot)))
            .collect(),
    };
    let stored = StoredSet {
        name: name.clone(),
        synthetic: *synthetic,
        credit: credit.clone(),
        figure: figure.as_ref().and_then(|own| figures.iter().position(|figure| Arc::ptr_eq(figure, own))),
        actor: actor.as_ref().and_then(|own| actors.iter().position(|actor| Arc::ptr_eq(actor, own))),
        joints: skeleton.joints.iter().map(joint).collect(),
        trunk: [roles.waist, roles.chest, roles.head],
        arms: roles.arms.map(|arm| [arm.shoulder, arm.elbow, arm.wrist]),
        legs: roles.legs.map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]),
        clips: clips.iter().map(clip).collect(),
        notes: notes.clone(),
    };
    if !stored.is_within_limit() {
        return Err(io::Error::other("the clip set is too large for a run"));
    }
    out.write_all(&encode_named(SET, &stored)?)?;
    out.write_all(&encode(LEG, &numbers::pack([*leg].into_iter()))?)?;
    for clip in clips {
        let upper = (0..clip.keys.len()).map(|key| clip.upper_at(key).to_vec());
        out.write_all(&encode(KEYS, &numbers::pack(clip.keys.iter().copied()))?)?;
        out.write_all(&encode(UPPER, &numbers::pack(upper))?)?;
    }
    Ok(())
}

pub fn read(
    file: &mut Sections<impl Read + Seek>,
    figures: &[Arc<Figure>],
    actors: &[Arc<ActionSet>],
) -> Result<ActionSet, Fault> {
    let stored: StoredSet = file.read_named(SET, MAX_SET_BYTES)?;
    ensure(stored.is_within_limit(), "its clip set is larger than one can be")?;
    let StoredSet { name, synthetic, credit, figure, actor, joints, trunk, arms, legs, clips, notes } =
        stored;
    ensure(figure.is_none_or(|index| index < figures.len()), "a clip set names a missing character")?;
    ensure(actor.is_none_or(|index| index < actors.len()), "a character names a missing clip set")?;
    let joint = |StoredJoint { name, parent, offset, tip }| Joint {
        name,
        parent,
        offset: Vec3::from_array(offset),
        tip: tip.map(Vec3::from_array),
    };
    let skeleton = Skeleton { joints: joints.into_iter().map(joint).collect() };
    let roles = Roles {
        waist: trunk[0],
        chest: trunk[1],
        head: trunk[2],
        arms: arms.map(|[shoulder, elbow, wrist]| ArmJoints { shoulder, elbow, wrist }),
        legs: legs.map(|[hip, knee, ankle, ball]| LegJoints { hip, knee, ankle, ball }),
    };
    let leg = read_rows(file, LEG, 1, Rig::standard().leg)?[0];
    let clips =
        clips.into_iter().map(|clip| clip.read(file, skeleton.joints.len())).collect::<Result<_, _>>()?;
    let figure = figure.map(|index| figures[index].clone());
    Ok(ActionSet {
        name,
        synthetic,
        credit,
        rig: Rig { skeleton, roles, leg },
        figure,
        actor: actor.map(|index| actors[index].clone()),
        clips,
        notes,
        carriage: Carriage::default(),
    })
}

impl StoredSet {
    fn is_within_limit(&self) -> bool {
        let rows = self.clips.iter().map(|clip| clip.keys).fold(0, usize::saturating_add);
        let columns = numbers::count(&Key::default()) + 4 * self.joints.len();
        self.joints.len() <= MAX_JOINTS && rows <= MAX_NUMBERS / columns
    }
}

impl StoredClip {
    fn read(self, file: &mut Sections<impl Read + Seek>, joints: usize) -> Result<Clip, Fault> {
        let kind = ClipKind::ALL.into_iter().find(|kind| kind.name() == self.kind);
        let support = Side::BOTH.into_iter().find(|side| side.name() == self.support);
        let (kind, support) = kind.zip(support).ok_or(Fault::Damaged("a clip is of no known kind".into()))?;
        let footfall = |(time, is_right, spot)| Footfall {
            time,
            side: Side::BOTH[usize::from(is_right)],
            spot: bytemuck::must_cast::<[f32; 3], _>(spot),
        };
        Ok(Clip {
            name: self.name,
            kind,
            support,
            keys: read_rows(file, KEYS, self.keys, Key::default())?,
            upper: read_rows(file, UPPER, self.keys, vec![Quat::ZERO; joints])?.concat(),
            speed: self.speed,
            turn_rate: self.turn_rate,
            cadence: self.cadence,
            spots: bytemuck::must_cast(self.spots),
            is_borrowed: self.is_borrowed,
            flight: self.flight,
            footfalls: self.footfalls.into_iter().map(footfall).collect(),
        })
    }
}

fn read_rows<T: Numbers>(
    file: &mut Sections<impl Read + Seek>,
    tag: Tag,
    rows: usize,
    blank: T,
) -> Result<Vec<T>, Fault> {
    numbers::unpack(file.read(tag, Table::limit(numbers::count(&blank), rows))?, rows, blank)
}
