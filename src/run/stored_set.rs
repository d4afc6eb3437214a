//! The baked actions as a run stores them, and the checks that make them safe to play.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::numbers::{self, Numbers, is_sound};
use super::section::{Fault, Sections, Tag, encode, ensure};
use super::table::Table;
use crate::bake::{ActionSet, Clip, ClipKind, Key};
use crate::math::{Place, Quat, Vec2, Vec3};
use crate::rig::{ArmJoints, Figure, Joint, LegJoints, MAX_JOINTS, Rig, Roles, Side, Skeleton};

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
    joints: Vec<StoredJoint>,
    /// Waist, chest and head.
    trunk: [usize; 3],
    arms: [[usize; 3]; 2],
    legs: [[usize; 4]; 2],
    clips: Vec<StoredClip>,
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
}

pub fn write(set: &ActionSet, figures: &[&Arc<Figure>], out: &mut impl Write) -> io::Result<()> {
    let ActionSet { name, synthetic, credit, rig: Rig { skeleton, roles, leg }, figure, clips } = set;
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
        spots: clip.spots.map(|spot| [spot.position.x, spot.position.z, spot.yaw]),
    };
    let stored = StoredSet {
        name: name.clone(),
        synthetic: *synthetic,
        credit: credit.clone(),
        figure: figure.as_ref().and_then(|own| figures.iter().position(|figure| Arc::ptr_eq(figure, own))),
        joints: skeleton.joints.iter().map(joint).collect(),
        trunk: [roles.waist, roles.chest, roles.head],
        arms: roles.arms.map(|arm| [arm.shoulder, arm.elbow, arm.wrist]),
        legs: roles.legs.map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]),
        clips: clips.iter().map(clip).collect(),
    };
    if !stored.is_within_limit() {
        return Err(io::Error::other("the clip set is too large for a run"));
    }
    out.write_all(&encode(SET, &stored)?)?;
    out.write_all(&encode(LEG, &numbers::pack([*leg].into_iter()))?)?;
    for clip in clips {
        let upper = (0..clip.keys.len()).map(|key| clip.upper_at(key).to_vec());
        out.write_all(&encode(KEYS, &numbers::pack(clip.keys.iter().copied()))?)?;
        out.write_all(&encode(UPPER, &numbers::pack(upper))?)?;
    }
    Ok(())
}

pub fn read(file: &mut Sections<impl Read + Seek>, figures: &[Arc<Figure>]) -> Result<ActionSet, Fault> {
    let stored: StoredSet = file.read(SET, MAX_SET_BYTES)?;
    ensure(stored.is_within_limit(), "its clip set is larger than one can be")?;
    let StoredSet { name, synthetic, credit, figure, joints, trunk, arms, legs, clips } = stored;
    let skeleton = skeleton(joints)?;
    let mut named = trunk.iter().chain(arms.as_flattened()).chain(legs.as_flattened());
    ensure(named.all(|joint| (1..skeleton.joints.len()).contains(joint)), "its rig names a missing joint")?;
    let roles = Roles {
        waist: trunk[0],
        chest: trunk[1],
        head: trunk[2],
        arms: arms.map(|[shoulder, elbow, wrist]| ArmJoints { shoulder, elbow, wrist }),
        legs: legs.map(|[hip, knee, ankle, ball]| LegJoints { hip, knee, ankle, ball }),
    };
    let leg = read_rows(file, LEG, 1, Rig::standard().leg)?[0];
    let rig = Rig { skeleton, roles, leg };
    let bones = [leg.thigh, leg.shin, leg.foot.arch, rig.height()];
    ensure(bones.iter().all(|length| (0.01..10.0).contains(length)), "its rig is not a person's size")?;
    let joints = rig.skeleton.joints.len();
    let fits = |figure: &&Arc<Figure>| {
        let mut moving =
            figure.levels.iter().flat_map(|mesh| &mesh.vertices).flat_map(|vertex| vertex.joints);
        moving.all(|joint| usize::from(joint) < joints)
    };
    let figure = figure.map(|index| figures.get(index).filter(fits).cloned());
    ensure(figure.as_ref().is_none_or(Option::is_some), "a character does not fit its rig")?;
    let clips = clips.into_iter().map(|clip| clip.read(file, joints)).collect::<Result<Vec<_>, _>>()?;
    let has = |kind: ClipKind| clips.iter().any(|clip| clip.kind == kind);
    ensure(has(ClipKind::Stand) && has(ClipKind::Walk), "its clip set cannot both stand and walk")?;
    Ok(ActionSet { name, synthetic, credit, rig, figure: figure.flatten(), clips })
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
        ensure(self.keys >= 2, "a clip has no length")?;
        let mut numbers = self.spots.into_iter().flatten().chain([self.cadence, self.speed, self.turn_rate]);
        ensure(numbers.all(is_sound), "a clip's stride is out of range")?;
        Ok(Clip {
            name: self.name,
            kind,
            support,
            keys: read_rows(file, KEYS, self.keys, Key::default())?,
            upper: read_rows(file, UPPER, self.keys, vec![Quat::ZERO; joints])?.concat(),
            speed: self.speed,
            turn_rate: self.turn_rate,
            cadence: self.cadence,
            spots: self.spots.map(|[x, z, yaw]| Place { position: Vec2::new(x, z), yaw }),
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

fn skeleton(stored: Vec<StoredJoint>) -> Result<Skeleton, Fault> {
    let mut skeleton = Skeleton::default();
    for StoredJoint { name, parent, offset, tip } in stored {
        let is_depth_first = match (parent, skeleton.joints.len().checked_sub(1)) {
            (Some(parent), Some(last)) => skeleton.lineage(last).any(|joint| joint == parent),
            (parent, last) => parent == last,
        };
        ensure(is_depth_first, "its joints do not form a tree")?;
        ensure(offset.into_iter().chain(tip.into_iter().flatten()).all(is_sound), "a bone is out of range")?;
        let (offset, tip) = (Vec3::from_array(offset), tip.map(Vec3::from_array));
        skeleton.joints.push(Joint { name, parent, offset, tip });
    }
    Ok(skeleton)
}
