//! Trajectory exports, and the journeys that `stats` reports, on a scene where walkers come and go.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::common::{Desk, checker, figure};

/// Three enter one after another and walk along +Z to an exit. Two stand 0.8 m apart, well out of their way.
const SCENE: &str = r#"
seconds = 16
[field]
size = [20, 30]
[[group]]
name = '=SUM(1), "in cm"'
count = 3
area = { box = [[2, -4], [3, -3]] }
rate = 0.7
begin = 0.5
speed = 1.2
exit = { box = [[1, 6], [4, 8]] }
[[group]]
name = "watchers"
count = 2
formation = { at = [-7, 0], columns = 2, spacing = 0.8 }
route = [{ wait = 100 }]
"#;

#[derive(Debug, Deserialize)]
struct Row {
    id: u32,
    frame: i64,
    x: f64,
    y: f64,
    z: f64,
    time_s: f64,
    heading_deg: f64,
    group: String,
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("lane.toml", SCENE);
    desk
}

fn paths(desk: &Desk, flags: &str) -> BTreeMap<u32, Vec<Row>> {
    desk.succeed(&format!("export lane.toml --format csv -o out {flags}"));
    let mut paths = BTreeMap::<u32, Vec<Row>>::new();
    for row in csv::Reader::from_path(desk.path("out/crowd.csv")).unwrap().deserialize::<Row>() {
        let row = row.unwrap();
        paths.entry(row.id).or_default().push(row);
    }
    paths
}

#[test]
fn paths_have_z_up_unmirrored_and_names_that_stay_text() {
    let desk = desk();
    let paths = paths(&desk, "");
    let (first, last) = (&paths[&0][0], paths[&0].last().unwrap());
    assert!((1.9..3.1).contains(&first.x) && first.y > 2.9 && last.y < -5.9, "{first:?} {last:?}");
    assert!((0.8..1.1).contains(&last.z) && (last.heading_deg + 90.0).abs() < 25.0, "{last:?}");
    assert_eq!((first.group.as_str(), paths[&3][0].group.as_str()), ("'=SUM(1), \"in cm\"", "watchers"));
    desk.succeed("stats lane.toml --csv stats.csv");
    assert!(String::from_utf8(desk.read("stats.csv")).unwrap().contains("\n0,\"'=SUM(1), \"\"in cm\"\"\","));
}

#[test]
fn every_format_covers_the_same_walkers_and_frames_at_any_rate() {
    let (desk, flags) = (desk(), "--fps 24 --frames 61..900 --only 0,2..3 --start-frame 1001");
    desk.succeed(&format!("export lane.toml --format bvh -o out {flags}"));
    desk.succeed(&format!("export lane.toml --format pedpy -o out {flags}"));
    let (whole, shot) = (paths(&desk, ""), paths(&desk, flags));
    let cast: Value = serde_json::from_slice(&desk.read("out/cast.json")).unwrap();
    assert!(shot.keys().eq(&[0, 2, 3]));
    for (rows, agent) in shot.values().zip(cast["agents"].as_array().unwrap()) {
        let frames = agent["first_frame"].as_i64().unwrap()..=agent["last_frame"].as_i64().unwrap();
        assert!(rows.iter().map(|row| row.frame).eq(frames), "{agent}");
        for row in rows {
            let own = &whole[&row.id];
            let place = row.time_s * 60.0 - own[0].frame as f64;
            let [before, after] = [place + 0.01, place + 0.51].map(|place| own[place as usize].y);
            assert!((row.y - before.midpoint(after)).abs() < 2e-4, "{row:?}");
        }
    }
    let text = String::from_utf8(desk.read("out/crowd.txt")).unwrap();
    let Row { id, frame, x, y, z, .. } = &shot[&2][7];
    assert!(
        text.contains("# framerate: 24\n")
            && text.contains(&format!("\n{id} {frame} {x:.4} {y:.4} {z:.4}\n"))
    );
    assert_eq!(text.lines().filter(|line| !line.starts_with('#')).count(), shot.values().flatten().count());
}

#[test]
fn journeys_in_stats_are_those_of_the_exported_paths() {
    let desk = desk();
    let (paths, stats) = (paths(&desk, ""), desk.stats("lane.toml"));
    let counts = |figures: &Value| {
        ["walkers", "arrived", "under_way", "stuck", "overlaps", "wall_crossings"]
            .map(|name| figure(figures, name))
    };
    assert_eq!(counts(&stats["groups"][0]), [3.0, 3.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(counts(&stats["groups"][1]), [2.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
    let gone = |id: u32| paths[&id].last().unwrap().time_s + 1.0 / 60.0;
    let closest =
        paths[&3].iter().zip(&paths[&4]).map(|(a, b)| (a.x - b.x).hypot(a.y - b.y)).fold(9.0, f64::min);
    for (figures, name, expected) in [
        (&stats["crowd"], "arrival_first_s", gone(0)),
        (&stats["crowd"], "arrival_median_s", gone(1)),
        (&stats["crowd"], "arrival_last_s", gone(2)),
        (&stats["agents"][2], "travel_median_s", gone(2) - paths[&2][0].time_s),
        (&stats["groups"][1], "pelvis_distance_min_m", closest),
    ] {
        assert!((figure(figures, name) - expected).abs() < 2e-3, "{name}: {figures}, not {expected}");
    }
    assert!(
        desk.succeed("stats lane.toml")
            .lines()
            .any(|line| line.starts_with("By group") && line.ends_with("watchers"))
    );
}

#[test]
#[ignore = "needs PedPy in $SUREFOOT_PYTHON"]
fn pedpy_takes_the_frame_rate_and_the_unit_from_the_header() {
    let (desk, flags) = (desk(), "--fps 23.976 --only 0..2");
    desk.succeed(&format!("export lane.toml --format pedpy -o out {flags}"));
    let found = checker("pedpy_summary.py", &[desk.path("out/crowd.txt").as_ref()]);
    let rows = paths(&desk, flags).values().flatten().count() as f64;
    assert_eq!(["frame_rate", "walkers", "rows"].map(|name| figure(&found, name)), [23.976, 3.0, rows]);
    assert!((figure(&found, "median_speed") - 1.2).abs() < 0.15, "{found}");
    assert_eq!(found["is_inside"], true);
}
