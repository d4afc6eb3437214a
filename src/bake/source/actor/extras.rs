//! The joints that an actor has beyond the standard ones: fingers, more bones in the spine, a jaw, a tail of hair.
//!
//! Those of the legs are left out, since planting poses a leg as two bones and a foot.

use super::joint_map::{MappedJoint, chain};
use crate::anim::{Humanoid, Joint, MAX_JOINTS, STANDARD, Skeleton};
use crate::math::Transform;
use crate::math::series::mean;

/// The standard tree with the other joints of a `captured` skeleton, and the `standard` joint map to match.
pub fn extended(
    standard: &[MappedJoint],
    body: &Humanoid,
    captured: &Skeleton,
    poses: &[Vec<Transform>],
) -> (Skeleton, Vec<MappedJoint>) {
    let (mut joints, mut map) = (STANDARD.skeleton.joints.clone(), standard.to_vec());
    let spine = [chain(captured, body.pelvis, body.chest), chain(captured, body.chest, body.head)].concat();
    let is_in_leg = |joint: usize| {
        body.legs.iter().any(|leg| captured.carries(leg.hip, joint) || captured.carries(joint, leg.hip))
    };
    let height = |mapped: &MappedJoint| {
        mean(
            poses
                .iter()
                .map(|pose| (mapped.place(pose).position - standard[0].place(pose).position).length()),
        )
    };
    for (index, own) in captured.joints.iter().enumerate() {
        // A limb's standard joint stands for the top of its bone, and for the twist joint that it turns with.
        let is_limb = body.arms.iter().any(|arm| arm.shoulder == index || arm.elbow == index);
        let is_taken = is_limb || standard.iter().any(|mapped| mapped.turn == index);
        if is_taken || is_in_leg(index) || !captured.carries(spine[0], index) || joints.len() == MAX_JOINTS {
            continue;
        }
        let (mapped, mut name) = (MappedJoint::on(index), own.name.clone());
        while joints.iter().any(|joint| joint.name == name) {
            name.push_str("_2");
        }
        let parent = if spine.contains(&index) {
            let downwards = std::iter::successors(Some(STANDARD.roles.head), |&joint| joints[joint].parent);
            let above =
                downwards.take_while(|&joint| joint != 0 && height(&map[joint]) > height(&mapped)).last();
            let new = joints.len();
            joints[above.unwrap_or(STANDARD.roles.head)].parent.replace(new)
        } else {
            let stands_for = |joint: usize| {
                let arms = body.arms.iter().zip(STANDARD.roles.arms);
                let mut limbs =
                    arms.flat_map(|(found, own)| [(found.shoulder, own.shoulder), (found.elbow, own.elbow)]);
                let limb = limbs.find(|limb| limb.0 == joint).map(|limb| limb.1);
                limb.or((joint == body.chest).then_some(STANDARD.roles.chest))
                    .or_else(|| map.iter().rposition(|mapped| mapped.turn == joint))
            };
            captured
                .lineage(index)
                .find_map(stands_for)
                .filter(|&parent| parent != 0)
                .or(Some(STANDARD.roles.waist))
        };
        joints.push(Joint { name, parent, ..own.clone() });
        map.push(mapped);
    }
    let order = depth_first(&joints, 0);
    let place = |old: usize| order.iter().position(|&joint| joint == old);
    let joint = |&old: &usize| Joint { parent: joints[old].parent.and_then(place), ..joints[old].clone() };
    (Skeleton { joints: order.iter().map(joint).collect() }, order.iter().map(|&old| map[old]).collect())
}

/// `top` and all below it. Children that lead to a standard joint come first, in that joint's order.
fn depth_first(joints: &[Joint], top: usize) -> Vec<usize> {
    let children = (0..joints.len()).filter(|&joint| joints[joint].parent == Some(top));
    let mut branches: Vec<Vec<usize>> = children.map(|child| depth_first(joints, child)).collect();
    branches.sort_by_key(|branch| branch.iter().copied().min());
    [vec![top], branches.concat()].concat()
}
