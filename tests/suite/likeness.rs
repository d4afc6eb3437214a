//! How much of an actor a crowd keeps, and how its walkers differ, by an outside measure of exported BVH.

use std::ffi::OsStr;

use serde_json::Value;

use crate::captures::shared;
use crate::common::{Desk, figure, judge, require_captures};

fn likeness(scene: &str, clips: &str, capture: Option<&str>) -> Value {
    let desk = Desk::new();
    desk.write("s.toml", format!("seed = 314\nseconds = 17\n{scene}"));
    desk.succeed(&format!("export s.toml --clips {clips} --format bvh -o out"));
    let (out, capture) = (desk.path("out"), capture.into_iter().flat_map(|file| ["--capture", file]));
    judge("likeness.py", &[out.as_os_str()].into_iter().chain(capture.map(OsStr::new)).collect::<Vec<_>>())
}

#[track_caller]
fn assert_within(figures: &Value, name: &str, least: f64, most: f64, of: &str) {
    assert!(
        (least..=most).contains(&figure(figures, name)),
        "{of}: {name} is not {least} to {most}: {figures}"
    );
}

const AS_ACTED: &str = "agents = 12\ndensity = 0.01\nvariety = 0";

#[test]
#[ignore = "needs the likeness script in $SUREFOOT_SHARED"]
fn built_in_walkers_differ_from_each_other_and_from_stride_to_stride_and_do_not_freeze() {
    assert_within(&likeness(AS_ACTED, "builtin", None), "asymmetry_deg", 2.0, 8.0, "builtin");
    let walking = likeness("agents = 30\ndensity = 0.02", "builtin", None);
    assert_within(&walking, "stride_variation_deg", 2.0, 4.0, "builtin");
    assert_within(&walking, "nearest_twin_deg", 3.0, 10.0, "builtin");
    let waiting = likeness("[[group]]\ncount = 30\nroute = [{ wait = 100 }]", "builtin", None);
    assert_within(&waiting, "standing_motion_deg", 1.5, 12.0, "builtin");
    assert_within(&waiting, "standing_twin_deg", 3.0, 20.0, "builtin");
}

#[test]
#[ignore = "needs the likeness script and the captures in $SUREFOOT_SHARED"]
fn a_crowd_keeps_its_actors_strides() {
    require_captures();
    // The most error of legs, arms, trunk and cadence.
    let usual = [4.5, 3.0, 2.0, 5.0];
    let takes = [
        ("cmu/104_02.bvh", usual),
        ("accad/Male1_B3_Walk.bvh", usual),
        ("styles/cmu_daz24_91_25.bvh", [6.0, 5.0, 3.0, 5.0]),
        ("styles/bandai2_walk_elderly_001.bvh", usual),
        ("styles/bandai_walk_childish_002.bvh", usual),
        ("styles/bandai_walk_chimpira_001.bvh", usual),
        ("styles/bandai_walk_old_001.bvh", usual),
        ("styles/bandai_walk_tired_001.bvh", usual),
    ];
    for (take, limits) in takes {
        let file = shared(take);
        let figures =
            likeness(AS_ACTED, if take.starts_with("cmu/") { "cmu-104" } else { &file }, Some(&file));
        let errors = ["legs_error_deg", "arms_error_deg", "trunk_error_deg", "cadence_error_percent"];
        errors
            .into_iter()
            .zip(limits)
            .for_each(|(name, most)| assert_within(&figures, name, -most, most, take));
        let [asymmetry, variation] =
            ["capture_asymmetry_deg", "capture_stride_variation_deg"].map(|name| figure(&figures, name));
        assert_within(&figures, "asymmetry_deg", 0.7 * asymmetry, 1.3 * asymmetry, take);
        assert_within(&figures, "stride_variation_deg", 2.0, (variation + 1.0).max(4.0), take);
    }
}
