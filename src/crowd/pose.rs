//! The whole pose, as a pure function of the cast and one record.

use super::{Body, Member, Motion};
use crate::bake::ActionSet;
use crate::math::{Quat, Transform};

/// Fills `pose` with every joint relative to its parent, at the walker's size. The pelvis is in the world.
pub fn local_pose(set: &ActionSet, member: &Member, motion: &Motion, body: &Body, pose: &mut [Transform]) {
    let rig = &set.rig;
    for (local, joint) in pose.iter_mut().zip(&rig.skeleton.joints) {
        *local = Transform { position: joint.offset * member.scale, rotation: Quat::ZERO };
    }
    for layer in motion.layers.iter().filter(|layer| layer.weight > 0.0) {
        let clip = &set.clips[layer.clip];
        let (key, share) = clip.locate(layer.time);
        for ((local, &before), &after) in pose.iter_mut().zip(clip.upper_at(key)).zip(clip.upper_at(key + 1))
        {
            local.rotation =
                local.rotation.plus(before, layer.weight * (1.0 - share)).plus(after, layer.weight * share);
        }
    }
    for local in pose.iter_mut() {
        local.rotation = local.rotation.normalized();
    }
    // The pelvis has the rest of the lean. The head stays level, and looks where the walker is turning.
    let lean = motion.lean;
    let mut turn = |joint: usize, by: Quat| pose[joint].rotation = by * pose[joint].rotation;
    turn(rig.roles.waist, Quat::from_yaw(lean.look * 0.3) * Quat::from_pitch(lean.forward * 0.5));
    let level = Quat::from_pitch(lean.forward * -0.7) * Quat::from_bank(lean.side * -0.6);
    turn(rig.roles.head, Quat::from_yaw(lean.look * 0.7) * level);
    pose[0] = motion.root.at_height(0.0) * body.pelvis;
    rig.pose_legs(&body.legs, pose);
}

/// Fills `pose` with every joint in the world.
pub fn world_pose(set: &ActionSet, member: &Member, motion: &Motion, body: &Body, pose: &mut [Transform]) {
    local_pose(set, member, motion, body, pose);
    set.rig.skeleton.to_world(pose);
}
