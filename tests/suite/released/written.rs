//! Scenes, brains and manifests that the release wrote or accepted.

use serde_json::Value;

use super::fixtures::{json, quoted};
use crate::common::{Desk, Outcome, figure};

/// The figures of a source that must run with no warning.
#[track_caller]
fn quiet_stats(source: &str) -> Value {
    let Outcome { code, stdout, stderr } = Desk::new().run(&format!("stats {source} --json"));
    assert_eq!((code, stderr.as_str()), (Some(0), ""), "{source}");
    json(stdout)
}

fn groups(stats: &Value) -> Vec<&str> {
    stats["groups"].as_array().unwrap().iter().map(|group| group["name"].as_str().unwrap()).collect()
}

#[test]
fn the_scene_and_brain_that_init_wrote_still_walk() {
    let stats = quiet_stats(&format!("{} --seconds 4", quoted("written/scene.toml")));
    assert_eq!(groups(&stats), ["visitors", "workers"]);
    assert!(figure(&stats["crowd"], "walkers") > 20.0, "{}", stats["crowd"]);
    assert!(figure(&stats["crowd"], "mean_speed_m_s") > 0.3, "{}", stats["crowd"]);
}

#[test]
fn the_manifest_that_clip_set_wrote_still_walks() {
    let stats = quiet_stats(&format!("flat --agents 3 --seconds 3 --clips {}", quoted("written/set.toml")));
    assert_eq!(stats["synthetic"], false);
    assert!(figure(&stats["crowd"], "mean_speed_m_s") > 0.3, "{}", stats["crowd"]);
}

#[test]
fn a_brain_with_every_released_sense_and_output_still_walks() {
    let brain = quoted("scenes/every-sense.fll");
    let stats = quiet_stats(&format!("flat --agents 2 --seconds 1 --brain {brain}"));
    assert!(figure(&stats["crowd"], "mean_speed_m_s") > 0.3, "{}", stats["crowd"]);
}

#[test]
fn every_released_key_of_a_scene_is_still_read() {
    let stats = quiet_stats(&quoted("scenes/every-key.toml"));
    assert!(stats["scene"] == "Every key" && stats["seed"] == 5 && stats["frames"] == 30);
    assert_eq!(groups(&stats)[..3], ["visitors", "band", "workers"]);
    let ids: Vec<_> = stats["agents"].as_array().unwrap().iter().map(|agent| &agent["id"]).collect();
    assert_eq!(ids[..8], [0, 1, 2, 3, 5, 6, 7, 8]);
    assert!(ids.iter().all(|&id| id != 10), "{ids:?}");
}

#[test]
fn every_released_kind_of_ground_and_feet_is_still_read() {
    for (scene, feet) in [
        ("no-groups", "off"),
        ("mesh", "ankle"),
        ("heightmap-by-size", "inertial"),
        ("heightmap-by-box", "plant"),
    ] {
        let stats = quiet_stats(&quoted(&format!("scenes/{scene}.toml")));
        assert!(stats["feet"] == feet && stats["crowd"]["walkers"] == 3, "{scene}");
    }
}

#[test]
fn every_released_built_in_scene_is_still_there() {
    let desk = Desk::new();
    for scene in ["waves", "flat", "hills", "plaza", "crossing", "ripple", "corridor", "bottleneck"] {
        desk.succeed(&format!("init {scene}-copy --from {scene}"));
        let files = desk.list(&format!("{scene}-copy"));
        assert!(
            ["scene.toml", "brain.fll"].iter().all(|name| files.iter().any(|own| own == name)),
            "{files:?}"
        );
    }
}
