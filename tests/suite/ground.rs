//! The user's own ground, from the scene file to runs and exports.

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
