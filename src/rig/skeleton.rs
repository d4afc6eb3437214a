//! A tree of named joints.

use crate::math::{Quat, Transform, Vec3};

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

    /// Each joint at its offset with no rotation, relative to its parent.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints
            .iter()
            .map(|joint| Transform { position: joint.offset, rotation: Quat::IDENTITY })
            .collect()
    }

    /// Forward kinematics in place: from transforms relative to each parent to the root's outer space.
    pub fn to_world(&self, pose: &mut [Transform]) {
        for (index, joint) in self.joints.iter().enumerate() {
            if let Some(parent) = joint.parent {
                pose[index] = pose[parent] * pose[index];
            }
        }
    }
}
