//! Whole bodies with the default brain against real pedestrians, as docs/validation.md describes, and knots that
//! nobody may be caught in.

use serde_json::Value;
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::Scenario;

use crate::common::{Desk, Outcome, checker, figure, referee, stats};

const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/scenes/validation");

fn scene(name: &str) -> String {
    shlex::try_quote(&format!("{SCENES}/{name}.toml")).unwrap().into()
}

/// The figures of a crowd in which nobody touches another or a wall, and everyone arrives.
#[track_caller]
fn safe_arrivals(mut stats: Value, spacing: f64) -> Value {
    let crowd = stats["crowd"].take();
    assert!(crowd["pelvis_distance_min_m"].as_f64().is_none_or(|least| least >= spacing), "{crowd}");
    assert_eq!(["wall_crossings", "under_way"].map(|name| figure(&crowd, name)), [0.0; 2], "{crowd}");
    crowd
}

/// What checks/pedestrians.py measures in a source with its flags.
fn measured(what: &str, source: &str) -> Value {
    let desk = Desk::new();
    desk.succeed(&format!("export {source} --format pedpy --fps 10 -o out"));
    checker("pedestrians.py", &[what.as_ref(), desk.path("out/crowd.txt").as_ref()])
}

/// The figures of a scene that has these `groups` on both sides of a wall with a gap of some `width`.
#[track_caller]
fn through_a_gap(width: f32, groups: &str) -> Value {
    let wall = |side: f32| format!("[[wall]]\npoints = [[0, {}], [0, {}]]\n", side * width / 2.0, side * 4.0);
    let areas = "west = { box = [[-5, -3], [-3, 3]] }\neast = { box = [[3, -3], [5, 3]] }";
    let (desk, walls) = (Desk::new(), wall(1.0) + &wall(-1.0));
    desk.write(
        "gap.toml",
        format!("seconds = 150\n[field]\nsize = [12, 8]\n[areas]\n{areas}\n{walls}{groups}"),
    );
    safe_arrivals(desk.stats("gap.toml"), 0.3)
}

fn group(count: u32, from: &str, to: &str) -> String {
    format!("[[group]]\nname = '{from}'\ncount = {count}\narea = '{from}'\nexit = '{to}'\n")
}

#[test]
fn a_lone_walker_keeps_its_pace_down_a_corridor() {
    let seconds = figure(&safe_arrivals(stats(&scene("lone-walker")), 0.3), "arrival_last_s");
    assert!((26.0..=34.0).contains(&seconds), "{seconds}");
}

#[test]
fn twenty_round_a_corner_and_none_crosses_a_wall() {
    assert_eq!(figure(&safe_arrivals(stats(&scene("corner")), 0.3), "arrived"), 20.0);
}

/// Each walker's moments in a scene: the seconds, and its root's X and the height of its floor.
fn ways(path: &str) -> Vec<Vec<[f32; 3]>> {
    let mut source =
        Source::live(Scenario::load(Scene::load(format!("{SCENES}/{path}.toml")).unwrap()).unwrap().into());
    let mut ways = vec![Vec::new(); source.stage().cast.len()];
    while let Some(frame) = source.next_frame().unwrap() {
        for record in &frame.records {
            ways[record.id as usize].push([
                frame.index as f32 / 60.0,
                record.motion().root.position.x,
                record.climb().floor,
            ]);
        }
    }
    ways
}

#[test]
fn a_stair_takes_as_long_as_it_does_real_people() {
    for (way, speed) in ways("stair").iter().zip([0.61, 0.69]) {
        let seconds = way.iter().filter(|[_, x, _]| (0.0..8.7).contains(x)).count() as f32 / 60.0;
        assert!((8.7 / seconds / speed - 1.0).abs() < 0.1, "{seconds} s");
    }
}

#[test]
fn a_short_way_over_two_stairs_beats_one_twice_as_long_on_the_level() {
    assert!(
        ways("two-ways").iter().all(|way| way.iter().any(|[.., floor]| *floor > 3.0) && way.len() < 60 * 40)
    );
}

#[test]
#[ignore = "needs half a minute"]
fn a_crowd_jams_before_a_stair_and_goes_down_faster_than_up() {
    let [up, down] = [("crowd-up", -3.0..0.0, 5.9..8.9), ("crowd-down", 2.9..5.9, -6.0..-3.0)].map(
        |(name, before, after)| {
            let ways = ways(name);
            let moments = |stretch: &std::ops::Range<f32>| {
                ways.iter().flatten().filter(|[_, x, _]| stretch.contains(x)).count()
            };
            let crowding = moments(&before) as f32 / moments(&after) as f32;
            assert!(crowding > 1.5, "{name}: {crowding}");
            ways.iter().map(Vec::len).max().unwrap()
        },
    );
    assert!(down < up && up < 60 * 120, "{up}, {down}");
}

#[test]
#[ignore = "needs half a minute"]
fn three_storeys_empty_more_slowly_with_more_people() {
    let [few, many] =
        [45, 180].map(|agents| safe_arrivals(stats(&format!("{} --agents {agents}", scene("storeys"))), 0.3));
    assert!(figure(&few, "arrival_last_s") < 0.8 * figure(&many, "arrival_last_s"), "{few} {many}");
}

#[test]
fn crowds_that_meet_in_a_door_both_get_through() {
    let crowd = through_a_gap(1.0, &(group(12, "west", "east") + &group(12, "east", "west")));
    assert_eq!(figure(&crowd, "arrived"), 24.0);
}

#[test]
fn walkers_squeeze_through_any_gap_that_a_route_takes() {
    assert_eq!(figure(&through_a_gap(0.45, &group(6, "west", "east")), "arrived"), 6.0);
}

#[test]
fn someone_who_stands_in_a_door_makes_way() {
    let idler = "[[group]]\nname = 'idler'\ncount = 1\nformation = { at = [0, 0] }\nroute = [[0, 0]]\nthen = 'stand'\n";
    assert_eq!(figure(&through_a_gap(0.8, &(group(3, "west", "east") + idler)), "arrived"), 4.0);
}

#[test]
#[ignore = "needs a minute or two"]
fn half_the_doors_take_twice_the_time() {
    let [four, two] = ["four-doors", "two-doors"].map(|name| safe_arrivals(stats(&scene(name)), 0.3));
    assert_eq!([&four, &two].map(|crowd| figure(crowd, "arrived")), [1000.0; 2]);
    let ratio = figure(&two, "arrival_last_s") / figure(&four, "arrival_last_s");
    assert!((1.7..=2.3).contains(&ratio), "{ratio}");
}

#[test]
#[ignore = "needs the script of experiments and the trajectories in $SUREFOOT_SHARED, and two minutes"]
fn corridors_corners_doors_and_two_way_traffic_flow_as_real_ones_do() {
    let shared = std::env::var("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder");
    let mut python =
        std::process::Command::new(std::env::var_os("SUREFOOT_PYTHON").unwrap_or("python3".into()));
    python.args([
        &format!("{shared}/tools/flows.py"),
        env!("CARGO_BIN_EXE_surefoot"),
        "--seeds",
        "31001",
        "31002",
        "31003",
    ]);
    let outcome = Outcome::of(python);
    assert_eq!(outcome.code, Some(0), "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
#[ignore = "needs numpy"]
fn doors_pass_as_many_as_real_ones() {
    for (source, width) in [("bottleneck".into(), 1.0), (scene("wide-door"), 2.0)] {
        let flow = figure(&measured("flow", &source), "flow") / width;
        assert!((1.3..=2.3).contains(&flow), "{source}: {flow}");
    }
}

#[test]
#[ignore = "needs numpy"]
fn lanes_form_in_a_two_way_corridor() {
    let found = [1, 2, 3].map(|seed| measured("order", &format!("corridor --seconds 76 --seed {seed}")));
    let mean = |name| found.iter().map(|figures| figure(figures, name)).sum::<f64>() / 3.0;
    assert!((0.75..=0.9).contains(&mean("order")) && (mean("density") - 1.0).abs() < 0.2, "{found:?}");
}

#[test]
#[ignore = "needs the referee"]
fn crowds_keep_their_distance_and_their_feet_planted() {
    for (source, spacing) in [("bottleneck", 0.3), ("corridor", 0.3), ("plaza", 0.45), ("waves", 0.45)] {
        safe_arrivals(stats(source), spacing);
        let feet = referee(&format!("{source} --only 40..52"));
        assert!(figure(&feet, "slide_p95_mm") <= 5.0, "{source}: {feet}");
        assert!(figure(&feet, "knee_step_max_deg") <= 20.0, "{source}: {feet}");
    }
}
