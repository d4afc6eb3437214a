//! A crowd that a program directs between its frames.

use std::collections::BTreeMap;

use serde_json::Value;
use surefoot::internal::math::{Vec2, Vec3};
use surefoot::internal::world::Segment;
use surefoot::{Crowd, Export, Options};

use crate::common::{Desk, figure};

const YARD: &str = "seconds = 600\nfield = { size = [24, 24] }\n[[wall]]\npoints = [[0, -8], [0, 4]]\n\
    [[group]]\nname = 'locals'\ncount = 6\narea = { circle = [-6, 0], radius = 3 }\n\
    [[group]]\nname = 'pair'\ncount = 2\nparty = 2\narea = { circle = [-6, 8], radius = 2 }\n\
    [[event]]\nname = 'alarm'\nplace = [-9, 0]\ngroups = 'locals'\nspeed = 3\nexit = { circle = [9, -9], radius = 2 }";

/// The pelvises of the last of so many more frames.
fn after(crowd: &mut Crowd, frames: u32) -> BTreeMap<u32, Vec3> {
    (1..frames).for_each(|_| _ = crowd.next_frame().unwrap());
    let walkers = crowd.next_frame().unwrap().unwrap().walkers();
    walkers.map(|own| (own.id(), Vec3::from_array(own.joints().next().unwrap().position))).collect()
}

fn off(pelvis: Vec3, [x, z]: [f32; 2]) -> f32 {
    (pelvis.flat() - Vec2::new(x, z)).length()
}

#[test]
fn all_that_a_crowd_is_told_is_done_and_its_recording_verifies() {
    let (desk, mut crowd) = (Desk::new(), Crowd::from_toml(YARD).unwrap());
    assert_eq!(after(&mut crowd, 20).len(), 8);
    crowd.remove_walker(2).unwrap();
    // The second has to wait for the first to be out of the way.
    assert_eq!([0, 1].map(|_| crowd.add_walker("locals", [6.0, 0.0, 6.0]).unwrap()), [8, 9]);
    crowd.send(8, [-3.0, 0.0, -3.0]).unwrap();
    crowd.send(7, [4.0, 0.0, 0.0]).unwrap();
    crowd.move_body(1, [[3.0, 0.0, 6.0]; 2], 0.4).unwrap();
    assert_eq!(Vec::from_iter(after(&mut crowd, 6).into_keys()), [0, 1, 3, 4, 5, 6, 7, 8]);
    let arrived = after(&mut crowd, 1800);
    assert!(off(arrived[&8], [-3.0, -3.0]) < 0.6 && arrived.contains_key(&9), "{arrived:?}");
    assert!([6, 7].iter().all(|id| off(arrived[id], [4.0, 0.0]) < 1.5), "{arrived:?}");
    crowd.remove_body(1).unwrap();
    crowd.raise_event("alarm", None).unwrap();
    let last = after(&mut crowd, 1200);
    assert_eq!(Vec::from_iter(last.keys().copied()), [6, 7]);

    crowd.cut().unwrap();
    assert!(crowd.frame_count() == 3026 && crowd.next_frame().unwrap().is_none());
    let hash = crowd.record(desk.path("a.run")).unwrap();
    assert!(desk.succeed("verify a.run --strict").starts_with(&format!("{hash}: all 3026 frames match")));
    let mut run = Crowd::open(desk.path("a.run")).unwrap();
    for each in [&mut crowd, &mut run] {
        each.seek(1825).unwrap();
        assert_eq!(after(each, 1), arrived);
    }
    let stats: Value = serde_json::from_str(&crowd.stats().unwrap()).unwrap();
    assert!(
        stats["hash"] == hash
            && stats["groups"][0]["walkers"] == 8
            && figure(&stats["crowd"], "slide_p95_mm") < 2.0
    );
    assert!(run.send(6, [4.0, 0.0, 4.0]).unwrap_err().to_string().contains("cannot be directed"));
    let mut export = Export::new("usd");
    (export.fps, export.level) = (1.0, "coarse".into());
    assert_eq!(run.export(&export, desk.path("out")), Ok(10));
    assert_eq!(
        String::from_utf8(desk.read("out/crowd.usda")).unwrap().matches("def Xform \"locals\"").count(),
        1
    );
    desk.succeed("stats a.run --character mannequin");
    desk.write("yard.toml", YARD);
    desk.fail("record yard.toml --keep a.run -o b.run", 1, &["directed them live"]);
}

#[test]
fn a_command_that_fails_changes_nothing_and_one_after_a_seek_back_drops_those_that_came_later() {
    let [mut told, mut plain] = [0, 1].map(|_| Crowd::from_toml(YARD).unwrap());
    after(&mut told, 30);
    for (outcome, cause) in [
        (told.add_walker("locls", [5.0; 3]).map(drop), "did you mean `locals`?"),
        (told.add_walker("locals", [0.0; 3]).map(drop), "nobody can stand at [0, 0]"),
        (told.send(0, [f32::NAN; 3]), "no point"),
        (told.send(0, [90.0; 3]), "nobody can stand"),
        (told.remove_walker(8), "walker 8 is not there"),
        (told.raise_event("fire", None), "unknown event"),
        (told.move_body(0, [[0.0; 3]; 2], 0.0), "radius"),
        (told.remove_body(0), "no body 0"),
        (told.seek(36_000), "0..35999"),
    ] {
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{outcome:?}");
    }
    assert_eq!(after(&mut told, 60), after(&mut plain, 90));
    told.add_walker("pair", [5.0; 3]).unwrap();
    told.raise_event("alarm", None).unwrap();
    after(&mut told, 60);
    let later = |crowd: &mut Crowd| {
        crowd.seek(50).unwrap();
        (crowd.add_walker("locals", [7.0; 3]), after(crowd, 120))
    };
    assert_eq!(later(&mut told), later(&mut plain));
}

/// The least metres from a pelvis to a body that goes from `start` at a `velocity`, and the crowd's figures.
fn nearest(scene: &str, shape: Segment, velocity: Vec2, frames: u32) -> (f32, Value) {
    let (mut crowd, mut least) = (Crowd::from_toml(scene).unwrap(), f32::MAX);
    for frame in 0..frames {
        let [from, to] = [shape.from, shape.to].map(|end| end + velocity * (frame as f32 / 60.0));
        crowd.move_body(0, [from, to].map(|end| end.at_height(0.0).to_array()), shape.radius).unwrap();
        let gap = |pelvis: Vec3| Segment { from, to, ..shape }.gap(pelvis.flat()).distance;
        least = after(&mut crowd, 1).into_values().map(gap).fold(least, f32::min);
    }
    crowd.cut().unwrap();
    (least, serde_json::from_str::<Value>(&crowd.stats().unwrap()).unwrap()["crowd"].take())
}

#[test]
fn walkers_and_standers_keep_clear_of_a_player_and_of_a_car() {
    let start = Vec2::new(-16.0, 0.0);
    let (player, car) = (
        Segment { from: start, to: start, radius: 0.3 },
        Segment { from: start - Vec2::new(2.6, 0.0), to: start, radius: 0.9 },
    );
    for (seed, end) in [(1, "wander"), (2, "stand"), (3, "wander"), (4, "stand")] {
        let scene =
            format!("seed = {seed}\nfield = {{ size = [20, 12] }}\n[[group]]\ncount = 40\nthen = '{end}'");
        for (shape, speed) in [(player, 1.4), (car, 3.0)] {
            let (least, crowd) = nearest(&scene, shape, Vec2::new(speed, 0.0), (60.0 * 30.0 / speed) as u32);
            assert!(
                least > 0.1 && crowd["overlaps"] == 0 && figure(&crowd, "slide_max_mm") < 10.0,
                "{least} m at {speed} m/s with seed {seed}: {crowd}"
            );
        }
    }
}

#[test]
fn a_stream_gets_round_a_car_that_is_parked_across_its_way() {
    let scene = "field = { size = [24, 14] }\n[[group]]\ncount = 12\narea = { circle = [-8, 0], radius = 2.5 }\nexit = { circle = [10, 0], radius = 1 }";
    let (least, crowd) = nearest(
        scene,
        Segment { from: Vec2::new(0.0, -1.3), to: Vec2::new(0.0, 1.3), radius: 0.9 },
        Vec2::ZERO,
        2400,
    );
    assert!(least > 0.15 && crowd["under_way"] == 0, "{least} m: {crowd}");
}

#[test]
fn options_figures_and_exports_are_the_command_lines() {
    let (desk, mut options) = (Desk::new(), Options::default());
    (options.seed, options.agents, options.seconds, options.feet) =
        (Some(9), Some(20), Some(2.0), Some("ankle".into()));
    let (mut crowd, typed) =
        (Crowd::open_with("plaza", &options).unwrap(), "plaza --seed 9 --agents 20 --seconds 2 --feet ankle");
    assert!(crowd.stats().unwrap().trim() == desk.succeed(&format!("stats {typed} --json")).trim());
    let mut export = Export::new("csv");
    (export.frames, export.fps, export.handles) = (Some(20..=90), 24.0, 3);
    crowd.export(&export, desk.path("ours")).unwrap();
    desk.succeed(&format!("export {typed} --format csv --frames 20..90 --fps 24 --handles 3 -o theirs"));
    assert_eq!(desk.read("ours/crowd.csv"), desk.read("theirs/crowd.csv"));

    // A run is an input only while it is open.
    crowd.record(desk.path("a.run")).unwrap();
    let run = Crowd::open(desk.path("a.run")).unwrap();
    assert!(
        crowd.record(desk.path("a.run")).is_err() && Crowd::open_with(desk.path("a.run"), &options).is_err()
    );
    drop(run);
    crowd.record(desk.path("a.run")).unwrap();
    crowd.interrupt_when(|| true);
    assert!(
        crowd.stats().is_err() && crowd.seek(9).is_err() && crowd.export(&export, desk.path("none")).is_err()
    );
    assert!(!desk.path("none/crowd.csv").exists());
}
