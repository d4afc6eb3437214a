//! How a character's arms hang: from the pose that they were modelled in to the one that a set's clips start from.

use super::Character;
use super::hand::{Hand, turn_about};
use crate::anim::figure::SkinVertex;
use crate::anim::{ActionSet, Rig, Side};
use crate::math::series::quantile;
use crate::math::{Quat, Real, Vec3};

/// Radians that an arm is held out, at most, to clear the body.
const MOST_SPREAD: f32 = 0.6;

pub struct Hang {
    /// The turns in the world that make the upper arm, forearm and hand hang as the actor's do.
    pub limb: [Quat; 3],
    /// Radians further out that the arm must hang to clear the character's own body.
    pub spread: f32,
    /// Joints of the hand, each with its turn from its parent.
    pub fingers: Vec<(usize, Quat)>,
    /// Or, if the actor's fingers move, each with the actor's joint that it follows and a turn as in `limb`.
    pub followers: Vec<(usize, usize, Quat)>,
}

impl Hang {
    pub fn new(character: &Character, set: &ActionSet, side: Side) -> Self {
        let actor = &set.rig;
        let (rig, arm) = (&character.rig, character.rig.roles.arms[side as usize]);
        let at: Vec<Vec3> = rig.standing().iter().map(|joint| joint.position).collect();
        let ([upper, fore], [their_upper, their_fore]) = (bones(rig, side), bones(actor, side));
        let shoulder = Quat::between(upper, their_upper);
        let elbow = Quat::between(shoulder * fore, their_fore) * shoulder;
        let hand = Hand::new(rig, &at, arm);
        // A hand that was modelled with its palm to the front is turned to face the thigh.
        let along = their_fore.normalized();
        let roll = hand.across.map(|across| turn_about(along, elbow * across, Vec3::Z));
        let roll = roll.filter(|roll| roll.magnitude() > 0.5).unwrap_or(0.0);
        let [elbow, wrist] = [0.6, 1.0].map(|share| Quat::from_axis_angle(along, share * roll) * elbow);
        let followers = hand.followers(&at, wrist, set, side);
        let palm = wrist.inverse() * Vec3::X * -side.sign();
        Self {
            limb: [shoulder, elbow, wrist],
            spread: spread(character, &at, side, [shoulder * upper, elbow * fore]),
            fingers: if followers.is_empty() { hand.relaxed(rig, &at, palm) } else { Vec::new() },
            followers,
        }
    }
}

/// The upper arm and the forearm, at rest.
pub fn bones(rig: &Rig, side: Side) -> [Vec3; 2] {
    let (pose, arm) = (rig.standing(), rig.roles.arms[side as usize]);
    [(arm.shoulder, arm.elbow), (arm.elbow, arm.wrist)]
        .map(|(top, end)| pose[end].position - pose[top].position)
}

/// `hanging` are the upper arm and the forearm.
fn spread(character: &Character, at: &[Vec3], side: Side, hanging: [Vec3; 2]) -> f32 {
    let (rig, arm) = (&character.rig, character.rig.roles.arms[side as usize]);
    let skin = &character.figure.levels[0].vertices;
    let is_arm = |joint| rig.roles.arms.iter().any(|arm| rig.skeleton.carries(arm.shoulder, joint));
    let is_arm: Vec<bool> = (0..at.len()).map(is_arm).collect();
    let owner = |vertex: &SkinVertex| usize::from(vertex.joints[0]);
    let axis = (at[arm.wrist] - at[arm.elbow]).normalized();
    let forearm = skin.iter().filter(|vertex| owner(vertex) == arm.elbow);
    let girth = quantile(forearm.map(|vertex| (vertex.position - at[arm.elbow]).cross(axis).length()), 0.5);
    let needed = |share: f32| {
        let reach = hanging[0] + hanging[1] * share;
        let point = at[arm.shoulder] + reach;
        let beside =
            skin.iter().filter(|own| !is_arm[owner(own)] && (own.position.y - point.y).magnitude() < 0.07);
        let width = quantile(beside.map(|vertex| vertex.position.x * side.sign()), 0.98);
        // The hips sway, and the fingers curl towards them.
        (width + girth + 0.03 * share - point.x * side.sign()) / reach.y.magnitude().at_least(0.1)
    };
    [0.0, 0.5, 1.0, 1.3].map(needed).into_iter().fold(0.0, Real::at_least).at_most(MOST_SPREAD)
}
