//! The user's own ground, from the scene file to runs and exports.

use serde_json::{Value, json};
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::Scenario;

use crate::common::{Desk, figure, play};

/// A ramp far from the origin, in centimetres, with a steep mound in the middle.
const MESH: &str = "v 10000 4000 -5000\nv 11400 4100 -5000\nv 11400 4100 -4000\nv 10000 4000 -4000\nf 1 2 3 4\n\
    v 10550 4000 -4650\nv 10850 4000 -4650\nv 10850 4000 -4350\nv 10550 4000 -4350\nv 10700 4300 -4500\n\
    f 5 6 9\nf 6 7 9\nf 7 8 9\nf 8 5 9\n";
const SCENE: &str = "seconds = 25\n[terrain]\nfile = 'ramp.obj'\nscale = 0.01\n\
    [[group]]\ncount = 3\narea = { box = [[101, -46], [104, -44]] }\nexit = { box = [[112, -46], [114, -44]] }\n";

fn desk() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("set")).unwrap();
    desk.write("set/ramp.obj", MESH);
    desk.write("set/ramp.toml", SCENE);
    desk
}

#[test]
fn walkers_go_round_what_is_too_steep_and_their_feet_hold() {
    let desk = desk();
    let stage = Scenario::load(Scene::load(desk.path("set/ramp.toml")).unwrap()).unwrap();
    let (frames, _) = play(&mut Source::live(stage.into()));
    let places = frames.iter().flat_map(|frame| &frame.records).map(|record| record.motion().root.position);
    assert!(places.clone().all(|at| (at.x - 107.0).abs().max((at.z + 45.0).abs()) > 1.25));
    assert!(places.clone().any(|at| at.x > 111.9) && frames[frames.len() - 1].records.is_empty());
    assert!(figure(&desk.stats("set/ramp.toml")["crowd"], "slide_p95_mm") < 5.0);
}

#[test]
fn a_run_needs_its_mesh_no_more_and_exports_in_the_meshs_coordinates() {
    let desk = desk();
    desk.succeed("record set/ramp.toml --seconds 6 -o a.run");
    std::fs::remove_dir_all(desk.path("set")).unwrap();
    desk.succeed("verify a.run");
    desk.succeed("export a.run --format bvh -o out");
    let text = |name: &str| String::from_utf8(desk.read(name)).unwrap();
    assert!(text("out/terrain.obj").contains("\nv 107 40.500000 -49\n"));
    let motion = text("out/agent_00000.bvh");
    let root: Vec<f32> =
        motion.lines().last().unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect();
    let over_the_ramp = root[1] - (40.0 + (root[0] - 100.0) / 14.0);
    assert!((0.7..1.2).contains(&over_the_ramp) && (-50.0..-40.0).contains(&root[2]), "{:?}", &root[..3]);
}

#[test]
fn a_mistake_about_the_ground_names_its_place() {
    let desk = desk();
    for (written, mistake, words) in [
        ("ramp.obj", "rump.obj", ["rump.obj", "cannot read"]),
        ("'ramp.obj'", r#"".\ramp.obj""#, [r".\ramp.obj", "backslash"]),
        ("'ramp.obj'", r#""..\set\ramp.obj""#, ["bad.toml:3", "backslash"]),
        ("scale = 0.01", "scale = 0.01\nup = 'z'", ["bad.toml:3", "`up = \"Y\"`"]),
        ("scale = 0.01", "scale = 0.01\noffset = [3000, 0]", ["bad.toml:3", "`offset = [-110, 0, 0]`"]),
        ("scale = 0.01", "scale = 2", ["bad.toml:3", "`scale`"]),
        ("scale = 0.01", "scale = 0.3", ["bad.toml:3", "from the origin"]),
        (
            "scale = 0.01",
            "scale = 0.01\n[field]\nsize = 20",
            ["bad.toml:3", "no ground lies under the field"],
        ),
        ("scale = 0.01", "heights = [0, 1]", ["bad.toml:4", "unknown key `heights`"]),
        ("'ramp.obj'\nscale = 0.01", "'a.png'\nsize = 20", ["bad.toml:2", "`heights` is missing"]),
        ("scale = 0.01", "scale = 0.01\nsteepest = 2", ["bad.toml:", "`steepest`"]),
        ("[[112, -46], [114, -44]]", "[[106.5, -45.5], [107.5, -44.5]]", ["bad.toml:8", "reach"]),
    ] {
        desk.write("set/bad.toml", SCENE.replace(written, mistake));
        desk.fail("stats set/bad.toml", 1, &words);
    }
}

/// A slope of 16 by 12 m with Z up, which rises eastwards from a `corner`.
fn surveyed([east, north, up]: [f64; 3]) -> String {
    let corner = |(x, y): (f64, f64)| format!("v {:.3} {:.3} {:.3}\n", east + x, north + y, up + 0.1 * x);
    [(0.0, 0.0), (16.0, 0.0), (16.0, 12.0), (0.0, 12.0)].map(corner).concat() + "f 1 2 3 4\n"
}

const SURVEY: &str = "seconds = 0.5\nagents = 2\n[terrain]\nfile = 'site.obj'\n";

#[test]
fn errors_lead_a_surveyed_mesh_to_its_up_axis_and_offset_and_exports_land_on_it() {
    let (desk, corner @ [east, north, up]) = (Desk::new(), [431_002.125, 5_412_344.375, 2500.25]);
    desk.write("site.obj", surveyed(corner));
    let mut scene = SURVEY.to_owned();
    for setting in ["up = \"Z\"", "offset = [-431010, -2500, 5412350]"] {
        desk.write("site.toml", &scene);
        desk.fail("stats site.toml", 1, &["site.toml:4", &format!("`{setting}`")]);
        scene += &format!("{setting}\n");
    }
    desk.write("site.toml", scene);
    desk.succeed("record site.toml -o a.run");
    desk.succeed("verify a.run --strict");
    for format in ["bvh", "csv", "gltf", "usd"] {
        desk.succeed(&format!("export a.run --format {format} -o out"));
    }
    let text = |name: &str| String::from_utf8(desk.read(name)).unwrap();
    let numbers =
        |line: &str| line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect::<Vec<f64>>();
    // How far a point with Y up is over the mesh, if it is over it.
    let clearance = |[x, y, z]: [f64; 3]| {
        let is_over = (east..east + 16.0).contains(&x) && (north..north + 12.0).contains(&-z);
        is_over.then_some(y - up - 0.1 * (x - east))
    };
    let ground = text("out/terrain.obj");
    let points =
        ground.lines().filter(|line| line.starts_with("v ")).map(|line| numbers(line).try_into().unwrap());
    let misses: Vec<f64> = points.filter_map(clearance).collect();
    assert!(misses.len() == 64 * 48 && misses.iter().all(|miss| miss.abs() < 1e-4));
    let [root, row] =
        ["out/agent_00001.bvh", "out/crowd.csv"].map(|name| numbers(text(name).lines().last().unwrap()));
    assert!((0.7..1.2).contains(&clearance([root[0], root[1], root[2]]).unwrap()));
    assert!([row[2] - root[0], row[3] + root[2], row[4] - root[1]].iter().all(|miss| miss.abs() < 1e-3));
    let glb = desk.read("out/crowd.glb");
    let gltf: Value = serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    let [top] = &gltf["scenes"][0]["nodes"].as_array().unwrap()[..] else { panic!("more than one root") };
    assert_eq!(
        gltf["nodes"][top.as_u64().unwrap() as usize]["translation"],
        json!([431_010.0, 2500.0, -5_412_350.0])
    );
    assert!(text("out/crowd.usda").contains("{\n    double3 xformOp:translate = (431010,2500,-5412350)\n"));
}

#[test]
fn a_mesh_that_only_seems_to_lie_on_its_side_is_walked_with_a_warning_until_up_is_given() {
    let desk = Desk::new();
    let floor = "v 0 0 0\nv 20 0 0\nv 20 0 3\nv 0 0 3\nf 1 2 3 4\n";
    desk.write("site.obj", floor.to_owned() + "v 0 9 0\nv 20 9 0\nf 1 2 6 5\n");
    for (more, is_warned) in [("", true), ("up = 'y'", false)] {
        desk.write("site.toml", SURVEY.to_owned() + more);
        let outcome = desk.run("stats site.toml");
        assert_eq!(
            (outcome.code, outcome.stderr.contains("up axis")),
            (Some(0), is_warned),
            "{}",
            outcome.stderr
        );
    }
    desk.write("site.toml", SURVEY.to_owned() + "[[walker]]\nid = 0\nstart = [5, 8]");
    desk.fail("stats site.toml", 1, &["up axis"]);
}
