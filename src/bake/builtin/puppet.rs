//! The controls that gestures are authored with. They pose any rig in standard form.

use crate::anim::{ArmJoints, ClipKind, Rig, Side, reach};
use crate::bake::analyse::Pose;
use crate::math::{Quat, Real, Transform, Vec3, ramp};

/// From shoulder to wrist on the standard rig. Lengths here are for that rig, and grow with the arm.
const ARM: f32 = 0.55;
/// How far a collarbone rises with an arm that is overhead, in radians.
const SHRUG: f32 = 0.55;

/// Its name, its kind, its length in seconds, and the controls at a time.
pub type Authored = (&'static str, ClipKind, f32, fn(f32) -> Controls);

/// Changes to a stand. The feet stay where they are.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// Of the pelvis.
    pub shift: Vec3,
    pub hips: Quat,
    /// Against the pelvis.
    pub chest: Quat,
    /// Against the chest.
    pub head: Quat,
    pub arms: [Option<Reach>; 2],
}

/// An arm's goal in the chest's space, with X outwards on either side.
#[derive(Clone, Copy)]
pub struct Reach {
    /// From between the shoulders.
    pub wrist: Vec3,
    /// Which way the elbow points, the fingers point and the palm faces.
    pub elbow: Vec3,
    pub fingers: Vec3,
    pub palm: Vec3,
    /// How far the upper arm has gone from the stand to its goal, from 0 to 1.
    pub lift: f32,
    /// The same for forearm and hand. Bending first and straightening last keeps an arm from flailing.
    pub bend: f32,
}

impl Controls {
    pub fn apply(&self, rig: &Rig, Pose { key, upper }: &mut Pose) {
        let ankles = Side::BOTH.map(|side| rig.leg.points(side, key.pelvis, &key.legs[side as usize]).ankle);
        key.pelvis.position += self.shift;
        key.pelvis.rotation = self.hips * key.pelvis.rotation;
        for ((side, leg), ankle) in Side::BOTH.into_iter().zip(&mut key.legs).zip(ankles) {
            let hip = rig.leg.points(side, key.pelvis, leg).hip;
            *leg = reach(&rig.leg, key.pelvis.rotation, hip, ankle, leg.toes);
        }
        let roles = &rig.roles;
        for (base, end, turn) in [(0, roles.chest, self.chest), (roles.chest, roles.head, self.head)] {
            let chain = || rig.skeleton.lineage(end).take_while(|&joint| joint != base);
            let each = Quat::from_rotation_vector(turn.to_rotation_vector() / chain().count() as f32);
            chain().for_each(|joint| upper[joint] = each * upper[joint]);
        }
        for (side, arm) in Side::BOTH.into_iter().zip(self.arms) {
            if let Some(arm) = arm {
                arm.apply(rig, side, upper);
            }
        }
    }
}

impl Reach {
    /// The [`Reach::wrist`] that puts that joint of a `rig` on a `point`, under the trunk of a `pose`.
    pub fn wrist_at(rig: &Rig, pose: &Pose, side: Side, point: Vec3) -> Vec3 {
        let mut joints = rig.skeleton.rest_pose();
        joints.iter_mut().zip(&pose.upper).for_each(|(joint, &rotation)| joint.rotation = rotation);
        joints[0] = pose.key.pelvis;
        rig.skeleton.to_world(&mut joints);
        let (rest, arm) = (rig.standing(), rig.roles.arms[side as usize]);
        let [chest, shoulder, elbow, wrist] =
            [rig.roles.chest, arm.shoulder, arm.elbow, arm.wrist].map(|joint| rest[joint].position);
        let way = joints[rig.roles.chest].inverse() * point + chest - Vec3 { x: 0.0, ..shoulder };
        Vec3 { x: way.x * side.sign(), ..way }
            * (ARM / ((elbow - shoulder).length() + (wrist - elbow).length()))
    }

    fn apply(&self, rig: &Rig, side: Side, upper: &mut [Quat]) {
        let ArmJoints { shoulder, elbow, wrist } = rig.roles.arms[side as usize];
        let (collar, turns) = self.solve_left(rig);
        let sided = |turn: Quat| if side == Side::Left { turn } else { turn.mirrored() };
        let locals =
            [collar.inverse() * turns[0], turns[0].inverse() * turns[1], turns[1].inverse() * turns[2]];
        for joint in rig.skeleton.lineage(wrist).take_while(|&joint| joint != rig.roles.chest) {
            let (goal, share) = match joint {
                _ if joint == wrist => (locals[2], self.bend),
                _ if joint == elbow => (locals[1], self.bend),
                _ if joint == shoulder => (locals[0], self.lift),
                _ if rig.skeleton.joints[shoulder].parent == Some(joint) => (collar, self.lift),
                _ => (Quat::IDENTITY, self.lift),
            };
            upper[joint] = upper[joint].mix(sided(goal), share).positive();
        }
    }

    /// The turns from rest, in the chest's space, of the collarbone and of upper arm, forearm and hand.
    fn solve_left(&self, rig: &Rig) -> (Quat, [Quat; 3]) {
        let (rest, arm) = (rig.standing(), rig.roles.arms[Side::Left as usize]);
        let [shoulder, elbow, wrist] = [arm.shoulder, arm.elbow, arm.wrist].map(|joint| rest[joint].position);
        let (upper_bone, fore_bone) = (elbow - shoulder, wrist - elbow);
        let (upper, fore) = (upper_bone.length(), fore_bone.length());
        let goal = Vec3 { x: 0.0, ..shoulder } + self.wrist * ((upper + fore) / ARM);

        let pivot = rig.skeleton.joints[arm.shoulder].parent.filter(|&joint| joint != rig.roles.chest);
        let collar = Transform {
            position: pivot.map_or(shoulder, |joint| rest[joint].position),
            rotation: Quat::from_bank(pivot.map_or(0.0, |_| SHRUG * ramp(self.wrist.y, -0.25, 0.55))),
        };
        let way = (goal - collar * (shoulder - collar.position)).capped(0.99 * (upper + fore));
        let along = (way.dot(way) + upper * upper - fore * fore) / (2.0 * way.length());
        let out = across(self.elbow, way) * (upper * upper - along * along).at_least(0.0).sqrt();
        let to_elbow = way.normalized() * along + out;
        let (to_wrist, hinge) = (way - to_elbow, way.cross(out));

        let bent = aimed([fore_bone, Vec3::X], [to_wrist, hinge]);
        let hand = aimed([fore_bone, -Vec3::X], [self.fingers, self.palm]);
        // The forearm takes most of the hand's twist, which would otherwise wring the wrist.
        let twisted = Quat::between(self.fingers, to_wrist) * hand;
        (collar.rotation, [aimed([upper_bone, Vec3::X], [to_elbow, hinge]), bent.mix(twisted, 0.6), hand])
    }
}

/// The direction of `v`, less what lies along `axis`.
fn across(v: Vec3, axis: Vec3) -> Vec3 {
    axis.cross(v).cross(axis).normalized()
}

/// The turn that takes a bone along its goal, and its side as near to the goal's side as can be.
fn aimed([bone, side]: [Vec3; 2], [goal, goal_side]: [Vec3; 2]) -> Quat {
    let swing = Quat::between(bone, goal);
    let (from, to, axis) = (across(swing * side, goal), across(goal_side, goal), goal.normalized());
    Quat::from_axis_angle(axis, from.cross(to).dot(axis).angle_with(from.dot(to))) * swing
}

/// Up from `rise`, and down again over `fall`.
pub fn held(time: f32, rise: [f32; 2], fall: [f32; 2]) -> f32 {
    ramp(time, rise[0], rise[1]) - ramp(time, fall[0], fall[1])
}
