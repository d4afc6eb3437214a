//! Reading BVH as exporters really write it.

use std::path::Path;

use crate::anim::{Joint, MAX_JOINTS, Skeleton};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::import::capture::{Capture, MAX_FILE_BYTES, check_size};
use crate::import::channel::{Channel, turn_about};
use crate::import::words::{Words, quoted};
use crate::math::{Quat, Transform, Vec3};

const CHANNEL_NAMES: [&str; 6] =
    ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"];

/// A file as it was read: its motion, and what it takes to write that back.
#[derive(Clone, Debug)]
pub struct Bvh {
    pub capture: Capture,
    /// What was wrong with it and could be got round.
    pub warnings: Vec<String>,
    /// All the text before `MOTION`.
    pub(super) hierarchy: String,
    /// For each joint, in the order of a row's numbers.
    pub(super) channels: Vec<Vec<Channel>>,
    /// Row after row.
    pub(super) values: Vec<f32>,
}

pub fn read_bvh(path: &Path) -> Result<Capture> {
    Bvh::read(path).map(|bvh| bvh.capture)
}

pub fn parse_bvh(text: &str) -> Result<Capture> {
    Bvh::parse(text, |error| error).map(|bvh| bvh.capture)
}

impl Bvh {
    pub fn read(path: &Path) -> Result<Self> {
        let in_file = |error: Error| error.in_file(path);
        Self::parse(&read_text(path, MAX_FILE_BYTES)?, in_file).map_err(in_file)
    }

    /// `place` says where each warning is.
    pub(super) fn parse(text: &str, place: impl Fn(Error) -> Error) -> Result<Self> {
        let mut words = Words::of_file(text);
        let beginning = words;
        words.expect("HIERARCHY").map_err(|error| error.mend("is this a BVH file?"))?;
        let tree = Tree::parse(&mut words)?;
        let hierarchy = beginning.text_before(words).to_owned();
        if words.accept("ROOT") {
            return Err(words.error("the file holds a second skeleton").mend("export one actor to a file"));
        }
        words.expect("MOTION")?;
        words.expect_label("Frames")?;
        let stated = words.whole("the number of frames")?;
        let count = words;
        words.expect_label("Frame Time")?;
        let frame_time = words.number()?;
        if !(1e-4..=10.0).contains(&frame_time) {
            let cause = format!("a frame time of {frame_time} s is outside 0.0001 to 10");
            return Err(words
                .error(cause)
                .mend("give the seconds between frames: 0.008333 for 120 a second"));
        }

        // The rows are believed rather than the count, which editors and recorders often leave stale.
        let (width, rows) = (tree.row_length(), words.lines().count());
        check_size(rows, tree.channels.len()).map_err(|error| error.at_line(count.line()))?;
        let (mut values, mut warnings) = (Vec::new(), Vec::new());
        for (index, row) in words.lines().enumerate() {
            match read_row(row, width, &mut values) {
                Err(_) if index > 0 && index + 1 == rows && is_cut(row, width) => {
                    values.truncate(index * width);
                    warnings.push(row.error("the last frame is cut short, and is left out"));
                }
                read => read?,
            }
        }
        if values.is_empty() {
            return Err(count.error("the file holds a skeleton but no motion"));
        }
        if rows != stated {
            let cause = format!("the file states {stated} frames but holds {rows}, which are used");
            warnings.push(count.error(cause));
        }
        let poses = values.chunks(width).flat_map(|row| tree.pose(row)).collect();
        Ok(Self {
            capture: Capture { skeleton: tree.skeleton, frame_time, poses },
            warnings: warnings.into_iter().map(|warning| place(warning).to_string()).collect(),
            hierarchy,
            channels: tree.channels,
            values,
        })
    }
}

/// Appends the `width` numbers of a `row`.
fn read_row(mut row: Words, width: usize, values: &mut Vec<f32>) -> Result<()> {
    let mut found = 0;
    while !row.is_empty() {
        values.push(row.number()?);
        found += 1;
    }
    if found != width {
        let cause = format!("this frame has {found} values, but the skeleton has {width} channels");
        return Err(row.error(cause).mend("each frame is one line"));
    }
    Ok(())
}

/// Whether a row is sound but stops early, perhaps in the middle of a number.
fn is_cut(mut row: Words, width: usize) -> bool {
    let (mut ahead, mut found) = (row, 0);
    while ahead.number().is_ok() {
        (row, found) = (ahead, found + 1);
    }
    let is_begun = |word: &str| format!("{word}0").parse::<f32>().is_ok() && word.parse::<f32>().is_err();
    found < width && row.next().is_none_or(is_begun) && row.is_empty()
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

    /// Every joint in the frame that `row` holds.
    fn pose(&self, row: &[f32]) -> impl Iterator<Item = Transform> {
        let mut values = row.iter();
        self.skeleton.joints.iter().zip(&self.channels).map(move |(joint, channels)| {
            let (mut position, mut rotation) = (joint.offset.to_array(), Quat::IDENTITY);
            for (channel, &value) in channels.iter().zip(&mut values) {
                match *channel {
                    Channel::Position(axis) => position[axis] = value,
                    Channel::Rotation(axis) => rotation = rotation * turn_about(axis, value),
                }
            }
            Transform { position: Vec3::from_array(position), rotation: rotation.normalized() }
        })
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
