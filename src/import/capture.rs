//! Motion capture as it is found in files.

use crate::anim::Skeleton;
use crate::error::{Error, Result};
use crate::math::Transform;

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

/// One motion out of a file.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What the file calls it, in a format that can hold several.
    pub animation: Option<String>,
    pub capture: Capture,
    /// What was wrong with the file and could be got round.
    pub warnings: Vec<String>,
}
