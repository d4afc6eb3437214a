//! How a character's arms hang: from the pose that they were modelled in to the one that a set's clips start from.

use super::Character;
use crate::anim::figure::SkinVertex;
use crate::anim::{ArmJoints, Rig, Side};
use crate::math::series::quantile;
use crate::math::{Quat, Real, Vec3};

/// Radians that an arm is held out, at most, to clear the body.
const MOST_SPREAD: f32 = 0.6;
/// The bend of each joint of a hand at rest, in radians.
const FINGER_CURL: f32 = 0.33;
const THUMB_CURL: f32 = 0.2;

pub struct Hang {
    /// The turns in the world that make the upper arm, forearm and hand hang as the actor's do.
    pub limb: [Quat; 3],
    /// Radians further out that the arm must hang to clear the character's own body.
    pub spread: f32,
    /// Joints of the hand, each with its turn from its parent.
    pub fingers: Vec<(usize, Quat)>,
}

impl Hang {
    pub fn new(character: &Character, actor: &Rig, side: Side) -> Self {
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
        Self {
            limb: [shoulder, elbow, wrist],
            spread: spread(character, &at, side, [shoulder * upper, elbow * fore]),
            fingers: hand.relaxed(rig, &at, wrist.inverse() * Vec3::X * -side.sign()),
        }
    }
}

/// The upper arm and the forearm, at rest.
pub fn bones(rig: &Rig, side: Side) -> [Vec3; 2] {
    let (pose, arm) = (rig.standing(), rig.roles.arms[side as usize]);
    [(arm.shoulder, arm.elbow), (arm.elbow, arm.wrist)]
        .map(|(top, end)| pose[end].position - pose[top].position)
}

/// The angle from one direction to another, seen along a unit `axis`.
fn turn_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    axis.dot(from.cross(to)).angle_with(from.dot(to) - from.dot(axis) * to.dot(axis))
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

struct Hand {
    wrist: usize,
    /// Each digit's joints, from the wrist out.
    fingers: Vec<Vec<usize>>,
    thumb: Vec<usize>,
    /// Along the knuckles, towards the thumb.
    across: Option<Vec3>,
}

impl Hand {
    fn new(rig: &Rig, at: &[Vec3], arm: ArmJoints) -> Self {
        let (skeleton, wrist) = (&rig.skeleton, arm.wrist);
        let ends = (wrist + 1..at.len())
            .filter(|&j| skeleton.carries(wrist, j) && skeleton.children(j).count() == 0);
        let is_unshared = |&joint: &usize| joint != wrist && skeleton.children(joint).count() < 2;
        let digit = |end: usize| {
            let mut joints: Vec<usize> = skeleton.lineage(end).take_while(is_unshared).collect();
            joints.reverse();
            joints
        };
        let mut fingers: Vec<Vec<usize>> = ends.map(digit).filter(|digit| digit.len() > 1).collect();
        let length = |digit: &Vec<usize>| (at[digit[digit.len() - 1]] - at[wrist]).length();
        let is_thumb = |digit: &Vec<usize>| skeleton.joints[digit[0]].name.to_lowercase().contains("thumb");
        let shortest =
            (0..fingers.len()).min_by(|&a, &b| length(&fingers[a]).total_cmp(&length(&fingers[b])));
        let thumb = fingers.iter().position(is_thumb).or(shortest.filter(|_| fingers.len() > 1));
        let thumb = thumb.map_or_else(Vec::new, |thumb| fingers.remove(thumb));
        let across = thumb.last().filter(|_| fingers.len() > 1).and_then(|&end| {
            let along = (at[wrist] - at[arm.elbow]).normalized();
            let apart = |knuckle: &Vec3| (*knuckle - at[end]).cross(along).length();
            let knuckles = || fingers.iter().map(|finger| at[finger[1]]);
            let nearest = knuckles().min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
            Some(nearest - knuckles().max_by(|a, b| apart(a).total_cmp(&apart(b)))?)
        });
        Self { wrist, fingers, thumb, across }
    }

    /// Hands are modelled flat, which no walker's are. `palm` is the way that the palm faces.
    fn relaxed(&self, rig: &Rig, at: &[Vec3], palm: Vec3) -> Vec<(usize, Quat)> {
        let (wrist, mut turns) = (at[self.wrist], Vec::new());
        let along = rig.skeleton.joints[self.wrist].tip.unwrap_or_default();
        for finger in &self.fingers {
            let mut before = along;
            for (index, &joint) in finger.iter().enumerate() {
                let bone = finger.get(index + 1).map_or(before, |&next| at[next] - at[joint]);
                let hinge = bone.cross(palm).normalized();
                let curl = (FINGER_CURL - turn_about(hinge, before, bone)).within(0.0, FINGER_CURL);
                // The bones of the palm stay as they are.
                if (at[joint] - wrist).length() > 0.3 * along.length() {
                    turns.push((joint, Quat::from_axis_angle(hinge, curl)));
                }
                before = bone;
            }
        }
        for &[joint, next] in self.thumb.array_windows().take(2) {
            let bone = at[next] - at[joint];
            let turn = (bone.angle_to(along) - 0.4).within(0.0, THUMB_CURL);
            turns.push((joint, Quat::from_axis_angle(bone.cross(along).normalized(), turn)));
        }
        turns
    }
}
