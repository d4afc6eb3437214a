//! Reading a skeleton: bones, each with a direction, a length and axes of its own.

use super::names::joint_name;
use crate::anim::{Joint, MAX_JOINTS, Skeleton};
use crate::error::{Error, Result};
use crate::import::channel::{Channel, turn_about};
use crate::import::words::{Words, quoted};
use crate::math::{Quat, Vec3};

const CHANNEL_NAMES: [&str; 6] = ["tx", "ty", "tz", "rx", "ry", "rz"];
pub(super) const DEGREES_PER_RADIAN: f32 = 180.0 / std::f32::consts::PI;

/// An actor's skeleton, with a joint at the start of each bone. Lengths are as the file writes them.
#[derive(Clone, Debug)]
pub struct Asf {
    pub(super) skeleton: Skeleton,
    /// One for each joint.
    pub(super) bones: Vec<Bone>,
    /// Degrees in the file's unit of angle.
    pub(super) angle_unit: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bone {
    pub name: String,
    /// The axes that the channels turn about, in the rest pose.
    pub axes: Quat,
    /// In the order of a motion's numbers, which is also the order in which rotations apply.
    pub channels: Vec<Channel>,
    /// From start to end, in the rest pose.
    span: Vec3,
    line: usize,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl Asf {
    pub fn parse(text: &str) -> Result<Self> {
        let root = Bone { name: "root".into(), ..Bone::default() };
        let mut reader = Reader { bones: vec![root], origin: Vec3::ZERO, angle_unit: 1.0 };
        let mut lines = Words::of_file(text).lines();
        let mut section = String::new();
        while let Some(mut line) = lines.next() {
            let start = line;
            let Some(word) = line.next() else { continue };
            let keyword = word.to_ascii_lowercase();
            match (section.as_str(), keyword.as_str()) {
                (_, ":hierarchy") => {
                    reader.hierarchy(start, lines)?;
                    return reader.finish();
                }
                _ if keyword.starts_with(':') => section = keyword,
                ("", _) => {
                    return Err(line
                        .unexpected("a section such as `:units`", Some(word))
                        .mend("is this an ASF file?"));
                }
                (":units", "angle") => reader.angle_unit = angle_unit(line)?,
                (":root", "order") => reader.bones[0].channels = channels(line)?,
                (":root", "position") => reader.origin = line.vector()?,
                (":bonedata", "begin") => reader.bone(start, &mut lines)?,
                (":bonedata", _) => return Err(line.unexpected("`begin`", Some(word))),
                _ => {}
            }
        }
        let end = Error::new("the file ends before its `:hierarchy`").at_line(text.lines().count().max(1));
        Err(end.mend("if it was cut short, copy it again"))
    }
}

/// Holds the bones in the file's order, the root first.
struct Reader {
    bones: Vec<Bone>,
    origin: Vec3,
    angle_unit: f32,
}

impl Reader {
    fn bone<'a>(&mut self, begin: Words, lines: &mut impl Iterator<Item = Words<'a>>) -> Result<()> {
        if self.bones.len() == MAX_JOINTS {
            return Err(begin.error(format!("the skeleton has more than the limit of {MAX_JOINTS} joints")));
        }
        let mut bone = Bone { line: begin.line(), ..Bone::default() };
        let (mut name, mut direction, mut length) = (None, None, None);
        for mut line in lines {
            match line.next().unwrap_or_default().to_ascii_lowercase().as_str() {
                "name" => name = line.next(),
                "direction" => direction = Some(line.vector()?),
                "length" => length = Some(line.number()?),
                "axis" => bone.axes = rotation(line.vector()? * self.angle_unit, line)?,
                "dof" => bone.channels = channels(line)?,
                "begin" => break,
                "end" => {
                    let lacks = |what: &str| begin.error(format!("this bone has no `{what}`"));
                    bone.name = name.ok_or_else(|| lacks("name"))?.to_owned();
                    bone.span = direction.ok_or_else(|| lacks("direction"))?.normalized()
                        * length.ok_or_else(|| lacks("length"))?;
                    if self.find(&bone.name, begin).is_ok() {
                        return Err(begin.error(format!("a second bone is named {}", quoted(&bone.name))));
                    }
                    self.bones.push(bone);
                    return Ok(());
                }
                // These move nothing. A line that begins with a bracket continues the limits.
                "id" | "bodymass" | "cofmass" => {}
                word if word.starts_with("limits") || word.starts_with('(') => {}
                word => return Err(line.unexpected("a part of a bone, such as `axis` or `end`", Some(word))),
            }
        }
        Err(begin.error("this bone has no `end`").mend("if the file was cut short, copy it again"))
    }

    fn find(&self, name: &str, place: Words) -> Result<usize> {
        let found = self.bones.iter().position(|bone| bone.name == name);
        found.ok_or_else(|| place.error(format!("no bone is named {}", quoted(name))))
    }

    fn hierarchy<'a>(&mut self, heading: Words, lines: impl Iterator<Item = Words<'a>>) -> Result<()> {
        for mut line in lines {
            if line.accept("end") {
                return Ok(());
            }
            line.accept("begin");
            let Some(parent) = line.next() else { continue };
            let parent = self.find(parent, line)?;
            for name in line {
                let child = self.find(name, line)?;
                if child == 0 || self.bones[child].parent.replace(parent).is_some() {
                    return Err(line.error(format!("{} already has a place in the hierarchy", quoted(name))));
                }
                self.bones[parent].children.push(child);
            }
        }
        Err(heading.error("the hierarchy has no `end`").mend("if the file was cut short, copy it again"))
    }

    /// Puts the bones in depth-first order.
    fn finish(self) -> Result<Asf> {
        let (mut joints, mut bones) = (Vec::new(), Vec::<Bone>::new());
        let mut pending = vec![(0, None::<usize>)];
        while let Some((index, parent)) = pending.pop() {
            let bone = self.bones[index].clone();
            pending.extend(bone.children.iter().rev().map(|&child| (child, Some(joints.len()))));
            let offset = parent.map_or(self.origin, |parent| bones[parent].span);
            let tip = bone.children.is_empty().then_some(bone.span);
            joints.push(Joint { name: joint_name(&bone.name).to_owned(), parent, offset, tip });
            bones.push(bone);
        }
        if let Some(loose) = self.bones.iter().find(|bone| bones.iter().all(|kept| kept.name != bone.name)) {
            let cause = format!("the hierarchy does not join {} to the root", quoted(&loose.name));
            return Err(Error::new(cause).at_line(loose.line));
        }
        Ok(Asf { skeleton: Skeleton { joints }, bones, angle_unit: self.angle_unit })
    }
}

fn angle_unit(mut line: Words) -> Result<f32> {
    match line.next() {
        Some(word) if word.to_ascii_lowercase().starts_with("deg") => Ok(1.0),
        Some(word) if word.to_ascii_lowercase().starts_with("rad") => Ok(DEGREES_PER_RADIAN),
        other => Err(line.unexpected("`deg` or `rad`", other)),
    }
}

fn channels(mut line: Words) -> Result<Vec<Channel>> {
    let count = line.count();
    Channel::parse_list(&mut line, count, CHANNEL_NAMES)
}

/// Turns about the fixed X, Y and Z axes, in the order that the next word gives.
fn rotation(degrees: Vec3, mut line: Words) -> Result<Quat> {
    let word = line.next();
    let order = word.unwrap_or_default().to_ascii_uppercase();
    if order.len() != 3 || !"XYZ".chars().all(|axis| order.contains(axis)) {
        return Err(line.unexpected("an order of axes such as `XYZ`", word));
    }
    let axes = order.bytes().map(|letter| usize::from(letter - b'X'));
    Ok(axes.fold(Quat::IDENTITY, |sum, axis| turn_about(axis, degrees.to_array()[axis]) * sum))
}
