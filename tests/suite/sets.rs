//! A scene's `[set]`: its floors, its refusals, and what carries it.

use serde_json::Value;
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::Scenario;

use crate::common::{Desk, figure, play};
use crate::modelling::Blocks;

const SCENE: &str = "seconds = 25\n[areas]\nhere = { box = [[-1, -5], [1, -3]] }\nthere = { box = [[-1, 3], [1, 5]] }\n\
    [[group]]\ncount = 2\narea = 'here'\nexit = 'there'\n[set]\nfile = 'set.obj'\n";
const ACROSS: [f32; 2] = [-2.0, 2.0];

fn passage() -> Blocks {
    Blocks::default().with("floor", [ACROSS, [-0.2, 0.0], [-6.0, 6.0]])
}

/// With `more` at the end of [`SCENE`].
fn desk(obj: &str, more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("set.obj", obj);
    desk.write("s.toml", [SCENE, more].concat());
    desk
}

#[track_caller]
fn arrived(desk: &Desk) -> f64 {
    figure(&desk.stats("s.toml")["crowd"], "arrived")
}

#[test]
fn a_way_that_is_blocked_says_where_and_by_what() {
    let halves = Blocks::default().with("near", [ACROSS, [-0.2, 0.0], [-6.0, 0.0]]);
    for (blocks, words) in [
        (passage().with("stage", [ACROSS, [0.0, 0.31], [0.0, 6.0]]), "a riser of 31 cm"),
        (passage().with("beam", [ACROSS, [1.5, 1.8], [0.0, 0.5]]), "too little head room, 1.50 m"),
        (passage().with("pane", [ACROSS, [0.0, 2.5], [0.03, 0.03]]), "a wall"),
        (halves.with("far", [ACROSS, [-0.2, 0.0], [1.0, 6.0]]), "a gap of about"),
    ] {
        desk(&blocks.obj, "").fail("stats s.toml", 1, &["cannot reach", "the way is blocked at [", words]);
    }
}

#[test]
fn the_limits_of_a_floor_are_the_scenes() {
    let stage = passage()
        .with("stage", [ACROSS, [0.0, 0.2], [0.0, 6.0]])
        .with("beam", [ACROSS, [1.8, 2.0], [-2.0, -1.5]]);
    assert_eq!(arrived(&desk(&stage.obj, "head_room = 1.7")), 2.0);
    desk(&stage.obj, "head_room = 1.7\nstep_height = 0.15").fail("stats s.toml", 1, &["a riser of 20 cm"]);
}

#[test]
fn named_objects_are_left_out_or_walked_round() {
    let door = passage().with("door.001", [ACROSS, [0.0, 2.0], [0.0, 0.1]]);
    assert_eq!(arrived(&desk(&door.obj, "leave_out = ['door*']")), 2.0);
    desk(&door.obj, "leave_out = ['dor.001']").fail("stats s.toml", 1, &["dor.001", "door.001"]);
    let lawn = passage().with("lawn", [ACROSS, [0.0, 0.02], [0.0, 1.0]]);
    assert_eq!(arrived(&desk(&lawn.obj, "")), 2.0);
    desk(&lawn.obj, "walk_round = ['lawn']").fail("stats s.toml", 1, &["an object of `walk_round`"]);
}

/// The passage with another floor over it, and two who go the other way on that.
fn two_floors(more: &str) -> Desk {
    let upper = "[[group]]\nname = 'upper'\ncount = 2\narea = { box = [[-1, 3], [1, 5]], y = 3 }\nexit = { box = [[-1, -5], [1, -3]], y = 3 }\n";
    desk(&passage().with("deck", [ACROSS, [2.8, 3.0], [-6.0, 6.0]]).obj, &[upper, more].concat())
}

fn roots(desk: &Desk, scene: &str) -> Vec<Vec<[f32; 2]>> {
    let scenario = Scenario::load(Scene::load(desk.path(scene).to_str().unwrap()).unwrap()).unwrap();
    let frames = play(&mut Source::live(scenario.into())).0;
    let places = |frame: &surefoot::internal::frame::Frame| {
        frame.records.iter().map(|record| record.motion().root.position).map(|at| [at.x, at.z]).collect()
    };
    frames.iter().map(places).collect()
}

#[test]
fn walkers_on_different_floors_take_no_notice_of_each_other() {
    let desk = two_floors("");
    desk.write("alone.toml", SCENE);
    let (together, alone) = (roots(&desk, "s.toml"), roots(&desk, "alone.toml"));
    assert!(together.iter().zip(&alone).take(240).all(|(all, lower)| all.len() == 4 && all[..2] == *lower));
    assert_eq!(arrived(&desk), 4.0);
}

#[test]
fn a_wall_of_the_scene_stands_on_one_floor() {
    let wall = |y| two_floors(&format!("[[wall]]\npoints = [[-2, 0], [2, 0]]\ny = {y}\n"));
    wall(3).fail("stats s.toml", 1, &["group `upper` cannot reach", "an obstacle of the scene"]);
    assert!(!wall(0).run("stats s.toml").stderr.contains("`upper`"));
}

#[test]
fn moving_a_kiosk_moves_only_the_starts_that_it_touches() {
    let starts = |x: f32| {
        let hall = Blocks::default().with("hall", [[-15.0, 15.0], [-0.2, 0.0], [-15.0, 15.0]]);
        let desk = desk(&hall.with("kiosk", [[x, x + 3.0], [0.0, 1.2], [0.0, 3.0]]).obj, "");
        desk.write("s.toml", "agents = 40\nseconds = 0.1\n[set]\nfile = 'set.obj'");
        roots(&desk, "s.toml").swap_remove(0)
    };
    let (before, after) = (starts(0.0), starts(1.0));
    let moved =
        before.iter().zip(&after).filter(|(one, other)| (one[0] - other[0]).hypot(one[1] - other[1]) > 0.05);
    assert!(before.len() == 40 && moved.count() <= 3);
}

#[test]
fn a_terrain_with_steps_or_overhangs_points_to_a_set() {
    for blocks in [
        Blocks::default().flight(4.0, [0.17, 0.3], 6),
        passage().with("deck", [ACROSS, [2.8, 3.0], [-2.0, 2.0]]),
    ] {
        let desk = desk(&blocks.obj, "");
        desk.write("s.toml", "agents = 1\nseconds = 1\n[terrain]\nfile = 'set.obj'");
        let outcome = desk.run("stats s.toml");
        assert!(outcome.stderr.contains("`[set]`"), "{}", outcome.stderr);
    }
}

#[test]
fn a_mesh_that_is_no_place_is_refused() {
    let vast = Blocks::default().with("plain", [[-900.0, 900.0], [-1.0, 0.0], [-900.0, 900.0]]).obj;
    for (obj, words) in [
        ("v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 9\nf 1 2 3\nf 1 3 4", "no floor"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\nf 1 1 1", "has any area"),
        ("v 0 0 0\nv nan 0 0\nv 0 0 9\nf 1 2 3", "set.obj:2"),
        ("v 0 0 0\nf 1 2 3", "set.obj:2"),
        (&vast, "must be 1 to 1500 m"),
    ] {
        desk(obj, "").fail("stats s.toml", 1, &[words]);
    }
}

#[test]
fn a_run_holds_its_set_and_exports_carry_it() {
    let desk = desk(&passage().with("kerb", [ACROSS, [0.0, 0.14], [0.0, 6.0]]).obj, "");
    let live = desk.stats("s.toml");
    desk.succeed("record s.toml -o a.run");
    std::fs::remove_file(desk.path("set.obj")).unwrap();
    desk.succeed("verify a.run --strict");
    let played = desk.stats("a.run");
    assert!(
        figure(&played["crowd"], "sink_max_mm") < 15.0
            && live["crowd"]["arrived"] == played["crowd"]["arrived"]
    );

    desk.succeed("export a.run --format bvh -o out");
    let ground = String::from_utf8(desk.read("out/terrain.obj")).unwrap();
    assert_eq!(ground.lines().filter(|line| line.starts_with("f ")).count(), 24);
    desk.succeed("export a.run --format gltf -o glb");
    let glb = desk.read("glb/crowd.glb");
    let json: Value = serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap();
    assert!(
        json["nodes"].as_array().unwrap().iter().any(|node| node["name"] == "set_0"),
        "{}",
        json["nodes"]
    );
}
