//! Runs of format 2, and the scenes and the brain of their release.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use surefoot::Crowd;

use super::fixtures::{TOLERANCE, assert_holds, json};
use super::pose::Pose;
use super::runs::tolerance;
use crate::common::Desk;

const POINTS: [&str; 4] = ["Head+Z", "RightHand", "LeftToeBase", "RightFoot+Z"];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-2").join(name)
}

/// Of every walker, in every 59th frame.
fn joints(mut crowd: Crowd) -> Value {
    let mut rows = Vec::new();
    for index in (0..crowd.frame_count()).step_by(59) {
        crowd.seek(index).unwrap();
        for walker in crowd.next_frame().unwrap().unwrap().walkers() {
            let (id, pose) = (walker.id(), Pose::of_walker(walker));
            rows.push(json!([index, id, POINTS.map(|name| pose.point(name))]));
        }
    }
    rows.into()
}

#[test]
fn a_run_keeps_its_hash_its_figures_and_its_joints_and_verifies_with_nothing_beside_it() {
    for name in ["retake", "directed"] {
        let read = |extension: &str| std::fs::read(path(&format!("{name}.{extension}"))).unwrap();
        let (desk, pin) = (Desk::new(), json(read("json")));
        desk.write("a.run", read("run"));
        assert_holds(&desk.stats("a.run"), &pin["stats"], name, tolerance);
        assert_holds(&joints(Crowd::open(desk.path("a.run")).unwrap()), &pin["joints"], name, |_| TOLERANCE);
        desk.succeed("verify a.run");
        desk.succeed("export a.run --format usd --frames 0 -o out");
    }
}

#[test]
fn its_scenes_and_its_brain_are_still_read() {
    for (scene, walkers) in [("scene.toml", 40), ("every-key.toml", 3)] {
        let mut crowd = Crowd::open(path("scenes").join(scene)).unwrap();
        assert_eq!(crowd.warnings(), [""; 0], "{scene}");
        assert!(crowd.next_frame().unwrap().unwrap().walkers().count() >= walkers, "{scene}");
    }
}
