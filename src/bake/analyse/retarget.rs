//! From an actor's own skeleton to the same body in standard form.

use super::flat_foot::{flat_axes, flat_frames, mean_rotation};
use super::footage::Footage;
use super::performance::Performance;
use super::posture::Posture;
use crate::anim::{LegJoints, LegPose, Rig, Roles, STANDARD, Side, Skeleton, reach};
use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Quat, Real, Transform, Vec3};

/// Metres. A shorter bone has no direction to speak of.
const SHORTEST_BONE: f32 = 0.02;

/// An actor's standard rig, and what it takes to pose it from the captured skeleton.
///
/// The rest pose is measured from the actor's walk instead of trusted from the file. That also removes what
/// the capture's calibration got wrong for good: a longer leg, a tilted foot, a crooked neck.
#[derive(Clone, Debug)]
pub struct Retarget {
    pub rig: Rig,
    /// For each joint, the one that mirrors it.
    pub twins: Vec<usize>,
    /// For each joint, the turn from its standard axes to its captured ones.
    axes: Vec<Quat>,
}

impl Retarget {
    /// `walks` are fairly straight, and `captured` is their skeleton, which has the standard joints.
    pub fn measure(captured: &Skeleton, walks: &[&[Vec<Transform>]]) -> Result<Self> {
        let (roles, twins) = (Roles::named(captured), twins(captured));
        let facing_ahead: Vec<Vec<Transform>> = walks.iter().flat_map(|walk| facing_ahead(walk)).collect();
        let mut axes: Vec<Quat> = (0..twins.len())
            .map(|joint| mean_rotation(facing_ahead.iter().map(|frame| frame[joint].rotation)).inverse())
            .collect();
        for leg in roles.legs {
            axes[leg.hip] = thigh_axes(&facing_ahead, leg);
            let flat: Vec<&[Transform]> = walks.iter().flat_map(|walk| flat_frames(walk, leg)).collect();
            [axes[leg.ankle], axes[leg.ball]] = flat_axes(&flat, leg);
        }

        let mut skeleton = captured.clone();
        let first = &facing_ahead[0];
        for (index, joint) in skeleton.joints.iter_mut().enumerate() {
            let seen_from = |p: usize| axes[p].inverse() * (first[p].inverse() * first[index].position);
            joint.offset = joint.parent.map_or(Vec3::ZERO, seen_from);
            joint.tip = joint.tip.map(|tip| axes[index].inverse() * tip);
        }
        straighten(&mut skeleton, &roles)?;
        let lopsided = skeleton.clone();
        let even = |own: Vec3, twin: Vec3| {
            (own + twin.mirrored()).normalized() * own.length().midpoint(twin.length())
        };
        // An eye, say, has no twin and is not in the middle.
        let is_even = |joint: usize| twins[joint] != joint || lopsided.carries(joint, roles.head);
        for (index, joint) in skeleton.joints.iter_mut().enumerate().filter(|&(joint, _)| is_even(joint)) {
            let twin = &lopsided.joints[twins[index]];
            joint.offset = even(joint.offset, twin.offset);
            joint.tip = joint.tip.map(|tip| even(tip, twin.tip.unwrap_or(tip)));
        }
        // The rig is its own mirror image, so an arm that is carried apart, or a lean to one side, goes into the pose.
        let neck = skeleton.joints[roles.head].parent.unwrap_or_default();
        for joint in (0..axes.len())
            .filter(|&joint| skeleton.carries(roles.waist, joint) && !skeleton.carries(neck, joint))
        {
            let [even, own] = [&skeleton, &lopsided].map(|skeleton| {
                let child = skeleton.joints.iter().find(|child| child.parent == Some(joint));
                skeleton.joints[joint].tip.or(child.map(|child| child.offset)).unwrap_or_default()
            });
            if own.length() > SHORTEST_BONE {
                axes[joint] = axes[joint] * Quat::between(even, own);
            }
        }
        // The same goes for hips that are to one side of the waist.
        let at = |joint: usize| mean(facing_ahead.iter().map(|frame| frame[joint].position));
        let hips = mean(roles.legs.map(|leg| at(leg.hip)));
        let aside = mean(roles.legs.map(|leg| lopsided.joints[leg.hip].offset.x))
            - lopsided.joints[roles.waist].offset.x;
        let bank = Quat::from_bank(
            aside / (at(neck) - at(roles.waist)).length().at_least((at(neck) - hips).length() * 0.5),
        );
        for joint in (0..axes.len())
            .filter(|&joint| skeleton.carries(roles.waist, joint) && skeleton.carries(joint, roles.chest))
        {
            axes[joint] = axes[joint] * bank;
        }
        Ok(Self { rig: Rig::new(skeleton, roles), twins, axes })
    }

    /// The rotation in the world of the captured joint, for one of the standard `joint`.
    pub fn as_captured(&self, joint: usize, rotation: Quat) -> Quat {
        rotation * self.axes[joint].inverse()
    }

    pub fn perform(&self, footage: &Footage) -> Performance {
        let postures = footage.frames.iter().map(|frame| self.posture(frame)).collect();
        Performance::of(postures, self.rig.leg, footage.dt, footage.climbs)
    }

    /// The posture that matches captured joints in the world.
    pub fn posture(&self, frame: &[Transform]) -> Posture {
        let Rig { skeleton, roles, leg: shape } = &self.rig;
        let rotation = |joint: usize| frame[joint].rotation * self.axes[joint];
        let pelvis = Transform { position: frame[0].position, rotation: rotation(0) };
        let legs = Side::BOTH.map(|side| {
            let LegJoints { hip, knee, ankle, ball } = roles.legs[side as usize];
            let [thigh, shin] =
                [(hip, knee), (knee, ankle)].map(|(a, b)| frame[b].position - frame[a].position);
            // Each leg's reach is taken as a share of its own length, since the two are now alike.
            let size = (shape.thigh + shape.shin) / (thigh.length() + shin.length());
            let position = (thigh + shin) * size;
            // Toes are the noisiest joints in a capture, and do not curl under in a walk.
            let toes = rotation(ankle).inverse() * rotation(ball) * Vec3::Z;
            let toes = toes.y.angle_with(toes.z).within(0.0, 1.0);
            let hip = Transform { position: Vec3::ZERO, rotation: rotation(hip) };
            let pose =
                reach(shape, pelvis.rotation, hip, Transform { position, rotation: rotation(ankle) }, toes);
            LegPose { hip: pose.hip.positive(), ankle: pose.ankle.positive(), ..pose }
        });
        let upper = (skeleton.joints.iter().enumerate())
            .map(|(index, joint)| match joint.parent {
                Some(parent) if skeleton.carries(roles.waist, index) => {
                    (rotation(parent).inverse() * rotation(index)).positive()
                }
                _ => Quat::IDENTITY,
            })
            .collect();
        Posture { pelvis, legs, upper }
    }
}

/// For each joint, the one that mirrors it, or else itself. Fingers and the like are paired in their order.
fn twins(skeleton: &Skeleton) -> Vec<usize> {
    let mut twins: Vec<usize> = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let named = || {
            let other = [("Left", "Right"), ("Right", "Left")]
                .map(|(own, other)| Some(format!("{other}{}", joint.name.strip_prefix(own)?)));
            skeleton.find(&other.into_iter().flatten().next()?)
        };
        let in_order = || {
            let [own, other] = [joint.parent?, twins[joint.parent?]]
                .map(|parent| skeleton.children(parent).collect::<Vec<_>>());
            (own.len() == other.len()).then(|| other[own.partition_point(|&child| child < index)])
        };
        let twin = if STANDARD.skeleton.find(&joint.name).is_some() { named() } else { in_order() };
        twins.push(twin.unwrap_or(index));
    }
    twins
}

/// The frames of a walk, turned so that it goes along +Z.
fn facing_ahead(walk: &[Vec<Transform>]) -> impl Iterator<Item = Vec<Transform>> {
    let travel = walk[walk.len() - 1][0].position - walk[0][0].position;
    let turn = Transform { position: Vec3::ZERO, rotation: Quat::from_yaw(-travel.flat().yaw()) };
    walk.iter().map(move |frame| frame.iter().map(|&joint| turn * joint).collect())
}

/// The turn that takes -Y along the thigh and X along the knee's hinge.
fn thigh_axes(frames: &[Vec<Transform>], leg: LegJoints) -> Quat {
    let seen_from_hip = |frame: &[Transform], joint: usize| frame[leg.hip].inverse() * frame[joint].position;
    let bone = seen_from_hip(&frames[0], leg.knee);
    let hinge = mean(frames.iter().map(|frame| bone.cross(seen_from_hip(frame, leg.ankle))));
    let along = Quat::between(-Vec3::Y, bone);
    let hinge = along.inverse() * hinge;
    along * Quat::from_yaw((-hinge.z).angle_with(hinge.x))
}

/// Makes the legs hang straight and the toes point ahead, and gives head and toes the tips that they lack.
fn straighten(skeleton: &mut Skeleton, roles: &Roles) -> Result<()> {
    let joints = &mut skeleton.joints;
    for leg in roles.legs {
        let [thigh, shin] = [leg.knee, leg.ankle].map(|joint| joints[joint].offset.length());
        let arch = joints[leg.ball].offset.flat().length();
        if thigh.at_most(shin) < 0.25 * (thigh + shin) || arch < 0.03 * (thigh + shin) {
            return Err(Error::new("a thigh, a shin or a foot is too short to be a person's"));
        }
        joints[leg.knee].offset = Vec3::Y * -thigh;
        joints[leg.ankle].offset = Vec3::Y * -shin;
        let ball = &mut joints[leg.ball];
        ball.offset = Vec3::new(0.0, ball.offset.y.at_most(0.0), arch);
        ball.tip = Some(Vec3::Z * ball.tip.map_or(0.0, Vec3::length).within(0.4 * arch, 0.7 * arch));
    }
    let thigh = joints[roles.legs[0].knee].offset.length();
    // A captured head often ends at the brow.
    let crown = joints[roles.head].tip.get_or_insert(Vec3::ZERO);
    crown.y = crown.y.at_least(0.4 * thigh);
    Ok(())
}
