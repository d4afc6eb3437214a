//! A tree of named joints.

use crate::math::{Quat, Real, Transform, Vec3};

/// The most joints a skeleton may have.
pub const MAX_JOINTS: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub name: String,
    /// Always earlier in the skeleton. Only joint 0 has none.
    pub parent: Option<usize>,
    /// From the parent, in the parent's space.
    pub offset: Vec3,
    /// Where a last bone ends, in this joint's space: BVH's `End Site`.
    pub tip: Option<Vec3>,
}

/// Joints in depth-first order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
}

impl Skeleton {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        (parent + 1..self.joints.len()).filter(move |&joint| self.joints[joint].parent == Some(parent))
    }

    /// `joint`, its parent, and so on up to the root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// The last joint that is in the lineage of both.
    pub fn fork(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            (a, b) = (a.min(b), self.joints[a.max(b)].parent.unwrap_or(0));
        }
        a
    }

    /// Whether `joint` is `top`, or hangs from it.
    pub fn carries(&self, top: usize, joint: usize) -> bool {
        self.lineage(joint).take_while(|&above| above >= top).any(|above| above == top)
    }

    /// Where a joint's bone ends, in its own space: at its tip or its child, whichever is farthest.
    pub fn end_of(&self, joint: usize) -> Option<Vec3> {
        let ends = self.children(joint).map(|child| self.joints[child].offset).chain(self.joints[joint].tip);
        ends.max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// Each joint at its offset with no rotation, relative to its parent.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints
            .iter()
            .map(|joint| Transform { position: joint.offset, rotation: Quat::IDENTITY })
            .collect()
    }

    /// One joint of a `pose` that is relative to each parent, in the root's outer space.
    pub fn world_of(&self, pose: &[Transform], joint: usize) -> Transform {
        self.joints[joint].parent.map_or(pose[joint], |parent| self.world_of(pose, parent) * pose[joint])
    }

    /// Forward kinematics in place: from transforms relative to each parent to the root's outer space.
    #[inline(always)]
    pub fn to_world<R: Real>(&self, pose: &mut [Transform<R>]) {
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                pose[index] = pose[parent] * pose[index];
            }
        }
    }
}
