//! FBX, wherever glTF or BVH is read.

use surefoot::internal::anim::ClipKind;
use surefoot::internal::bake::character::Character;
use surefoot::internal::bake::{builtin, sets};
use surefoot::internal::import::gltf::Model;
use surefoot::internal::import::{Capture, read_camera, read_file};
use surefoot::internal::math::Vec3;

use crate::characters::load;
use crate::common::{Desk, figure, referee, stats};
use crate::doll::{ADULT, png};
use crate::fbx_text::Fbx;
use crate::targets::{CROWD, assert_feet_meet_targets};

fn built_in(name: &str) -> Capture {
    Capture::clone(&builtin::clip_set().takes.iter().find(|take| take.name == name).unwrap().capture)
}

/// With no skin.
fn takes(all: &[(&str, &Capture)]) -> String {
    let mut fbx = Fbx::default();
    let ids =
        fbx.skeleton(all[0].1.skeleton.joints.iter().map(|own| (own.name.clone(), own.parent, own.offset)));
    all.iter().for_each(|(name, capture)| fbx.take(name, &ids, capture));
    fbx.text()
}

fn doll(texture: &str) -> String {
    let mut fbx = Fbx::default();
    fbx.character(&ADULT.build(), texture);
    fbx.text()
}

#[test]
fn several_takes_come_out_in_metres_with_y_up_whatever_the_files_axes_and_pre_rotations() {
    let (desk, written) = (Desk::new(), [("walk", &built_in("normal")), ("halt", &built_in("stop"))]);
    desk.write("takes.FBX", takes(&written));
    let read = read_file(&desk.path("takes.FBX"), None).unwrap();
    assert_eq!(read.len(), 2);
    for (read, (name, capture)) in read.iter().zip(written) {
        assert!(read.animation.as_deref() == Some(name) && read.capture.frames() == capture.frames());
        assert_eq!(read.capture.skeleton.joints[0].name, "mixamorig:Hips");
        for frame in (0..capture.frames()).step_by(37) {
            let pairs = read.capture.world(frame).into_iter().zip(capture.world(frame));
            let miss = pairs.map(|(read, own)| (read.position - own.position).length()).fold(0.0, f32::max);
            assert!(miss < 2e-4, "{miss} m in frame {frame} of {name}");
        }
    }
}

#[test]
fn a_character_and_a_folder_of_takes_with_no_skin_just_work() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("mixamo/hero.fbm")).unwrap();
    desk.write("mixamo/hero.fbx", doll("C:\\art\\my shirt.png"));
    desk.write("mixamo/hero.fbm/my shirt.png", png());
    // A run comes as one cycle on the spot.
    let mut run = built_in("run");
    let joints = run.skeleton.joints.len();
    run.poses = run.poses[100 * joints..][..85 * joints].to_vec();
    run.poses.iter_mut().step_by(joints).for_each(|pelvis| pelvis.position.z = 0.0);
    for (name, capture) in [("Walking", built_in("normal")), ("Idle", built_in("stand")), ("Running", run)] {
        desk.write(&format!("mixamo/{name}.fbx"), takes(&[("mixamo.com", &capture)]));
    }
    let set = sets::load(desk.path("mixamo").to_str().unwrap()).unwrap();
    assert!(
        [ClipKind::Walk, ClipKind::Stand, ClipKind::Run].iter().all(|&kind| set.has(kind)),
        "{:?}",
        set.warnings
    );
    let crowd = &desk.stats("--agents 4 --seconds 10 --clips mixamo --character mixamo/hero.fbx")["crowd"];
    assert!(figure(crowd, "slide_p95_mm") < 2.0 && figure(crowd, "mean_speed_m_s") > 0.3, "{crowd}");

    let mut warnings = Vec::new();
    let hero = Character::load(&desk.path("mixamo/hero.fbx"), &mut warnings).unwrap();
    let same = load(&desk, ADULT.glb()).unwrap();
    assert!(warnings.is_empty() && hero.figure.textures[0].file == png());
    assert!((hero.figure.modelled_height - same.figure.modelled_height).abs() < 1e-3);
    assert!((hero.rig.leg.length() - same.rig.leg.length()).abs() < 1e-3);
}

#[test]
fn a_texture_that_did_not_travel_is_a_warning_and_an_embedded_one_is_read() {
    let desk = Desk::new();
    for (file, cause) in [("lost.png", "neither embedded nor beside"), ("old.tga", "not a PNG")] {
        desk.write("hero.fbx", doll(file));
        let outcome = desk.run("stats --agents 1 --seconds 0.1 --character hero.fbx");
        assert!(
            outcome.code == Some(0) && outcome.stderr.contains(file) && outcome.stderr.contains(cause),
            "{}",
            outcome.stderr
        );
    }
    desk.write("hero.fbx", include_bytes!("../../fuzz/cases/model/binary.fbx"));
    assert!(!Character::load(&desk.path("hero.fbx"), &mut Vec::new()).unwrap().figure.textures.is_empty());
}

#[test]
fn a_set_and_a_camera_are_read() {
    let (desk, mut fbx) = (Desk::new(), Fbx::default());
    let corners = [[-6.0, -4.0], [-6.0, 4.0], [6.0, 4.0], [6.0, -4.0]].map(|[x, z]| Vec3::new(x, 2.0, z));
    fbx.mesh("deck", &corners, &[&[0, 1, 2, 3]]);
    fbx.camera(Vec3::new(-9.0, 3.0, 1.0), Vec3::new(-7.0, 3.0, 1.0), 30.0);
    desk.write("place.fbx", fbx.text());
    for ground in ["set", "terrain"] {
        desk.write(
            "a.toml",
            format!(
                "agents = 3\nseconds = 0.1\n[{ground}]\nfile = 'place.fbx'\n[camera]\nfile = 'place.fbx'"
            ),
        );
        let mut crowd = surefoot::Crowd::open(desk.path("a.toml")).unwrap();
        let pelvises =
            crowd.next_frame().unwrap().unwrap().walkers().map(|own| own.joints().next().unwrap().position);
        assert_eq!(
            pelvises.filter(|[x, y, z]| x.abs() < 6.0 && (2.7..3.2).contains(y) && z.abs() < 4.0).count(),
            3
        );
    }
    let keys = read_camera(&Model::open(&desk.path("place.fbx")).unwrap(), Some("shot")).unwrap();
    let last = keys.last().unwrap();
    assert!(
        (last.time - 1.0).abs() < 1e-4 && (last.eye.position - Vec3::new(-7.0, 3.0, 1.0)).length() < 1e-4
    );
    assert!(
        (last.eye.rotation * -Vec3::Z - Vec3::X).length() + (last.eye.rotation * Vec3::Y - Vec3::Y).length()
            < 1e-4
    );
    assert!((last.field_of_view.to_degrees() - 30.0).abs() < 1e-3);
}

#[test]
fn a_damaged_or_huge_file_is_refused_with_its_cause() {
    let (desk, sound) = (Desk::new(), include_bytes!("../../fuzz/cases/model/binary.fbx"));
    // Its array of vertices claims to unpack to 800 MB.
    let (mut huge, at) = (sound.to_vec(), sound.windows(9).position(|own| own == b"Verticesd").unwrap() + 9);
    huge[at..at + 4].copy_from_slice(&100_000_000_u32.to_le_bytes());
    for (bytes, cause) in [
        (&sound[..sound.len() / 2], "truncated"),
        (b"Kaydara FBX Binary", "not sound FBX"),
        (&huge, "256 MiB"),
    ] {
        desk.write("hero.fbx", bytes);
        ["character", "clips"]
            .iter()
            .for_each(|flag| desk.fail(&format!("stats --{flag} hero.fbx"), 1, &["hero.fbx", cause]));
    }
}

#[test]
#[ignore = "needs the referee and the FBX files in $SUREFOOT_SHARED"]
fn real_characters_and_takes_meet_the_targets_and_a_take_walks_as_its_bvh_does() {
    let shared = std::env::var("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder");
    for (flag, file) in [
        ("clips", "07_01_cmu"),
        ("clips", "ozz_walk"),
        ("clips", "ozz_locomotions"),
        ("character", "ozz_arnaud"),
        ("character", "kenney_character"),
    ] {
        let source = format!("waves {CROWD} --{flag} '{shared}/fbx/{file}.fbx'");
        assert_feet_meet_targets(&referee(&source), &stats(&source), (file, 24.0));
    }
    let [fbx, bvh] = ["fbx/07_01_cmu.fbx", "mocap/cmu/07_01.bvh"].map(|file| {
        surefoot::internal::bake::bake(&sets::load(&format!("{shared}/{file}")).unwrap()).unwrap()
    });
    let [one, other] =
        [&fbx, &bvh].map(|set| [set.natural_walk().speed, set.natural_walk().cadence, set.rig.leg.length()]);
    assert!(
        one.iter().zip(other).all(|(one, other)| (one / other - 1.0).abs() < 0.02),
        "{one:?} and {other:?}"
    );
}
