//! The tables `[[prop]]`, and the props that are built in.

use std::path::{Path, PathBuf};

use super::group::Group;
use super::places::metres;
use super::table::{Origin, Quantity, Table, Value};
use crate::anim::{Grip, Prop};
use crate::error::{Error, Result};
use crate::import::set::{parse_obj, read_set};
use crate::math::{Quat, Transform, Vec3};

const SCALE: Quantity<f32> = metres("scale", 1e-4, 1e3);
const OFFSET: Quantity<f32> = metres("offset", -3.0, 3.0);
const ROTATION: Quantity<f32> = Quantity { key: "rotation", meaning: "degrees", range: -360.0..=360.0 };
/// The most metres from its joint to any point of a prop.
const LARGEST: f32 = 5.0;
const MOST_TRIANGLES: usize = 100_000;
/// Each with its joint, its pose and its mesh.
const BUILT_IN: [(&str, &str, Grip, &str); 3] = [
    ("bag", "right_hand", Grip::Carry, include_str!("../../data/props/bag.obj")),
    ("suitcase", "left_hand", Grip::Carry, include_str!("../../data/props/suitcase.obj")),
    ("phone", "right_hand", Grip::Hold, include_str!("../../data/props/phone.obj")),
];
/// What a list of props calls empty hands.
const NONE: &str = "none";

/// A prop that is yet to be read.
#[derive(Clone, Debug, PartialEq)]
pub struct PropSource {
    pub name: String,
    /// None if it is built in.
    pub file: Option<PathBuf>,
    joint: String,
    grip: Option<Grip>,
    scale: f32,
    placement: Transform,
    pub origin: Origin,
}

impl PropSource {
    /// Those that any of the `groups` may carry.
    pub(super) fn read_all(scene: &Table, groups: &[Group]) -> Result<Vec<Self>> {
        let built_in = BUILT_IN.map(|(name, joint, grip, _)| Self {
            name: name.into(),
            file: None,
            joint: joint.into(),
            grip: Some(grip),
            scale: 1.0,
            placement: Transform::IDENTITY,
            origin: Origin::default(),
        });
        let known = scene
            .tables("prop")?
            .iter()
            .map(Self::read)
            .chain(built_in.map(Ok))
            .collect::<Result<Vec<_>>>()?;
        let lists = groups.iter().flat_map(Group::roles).filter_map(|role| role.traits.props.as_ref());
        let mut used: Vec<Self> = Vec::new();
        for named in lists.flat_map(|list| list.iter()).filter(|named| named.name != NONE) {
            let blame = |error| scene.blame_at(named.origin.unwrap_or_default(), error);
            let prop = known.iter().find(|prop| prop.name == named.name).ok_or_else(|| {
                blame(Error::unknown(
                    "prop",
                    &named.name,
                    known.iter().map(|prop| prop.name.as_str()).chain([NONE]),
                ))
            })?;
            used.extend((!used.contains(prop)).then(|| prop.clone()));
            if used.len() > Prop::MOST {
                return Err(blame(Error::new(format!("a scene has at most {} props", Prop::MOST))));
            }
        }
        Ok(used)
    }

    fn read(table: &Table) -> Result<Self> {
        table.allow(&["name", "file", "joint", "pose", SCALE.key, OFFSET.key, ROTATION.key])?;
        let triple = |of: &Quantity<f32>| {
            let read = |value: Value| match value.one_or_more()[..] {
                [x, y, z] => Ok(Vec3::new(x.real(of)?, y.real(of)?, z.real(of)?)),
                _ => Err(value.refuse("given as `[x, y, z]`")),
            };
            table.read(of.key, read).map(Option::unwrap_or_default)
        };
        let [pitch, yaw, bank] = triple(&ROTATION)?.to_array().map(f32::to_radians);
        let rotation = Quat::from_yaw(yaw) * Quat::from_pitch(pitch) * Quat::from_bank(bank);
        let (joint, pose) = (table.text("joint")?, table.choice("pose", &Grip::ALL.map(Grip::name))?);
        Ok(Self {
            name: table.name("name", "\"umbrella\"")?,
            file: Some(table.name("file", "\"umbrella.glb\"")?.into()),
            joint: joint.unwrap_or_else(|| "right_hand".into()),
            grip: pose.map(|pose| Grip::ALL[pose]),
            scale: table.real(&SCALE)?.unwrap_or(1.0),
            placement: Transform { position: triple(&OFFSET)?, rotation },
            origin: table.origin,
        })
    }

    /// Its file lies in `folder`.
    pub(super) fn load(&self, folder: &Path, warnings: &mut Vec<Error>) -> Result<Prop> {
        let mut mesh = match (&self.file, BUILT_IN.iter().find(|own| own.0 == self.name)) {
            (None, Some((.., text))) => parse_obj(text, None, None, warnings),
            (file, _) => read_set(&folder.join(file.clone().unwrap_or_default()), None, warnings),
        }?;
        for vertex in &mut mesh.vertices {
            vertex.position = self.placement * (vertex.position * self.scale);
            vertex.normal = self.placement.rotation * vertex.normal;
        }
        if mesh.vertices.iter().any(|vertex| vertex.position.length() > LARGEST) {
            let error =
                Error::new(format!("the prop `{}` reaches over {LARGEST} m from its joint", self.name));
            return Err(error.mend("set `scale` to the metres in its unit, and model it about its grip"));
        }
        let figure = mesh.into_figure(&self.name, MOST_TRIANGLES)?;
        Ok(Prop { figure: figure.into(), joint: self.joint.clone(), grip: self.grip })
    }
}
