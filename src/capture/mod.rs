//! Motion capture as it is found in files.

use crate::math::Transform;
use crate::rig::Skeleton;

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
