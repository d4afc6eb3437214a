//! Writing BVH a frame at a time.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::euler::nearest_angles;
use crate::anim::Skeleton;
use crate::files::push_decimal;
use crate::math::{Transform, Vec3};

const DECIMALS: usize = 6;
/// Only the middle angle can lock the gimbal. That is the bank here, so a body may yaw and a knee may pitch
/// without limit.
const ROTATIONS: &str = "Yrotation Zrotation Xrotation";
const AXES: [usize; 3] = [1, 2, 0];

/// Writes the header at once, then a row for each pose, in one `write_all` each.
///
/// Only the root has position channels; every other joint stays at its offset.
pub struct BvhWriter<W> {
    out: W,
    frames_left: usize,
    origin: [f64; 3],
    /// Each joint's in the last row, which the next row keeps close to.
    angles: Vec<[f64; 3]>,
    row: Vec<u8>,
}

impl<W: Write> BvhWriter<W> {
    pub fn new(mut out: W, skeleton: &Skeleton, frames: usize, frame_time: f32) -> io::Result<Self> {
        let mut header = hierarchy(skeleton)?;
        writeln!(header, "MOTION\nFrames: {frames}\nFrame Time: {frame_time:.9}")?;
        out.write_all(&header)?;
        Ok(Self {
            out,
            frames_left: frames,
            origin: [0.0; 3],
            angles: vec![[0.0; 3]; skeleton.joints.len()],
            row: Vec::new(),
        })
    }

    /// Where the poses' own origin is to be in the file.
    pub fn with_origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// `pose` has every joint relative to its parent.
    pub fn write_pose(&mut self, pose: &[Transform]) -> io::Result<()> {
        if pose.len() != self.angles.len() {
            return Err(io::Error::other("a pose does not fit the skeleton"));
        }
        if self.frames_left == 0 {
            return Err(io::Error::other("there are more frames than the header states"));
        }
        self.row.clear();
        let root = pose[0].position.to_array();
        push_numbers(&mut self.row, [0, 1, 2].map(|axis| f64::from(root[axis]) + self.origin[axis]))?;
        for (joint, angles) in pose.iter().zip(&mut self.angles) {
            *angles = nearest_angles(joint.rotation, AXES, *angles);
            push_numbers(&mut self.row, angles.map(f64::to_degrees))?;
        }
        self.row.push(b'\n');
        self.frames_left -= 1;
        self.out.write_all(&self.row[1..])
    }

    /// Flushes, and fails if the header promised more frames.
    pub fn finish(mut self) -> io::Result<W> {
        if self.frames_left > 0 {
            return Err(io::Error::other("there are fewer frames than the header states"));
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

fn hierarchy(skeleton: &Skeleton) -> io::Result<Vec<u8>> {
    let mut text = b"HIERARCHY\n".to_vec();
    let mut names = BTreeSet::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let depth = skeleton.lineage(index).count() - 1;
        let (indent, name) = ("\t".repeat(depth), safe_name(&joint.name, &mut names));
        if joint.parent.is_none() {
            // Readers disagree on whether position channels add to an offset or replace it.
            open_block(&mut text, &indent, &format!("ROOT {name}"), Vec3::ZERO)?;
            writeln!(text, "\tCHANNELS 6 Xposition Yposition Zposition {ROTATIONS}")?;
        } else {
            open_block(&mut text, &indent, &format!("JOINT {name}"), joint.offset)?;
            writeln!(text, "{indent}\tCHANNELS 3 {ROTATIONS}")?;
        }
        let next_parent = skeleton.joints.get(index + 1).and_then(|next| next.parent);
        if next_parent != Some(index) {
            // Many readers need every branch to end in one.
            open_block(&mut text, &format!("{indent}\t"), "End Site", joint.tip.unwrap_or(Vec3::ZERO))?;
            let closed = skeleton.lineage(index).take_while(|&joint| Some(joint) != next_parent).count();
            for depth in (depth + 1 - closed..=depth + 1).rev() {
                writeln!(text, "{}}}", "\t".repeat(depth))?;
            }
        }
    }
    Ok(text)
}

fn open_block(text: &mut Vec<u8>, indent: &str, title: &str, offset: Vec3) -> io::Result<()> {
    write!(text, "{indent}{title}\n{indent}{{\n{indent}\tOFFSET")?;
    push_numbers(text, offset.to_array().map(f64::from))?;
    writeln!(text)
}

/// `name` as one word that no reader takes for structure, and that no earlier joint has.
fn safe_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-.:|".contains(c);
    let word = if name.is_empty() { "joint".into() } else { name.replace(|c| !plain(c), "_") };
    let mut unique = word.clone();
    let mut copy = 1;
    while !taken.insert(unique.clone()) {
        copy += 1;
        unique = format!("{word}_{copy}");
    }
    unique
}

/// Each after a space, with [`DECIMALS`] places.
fn push_numbers(text: &mut Vec<u8>, numbers: [f64; 3]) -> io::Result<()> {
    for number in numbers {
        if !(-1e9..=1e9).contains(&number) {
            return Err(io::Error::other(format!("a pose holds the number {number}")));
        }
        text.push(b' ');
        push_decimal::<DECIMALS>(text, number);
    }
    Ok(())
}
