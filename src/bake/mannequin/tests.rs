use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::weights::Weights;
use super::*;
use crate::anim::{Joint, LegPose, Rig};
use crate::math::{Quat, Transform, Vec3};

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

/// The height with no cap or bun.
fn crown(mesh: &Mannequin) -> f32 {
    -least(mesh.vertices.iter().filter(|vertex| vertex.extra.is_none()).map(|vertex| -vertex.position.y))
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
            let top = crown(&mesh);
            let shoulders = rig.standing()[rig.roles.arms[0].shoulder].position.y;
            prop_assert!((1.21..1.26).contains(&(top / shoulders)), "{top} over {shoulders}");
        }
    }

    #[test]
    fn a_shoe_touches_the_ground_where_the_sole_does_and_nowhere_cuts_it(rig in rigs()) {
        // The foot's pitch and the toes' bend: flat, on the heel, on the ball, and on the tip.
        let rolls = [(0.0, 0.0), (-0.2, 0.0), (-0.6, 0.0), (0.4, 0.4), (1.0, 1.0), (1.2, 0.7), (1.3, 0.0)];
        // A speck is too small to have a sole.
        for mesh in [Detail::Fine, Detail::Medium, Detail::Coarse].map(|detail| Mannequin::new(&rig, detail)) {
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
        // A skirt stretches between the knees by design.
        for &[a, b, _] in mesh.triangles.iter().filter(|[a, ..]| mesh.vertices[*a as usize].extra != Some(Extra::Skirt)) {
            let (a, b) = (a as usize, b as usize);
            let before = (mesh.vertices[a].position - mesh.vertices[b].position).length();
            prop_assert!((points[a] - points[b]).length() < 2.0 * before + 0.012, "{:?}", mesh.vertices[a]);
        }
        let on_seam = |vertex: &Vertex| vertex.unless.is_some() && vertex.position.x == 0.0;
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
    let top = crown(&mesh);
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
    let counts = Detail::ALL.map(|detail| Mannequin::new(&Rig::standard(), detail).triangles.len());
    assert!(
        counts[0] < 26_000 && counts.array_windows().all(|[finer, coarser]| 3 * coarser < *finer),
        "{counts:?}"
    );
}

/// The device mixes builds from the two that have one unit of one measure.
#[test]
fn the_mesh_changes_in_proportion_to_its_build_and_the_shoes_not_at_all() {
    let built =
        |stout, curved| Mannequin::built(&Rig::standard(), Detail::Medium, Build { stout, curved }).vertices;
    let (plain, stout, curved, mixed) = (built(0.0, 0.0), built(1.0, 0.0), built(0.0, 1.0), built(-0.4, 0.8));
    assert!([&stout, &curved, &mixed].iter().all(|other| other.len() == plain.len()));
    let shift = |build: &[Vertex], at: usize| build[at].position - plain[at].position;
    for (at, vertex) in plain.iter().enumerate() {
        let expected = shift(&stout, at) * -0.4 + shift(&curved, at) * 0.8;
        assert!((shift(&mixed, at) - expected).length() < 0.004, "{vertex:?}");
        assert!(vertex.position.y > 0.12 || shift(&mixed, at) == Vec3::ZERO, "{vertex:?}");
    }
    assert!((0..plain.len()).any(|at| shift(&stout, at).z > 0.05));
}

#[test]
fn a_crowd_has_every_extra_and_everyone_has_legs_and_one_thing_over_them() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let outfits: Vec<_> = (0..200).map(|nth| Outfit::draw(1.55 + 0.002 * nth as f32, &mut random)).collect();
    assert_eq!(outfits.iter().fold(0, |all, outfit| all | outfit.extras), 2 * Extra::Beard.bit() - 1);
    for mesh in Detail::ALL.map(|detail| Mannequin::new(&Rig::standard(), detail)) {
        for outfit in &outfits {
            let worn =
                || mesh.vertices.iter().filter(|vertex| outfit.wears(vertex) && vertex.position.y < 1.0);
            let mut garments: Vec<_> =
                worn().filter(|it| it.region == Region::Trousers).map(|it| it.extra).collect();
            garments.sort_by_key(|extra| extra.map(Extra::bit));
            garments.dedup();
            assert!(
                garments.len() == 1 && worn().any(|it| (0.25..0.45).contains(&it.position.y)),
                "{outfit:?}"
            );
        }
    }
}
