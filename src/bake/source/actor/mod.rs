//! Making sense of a capture on any rig: who is which joint, which way is up, and how long a unit is.
//!
//! An [`Actor`] reads any such rig as the 22 joints of [`Rig::standard`], in metres with Y up, so nothing
//! after it meets a missing toe. It may keep others above the pelvis, which ride along.

mod conform;
mod extras;
#[cfg(test)]
pub mod families;
mod joint_map;
mod lead_in;
mod space;
mod tilt;

use self::joint_map::MappedJoint;
pub use self::lead_in::lead_in;
pub use self::space::Up;
pub use self::tilt::levelled;
use crate::anim::{Humanoid, STANDARD, Skeleton};
use crate::error::{Error, Result};
use crate::import::Capture;
use crate::math::series::mean;
use crate::math::{Transform, Vec3};

/// How many poses an actor is measured in, and one in how many of them the joints are found from.
const SAMPLES: (usize, usize) = (96, 6);

/// Every joint in the world, frame after frame.
pub type Frames = Vec<Vec<Transform>>;

/// What is known of an actor beforehand. The rest is found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Known {
    pub joints: Option<Humanoid>,
    pub up: Option<Up>,
    pub metres_per_unit: Option<f32>,
    /// Whether to keep the joints that are not standard.
    pub keeps_extras: bool,
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub joints: Humanoid,
    pub up: Up,
    pub metres_per_unit: f32,
    /// From hip to ankle, in metres.
    pub leg: f32,
    /// The standard tree and any extras, with one mapped joint for each.
    tree: Skeleton,
    joint_map: Vec<MappedJoint>,
}

impl Actor {
    /// `takes` are on one skeleton. Each comes with the number of leading frames to leave out.
    pub fn measure(takes: &[(&Capture, usize)], known: &Known) -> Result<Self> {
        let skeleton = &takes[0].0.skeleton;
        let frames =
            || takes.iter().flat_map(|&(take, skip)| (skip..take.frames()).map(move |at| (take, at)));
        let stride = frames().count().div_ceil(SAMPLES.0).max(1);
        let mut poses: Frames = frames().step_by(stride).map(|(take, frame)| take.world(frame)).collect();
        let few: Frames = poses.iter().step_by(SAMPLES.1).cloned().collect();
        let joints = known.joints.map_or_else(|| Humanoid::find(skeleton, &few), Ok)?;

        let bone = |pose: &[Transform], a: usize, b: usize| (pose[a].position - pose[b].position).length();
        let legs = poses.iter().flat_map(|pose| {
            joints.legs.map(|leg| bone(pose, leg.hip, leg.knee) + bone(pose, leg.knee, leg.ankle))
        });
        let leg: f32 = mean(legs);
        let metres_per_unit = known.metres_per_unit.unwrap_or_else(|| space::metres_per_unit(leg));
        let leg = leg * metres_per_unit;
        if !(0.2..=3.0).contains(&leg) {
            return Err(Error::new(format!("the legs come out {leg:.3} m long"))
                .mend("check metres_per_unit in the clip set"));
        }
        let up = known.up.unwrap_or_else(|| {
            let rise = |pose: &Vec<Transform>| {
                pose[joints.head].position - mean(joints.legs.map(|leg| pose[leg.ankle].position))
            };
            Up::nearest(mean(poses.iter().map(rise)))
        });
        let mut actor =
            Self { joints, up, metres_per_unit, leg, tree: STANDARD.skeleton.clone(), joint_map: Vec::new() };
        poses.iter_mut().flatten().for_each(|joint| *joint = actor.to_metres(*joint));
        actor.joint_map =
            joint_map::choose(joint_map::Found { joints, metres_per_unit, leg }, skeleton, &poses);
        if known.keeps_extras {
            (actor.tree, actor.joint_map) = extras::extended(&actor.joint_map, &joints, skeleton, &poses);
        }
        Ok(actor)
    }

    /// From the file's axes and units to ours.
    pub fn to_metres(&self, joint: Transform) -> Transform {
        let turn = self.up.to_y();
        Transform { position: turn * joint.position * self.metres_per_unit, rotation: turn * joint.rotation }
    }

    /// From our axes and units to the file's.
    pub fn to_file(&self, joint: Transform) -> Transform {
        let turn = self.up.to_y().inverse();
        Transform { position: turn * joint.position / self.metres_per_unit, rotation: turn * joint.rotation }
    }

    /// Its joints, exactly where the capture has them, for each frame from `skip` on.
    ///
    /// Each has the axes of the captured joint that it rides on, whatever those are.
    pub fn follow(&self, capture: &Capture, skip: usize) -> Frames {
        let follow = |frame: usize| {
            let pose: Vec<_> = capture.world(frame).into_iter().map(|joint| self.to_metres(joint)).collect();
            self.joint_map.iter().map(|mapped| mapped.place(&pose)).collect()
        };
        (skip..capture.frames()).map(follow).collect()
    }
}

/// The way that the hips of standard joints face, along the ground.
pub fn facing(frame: &[Transform]) -> Vec3 {
    let [left, right] = STANDARD.roles.legs.map(|leg| frame[leg.hip].position);
    (left - right).cross(Vec3::Y).normalized()
}
