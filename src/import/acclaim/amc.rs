//! Reading a motion: for each frame its number, then a line for each bone that moves.

use super::asf::{Asf, Bone, DEGREES_PER_RADIAN};
use crate::error::{Error, Result};
use crate::import::capture::{Capture, check_size};
use crate::import::channel::{Channel, turn_about};
use crate::import::words::{Words, quoted};
use crate::math::{Quat, Transform, Vec3};

const MATCH_SKELETON: &str = "check that the ASF file is the one this motion was recorded with";

pub fn parse_amc(text: &str, asf: &Asf, frame_time: f32) -> Result<Capture> {
    let mut lines = Words::of_file(text).lines().peekable();
    let mut angle_unit = asf.angle_unit;
    while let Some(mut line) = lines.next_if(|line| line.starts_with(|c| c == ':')) {
        if line.accept(":DEGREES") {
            angle_unit = 1.0;
        } else if line.accept(":RADIANS") {
            angle_unit = DEGREES_PER_RADIAN;
        }
    }

    let rest = asf.skeleton.rest_pose();
    let mut poses = Vec::new();
    let mut last_number = None::<usize>;
    // A bone that the first frame leaves out stays at rest. One that a later frame leaves out was lost.
    let mut first_given = None;
    while let Some(mut heading) = lines.next() {
        let number = heading.whole("a frame's number").map_err(|error| error.mend("is this an AMC file?"))?;
        if let Some(last) = last_number.replace(number).filter(|&last| number.checked_sub(last) != Some(1)) {
            return Err(heading.error(format!("frame {number} follows frame {last}")));
        }
        let start = poses.len();
        check_size(start / rest.len() + 1, rest.len()).map_err(|error| error.at_line(heading.line()))?;
        poses.extend_from_slice(&rest);

        let mut given = vec![false; rest.len()];
        while let Some(mut line) = lines.next_if(|line| !line.starts_with(|c| c.is_ascii_digit())) {
            let name = line.next().unwrap_or_default();
            let joint = asf.bones.iter().position(|bone| bone.name == name).ok_or_else(|| {
                line.error(format!("the skeleton has no bone named {}", quoted(name))).mend(MATCH_SKELETON)
            })?;
            if std::mem::replace(&mut given[joint], true) {
                return Err(line.error(format!("frame {number} gives {} twice", quoted(name))));
            }
            move_joint(&mut poses[start + joint], &asf.bones[joint], joint == 0, line, angle_unit)?;
        }
        let expected = first_given.get_or_insert_with(|| given.clone());
        if let Some(lost) = (0..rest.len()).find(|&joint| (joint == 0 || expected[joint]) && !given[joint]) {
            let cause = format!("frame {number} lacks {}", quoted(&asf.bones[lost].name));
            return Err(heading.error(cause).mend("if the file was cut short, copy it again"));
        }
    }
    if poses.is_empty() {
        return Err(Error::new("the file holds no frames"));
    }
    Ok(Capture { skeleton: asf.skeleton.clone(), frame_time, poses })
}

/// Takes `joint` from its rest pose to where the numbers in `line` put it.
fn move_joint(
    joint: &mut Transform,
    bone: &Bone,
    is_root: bool,
    mut line: Words,
    angle_unit: f32,
) -> Result<()> {
    let (found, wanted) = (line.count(), bone.channels.len());
    if found != wanted {
        let cause = format!("{} has {found} values here, but {wanted} channels", quoted(&bone.name));
        return Err(line.error(cause).mend(MATCH_SKELETON));
    }
    // The root's numbers are its place in the world; a bone's are a shift along its own axes.
    let base = if is_root { std::mem::take(&mut joint.position) } else { Vec3::ZERO };
    let (mut shift, mut turn) = (base.to_array(), Quat::IDENTITY);
    for channel in &bone.channels {
        match *channel {
            Channel::Position(axis) => shift[axis] = line.number()?,
            Channel::Rotation(axis) => turn = turn_about(axis, line.number()? * angle_unit) * turn,
        }
    }
    joint.position += bone.axes * Vec3::from_array(shift);
    joint.rotation = (bone.axes * turn * bone.axes.inverse()).normalized();
    Ok(())
}
