//! A character's fingers: following the actor's, or else at rest.

use crate::anim::{ActionSet, ArmJoints, Rig, Side};
use crate::math::{Quat, Real, Vec3};

/// The bend of each joint of a hand at rest, in radians.
const FINGER_CURL: f32 = 0.33;
const THUMB_CURL: f32 = 0.2;
/// An actor's hand is followed if it has so many fingers beside the thumb, and one turns by so many radians.
const FEWEST_FINGERS: usize = 3;
const MOVING: f32 = 0.03;

pub struct Hand {
    wrist: usize,
    /// Each digit's joints, from the wrist out.
    fingers: Vec<Vec<usize>>,
    thumb: Vec<usize>,
    /// Along the knuckles, towards the thumb.
    pub across: Option<Vec3>,
}

impl Hand {
    pub fn new(rig: &Rig, at: &[Vec3], arm: ArmJoints) -> Self {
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

    /// The thumb, and then the fingers from it outwards.
    fn digits(&self, at: &[Vec3]) -> Vec<&[usize]> {
        let from_thumb =
            |finger: &[usize]| self.thumb.last().map_or(0.0, |&end| (at[finger[0]] - at[end]).length());
        let mut fingers: Vec<&[usize]> = self.fingers.iter().map(Vec::as_slice).collect();
        fingers.sort_by(|a, b| from_thumb(a).total_cmp(&from_thumb(b)));
        [vec![&self.thumb[..]], fingers].concat()
    }

    /// See [`Hang::followers`](super::hang::Hang::followers). `wrist` is the turn that hangs this hand.
    pub fn followers(
        &self,
        at: &[Vec3],
        wrist: Quat,
        set: &ActionSet,
        side: Side,
    ) -> Vec<(usize, usize, Quat)> {
        let there: Vec<Vec3> = set.rig.standing().iter().map(|joint| joint.position).collect();
        let theirs = Self::new(&set.rig, &there, set.rig.roles.arms[side as usize]);
        let moves = |&joint: &usize| {
            let mut turns = set
                .clips
                .iter()
                .flat_map(|clip| (0..clip.keys.len()).map(move |key| clip.upper_at(key)[joint]));
            turns.any(|turn| turn.angle_to(set.carriage.rotations[joint]) > MOVING)
        };
        if theirs.fingers.len() < FEWEST_FINGERS || !theirs.fingers.iter().flatten().any(moves) {
            return Vec::new();
        }
        let (digits, mut followers) = (theirs.digits(&there), Vec::new());
        for (index, own) in self.digits(at).into_iter().enumerate() {
            let (acted, mut rest) = (digits[index.min(digits.len() - 1)], wrist);
            for (bone, (&joint, &leader)) in own.iter().zip(acted).enumerate() {
                if let Some((&end, &their_end)) = own.get(bone + 1).zip(acted.get(bone + 1)) {
                    rest =
                        Quat::between(rest * (at[end] - at[joint]), there[their_end] - there[leader]) * rest;
                }
                followers.push((joint, leader, rest));
            }
        }
        followers
    }

    /// Hands are modelled flat, which no walker's are. `palm` is the way that the palm faces.
    pub fn relaxed(&self, rig: &Rig, at: &[Vec3], palm: Vec3) -> Vec<(usize, Quat)> {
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

/// The angle from one direction to another, seen along a unit `axis`.
pub fn turn_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    axis.dot(from.cross(to)).angle_with(from.dot(to) - from.dot(axis) * to.dot(axis))
}
