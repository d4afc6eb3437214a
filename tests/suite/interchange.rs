//! glTF and USD exports, as their makers' own libraries see them.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use surefoot::internal::bake::mannequin::Extra;
use surefoot::internal::camera::{Camera, Size};
use surefoot::internal::import::gltf::Model;
use surefoot::internal::import::{read_camera, read_file};
use surefoot::internal::math::Vec3;
use surefoot::internal::run::Source;
use surefoot::internal::stage::Stage;

use crate::characters::skinned;
use crate::common::{Desk, Outcome, checker, play};
use crate::doll::{ADULT, Doll};

const NAME: &str = "=\"a\"/../b\\ é\n@";
/// A shot that begins at the run's frame 10, so that its every other frame is every fifth of the run.
const SHOT: &str = "export a.run --frames 10.. --fps 24 --start-frame 1001 -o out --format";

/// A run in which characters and mannequins come and go, far from the origin and under awkward names.
fn recorded() -> Desk {
    let (desk, name) = (Desk::new(), json!(NAME));
    desk.write("=d'oll.glb", Doll { twist_bones: true, prefix: Some("=\"x\"/ "), ..ADULT }.glb());
    let scene = format!(
        "name = {name}\nseconds = 4\n[terrain]\nkind = 'waves'\n[[obstacle]]\ncircle = [204, 0]\nradius = 1\n\
         [[group]]\nname = {name}\ncount = 3\narea = {{ circle = [200, 0], radius = 1.5 }}\n\
         character = \"=d'oll.glb\"\ntint = '#ff8000'\nrate = 1\nexit = {{ circle = [200, 4], radius = 2.4 }}\n\
         [[group]]\nname = 'terrain'\ncount = 1\narea = [200, -5]\n\
         [[camera]]\ntime = 0\nposition = [206, 2, 3]\nlook_at = [200, 1, 0]\nroll = 10\n\
         [[camera]]\ntime = 4\nposition = [204, 3, -4]\nlook_at = [200, 1, 2]\nfield_of_view = 20"
    );
    desk.write("scene.toml", scene);
    desk.succeed("record scene.toml -o a.run");
    desk
}

fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

#[test]
fn a_glb_shares_meshes_names_its_walkers_and_leaves_out_constant_channels() {
    let desk = recorded();
    desk.succeed(&format!("{SHOT} gltf"));
    assert_eq!(desk.list("out"), ["crowd.glb"]);
    let json = json_of(&desk.read("out/crowd.glb"));
    let (nodes, channels) =
        (json["nodes"].as_array().unwrap(), json["animations"][0]["channels"].as_array().unwrap());
    let named = |name: &str| nodes.iter().position(|node| node["name"] == name).unwrap();
    let paths = |node: usize| {
        let own = channels.iter().filter(|channel| channel["target"]["node"] == node);
        own.map(|channel| channel["target"]["path"].as_str().unwrap()).collect::<Vec<_>>()
    };
    let (late, extras) = (named("agent_00002"), &nodes[named("agent_00002")]["extras"]);
    assert!(extras["id"] == 2 && extras["group"] == NAME && extras["look"]["tint"] == "#ff8000");
    assert!(extras["character"] == "=d'oll" && extras["first_frame"].as_i64() > Some(1040));
    assert_eq!(nodes[named(NAME)]["children"].as_array().unwrap().len(), 3);
    assert_eq!([paths(late), paths(named("agent_00003"))], [&["translation", "scale"][..], &["translation"]]);
    assert_eq!(
        [paths(named("=\"x\"/ LeftLeg")), paths(named("=\"x\"/ LeftArmTwist"))],
        [&["rotation"][..], &[]]
    );
    let meshes: Vec<_> = json["meshes"].as_array().unwrap().iter().map(|mesh| &mesh["name"]).collect();
    let (ground, walkers) = (&meshes[meshes.len() - 2..], &meshes[..meshes.len() - 2]);
    assert_eq!(ground, ["terrain", "obstacles"]);
    assert!(
        walkers[0] == "=d'oll"
            && walkers[1..].iter().all(|name| name.as_str().unwrap().starts_with("mannequin"))
    );
    let tinted = &json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"];
    assert!((tinted[1].as_f64().unwrap() - 0.216).abs() < 1e-3 && tinted[2] == 0.0);
    desk.fail("export a.run --format gltf --start-frame -5 -o out", 1, &["--start-frame"]);
    desk.fail("export --seconds 80000 --format gltf --fps 10 -o out", 1, &["GB", "--only"]);
}

#[test]
fn a_glbs_joints_are_where_the_run_has_them() {
    let desk = recorded();
    desk.succeed(&format!("{SHOT} gltf --only 3"));
    let capture = read_file(&desk.path("out/crowd.glb"), None).unwrap().remove(0).capture;
    let mut run = Source::open(&desk.path("a.run")).unwrap();
    let frames = play(&mut run).0;
    assert!(capture.frames() == 92 && (capture.frame_time * 24.0 - 1.0).abs() < 1e-4);
    for (index, frame) in frames[10..].iter().step_by(5).enumerate() {
        let ours = skinned(run.stage(), frame, 3).unwrap().0;
        let joints = capture.world(2 * index).into_iter().zip(ours);
        let miss = joints.map(|(read, ours)| (read.position - ours.position).length()).fold(0.0, f32::max);
        assert!(miss < 2e-4, "{miss} m in frame {}", frame.index);
    }
}

/// `project` takes a point of the world to the picture, which runs from -1 to 1.
fn assert_sees_as_render_does(stage: &Stage, frame: usize, project: impl Fn(glam::Vec3) -> glam::Vec2) {
    let ours = Camera::of_scene(stage, frame as f32 / 60.0, Size::USUAL).world_to_clip(Size::USUAL);
    for point in [[200.0, 0.0, 0.0], [201.0, 1.7, 1.0], [198.0, 1.0, 2.0]].map(glam::Vec3::from) {
        let miss = (project(point) - ours.project_point3(point).truncate()).length();
        assert!(miss < 1e-3, "{miss} of the picture in frame {frame}");
    }
}

#[test]
fn a_glbs_camera_moves_as_renders_does_and_handles_keep_the_numbers_of_the_cut() {
    let desk = recorded();
    desk.succeed(
        "export a.run --frames 20..200 --fps 24 --start-frame 1001 --handles 4 --format gltf -o out",
    );
    let json = json_of(&desk.read("out/crowd.glb"));
    let extras = &json["scenes"][0]["extras"];
    assert!(extras["first_frame"] == 997 && extras["last_frame"] == 1077 && extras["handles"] == 4);
    assert_eq!(json["extensionsUsed"], json!(["KHR_animation_pointer"]));
    let keys = read_camera(&Model::open(&desk.path("out/crowd.glb")).unwrap(), None).unwrap();
    let stage = Source::open(&desk.path("a.run")).unwrap().stage().clone();
    for index in [0, 40, 80] {
        let (frame, eye) = (10 + index * 5 / 2, keys[index].eye.inverse());
        let slope = (0.5 * Camera::of_scene(&stage, frame as f32 / 60.0, Size::USUAL).field_of_view).tan();
        assert_sees_as_render_does(&stage, frame, |point| {
            let Vec3 { x, y, z } = eye * Vec3::from_array(point.into());
            glam::Vec2::new(x / keys[0].aspect.unwrap(), y) / (-z * slope)
        });
    }
    desk.fail("export a.run --handles 2 --format bvh -o out", 1, &["handles of 2", "--frames"]);
}

#[test]
fn only_those_whom_the_camera_sees_are_exported_on_request() {
    let desk = Desk::new();
    let group = |name: &str, x: i32, z: i32| {
        format!("[[group]]\nname = '{name}'\ncount = 1\narea = [{x}, {z}]\nthen = 'stand'\n")
    };
    let camera =
        "seconds = 1\nfield = { size = [60, 60] }\n[camera]\nposition = [0, 2, 10]\nlook_at = [0, 1, 0]\n";
    desk.write(
        "a.toml",
        [
            camera.into(),
            group("ahead", 0, 0),
            group("behind", 0, 20),
            group("aside", 20, 0),
            group("edge", 6, 0),
        ]
        .concat(),
    );
    desk.succeed("export a.toml --format bvh --visible -o out");
    assert_eq!(desk.list("out"), ["agent_00000.bvh", "agent_00003.bvh", "cast.json", "terrain.obj"]);
}

#[test]
fn each_mannequin_has_its_own_build_clothes_and_hair_in_a_glb_at_any_level() {
    let desk = Desk::new();
    desk.succeed("record flat --agents 30 --seconds 0.1 -o a.run");
    let stage = Source::open(&desk.path("a.run")).unwrap().stage().clone();
    let size = |level: &str| {
        desk.succeed(&format!("export a.run --format gltf --level {level} -o out"));
        desk.read("out/crowd.glb").len()
    };
    assert!(size("coarse") < size("medium") && size("medium") < size("fine"));
    let json = json_of(&desk.read("out/crowd.glb"));
    for member in &stage.cast {
        let node = |part: &str| {
            json["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .find(|own| own["name"] == format!("agent_{:05}_{part}", member.id))
        };
        let (outfit, body) = (member.outfit(), node("mesh").unwrap());
        assert!(Extra::ADDED.iter().all(|&extra| outfit.has(extra) == node(&format!("{extra:?}")).is_some()));
        let [stout, slight, curved]: [f32; 3] = serde_json::from_value(body["weights"].clone()).unwrap();
        assert_eq!([stout - slight, curved], [outfit.build.stout, outfit.build.curved]);
        let mesh = &json["meshes"][body["mesh"].as_u64().unwrap() as usize];
        assert_eq!(mesh["name"] == "mannequin_Skirt", outfit.has(Extra::Skirt));
        let materials = mesh["primitives"].as_array().unwrap().iter().map(|own| own["material"].as_u64());
        let is_patterned = outfit.has(Extra::Stripes) || outfit.has(Extra::Jacket);
        assert_eq!(BTreeSet::from_iter(materials).len(), 8 + usize::from(is_patterned));
        assert!(mesh["primitives"][0]["attributes"]["TEXCOORD_0"].is_u64());
    }
}

#[test]
fn users_names_stay_names_in_bvh_csv_and_the_names_of_files() {
    let desk = recorded();
    ["bvh", "csv", "usd"].iter().for_each(|format| drop(desk.succeed(&format!("{SHOT} {format}"))));
    let is_plain = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    assert!(desk.list("out").iter().all(is_plain) && desk.list("").len() == 4, "{:?}", desk.list("out"));
    let bvh = bvh_anim::from_bytes(desk.read("out/agent_00000.bvh")).unwrap();
    assert!(
        bvh.joints().count() == 25
            && bvh.joints().any(|joint| joint.data().name().ends_with(b"x___LeftFoot"))
    );
    let cast: Value = serde_json::from_slice(&desk.read("out/cast.json")).unwrap();
    assert!(cast["scene"] == NAME && cast["agents"][0]["group"] == NAME);
    let rows = csv::Reader::from_path(desk.path("out/crowd.csv")).unwrap().into_records();
    assert!(rows.map(Result::unwrap).any(|row| row.len() == 9 && row[8] == format!("'{NAME}")));
}

#[test]
#[ignore = "needs node, and Khronos's gltf-validator package in $SUREFOOT_GLTF_VALIDATOR"]
fn khronoss_validator_finds_no_error() {
    let validator =
        std::env::var_os("SUREFOOT_GLTF_VALIDATOR").expect("SUREFOOT_GLTF_VALIDATOR must name the package");
    let shared = std::env::var("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder");
    let real = ["male", "zombie"]
        .map(|name| format!("--character '{shared}/characters/human-{name}.glb'"))
        .join(" ");
    let desk = recorded();
    for export in [
        format!("{SHOT} gltf"),
        "export a.run --frames 5 -o out --format gltf".into(),
        format!("export plaza --agents 12 --seconds 2 {real} -o out --format gltf"),
    ] {
        desk.succeed(&export);
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/checks/gltf_report.cjs"));
        node.arg(&validator).arg(desk.path("out/crowd.glb"));
        let Outcome { stdout, stderr, .. } = Outcome::of(node);
        let issues: Value = serde_json::from_str(&stdout).expect(&stderr);
        // A mesh hangs from its walker on purpose.
        let is_expected = |issue: &&Value| {
            issue["severity"].as_u64() > Some(1) || issue["code"] == "NODE_SKINNED_MESH_NON_ROOT"
        };
        let unexpected = issues["messages"].as_array().unwrap().iter().find(|issue| !is_expected(issue));
        assert!(issues["numErrors"] == 0 && unexpected.is_none(), "{export}: {unexpected:?}");
    }
}

#[test]
#[ignore = "needs usd-core in $SUREFOOT_PYTHON"]
fn usd_core_opens_the_stage_and_skins_it_to_within_a_millimetre() {
    let desk = recorded();
    desk.succeed(&format!("{SHOT} usd"));
    let (path, numbers) = (desk.path("out/crowd.usda"), [0, 30, 60, 90]);
    let times = numbers.map(|number| (1001 + number).to_string());
    let arguments: Vec<_> = [path.as_os_str()].into_iter().chain(times.iter().map(AsRef::as_ref)).collect();
    let stage = checker("usd_stage.py", &arguments);
    assert_eq!(stage["faults"], json!([]));
    assert!(
        stage["up"] == "Y"
            && stage["metres_per_unit"] == 1.0
            && stage["fps"] == 24.0
            && stage["scene"] == NAME
    );
    assert_eq!(stage["frames"], json!([1001.0, 1092.0]));
    let mut run = Source::open(&desk.path("a.run")).unwrap();
    let (frames, walkers) = (play(&mut run).0, stage["walkers"].as_array().unwrap());
    assert_eq!(stage["ground_points"], run.stage().terrain.heights.count());
    let first = &walkers[0];
    assert!(first["group"] == NAME && first["parent"] == NAME && first["tint"] == "#ff8000");
    assert!(
        first["joint_names"][0] == "=\"x\"/ Hips" && first["materials"] == json!(["=Cloth/\"1\"", "Skin"])
    );
    assert!(first["mesh_source"] == walkers[2]["mesh_source"] && first["animated_joints"] == 21);

    assert_eq!(walkers[2]["primvars"], json!({ "id": 2, "group": NAME, "party": 2 }));
    assert!(
        !stage["layers_before_loading"].to_string().contains("animation") && stage["materials"] == 2 + 8 + 2
    );
    let levels: Vec<u32> = serde_json::from_value(walkers[3]["levels"].clone()).unwrap();
    assert!(levels[0] < levels[1] && 2 * levels[1] < levels[2], "{levels:?}");
    for (number, rows) in numbers.iter().zip(stage["camera"].as_array().unwrap()) {
        let matrix = glam::Mat4::from_cols_array_2d(&serde_json::from_value(rows.clone()).unwrap());
        assert_sees_as_render_does(run.stage(), 10 + number * 5 / 2, |point| {
            matrix.project_point3(point).truncate()
        });
    }
    let (mut worst, mut absences) = (0.0_f32, 0);
    for (id, walker) in (0..4).map(|id| (id, &walkers[id as usize])) {
        assert_eq!(walker["id"], id);
        for (number, pose) in numbers.iter().zip(walker["poses"].as_array().unwrap()) {
            let ours = skinned(run.stage(), &frames[10 + number * 5 / 2], id);
            assert_eq!(pose.is_null(), ours.is_none(), "walker {id} in frame {number}");
            absences += usize::from(ours.is_none());
            let Some((joints, points)) = ours else { continue };
            for (key, ours) in
                [("joints", joints.iter().map(|joint| joint.position).collect()), ("points", points)]
            {
                let theirs: Vec<[f32; 3]> = serde_json::from_value(pose[key].clone()).unwrap();
                assert!(theirs.len() == ours.len() || ours.is_empty());
                let misses = theirs
                    .into_iter()
                    .zip(ours)
                    .map(|(theirs, ours)| (Vec3::from_array(theirs) - ours).length());
                worst = misses.fold(worst, f32::max);
            }
        }
    }
    println!("the farthest joint or vertex is {} mm off", 1000.0 * worst);
    assert!(worst < 1e-3 && absences > 2, "{worst} m, with {absences} absences");
}
