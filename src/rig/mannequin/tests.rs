use proptest::prelude::*;

use super::*;
use crate::math::{Quat, Transform};
use crate::rig::{Joint, LegPose};

/// The standard rig with every bone stretched its own way, and a joint of no length above each hip.
fn rigs() -> impl Strategy<Value = Rig> {
    (0.6_f32..1.3, prop::array::uniform8(0.8_f32..1.2)).prop_map(|(size, stretch)| {
        let Rig { mut skeleton, mut roles, .. } = Rig::standard();
        for joint in &mut skeleton.joints {
            let bone = joint.name.trim_start_matches("Left").trim_start_matches("Right");
            let factor = size * stretch[bone.bytes().map(usize::from).sum::<usize>() % stretch.len()];
            (joint.offset, joint.tip) = (joint.offset * factor, joint.tip.map(|tip| tip * factor));
            joint.parent = joint.parent.map(|parent| if parent == 0 { 0 } else { parent + 1 });
        }
        skeleton
            .joints
            .insert(1, Joint { name: "Girdle".into(), parent: Some(0), offset: Vec3::ZERO, tip: None });
        let limbs = roles
            .legs
            .iter_mut()
            .flat_map(|leg| [&mut leg.hip, &mut leg.knee, &mut leg.ankle, &mut leg.ball]);
        let arms = roles.arms.iter_mut().flat_map(|arm| [&mut arm.shoulder, &mut arm.elbow, &mut arm.wrist]);
        limbs
            .chain(arms)
            .chain([&mut roles.waist, &mut roles.chest, &mut roles.head])
            .for_each(|joint| *joint += 1);
        roles.legs.iter().for_each(|leg| skeleton.joints[leg.hip].parent = Some(1));
        Rig::new(skeleton, roles)
    })
}

fn posed(rig: &Rig, legs: [LegPose; 2]) -> Vec<Transform> {
    let mut pose = rig.skeleton.rest_pose();
    rig.pose_legs(&legs, &mut pose);
    rig.skeleton.to_world(&mut pose);
    pose
}

fn skinned(rig: &Rig, mesh: &Mannequin, pose: &[Transform]) -> Vec<Vec3> {
    let standing = rig.standing();
    mesh.vertices.iter().map(|vertex| vertex.weights.carry(vertex.position, &standing, pose, 1.0)).collect()
}

fn least(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::INFINITY, f32::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, ..crate::testing::seeded() })]

    #[test]
    fn any_rig_gets_a_sound_mesh_with_a_head_in_proportion(rig in rigs()) {
        for mesh in Detail::ALL.map(|detail| Mannequin::new(&rig, detail)) {
            for Vertex { position, normal, weights: Weights(weights), .. } in &mesh.vertices {
                prop_assert!(position.length().is_finite() && (normal.length() - 1.0).abs() < 1e-4);
                prop_assert!((weights.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
                prop_assert!(weights.is_sorted_by(|a, b| a.1 >= b.1) && weights[3].1 >= 0.0);
                prop_assert!(weights.iter().all(|&(joint, _)| joint < rig.skeleton.joints.len()));
            }
            let top = -least(mesh.vertices.iter().map(|vertex| -vertex.position.y));
            let shoulders = rig.standing()[rig.roles.arms[0].shoulder].position.y;
            prop_assert!((1.21..1.26).contains(&(top / shoulders)), "{top} over {shoulders}");
        }
    }

    #[test]
    fn a_shoe_touches_the_ground_where_the_sole_does_and_nowhere_cuts_it(rig in rigs()) {
        // The foot's pitch and the toes' bend: flat, on the heel, on the ball, and on the tip.
        let rolls = [(0.0, 0.0), (-0.2, 0.0), (-0.6, 0.0), (0.4, 0.4), (1.0, 1.0), (1.2, 0.7), (1.3, 0.0)];
        for mesh in Detail::ALL.map(|detail| Mannequin::new(&rig, detail)) {
            for (pitch, toes) in rolls {
                let pose = posed(&rig, [LegPose { ankle: Quat::from_pitch(pitch), toes, ..LegPose::default() }; 2]);
                let (points, leg) = (skinned(&rig, &mesh, &pose), rig.roles.legs[1]);
                let sole = rig.leg.foot.sole(pose[leg.ankle], pose[leg.ball]);
                let ground = least(sole.iter().map(|point| point.y));
                prop_assert!((least(points.iter().map(|point| point.y)) - ground).abs() < 1e-5, "{pitch} {toes}");
                for contact in sole.iter().filter(|point| point.y < ground + 1e-6) {
                    let from_the_side = points.iter().map(|&point| Vec3 { x: 0.0, ..point - *contact }.length());
                    prop_assert!(least(from_the_side) < 1e-5, "{pitch} {toes}");
                }
            }
        }
    }

    #[test]
    fn a_long_stride_tears_no_cloth(rig in rigs()) {
        let leg = |hip: f32, knee: f32| LegPose { hip: Quat::from_pitch(hip), knee, ..LegPose::default() };
        let mesh = Mannequin::new(&rig, Detail::Fine);
        let points = skinned(&rig, &mesh, &posed(&rig, [leg(-0.6, 0.1), leg(0.35, 1.2)]));
        for &[a, b, _] in &mesh.triangles {
            let (a, b) = (a as usize, b as usize);
            let before = (mesh.vertices[a].position - mesh.vertices[b].position).length();
            prop_assert!((points[a] - points[b]).length() < 2.0 * before + 0.012, "{:?}", mesh.vertices[a]);
        }
        let on_seam = |vertex: &Vertex| vertex.region == Region::Trousers && vertex.position.x == 0.0;
        let seam = || mesh.vertices.iter().zip(&points).filter(|(vertex, _)| on_seam(vertex));
        prop_assert!(seam().count() > 10);
        for (vertex, &point) in seam().filter(|(vertex, _)| vertex.position.y > rig.pelvis_height() * 0.84) {
            let twins = seam().filter(|(twin, _)| twin.position == vertex.position);
            prop_assert!(twins.into_iter().all(|(_, &twin)| (twin - point).length() < 1e-3));
        }
    }
}

#[test]
fn the_standard_figure_is_as_tall_as_its_rig_symmetric_and_faces_outwards() {
    let mesh = Mannequin::new(&Rig::standard(), Detail::Medium);
    let top = -least(mesh.vertices.iter().map(|vertex| -vertex.position.y));
    assert!((top - Rig::standard().height()).abs() < 0.005, "{top}");
    let clothes = |vertex: &&Vertex| matches!(vertex.region, Region::Top | Region::Trousers | Region::Shoes);
    for vertex in mesh.vertices.iter().filter(clothes) {
        assert!(
            least(mesh.vertices.iter().map(|twin| (twin.position - vertex.position.mirrored()).length()))
                < 1e-4
        );
    }
    for region in Region::ALL {
        let part = mesh.vertices.iter().filter(|vertex| vertex.region == region);
        let foremost = part.max_by(|a, b| a.position.z.total_cmp(&b.position.z)).unwrap();
        assert!(foremost.normal.z > 0.0, "{foremost:?}");
    }
}

#[test]
fn each_level_of_detail_is_a_fraction_of_the_one_before() {
    let [fine, medium, coarse] =
        Detail::ALL.map(|detail| Mannequin::new(&Rig::standard(), detail).triangles.len());
    assert!(fine < 18_000 && medium < fine / 4 && coarse < medium / 3, "{fine} {medium} {coarse}");
}
