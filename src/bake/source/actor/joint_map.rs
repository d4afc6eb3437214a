//! Where each standard joint is on a captured skeleton.

use crate::anim::{FoundArm, FoundLeg, Humanoid, STANDARD, Skeleton};
use crate::math::series::{mean, quantile};
use crate::math::{Real, Transform, Vec3};

// Lengths are shares of the leg's.
/// The farthest from the hips that a joint can serve as the pelvis.
const PELVIS_REACH: f32 = 0.2;
/// How far a ball that the rig lacks is below the ankle, and the least and the most that it is ahead.
const BALL: (f32, [f32; 2]) = (0.06, [0.14, 0.18]);
/// Of the way from the hips up to the shoulders: the waist, the ribs and the chest.
const SPINE: [f32; 3] = [0.29, 0.52, 0.78];
/// Of the way from the shoulders up to the head.
const NECK: f32 = 0.39;
/// How far above the shoulders a head that the rig lacks is, against their height above the hips.
const HEAD: f32 = 0.3;

/// A point that is carried by captured joints.
#[derive(Clone, Copy, Debug)]
pub struct MappedJoint {
    between: [usize; 2],
    share: f32,
    /// The joint whose rotation it has.
    pub turn: usize,
    /// From the point `between`, in that joint's axes.
    offset: Vec3,
}

impl MappedJoint {
    pub fn on(joint: usize) -> Self {
        Self { between: [joint; 2], share: 0.0, turn: joint, offset: Vec3::ZERO }
    }

    pub fn place(&self, pose: &[Transform]) -> Transform {
        let ([from, to], rotation) =
            (self.between.map(|joint| pose[joint].position), pose[self.turn].rotation);
        Transform { position: from.mix(to, self.share) + rotation * self.offset, rotation }
    }
}

/// What has been found of an actor.
#[derive(Clone, Copy)]
pub struct Found {
    pub joints: Humanoid,
    pub metres_per_unit: f32,
    /// From hip to ankle, in metres.
    pub leg: f32,
}

/// `poses` are of the captured `skeleton`, in metres with Y up.
pub fn choose(actor: Found, skeleton: &Skeleton, poses: &[Vec<Transform>]) -> Vec<MappedJoint> {
    let body = Body { actor, skeleton, poses };
    let (roles, tree) = (STANDARD.roles, &STANDARD.skeleton);
    let mut joint_map = vec![body.pelvis(); tree.joints.len()];
    let upwards = chain(tree, 0, roles.head);
    for (joint, mapped) in upwards.into_iter().zip(body.trunk(joint_map[0].turn)) {
        joint_map[joint] = mapped;
    }
    for (standard, found) in roles.legs.iter().zip(actor.joints.legs) {
        joint_map[standard.hip] = body.bone(found.hip, found.knee);
        joint_map[standard.knee] = body.bone(found.knee, found.ankle);
        joint_map[standard.ankle] = MappedJoint::on(found.ankle);
        joint_map[standard.ball] = found.ball.map_or_else(|| body.missing_ball(found), MappedJoint::on);
    }
    for (standard, found) in roles.arms.iter().zip(actor.joints.arms) {
        for (joint, mapped) in chain(tree, roles.chest, standard.wrist).into_iter().zip(body.arm(found)) {
            joint_map[joint] = mapped;
        }
    }
    joint_map
}

/// The joints below `top` on the way to `end`, top first. If `top` does not carry `end`, from where they part.
pub fn chain(skeleton: &Skeleton, top: usize, end: usize) -> Vec<usize> {
    let fork = skeleton.fork(top, end);
    let mut chain: Vec<usize> = skeleton.lineage(end).take_while(|&joint| joint != fork).collect();
    chain.reverse();
    chain
}

struct Body<'a> {
    actor: Found,
    skeleton: &'a Skeleton,
    poses: &'a [Vec<Transform>],
}

impl Body<'_> {
    fn hips(&self, pose: &[Transform]) -> [Vec3; 2] {
        self.actor.joints.legs.map(|leg| pose[leg.hip].position)
    }

    fn distance(&self, a: usize, b: usize) -> f32 {
        mean(self.poses.iter().map(|pose| (pose[a].position - pose[b].position).length()))
    }

    /// The mean of a vector as a joint sees it.
    fn seen_from(&self, joint: usize, vector: impl Fn(&[Transform]) -> Vec3) -> Vec3 {
        mean(self.poses.iter().map(|pose| pose[joint].rotation.inverse() * vector(pose)))
    }

    /// A limb's bone. The last of its twist joints has all of its rotation.
    fn bone(&self, top: usize, end: usize) -> MappedJoint {
        MappedJoint { turn: self.skeleton.joints[end].parent.unwrap_or(top), ..MappedJoint::on(top) }
    }

    fn pelvis(&self) -> MappedJoint {
        let joints = self.actor.joints;
        let hips = joints.legs.map(|leg| leg.hip);
        // Legs may hang from a root that stays on the floor, and then the spine tells how the pelvis turns.
        let (carrier, waist) =
            (self.skeleton.fork(hips[0], hips[1]), chain(self.skeleton, joints.pelvis, joints.chest)[0]);
        let from_hips = |pose: &[Transform], joint: usize| pose[joint].position - mean(self.hips(pose));
        let is_near = |joint: usize| {
            mean(self.poses.iter().map(|pose| from_hips(pose, joint).length()))
                < 2.0 * PELVIS_REACH * self.actor.leg
        };
        let turn = if is_near(carrier) || !is_near(waist) { carrier } else { waist };
        let centre = [joints.pelvis, turn].into_iter().find(|&joint| is_near(joint));
        let offset = centre.map_or(Vec3::ZERO, |joint| self.seen_from(turn, |pose| from_hips(pose, joint)));
        MappedJoint { between: hips, share: 0.5, turn, offset: offset.capped(PELVIS_REACH * self.actor.leg) }
    }

    /// Waist, ribs, chest, neck and head: points along the captured spine, however many joints it has.
    fn trunk(&self, pelvis: usize) -> [MappedJoint; 5] {
        let joints = self.actor.joints;
        let mut path = vec![pelvis];
        path.extend(chain(self.skeleton, joints.pelvis, joints.chest));
        path.extend(chain(self.skeleton, joints.chest, joints.head));
        // 0 at the hips and 1 at the shoulders.
        let height = |joint: usize| {
            mean(self.poses.iter().map(|pose| {
                let hips = mean(self.hips(pose));
                let trunk = mean(joints.arms.map(|arm| pose[arm.shoulder].position)) - hips;
                (pose[joint].position - hips).dot(trunk) / trunk.dot(trunk).at_least(1e-9)
            }))
        };
        let heights: Vec<f32> = path.iter().map(|&joint| height(joint)).collect();
        let last = path.len() - 1;
        let bone_at = |height: f32| heights[..last].iter().rposition(|&own| own <= height).unwrap_or(0);
        let mapped = |height: f32, next: f32| {
            let bone = bone_at(height);
            let share = (height - heights[bone]) / (heights[bone + 1] - heights[bone]).at_least(1e-6);
            MappedJoint {
                between: [path[bone], path[bone + 1]],
                share: share.within(0.0, 1.0),
                ..MappedJoint::on(path[bone_at(height.mix(next, 0.5))])
            }
        };
        let ([waist, ribs, chest], neck) = (SPINE, 1.0.mix(heights[last], NECK));
        // A rig that ends at its chest is given a head that is fixed to it.
        let shoulders = joints.arms.map(|arm| arm.shoulder);
        let above = |height: f32| {
            let up = self.seen_from(joints.chest, |pose| {
                mean(shoulders.map(|joint| pose[joint].position)) - mean(self.hips(pose))
            });
            MappedJoint { between: shoulders, share: 0.5, turn: joints.chest, offset: up * height }
        };
        let [neck_joint, head] = if joints.head == joints.chest {
            [NECK * HEAD, HEAD].map(above)
        } else {
            [mapped(neck, heights[last]), MappedJoint::on(joints.head)]
        };
        [
            mapped(waist, ribs),
            mapped(ribs, chest),
            MappedJoint { turn: joints.chest, ..mapped(chest, neck) },
            neck_joint,
            head,
        ]
    }

    /// Collar, shoulder, elbow and wrist.
    fn arm(&self, FoundArm { shoulder, elbow, wrist }: FoundArm) -> [MappedJoint; 4] {
        let chest = self.actor.joints.chest;
        let path = chain(self.skeleton, chest, shoulder);
        let longest = path
            .array_windows()
            .max_by(|[a, b], [c, d]| self.distance(*a, *b).total_cmp(&self.distance(*c, *d)));
        let collar = longest.map_or(
            MappedJoint { between: [chest, shoulder], share: 0.4, ..MappedJoint::on(chest) },
            |bone| MappedJoint::on(bone[0]),
        );
        let (forearm, hand) = wrist.map_or_else(
            || {
                let onwards = self.seen_from(elbow, |pose| pose[elbow].position - pose[shoulder].position);
                let way = self.tip(elbow, 0.15..0.6).unwrap_or(onwards).normalized();
                (
                    MappedJoint::on(elbow),
                    MappedJoint {
                        offset: way * (0.85 * self.distance(shoulder, elbow)),
                        ..MappedJoint::on(elbow)
                    },
                )
            },
            |wrist| (self.bone(elbow, wrist), MappedJoint::on(wrist)),
        );
        [collar, self.bone(shoulder, elbow), forearm, hand]
    }

    /// A joint's tip in metres, if its share of the leg's length is `believable`.
    fn tip(&self, joint: usize, believable: std::ops::Range<f32>) -> Option<Vec3> {
        let tip = self.skeleton.joints[joint].tip? * self.actor.metres_per_unit;
        believable.contains(&(tip.length() / self.actor.leg)).then_some(tip)
    }

    /// A foot lies flat when its ankle is lowest. It points to its tip, or else the way that the hips face.
    fn missing_ball(&self, FoundLeg { ankle, .. }: FoundLeg) -> MappedJoint {
        let low = quantile(self.poses.iter().map(|pose| pose[ankle].position.y), 0.3);
        let flat: Vec<_> = self.poses.iter().filter(|pose| pose[ankle].position.y <= low).cloned().collect();
        let flat = Body { poses: &flat, ..*self };
        let up = flat.seen_from(ankle, |_| Vec3::Y).normalized();
        let facing = flat.seen_from(ankle, |pose| {
            let [left, right] = self.hips(pose);
            (left - right).cross(Vec3::Y)
        });
        let level = |way: Vec3| way - up * way.dot(up);
        let leg = self.actor.leg;
        let tip = self.tip(ankle, 0.05..0.45).map(level).filter(|tip| tip.length() > 0.04 * leg);
        let (way, (drop, [least, most])) = (tip.unwrap_or(level(facing)), BALL);
        let arch = tip.map_or(least.mix(most, 0.5), |tip| (tip.length() / leg).within(least, most));
        MappedJoint { offset: (way.normalized() * arch - up * drop) * leg, ..MappedJoint::on(ankle) }
    }
}
