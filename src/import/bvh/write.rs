//! Writing BVH some frames at a time.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::euler::{nearest_angles, wound};
use crate::anim::Skeleton;
use crate::files::push_decimal;
use crate::math::{Kernel, Lanes, Quat, Real, Transform, Vec3, Width, enter};

/// Decimals: of metres, and of degrees. Each is about a micrometre at a foot.
const PLACES: (usize, usize) = (6, 4);
/// Only the middle angle can lock the gimbal. That is the bank here, so a body may yaw and a knee may pitch
/// without limit.
const ROTATIONS: &str = "Yrotation Zrotation Xrotation";
const AXES: [usize; 3] = [1, 2, 0];

/// Writes the header at once, then a row for each pose, in one `write_all` for all that it is given.
///
/// Only the root has position channels; every other joint stays at its offset.
pub struct BvhWriter<W> {
    out: W,
    frames_left: usize,
    origin: [f64; 3],
    /// Each joint's in the last row, which the next row keeps close to: within half a turn, and as written.
    radians: Vec<[f32; 3]>,
    degrees: Vec<[f64; 3]>,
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
            radians: vec![[0.0; 3]; skeleton.joints.len()],
            degrees: vec![[0.0; 3]; skeleton.joints.len()],
        })
    }

    /// Where the poses' own origin is to be in the file.
    pub fn with_origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// Each of the `poses` has every joint relative to its parent.
    pub fn write_poses(&mut self, poses: &[Transform]) -> io::Result<()> {
        let joints = self.degrees.len();
        if !poses.len().is_multiple_of(joints) {
            return Err(io::Error::other("a pose does not fit the skeleton"));
        }
        let left = self.frames_left.checked_sub(poses.len() / joints);
        self.frames_left =
            left.ok_or_else(|| io::Error::other("there are more frames than the header states"))?;
        let angles = Width::Widest.run(Angles { poses, last: &mut self.radians });
        let mut text = Vec::with_capacity(32 * poses.len());
        for (pose, angles) in poses.chunks(joints).zip(angles.chunks(joints)) {
            let (root, space) = (pose[0].position.to_array(), text.len());
            push_numbers::<{ PLACES.0 }>(
                &mut text,
                [0, 1, 2].map(|axis| f64::from(root[axis]) + self.origin[axis]),
            )?;
            text.remove(space);
            for (degrees, &angle) in self.degrees.as_flattened_mut().iter_mut().zip(angles.as_flattened()) {
                *degrees = wound(angle, *degrees);
            }
            for &degrees in &self.degrees {
                push_numbers::<{ PLACES.1 }>(&mut text, degrees)?;
            }
            text.push(b'\n');
        }
        self.out.write_all(&text)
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

/// Those of each joint in some `poses`, which follow on from its `last`. The lanes go along the skeleton.
struct Angles<'a> {
    poses: &'a [Transform],
    last: &'a mut [[f32; 3]],
}

impl Kernel for Angles<'_> {
    type Output = Vec<[f32; 3]>;

    fn run<R: Real>(self) -> Self::Output {
        let (mut angles, joints) = (vec![[0.0; 3]; self.poses.len()], self.last.len());
        for (first, last) in (0..).step_by(R::WIDTH).zip(self.last.chunks_mut(R::WIDTH)) {
            enter!(R, {
                let mut near = <[R; 3]>::gather(last, |own| own);
                for (pose, angles) in self.poses.chunks(joints).zip(angles.chunks_mut(joints)) {
                    near = nearest_angles(Quat::gather(&pose[first..], |joint| &joint.rotation), AXES, near);
                    near.scatter(&mut angles[first..]);
                }
                near.scatter(last);
            });
        }
        angles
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
    push_numbers::<{ PLACES.0 }>(text, offset.to_array().map(f64::from))?;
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

/// Each after a space.
#[inline(always)]
fn push_numbers<const PLACES: usize>(text: &mut Vec<u8>, numbers: [f64; 3]) -> io::Result<()> {
    for number in numbers {
        if !(-1e9..=1e9).contains(&number) {
            return Err(io::Error::other(format!("a pose holds the number {number}")));
        }
        text.push(b' ');
        push_decimal::<PLACES>(text, number);
    }
    Ok(())
}
