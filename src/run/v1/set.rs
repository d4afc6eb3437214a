//! A rig and its clips in format 1: 64 keys to a step, in which the free foot lifts a quarter of the way through.

use std::io::{Read, Seek};
use std::sync::Arc;

use serde::Deserialize;

use crate::anim::figure::Figure;
use crate::anim::{
    ActionSet, ArmJoints, Carriage, Clip, ClipKind, FootShape, FootTrack, Joint, Key, LegJoints, LegPose,
    LegShape, Rig, Roles, Side, Skeleton,
};
use crate::math::{Place, Quat, Transform, Vec2, Vec3};
use crate::run::container::{Fault, Sections, Table, Tag, ensure};

const MAX_JOINTS: usize = 512;
/// In all clips together.
const MAX_NUMBERS: usize = 1 << 26;
/// Numbers in a leg's shape, and in a key.
const LEG: usize = 10;
const KEY: usize = 42;
const KINDS: [(&str, ClipKind); 7] = [
    ("stand", ClipKind::Stand),
    ("start", ClipKind::Start),
    ("walk", ClipKind::Walk),
    ("turn", ClipKind::Turn),
    ("stop", ClipKind::Stop),
    ("gesture", ClipKind::Gesture),
    ("idle", ClipKind::Idle),
];

#[derive(Deserialize)]
struct SetV1 {
    name: String,
    synthetic: bool,
    credit: String,
    /// Among those of the run.
    figure: Option<usize>,
    joints: Vec<JointV1>,
    /// Waist, chest and head.
    trunk: [usize; 3],
    arms: [[usize; 3]; 2],
    legs: [[usize; 4]; 2],
    clips: Vec<ClipV1>,
}

/// The name, parent, offset and tip.
type JointV1 = (String, Option<usize>, [f32; 3], Option<[f32; 3]>);

#[derive(Deserialize)]
struct ClipV1 {
    name: String,
    kind: String,
    support: String,
    speed: f32,
    turn_rate: f32,
    cadence: f32,
    /// Each x, z and yaw.
    spots: [[f32; 3]; 2],
    keys: usize,
}

pub fn read(file: &mut Sections<impl Read + Seek>, figures: &[Arc<Figure>]) -> Result<ActionSet, Fault> {
    let SetV1 { name, synthetic, credit, figure, joints, trunk: [waist, chest, head], arms, legs, clips } =
        file.read(*b"ACTS", 2 << 20)?;
    let (count, keys) = (joints.len(), clips.iter().map(|clip| clip.keys).fold(0, usize::saturating_add));
    ensure(
        count <= MAX_JOINTS && keys <= MAX_NUMBERS / (KEY + 4 * count),
        "its clip set is larger than one can be",
    )?;
    ensure(figure.is_none_or(|index| index < figures.len()), "a clip set names a missing character")?;
    let joint = |(name, parent, offset, tip): JointV1| Joint {
        name,
        parent,
        offset: Vec3::from_array(offset),
        tip: tip.map(Vec3::from_array),
    };
    let roles = Roles {
        waist,
        chest,
        head,
        arms: arms.map(|[shoulder, elbow, wrist]| ArmJoints { shoulder, elbow, wrist }),
        legs: legs.map(|[hip, knee, ankle, ball]| LegJoints { hip, knee, ankle, ball }),
    };
    let [x, y, z, thigh, shin, ankle_height, ball_height, heel, arch, toes] =
        rows(file, *b"LEGS", LEG, 1)?.as_chunks::<LEG>().0[0];
    let foot = FootShape { ankle_height, ball_height, heel, arch, toes };
    let leg = LegShape { left_hip: Vec3::new(x, y, z), thigh, shin, foot };
    let rig = Rig { skeleton: Skeleton { joints: joints.into_iter().map(joint).collect() }, roles, leg };
    let clips = clips.into_iter().map(|clip| clip.read(file, count)).collect::<Result<_, _>>()?;
    Ok(ActionSet {
        name,
        synthetic,
        credit,
        rig,
        figure: figure.map(|index| figures[index].clone()),
        actor: None,
        clips,
        notes: Vec::new(),
        carriage: Carriage::default(),
    })
}

impl ClipV1 {
    fn read(self, file: &mut Sections<impl Read + Seek>, joints: usize) -> Result<Clip, Fault> {
        let kind = KINDS.into_iter().find(|(name, _)| *name == self.kind);
        let (_, kind) = kind.ok_or_else(|| Fault::Damaged("a clip is of no known kind".into()))?;
        let (keys, upper) =
            (rows(file, *b"KEYS", KEY, self.keys)?, rows(file, *b"UPPR", 4 * joints, self.keys)?);
        Ok(Clip {
            name: self.name,
            kind,
            is_borrowed: false,
            flight: 0.0,
            footfalls: Vec::new(),
            support: if self.support == "left" { Side::Left } else { Side::Right },
            keys: keys.as_chunks().0.iter().map(key).collect(),
            upper: upper.as_chunks().0.iter().copied().map(Quat::from_array).collect(),
            speed: self.speed,
            turn_rate: self.turn_rate,
            cadence: self.cadence,
            spots: self.spots.map(|[x, z, yaw]| Place { position: Vec2::new(x, z), yaw }),
        })
    }
}

fn key(numbers: &[f32; KEY]) -> Key {
    let vector = |at: usize| Vec3::new(numbers[at], numbers[at + 1], numbers[at + 2]);
    let rotation = |at: usize| Quat::from_array([0, 1, 2, 3].map(|part| numbers[at + part]));
    let leg = |at| LegPose {
        hip: rotation(at),
        knee: numbers[at + 4],
        ankle: rotation(at + 5),
        toes: numbers[at + 9],
    };
    let track = |at: usize| {
        let [pitch, bank, yaw, lead] = [0, 1, 2, 3].map(|part| numbers[at + part]);
        FootTrack { pitch, bank, yaw, lead, air: vector(at + 4) }
    };
    let pelvis = Transform { position: vector(0), rotation: rotation(3) };
    Key { pelvis, legs: [7, 17].map(leg), feet: [27, 34].map(track), cadence: numbers[41] }
}

/// A table's numbers, row after row.
fn rows(
    file: &mut Sections<impl Read + Seek>,
    tag: Tag,
    columns: usize,
    rows: usize,
) -> Result<Vec<f32>, Fault> {
    let numbers = file.read::<Table>(tag, Table::limit(columns, rows))?.floats(columns, rows)?;
    Ok((0..numbers.len()).map(|at| numbers[at % columns * rows + at / columns]).collect())
}
