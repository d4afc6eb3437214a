//! Posing a character's spine, head and arms from an actor's.

use super::Character;
use super::hang::{Hang, bones};
use crate::anim::{ActionSet, Rig, Side};
use crate::math::{Quat, Real, Transform, Vec3, ramp};

/// The share of an arm's rise or fall from its modelled pose that its collar bone takes.
const SHRUG: f32 = 0.1;
/// Radians of twist that the skin of a shoulder bears. The elbow takes half of any more, or it would be wrung thin.
const EASY_TWIST: f32 = 0.4;

pub struct Upper<'a> {
    actor: &'a Rig,
    rig: &'a Rig,
    /// For each joint that moves, how.
    drives: Vec<Option<Drive>>,
    hangs: [Hang; 2],
    /// Each upper arm's direction as it was modelled.
    upper_arms: [Vec3; 2],
    /// Of the character's arms, relative to the actor's.
    size: f32,
}

/// A joint turns in the world as the actor's do, a `share` of the way from one to another, after its own `rest`.
#[derive(Clone, Copy)]
struct Drive {
    between: [usize; 2],
    share: f32,
    rest: Quat,
}

impl<'a> Upper<'a> {
    pub fn new(character: &'a Character, set: &'a ActionSet) -> Self {
        let actor = &set.rig;
        let (rig, hangs) = (&character.rig, Side::BOTH.map(|side| Hang::new(character, set, side)));
        let (own, theirs) = (rig.roles, actor.roles);
        let mut drives = vec![None; rig.skeleton.joints.len()];
        // However many bones each has, the ends of a chain agree.
        let mut follow = |own: Vec<usize>, theirs: Vec<usize>, rest: Quat| {
            for (index, &joint) in own.iter().enumerate().skip(1) {
                let place = (index * (theirs.len() - 1)) as f32 / (own.len() - 1) as f32;
                let between =
                    [place as usize, (place as usize + 1).min(theirs.len() - 1)].map(|at| theirs[at]);
                drives[joint] = Some(Drive { between, share: place - (place as usize) as f32, rest });
            }
        };
        follow(chain(rig, 0, own.chest), chain(actor, 0, theirs.chest), Quat::IDENTITY);
        follow(chain(rig, own.chest, own.head), chain(actor, theirs.chest, theirs.head), Quat::IDENTITY);
        for ((arm, their_arm), hang) in own.arms.iter().zip(theirs.arms).zip(&hangs) {
            let collar = |rig: &Rig, shoulder: usize| {
                chain(rig, rig.roles.chest, rig.skeleton.joints[shoulder].parent.unwrap_or_default())
            };
            follow(collar(rig, arm.shoulder), collar(actor, their_arm.shoulder), Quat::IDENTITY);
            let limb = [
                (arm.shoulder, their_arm.shoulder),
                (arm.elbow, their_arm.elbow),
                (arm.wrist, their_arm.wrist),
            ];
            for ((joint, theirs), rest) in limb.into_iter().zip(hang.limb) {
                follow(vec![joint; 2], vec![theirs], rest);
            }
            for &(joint, theirs, rest) in &hang.followers {
                follow(vec![joint; 2], vec![theirs], rest);
            }
        }
        let length = |rig: &Rig| bones(rig, Side::Left).map(Vec3::length).iter().sum::<f32>();
        let upper_arms = Side::BOTH.map(|side| bones(rig, side)[0].normalized());
        Self { actor, rig, drives, hangs, upper_arms, size: length(rig) / length(actor).at_least(0.01) }
    }

    /// Both have every joint relative to its parent.
    pub fn pose(&self, acted: &[Quat]) -> Vec<Quat> {
        let theirs = in_world(self.actor, acted);
        let driven = |Drive { between: [from, to], share, rest }| {
            theirs[from].rotation.mix(theirs[to].rotation, share) * rest
        };
        let mut goals: Vec<Option<Quat>> = self.drives.iter().map(|drive| drive.map(driven)).collect();
        Side::BOTH.into_iter().for_each(|side| self.ease_shoulder(side, &mut goals));
        let (mut local, mut world) = (Vec::new(), Vec::<Quat>::new());
        for (joint, driven) in self.rig.skeleton.joints.iter().zip(goals) {
            let above = joint.parent.map_or(Quat::IDENTITY, |parent| world[parent]);
            local.push(driven.map_or(Quat::IDENTITY, |driven| above.inverse() * driven));
            world.push(driven.unwrap_or(above));
        }
        let own = in_world(self.rig, &local);
        for (side, hang) in Side::BOTH.into_iter().zip(&self.hangs) {
            let shoulder = self.rig.roles.arms[side as usize].shoulder;
            let turn = self.swing_out(side, &own, &theirs);
            local[shoulder] = local[shoulder] * (world[shoulder].inverse() * turn * world[shoulder]);
            hang.fingers.iter().for_each(|&(joint, curl)| local[joint] = curl);
        }
        local.into_iter().map(|rotation| rotation.normalized().positive()).collect()
    }

    /// Shares an upper arm's rise with its collar bone and its twist with its elbow. `goals` are in the world.
    fn ease_shoulder(&self, side: Side, goals: &mut [Option<Quat>]) {
        let (roles, bone) = (self.rig.roles, self.upper_arms[side as usize]);
        let shoulder = roles.arms[side as usize].shoulder;
        let [chest, arm] = [roles.chest, shoulder].map(|joint| goals[joint].unwrap_or_default());
        let turn = (chest.inverse() * arm).positive();
        let rise = bone.angle_to(Vec3::Y) - (turn * bone).angle_to(Vec3::Y);
        let shrug = Quat::from_axis_angle(chest * Vec3::Z, SHRUG * rise * side.sign());
        for joint in self.rig.skeleton.lineage(shoulder).skip(1).take_while(|&joint| joint != roles.chest) {
            goals[joint] = goals[joint].map(|goal| shrug * goal);
        }
        let twist = 2.0 * turn.xyz().dot(bone).angle_with(turn.w);
        // It fades before half a turn, where the twist changes its sign.
        let excess = (twist - twist.within(-EASY_TWIST, EASY_TWIST)) * ramp(twist.magnitude(), 3.1, 2.3);
        goals[shoulder] = Some(arm * Quat::from_axis_angle(bone, -0.5 * excess));
    }

    /// The turn of a whole arm that keeps it clear of a broad body, and lets hands meet where the actor's do.
    fn swing_out(&self, side: Side, own: &[Transform], theirs: &[Transform]) -> Quat {
        let (arm, chest) = (self.rig.roles.arms[side as usize], own[self.rig.roles.chest]);
        let (shoulder, across) = (own[arm.shoulder].position, chest.rotation * Vec3::X);
        let hanging = -(own[arm.elbow].position - shoulder).normalized().dot(chest.rotation * Vec3::Y);
        let spread = self.hangs[side as usize].spread * hanging.at_least(0.0) * side.sign();
        let clear = Quat::from_axis_angle(chest.rotation * Vec3::Z, spread);
        let wrists = self.actor.roles.arms.map(|arm| theirs[arm.wrist].position);
        let wanted =
            (wrists[side as usize] - theirs[self.actor.roles.chest].position).dot(across) * self.size;
        let hand = clear * (own[arm.wrist].position - shoulder);
        let miss = wanted - (shoulder + hand - chest.position).dot(across);
        let meeting = ramp((wrists[0] - wrists[1]).length(), 0.4, 0.15);
        // A turn keeps the hand's distance from the shoulder, so what it gains sideways it loses otherwise.
        let (aside, rest) = (hand.dot(across) + miss * meeting, hand - across * hand.dot(across));
        let goal = across * aside + rest.normalized() * (hand.dot(hand) - aside * aside).at_least(0.0).sqrt();
        Quat::between(hand, goal) * clear
    }
}

/// The joints down to `end`, from the last that it shares with `top`.
fn chain(rig: &Rig, top: usize, end: usize) -> Vec<usize> {
    let fork = rig.skeleton.fork(top, end);
    let mut joints: Vec<usize> =
        rig.skeleton.lineage(end).take_while(|&joint| joint != fork).chain([fork]).collect();
    joints.reverse();
    joints
}

fn in_world(rig: &Rig, rotations: &[Quat]) -> Vec<Transform> {
    let mut pose = rig.skeleton.rest_pose();
    pose.iter_mut().zip(rotations).for_each(|(joint, &rotation)| joint.rotation = rotation);
    rig.skeleton.to_world(&mut pose);
    pose
}
