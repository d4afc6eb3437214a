//! A skeleton with some poses of it: what the search for a person measures.

use super::names::Name;
use crate::anim::rig::skeleton::Skeleton;
use crate::math::series::mean;
use crate::math::{Real, Transform, Vec3};

pub struct Specimen<'a> {
    pub skeleton: &'a Skeleton,
    /// Each has every joint in the world.
    pub poses: &'a [Vec<Transform>],
    pub names: Vec<Name>,
    /// For each joint, the length of the longest chain of bones below it.
    pub below: Vec<f32>,
}

/// A distance, over all the poses.
#[derive(Clone, Copy)]
pub struct Distance {
    pub mean: f32,
    /// How much it changes, as a share of the mean: 0 along a bone.
    pub play: f32,
}

impl<'a> Specimen<'a> {
    pub fn new(skeleton: &'a Skeleton, poses: &'a [Vec<Transform>]) -> Self {
        let names = skeleton.joints.iter().map(|joint| Name::read(&joint.name)).collect();
        let below = skeleton.joints.iter().map(|joint| joint.tip.map_or(0.0, Vec3::length)).collect();
        let mut specimen = Self { skeleton, poses, names, below };
        for (index, joint) in skeleton.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                let through = specimen.distance(parent, index).mean + specimen.below[index];
                specimen.below[parent] = specimen.below[parent].at_least(through);
            }
        }
        specimen
    }

    pub fn distance(&self, a: usize, b: usize) -> Distance {
        let lengths = || self.poses.iter().map(|pose| (pose[a].position - pose[b].position).length());
        let middle = mean(lengths());
        let deviation = mean(lengths().map(|length| (length - middle).magnitude()));
        Distance { mean: middle, play: deviation / middle.at_least(1e-12) }
    }

    /// The length of the bones from `joint` up to `top`.
    pub fn path(&self, top: usize, joint: usize) -> f32 {
        let chain = self.skeleton.lineage(joint).take_while(|&joint| joint != top);
        chain
            .map(|joint| self.distance(self.skeleton.joints[joint].parent.unwrap_or(joint), joint).mean)
            .sum()
    }

    /// A joint's tip or, if it has none, the joint itself.
    pub fn end_of(&self, pose: &[Transform], joint: usize) -> Vec3 {
        pose[joint] * self.skeleton.joints[joint].tip.unwrap_or_default()
    }
}
