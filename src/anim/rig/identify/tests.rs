use super::*;
use crate::anim::rig::humanoid::Rig;
use crate::math::Quat;

/// The standard rig at rest, turned and scaled, with each name rewritten.
fn find(rename: impl Fn(&str) -> String, turn: Quat, scale: f32) -> Result<Humanoid> {
    let mut skeleton = Rig::standard().skeleton;
    for joint in &mut skeleton.joints {
        (joint.name, joint.offset) = (rename(&joint.name), joint.offset * scale);
        joint.tip = joint.tip.map(|tip| tip * scale);
    }
    let mut pose = skeleton.rest_pose();
    pose[0].rotation = turn;
    skeleton.to_world(&mut pose);
    Humanoid::find(&skeleton, &[pose])
}

fn standard() -> Humanoid {
    let roles = Rig::standard().roles;
    Humanoid {
        pelvis: 0,
        chest: roles.chest,
        head: roles.head,
        arms: roles.arms.map(|a| FoundArm { shoulder: a.shoulder, elbow: a.elbow, wrist: Some(a.wrist) }),
        legs: roles.legs.map(|l| FoundLeg { hip: l.hip, knee: l.knee, ankle: l.ankle, ball: Some(l.ball) }),
    }
}

#[test]
fn a_person_is_found_by_shape_alone_in_any_unit_and_any_way_up() {
    for (turn, scale) in [(Quat::IDENTITY, 1.0), (Quat::from_pitch(1.57), 100.0), (Quat::from_yaw(3.0), 0.01)]
    {
        assert_eq!(find(|_| "joint".into(), turn, scale), Ok(standard()));
    }
}

#[test]
fn left_is_where_the_body_has_it_whatever_a_mirrored_export_says() {
    let swapped = |name: &str| name.replace("Left", "#").replace("Right", "Left").replace('#', "Right");
    assert_eq!(find(swapped, Quat::IDENTITY, 1.0), Ok(standard()));
}

#[test]
fn a_skeleton_with_no_arms_is_told_what_it_lacks() {
    let Rig { mut skeleton, roles, .. } = Rig::standard();
    skeleton.joints.truncate(roles.head + 1);
    let mut pose = skeleton.rest_pose();
    skeleton.to_world(&mut pose);
    assert!(Humanoid::find(&skeleton, &[pose]).unwrap_err().to_string().contains("two arms"));
}
