//! Motion capture as it is found in files.

mod acclaim;
mod bvh;
mod channel;
mod file;
mod gltf;
#[cfg(test)]
pub(crate) mod samples;
mod words;

pub use acclaim::{Asf, parse_amc, read_amc, read_asf};
pub use bvh::{Bvh, BvhWriter, parse_bvh, read_bvh};
pub use file::{Recording, asf_beside, extension, files_in, read_as_bvh, read_file};

use crate::error::{Error, Result};
use crate::math::Transform;
use crate::rig::Skeleton;

/// The largest capture file that is read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// The most frames times joints in a capture: 44 minutes of 31 joints at 120 Hz.
const MAX_POSES: usize = 10_000_000;

/// One take, in its file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub skeleton: Skeleton,
    /// Seconds from one frame to the next.
    pub frame_time: f32,
    /// Frame after frame, every joint relative to its parent.
    pub poses: Vec<Transform>,
}

impl Capture {
    pub fn frames(&self) -> usize {
        self.poses.len() / self.skeleton.joints.len()
    }

    /// Every joint relative to its parent.
    pub fn local(&self, frame: usize) -> &[Transform] {
        let joints = self.skeleton.joints.len();
        &self.poses[frame * joints..][..joints]
    }

    pub fn world(&self, frame: usize) -> Vec<Transform> {
        let mut pose = self.local(frame).to_vec();
        self.skeleton.to_world(&mut pose);
        pose
    }
}

/// Refuses a capture that would take too much memory.
pub fn check_size(frames: usize, joints: usize) -> Result<()> {
    let most = MAX_POSES / joints;
    if frames > most {
        let cause = format!("{frames} frames are too many: the limit for {joints} joints is {most}");
        return Err(Error::new(cause).mend("split the take into shorter files"));
    }
    Ok(())
}
