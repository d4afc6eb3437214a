//! The built-in body: an adult of 1.75 m with textbook proportions.

use std::sync::LazyLock;

use super::humanoid::{ArmJoints, LegJoints, Rig, Roles};
use super::side::Side;
use super::skeleton::{Joint, Skeleton};
use crate::math::Vec3;

impl Rig {
    /// The rig that the built-in gait is authored on.
    pub fn standard() -> Self {
        let mut skeleton = Skeleton::default();
        let joints = &mut skeleton.joints;
        joints.push(Joint { name: "Hips".into(), parent: None, offset: Vec3::ZERO, tip: None });
        let mut add =
            |side: Option<Side>, name: &str, parent: usize, offset: [f32; 3], tip: Option<[f32; 3]>| {
                let (prefix, sign) = side.map_or(("", 1.0), |s| (["Left", "Right"][s as usize], s.sign()));
                let sided = |[x, y, z]: [f32; 3]| Vec3::new(x * sign, y, z);
                let name = format!("{prefix}{name}");
                joints.push(Joint { name, parent: Some(parent), offset: sided(offset), tip: tip.map(sided) });
                joints.len() - 1
            };
        let legs = Side::BOTH.map(Some).map(|side| {
            let hip = add(side, "UpLeg", 0, [0.088, -0.07, 0.0], None);
            let knee = add(side, "Leg", hip, [0.0, -0.42, 0.0], None);
            let ankle = add(side, "Foot", knee, [0.0, -0.42, 0.0], None);
            let ball = add(side, "ToeBase", ankle, [0.0, -0.052, 0.135], Some([0.0, 0.0, 0.065]));
            LegJoints { hip, knee, ankle, ball }
        });
        let waist = add(None, "Spine", 0, [0.0, 0.08, -0.015], None);
        let ribs = add(None, "Spine1", waist, [0.0, 0.12, 0.0], None);
        let chest = add(None, "Spine2", ribs, [0.0, 0.13, -0.005], None);
        let neck = add(None, "Neck", chest, [0.0, 0.175, -0.005], None);
        let head = add(None, "Head", neck, [0.0, 0.095, 0.025], Some([0.0, 0.168, 0.0]));
        let arms = Side::BOTH.map(Some).map(|side| {
            let collar = add(side, "Shoulder", chest, [0.03, 0.13, 0.01], None);
            let shoulder = add(side, "Arm", collar, [0.15, -0.015, -0.015], None);
            let elbow = add(side, "ForeArm", shoulder, [0.04, -0.29, -0.02], None);
            let wrist = add(side, "Hand", elbow, [0.02, -0.25, 0.06], Some([0.0, -0.17, 0.04]));
            ArmJoints { shoulder, elbow, wrist }
        });
        Self::new(skeleton, Roles { waist, chest, head, arms, legs })
    }
}

/// The tree, and the roles in it, that every actor's motion is put on.
pub static STANDARD: LazyLock<Rig> = LazyLock::new(Rig::standard);

impl Roles {
    /// Those of a `skeleton` that has all the joints of [`STANDARD`], by their names, and perhaps others above the
    /// pelvis.
    pub fn named(skeleton: &Skeleton) -> Self {
        let own = |joint: usize| {
            skeleton.find(&STANDARD.skeleton.joints[joint].name).expect("it has the standard joints")
        };
        let Self { chest, head, arms, legs, .. } = STANDARD.roles;
        let arms = arms.map(|arm| ArmJoints {
            shoulder: own(arm.shoulder),
            elbow: own(arm.elbow),
            wrist: own(arm.wrist),
        });
        let waist = skeleton.lineage(own(chest)).take_while(|&joint| joint != 0).last().unwrap_or_default();
        Self { waist, chest: own(chest), head: own(head), arms, legs }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::rig::leg::LegPose;
    use crate::math::{Quat, Transform};

    #[test]
    fn the_standard_rig_stands_175_cm_tall_on_its_soles() {
        let rig = Rig::standard();
        let (pose, leg) = (rig.standing(), rig.roles.legs[1]);
        assert!((rig.height() - 1.75).abs() < 0.005, "{}", rig.height());
        assert!(rig.leg.foot.sole(pose[leg.ankle], pose[leg.ball]).iter().all(|point| point.y.abs() < 1e-6));
    }

    #[test]
    fn a_leg_shape_poses_as_the_whole_skeleton_does() {
        let rig = Rig::standard();
        let turn = |x, y, z| Quat::from_rotation_vector(Vec3::new(x, y, z));
        let leg = LegPose { hip: turn(-0.4, 0.2, 0.1), knee: 0.7, ankle: turn(0.2, -0.1, 0.1), toes: 0.5 };
        let pelvis = Transform { position: Vec3::new(1.0, 0.9, 2.0), rotation: turn(0.1, 1.0, 0.0) };
        let mut pose = rig.skeleton.rest_pose();
        pose[0] = pelvis;
        rig.pose_legs(&[leg; 2], &mut pose);
        rig.skeleton.to_world(&mut pose);
        let (ball, expected) = (rig.leg.points(Side::Right, pelvis, &leg).ball, pose[rig.roles.legs[1].ball]);
        assert!((ball.position - expected.position).length() < 1e-5);
        assert!(ball.rotation.angle_to(expected.rotation) < 1e-5);
    }
}
