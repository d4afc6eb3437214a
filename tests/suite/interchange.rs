//! glTF and USD exports, as their makers' own libraries see them.

use std::process::Command;

use serde_json::{Value, json};
use surefoot::internal::import::read_file;
use surefoot::internal::math::Vec3;
use surefoot::internal::run::Source;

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
         [[group]]\nname = 'terrain'\ncount = 1\narea = [200, -5]"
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
    assert_eq!(meshes, ["=d'oll", "mannequin", "terrain", "obstacles"]);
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
