//! Where the joints of a released run are, as it was recorded and in every feet mode.

use std::collections::BTreeMap;
use std::path::Path;

use surefoot::Crowd;

use super::fixtures::{RUNS, Run, TOLERANCE, distance, json};
use super::pose::Pose;

/// Some points of one walker in one frame.
struct Pin {
    walker: u32,
    frame: u32,
    points: Vec<(String, [f64; 3])>,
}

/// The pins under one feet mode, which has fewer points unless it is the one that was recorded.
fn pins(run: Run, feet: &str) -> Vec<Pin> {
    let (text, mut pins) = (run.pin("joints"), Vec::new());
    let (mut mode, mut names) = ("", Vec::new());
    for line in text.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["feet", own] => mode = own,
            ["walker", "frame", ref own @ ..] => names = own.to_vec(),
            [walker, frame, ref numbers @ ..] if mode == feet => {
                let numbers: Vec<f64> = numbers.iter().map(|number| number.parse().unwrap()).collect();
                assert_eq!(numbers.len(), 3 * names.len(), "{line}");
                let points = names.iter().zip(numbers.as_chunks().0).map(|(&name, &at)| (name.into(), at));
                let (walker, frame) = (walker.parse().unwrap(), frame.parse().unwrap());
                pins.push(Pin { walker, frame, points: points.collect() });
            }
            _ => {}
        }
    }
    assert!(!pins.is_empty(), "{} has no pin for {feet}", run.0);
    pins
}

impl Pin {
    fn assert_met_by(&self, pose: &Pose, of: &str) {
        let Self { walker, frame, points } = self;
        for (name, pinned) in points {
            let off = distance(pose.point(name), *pinned);
            assert!(
                off <= TOLERANCE,
                "{of}, walker {walker}, frame {frame}: {name} is {:.2} mm off",
                1e3 * off
            );
        }
    }
}

fn recorded_feet(run: Run) -> String {
    run.pinned("stats")["feet"].as_str().unwrap().into()
}

fn assert_library_meets(pins: &[Pin], file: &Path, of: &str) {
    let (mut crowd, mut met) = (Crowd::open(file).unwrap(), 0);
    while let Some(frame) = crowd.next_frame().unwrap() {
        for walker in frame.walkers() {
            for pin in pins.iter().filter(|pin| (pin.walker, pin.frame) == (walker.id(), frame.index())) {
                pin.assert_met_by(&Pose::of_walker(walker), of);
                met += 1;
            }
        }
    }
    assert_eq!(met, pins.len(), "{of} lacks a walker or a frame");
}

/// With no `feet`, as it was recorded.
fn assert_export_meets_pins(run: Run, feet: Option<&str>) {
    let flag = feet.map(|feet| format!("--feet {feet}")).unwrap_or_default();
    let (desk, of) = (run.desk(), format!("{} {flag}", run.0));
    desk.succeed(&format!("export {of} {} --format bvh -o out", run.only()));
    let (cast, mut files) = (json(desk.read("out/cast.json")), BTreeMap::new());
    for pin in pins(run, feet.unwrap_or(&recorded_feet(run))) {
        let (first, bvh) = files.entry(pin.walker).or_insert_with(|| {
            let agent = cast["agents"].as_array().unwrap().iter().find(|agent| agent["id"] == pin.walker);
            let agent = agent.unwrap_or_else(|| panic!("{of} lacks walker {}", pin.walker));
            let file = desk.read(&format!("out/{}", agent["file"].as_str().unwrap()));
            (agent["first_frame"].as_u64().unwrap() as u32, bvh_anim::from_bytes(file).unwrap())
        });
        let frame = bvh.frames().nth((pin.frame - *first) as usize).unwrap();
        pin.assert_met_by(&Pose::of_bvh(bvh, frame), &of);
    }
}

fn assert_every_run_meets_pins(feet: &str) {
    RUNS.into_iter().for_each(|run| assert_export_meets_pins(run, Some(feet)));
}

#[test]
fn the_library_poses_a_released_run_as_the_release_did() {
    for run in RUNS {
        assert_library_meets(&pins(run, &recorded_feet(run)), &run.desk().path(run.0), run.0);
    }
}

#[test]
fn an_export_poses_a_released_run_as_the_release_did() {
    RUNS.into_iter().for_each(|run| assert_export_meets_pins(run, None));
}

#[test]
fn a_released_run_keeps_its_poses_with_planting_off() {
    assert_every_run_meets_pins("off");
}

#[test]
fn a_released_run_keeps_its_poses_with_the_ankle_held() {
    assert_every_run_meets_pins("ankle");
}

#[test]
fn a_released_run_keeps_its_poses_with_the_inertial_toe_lock() {
    assert_every_run_meets_pins("inertial");
}

#[test]
fn a_released_run_keeps_its_poses_when_planted() {
    assert_every_run_meets_pins("plant");
}

#[test]
fn a_released_run_that_is_recorded_again_keeps_its_poses() {
    for run in RUNS {
        let desk = run.desk();
        desk.succeed(&format!("record {} --feet plant -o again.run", run.0));
        assert_library_meets(&pins(run, "plant"), &desk.path("again.run"), run.0);
    }
}
