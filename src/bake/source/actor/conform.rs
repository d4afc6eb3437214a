//! The standard joints as a capture of their own, with rigid bones.

use super::Actor;
use crate::anim::{Joint, Roles, STANDARD};
use crate::import::Capture;
use crate::math::series::mean;
use crate::math::{Quat, Transform, Vec3};

/// A hand against a leg.
const HAND: f32 = 0.21;

impl Actor {
    /// The frames from `skip` on, on its tree, with this actor's bone lengths.
    pub fn conform(&self, capture: &Capture, skip: usize) -> Capture {
        let mut frames = self.follow(capture, skip);
        let (roles, mut skeleton) = (Roles::named(&self.tree), self.tree.clone());
        let is_standard = |joint: &Joint| STANDARD.skeleton.find(&joint.name).is_some();
        let ends = roles
            .arms
            .map(|arm| arm.wrist)
            .into_iter()
            .chain(roles.legs.map(|leg| leg.ball))
            .chain([roles.head]);
        let leads_on = |joint: &usize| ends.clone().any(|end| self.tree.carries(*joint, end));
        let seen_from = |frames: &[Vec<Transform>], joint: usize, [from, to]: [usize; 2]| -> Vec3 {
            mean(frames.iter().map(|f| f[joint].rotation.inverse() * (f[to].position - f[from].position)))
        };
        // A standard bone may span several captured ones, and so has to be aimed at its end.
        for joint in 0..skeleton.joints.len() {
            let [from, to] = match skeleton.children(joint).filter(leads_on).collect::<Vec<_>>()[..] {
                _ if joint == 0 => roles.legs.map(|leg| leg.hip),
                [child] if roles.legs.iter().all(|leg| leg.ball != child) => [joint, child],
                _ => continue,
            };
            let bone = seen_from(&frames, joint, [from, to]);
            for frame in frames.iter_mut().filter(|_| bone.length() > 0.02 * self.leg) {
                let aim =
                    Quat::between(frame[joint].rotation * bone, frame[to].position - frame[from].position);
                frame[joint].rotation = aim * frame[joint].rotation;
            }
        }
        for (index, joint) in skeleton.joints.iter_mut().enumerate() {
            joint.offset =
                joint.parent.map_or(Vec3::ZERO, |parent| seen_from(&frames, parent, [parent, index]));
            joint.tip = joint.tip.filter(|_| !is_standard(joint)).map(|tip| tip * self.metres_per_unit);
        }
        for arm in roles.arms {
            let onwards = seen_from(&frames, arm.wrist, [arm.elbow, arm.wrist]).normalized();
            skeleton.joints[arm.wrist].tip = Some(onwards * (HAND * self.leg));
        }
        for (standard, found) in roles.legs.iter().zip(self.joints.legs) {
            let tip = found.ball.and_then(|ball| capture.skeleton.end_of(ball));
            skeleton.joints[standard.ball].tip = tip.map(|tip| tip * self.metres_per_unit);
        }

        let poses = frames.iter().flat_map(|frame| {
            skeleton.joints.iter().zip(frame).map(|(joint, own)| match joint.parent {
                Some(parent) => Transform {
                    position: joint.offset,
                    rotation: (frame[parent].rotation.inverse() * own.rotation).normalized(),
                },
                None => *own,
            })
        });
        Capture { poses: poses.collect(), skeleton, frame_time: capture.frame_time }
    }
}
