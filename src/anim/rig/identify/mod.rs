//! Finding a person in any skeleton.
//!
//! Every chain of two bones is scored as a leg and as an arm, by its proportions, by how rigid its bones stay
//! from pose to pose, and by its names. The body is the best two mirrored pairs that fit together. So names
//! settle what shape leaves open, and a rig with no useful names is still found.

mod limbs;
mod names;
mod specimen;
#[cfg(test)]
mod tests;

use self::limbs::{Limb, Pair};
use self::names::Kind;
use self::specimen::Specimen;
use super::skeleton::Skeleton;
use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Real, Transform, Vec3};

/// How many of the best pairs of legs are tried with arms.
const LEGS_TRIED: usize = 12;
/// From the shoulders up to the head's joint, against the leg.
const HEAD_HEIGHT: f32 = 0.15;

/// The joints that make a skeleton a person. Others may lie above, between and beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Humanoid {
    /// The lowest joint in the tree that carries both the legs and the chest.
    pub pelvis: usize,
    /// Where the arms part.
    pub chest: usize,
    /// It is the chest if there is none.
    pub head: usize,
    /// Left first. Left is where the body has it, even if a mirrored export names it otherwise.
    pub arms: [FoundArm; 2],
    pub legs: [FoundLeg; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoundLeg {
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    pub ball: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoundArm {
    pub shoulder: usize,
    pub elbow: usize,
    pub wrist: Option<usize>,
}

impl Humanoid {
    /// Each of `poses` has every joint in the world, in any unit and with any axis up. One is enough, and a
    /// dozen from across a motion make shape a surer guide.
    pub fn find(skeleton: &Skeleton, poses: &[Vec<Transform>]) -> Result<Self> {
        let specimen = Specimen::new(skeleton, poses);
        let [legs, arms] = [Kind::Leg, Kind::Arm].map(|kind| limbs::pairs(&specimen, kind));
        let bodies = legs.iter().take(LEGS_TRIED).flat_map(|legs| {
            let fitting = arms.iter().filter(|arms| arms.fits_above(legs, skeleton));
            fitting.map(move |arms| (legs.cost + arms.cost + arms.misfit_with(legs), legs, arms))
        });
        let Some((_, legs, arms)) = bodies.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            let missing = if legs.is_empty() { "two legs" } else { "two arms on a spine above two legs" };
            return Err(Error::new(format!("the skeleton is not a person's: it does not have {missing}"))
                .mend("a limb is three joints, one below the other, such as thigh, shin and foot"));
        };
        let chest = skeleton.fork(arms.limbs[0].top, arms.limbs[1].top);
        let pelvis = skeleton.fork(chest, skeleton.fork(legs.limbs[0].top, legs.limbs[1].top));
        let head = find_head(&specimen, pelvis, legs, arms).unwrap_or(chest);
        let mut found = Self {
            pelvis,
            chest,
            head,
            arms: arms.limbs.map(|arm| FoundArm { shoulder: arm.top, elbow: arm.middle, wrist: arm.end }),
            legs: legs.limbs.map(|leg| {
                let ankle = leg.end.expect("a leg has an ankle");
                FoundLeg {
                    hip: leg.top,
                    knee: leg.middle,
                    ankle,
                    ball: find_ball(&specimen, ankle, leg.length()),
                }
            }),
        };
        found.put_left_first(&specimen, legs.limbs[0].length());
        Ok(found)
    }

    /// Toes point ahead, and knees bend that way.
    fn put_left_first(&mut self, specimen: &Specimen, leg_length: f32) {
        let across =
            |pose: &[Transform], [a, b]: [usize; 2]| (pose[a].position - pose[b].position).normalized();
        let hips = self.legs.map(|leg| leg.hip);
        let evidence = |pose: &Vec<Transform>, leg: FoundLeg| {
            let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|joint| pose[joint].position);
            let toes = leg.ball.map_or_else(|| specimen.end_of(pose, leg.ankle), |ball| pose[ball].position);
            let ahead = toes - ankle + knee - hip.mix(ankle, 0.5);
            (hip - ankle).normalized().cross(ahead).dot(across(pose, hips)) / leg_length
        };
        let by_shape = mean(specimen.poses.iter().flat_map(|pose| self.legs.map(|leg| evidence(pose, leg))));
        let by_name = specimen.names[hips[0]].side.map_or(0.0, |side| 0.02 * side.sign());
        if by_shape + by_name < 0.0 {
            self.legs.reverse();
        }
        let (hips, shoulders) = (self.legs.map(|leg| leg.hip), self.arms.map(|arm| arm.shoulder));
        if mean(specimen.poses.iter().map(|pose| across(pose, hips).dot(across(pose, shoulders)))) < 0.0 {
            self.arms.reverse();
        }
    }
}

/// The first joint on the way to the end of the foot that is far enough out to be the toes'.
fn find_ball(specimen: &Specimen, ankle: usize, leg_length: f32) -> Option<usize> {
    let skeleton = specimen.skeleton;
    let out = |joint: usize| specimen.distance(ankle, joint).mean / leg_length;
    let joints = || {
        let below = (ankle + 1..skeleton.joints.len()).filter(|&joint| skeleton.carries(ankle, joint));
        below.filter(|&joint| !specimen.names[joint].is_helper && (0.06..0.6).contains(&out(joint)))
    };
    joints().find(|&joint| specimen.names[joint].is_toe && !specimen.names[joint].is_end).or_else(|| {
        let farthest = joints().max_by(|&a, &b| out(a).total_cmp(&out(b)))?;
        let own_tip = skeleton.joints[ankle].tip.map_or(0.0, Vec3::length) / leg_length;
        joints().find(|&joint| skeleton.carries(joint, farthest) && out(joint) > own_tip.at_least(0.11))
    })
}

/// By name, or else the joint at a head's height on the way to the top of the body.
fn find_head(specimen: &Specimen, pelvis: usize, legs: &Pair, arms: &Pair) -> Option<usize> {
    let (skeleton, size) = (specimen.skeleton, legs.limbs[0].length());
    let tops = |pair: &Pair| pair.limbs.map(|limb: Limb| limb.top);
    let apart_from =
        |joint: usize, top: usize| !skeleton.carries(top, joint) && !skeleton.carries(joint, top);
    let joints = || {
        let body = (pelvis..skeleton.joints.len()).filter(|&joint| skeleton.carries(pelvis, joint));
        body.filter(|&joint| {
            [tops(legs), tops(arms)].as_flattened().iter().all(|&top| apart_from(joint, top))
        })
    };
    if let Some(named) = joints().find(|&joint| specimen.names[joint].is_head) {
        return Some(named);
    }
    // Above the shoulders, along the trunk.
    let height = |point: &dyn Fn(&[Transform]) -> Vec3| {
        mean(specimen.poses.iter().map(|pose| {
            let [hips, shoulders] =
                [legs, arms].map(|pair| mean(tops(pair).map(|joint| pose[joint].position)));
            (point(pose) - shoulders).dot((shoulders - hips).normalized()) / size
        }))
    };
    let [base, end] = [false, true].map(|end| {
        move |joint: usize| {
            height(&|pose| if end { specimen.end_of(pose, joint) } else { pose[joint].position })
        }
    });
    let highest = joints().max_by(|&a, &b| end(a).total_cmp(&end(b))).filter(|&joint| end(joint) > 0.0)?;
    let misfit = |joint: usize| (base(joint) - HEAD_HEIGHT).magnitude();
    let neck = skeleton.lineage(highest).take_while(|&joint| joints().any(|free| free == joint));
    neck.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)))
}
