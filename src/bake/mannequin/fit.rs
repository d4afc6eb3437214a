//! From the standard body, on which the tables are drawn, to the rig at hand.

use super::outfit::Build;
use super::weights::Weights;
use crate::anim::{Rig, Side};
use crate::math::{Real, Vec3, ramp};

// Landmarks of the standard body.
pub const HIP: Vec3 = Vec3::new(0.088, 0.912, 0.0);
pub const SHOULDER: Vec3 = Vec3::new(0.18, 1.427, -0.025);
pub const KNEE_HEIGHT: f32 = 0.492;
pub const ANKLE_HEIGHT: f32 = 0.072;
const CROWN_HEIGHT: f32 = 1.75;

pub struct Fit<'a> {
    pub rig: &'a Rig,
    pub build: Build,
    /// Every joint's place, standing.
    pub joints: Vec<Vec3>,
    /// Girth, relative to the standard body's.
    pub size: f32,
    /// The left hip joint.
    pub hip: Vec3,
    /// The middle of the left shoulder, which is at its joint unless that would deform the figure.
    pub shoulder: Vec3,
    /// Heights on the standard body and on this one, rising.
    levels: [(f32, f32); 5],
    /// From the pelvis's child up to the head.
    spine: Vec<usize>,
}

impl<'a> Fit<'a> {
    pub fn new(rig: &'a Rig, build: Build) -> Self {
        let joints: Vec<Vec3> = rig.standing().iter().map(|joint| joint.position).collect();
        let (leg, shoulder) = (rig.roles.legs[0], joints[rig.roles.arms[0].shoulder]);
        let size = shoulder.y / SHOULDER.y;
        // A capture's spine and shoulders follow markers on the back, and flesh centred there would lean backwards.
        let hip = joints[leg.hip];
        let shoulder = Vec3::new(
            shoulder.x.at_most(1.03 * SHOULDER.x * size),
            shoulder.y,
            shoulder.z.at_least(hip.z + 1.5 * SHOULDER.z * size),
        );
        // A capture's head often ends at a marker well below the crown.
        let neck_and_head = (CROWN_HEIGHT - SHOULDER.y) * size;
        let crown =
            shoulder.y + (rig.height() - shoulder.y).within(0.99 * neck_and_head, 1.1 * neck_and_head);
        let levels = [
            (ANKLE_HEIGHT, joints[leg.ankle].y.at_least(0.93 * ANKLE_HEIGHT * size)),
            (KNEE_HEIGHT, joints[leg.knee].y),
            (HIP.y, joints[leg.hip].y),
            (SHOULDER.y, shoulder.y),
            (CROWN_HEIGHT, crown),
        ];
        let mut spine: Vec<usize> =
            rig.skeleton.lineage(rig.roles.head).filter(|&joint| joint != 0).collect();
        spine.reverse();
        Self { rig, build, hip, joints, size, shoulder, levels, spine }
    }

    /// The height on this body of what is at `y` on the standard one.
    pub fn height(&self, y: f32) -> f32 {
        let span = self.levels[1..4].iter().filter(|(level, _)| y > *level).count();
        let [(low, from), (high, to)] = [self.levels[span], self.levels[span + 1]];
        from.mix(to, (y - low) / (high - low))
    }

    /// How far forward the middle of the body is at the standard height `y`.
    pub fn midline(&self, y: f32) -> f32 {
        let neck = self.shoulder.z - SHOULDER.z * self.size;
        let head = self.joints[self.rig.roles.head].z.within(neck, neck + 0.03 * self.size);
        self.hip.z.mix(neck, ramp(y, HIP.y, SHOULDER.y)).mix(head, ramp(y, SHOULDER.y, 1.56))
    }

    /// Weights that pass from joint to joint up the spine, at the standard height `y`.
    pub fn spine_weights(&self, y: f32) -> Weights {
        let (head, height, blend) = (self.rig.roles.head, self.height(y), 0.07 * self.size);
        // Shoulders must not follow the neck, however low its first joint is.
        let mut lowest = self.height(1.04);
        let mut weights = Weights::of(0);
        for &joint in self.spine.iter().filter(|&&joint| joint != head) {
            let level = self.joints[joint].y.at_least(lowest);
            weights = weights.towards(joint, ramp(height, level - blend, level + blend));
            if joint == self.rig.roles.chest {
                lowest = self.height(1.53);
            }
        }
        weights.towards(head, ramp(y, 1.5, 1.58))
    }

    /// The joint that carries the shoulder: a collar bone, or else the chest.
    pub fn collar(&self, side: Side) -> usize {
        self.rig.skeleton.joints[self.rig.roles.arms[side as usize].shoulder].parent.unwrap_or_default()
    }
}
