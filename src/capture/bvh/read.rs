//! Reading BVH as exporters really write it.

use std::path::Path;

use crate::capture::channel::{Channel, turn_about};
use crate::capture::words::{Words, quoted};
use crate::capture::{Capture, MAX_FILE_BYTES, check_size};
use crate::error::Result;
use crate::files::read_text;
use crate::math::{Quat, Transform, Vec3};
use crate::rig::{Joint, MAX_JOINTS, Skeleton};

const CHANNEL_NAMES: [&str; 6] =
    ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"];

pub fn read_bvh(path: &Path) -> Result<Capture> {
    parse_bvh(&read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
}

pub fn parse_bvh(text: &str) -> Result<Capture> {
    let mut words = Words::of_file(text);
    words.expect("HIERARCHY").map_err(|error| error.mend("is this a BVH file?"))?;
    let tree = Tree::parse(&mut words)?;
    if words.accept("ROOT") {
        return Err(words.error("the file holds a second skeleton").mend("export one actor to a file"));
    }
    words.expect("MOTION")?;
    words.expect_label("Frames")?;
    let frames = words.whole("the number of frames")?;
    tree.check_frames(frames, words)?;
    let stated = words;
    words.expect_label("Frame Time")?;
    let frame_time = words.number()?;
    if !(1e-4..=10.0).contains(&frame_time) {
        let cause = format!("a frame time of {frame_time} s is outside 0.0001 to 10");
        return Err(words.error(cause).mend("give the seconds between frames: 0.008333 for 120 a second"));
    }

    let mut poses = Vec::new();
    let mut rows = 0;
    for row in words.lines() {
        if rows < frames {
            tree.pose(row, &mut poses)?;
        }
        rows += 1;
    }
    if rows != frames {
        let cause = format!("the file states {frames} frames but holds {rows}");
        let mend = format!("if it was cut short, copy it again; if it is whole, write `Frames: {rows}`");
        return Err(stated.error(cause).mend(mend));
    }
    Ok(Capture { skeleton: tree.skeleton, frame_time, poses })
}

/// The `HIERARCHY` section.
#[derive(Default)]
struct Tree {
    skeleton: Skeleton,
    /// For each joint, in the order of a row's numbers.
    channels: Vec<Vec<Channel>>,
}

impl Tree {
    /// A loop, not a recursion, so that no nesting can exhaust the stack.
    fn parse(words: &mut Words) -> Result<Self> {
        let mut tree = Self::default();
        words.expect("ROOT")?;
        let mut open = Some(tree.open_joint(words, None)?);
        while let Some(joint) = open {
            if words.accept("JOINT") {
                open = Some(tree.open_joint(words, open)?);
            } else if words.accept("End") || words.accept("EndSite") {
                // Usually `End Site`, but some exporters name the tip.
                words.until(&['{', '\n']);
                words.expect("{")?;
                words.expect("OFFSET")?;
                tree.skeleton.joints[joint].tip = Some(words.vector()?);
                words.expect("}")?;
            } else if words.accept("}") {
                open = tree.skeleton.joints[joint].parent;
            } else {
                let name = quoted(&tree.skeleton.joints[joint].name);
                return Err(words.refuse(&format!("`JOINT`, `End Site` or the `}}` that closes {name}")));
            }
        }
        Ok(tree)
    }

    /// Reads a joint as far as its children.
    fn open_joint(&mut self, words: &mut Words, parent: Option<usize>) -> Result<usize> {
        let index = self.skeleton.joints.len();
        if index == MAX_JOINTS {
            return Err(words.error(format!("the skeleton has more than the limit of {MAX_JOINTS} joints")));
        }
        let name = words.until(&['{', '\n']).to_owned();
        words.expect("{")?;
        let early_channels = parse_channels(words)?;
        words.expect("OFFSET")?;
        let offset = words.vector()?;
        self.channels.push(if early_channels.is_empty() { parse_channels(words)? } else { early_channels });
        self.skeleton.joints.push(Joint { name, parent, offset, tip: None });
        Ok(index)
    }

    fn row_length(&self) -> usize {
        self.channels.iter().map(Vec::len).sum()
    }

    fn check_frames(&self, frames: usize, place: Words) -> Result<()> {
        if frames == 0 || self.row_length() == 0 {
            return Err(place.error("the file holds a skeleton but no motion"));
        }
        check_size(frames, self.channels.len()).map_err(|error| error.at_line(place.line()))
    }

    /// Appends the frame that `row` holds.
    fn pose(&self, row: Words, poses: &mut Vec<Transform>) -> Result<()> {
        let miscounted = || {
            let (found, wanted) = (row.count(), self.row_length());
            row.error(format!("this frame has {found} values, but the skeleton has {wanted} channels"))
                .mend("each frame is one line; if the file was cut short, copy it again")
        };
        let mut values = row;
        for (joint, channels) in self.skeleton.joints.iter().zip(&self.channels) {
            let (mut position, mut rotation) = (joint.offset.to_array(), Quat::IDENTITY);
            for channel in channels {
                let ended = values.is_empty();
                let value = values.number().map_err(|error| if ended { miscounted() } else { error })?;
                match *channel {
                    Channel::Position(axis) => position[axis] = value,
                    Channel::Rotation(axis) => rotation = rotation * turn_about(axis, value),
                }
            }
            poses.push(Transform { position: Vec3::from_array(position), rotation: rotation.normalized() });
        }
        if values.is_empty() { Ok(()) } else { Err(miscounted()) }
    }
}

/// A `CHANNELS` statement, if one comes next.
fn parse_channels(words: &mut Words) -> Result<Vec<Channel>> {
    if !words.accept("CHANNELS") {
        return Ok(Vec::new());
    }
    let count = words.whole("the number of channels")?;
    Channel::parse_list(words, count, CHANNEL_NAMES)
}
