//! Feet on treads: the stair targets of docs/feet.md.

use serde_json::Value;

use crate::captures::shared;
use crate::common::{Desk, figure, referee_of, require_captures};
use crate::modelling::Blocks;

const AT_MOST: [(&str, f64); 13] = [
    ("slide_p95_mm", 2.0),
    ("slide_max_mm", 10.0),
    ("scuff_p95_mm", 20.0),
    ("scuff_max_mm", 100.0),
    ("unsupported_percent", 0.5),
    ("float_p95_mm", 3.0),
    ("sink_p99_mm", 5.0),
    ("sink_max_mm", 15.0),
    ("knee_step_p99_deg", 13.0),
    ("knee_step_max_deg", 20.0),
    ("ankle_accel_p99_m_s2", 65.0),
    ("ankle_accel_max_m_s2", 150.0),
    ("hip_accel_p99_m_s2", 60.0),
];
const USUAL: [f32; 2] = [0.17, 0.29];

/// A scene in which four go up a flight and then four come down it. `each` is added to both groups.
fn both_ways(angle: f32, step: [f32; 2], risers: u8, each: &str) -> Desk {
    let (desk, blocks) = (Desk::new(), Blocks::turned(angle).flight(3.0, step, risers));
    let length = step[1] * f32::from(risers);
    let [low, high, middle] = [[-9.5, -7.0], [length + 6.0, length + 9.0], [0.3 * length, 0.7 * length]]
        .map(|along| blocks.area([-1.2, 1.2], along));
    let groups = [("low", "high", 0), ("high", "low", 24)].map(|(from, to, begin)| {
        format!("[[group]]\nname = '{from}'\ncount = 4\nrate = 0.5\nbegin = {begin}\narea = '{from}'\nexit = '{to}'\n{each}\n")
    });
    desk.write("set.obj", blocks.obj);
    let areas = format!("[areas]\nlow = {low}\nhigh = {high}\nmiddle = {middle}\n");
    desk.write(
        "s.toml",
        format!("seed = 577\nseconds = 70\n[set]\nfile = 'set.obj'\n{areas}{}", groups.concat()),
    );
    desk
}

#[track_caller]
fn assert_treads_well(figures: &Value, case: &str) {
    for (name, limit) in AT_MOST {
        assert!(figure(figures, name) <= limit, "{case}: {name} is over {limit}: {figures}");
    }
    assert!(figure(figures, "tread_p01_percent") >= 60.0, "{case}: {figures}");
}

#[track_caller]
fn arrivals(desk: &Desk) -> Value {
    let crowd = desk.stats("s.toml")["crowd"].take();
    assert_eq!(figure(&crowd, "under_way"), 0.0, "{crowd}");
    crowd
}

#[test]
fn whole_feet_go_on_the_treads_of_any_flight_at_any_angle() {
    for (angle, step) in [(0.0, USUAL), (0.6, [0.22, 0.24]), (2.0, [0.1, 0.45])] {
        assert_treads_well(&arrivals(&both_ways(angle, step, 10, "")), &format!("{step:?}"));
    }
}

#[test]
fn the_small_and_the_tall_take_stairs() {
    for height in [1.0, 2.3] {
        let desk = both_ways(1.1, USUAL, 8, &format!("height = {height}"));
        assert_treads_well(&arrivals(&desk), &format!("{height} m"));
    }
}

#[test]
fn a_walker_stops_on_a_flight_and_goes_on() {
    let desk = both_ways(0.3, USUAL, 10, "route = [{ to = 'middle', wait = 3 }]");
    assert_treads_well(&arrivals(&desk), "a stop");
}

#[test]
fn a_kerb_is_taken_in_stride_and_a_flight_slowly() {
    let speed =
        |risers| figure(&arrivals(&both_ways(0.5, [0.14, 0.3], risers, "speed = 1.3")), "mean_speed_m_s");
    let [kerb, flight] = [1, 12].map(speed);
    assert!(kerb > 1.15 && flight < 0.85 * kerb, "{kerb}, {flight}");
    assert_treads_well(&arrivals(&both_ways(0.5, [0.14, 0.3], 1, "")), "a kerb");
}

#[test]
fn runners_take_stairs_quickly() {
    let [walking, running] =
        ["speed = 1.3", "speed = 3.3"].map(|speed| arrivals(&both_ways(0.2, USUAL, 12, speed)));
    assert!(figure(&running, "mean_speed_m_s") > 1.4 * figure(&walking, "mean_speed_m_s"), "{running}");
    assert!(
        figure(&running, "slide_p95_mm") <= 3.0 && figure(&running, "tread_p01_percent") >= 60.0,
        "{running}"
    );
}

#[test]
fn stats_sees_feet_that_are_not_on_the_treads() {
    let crowd = both_ways(0.0, USUAL, 10, "").stats("s.toml --feet off")["crowd"].take();
    assert!(figure(&crowd, "sink_max_mm") > 50.0 && figure(&crowd, "tread_p01_percent") < 60.0, "{crowd}");
}

#[test]
#[ignore = "needs the captures in $SUREFOOT_SHARED"]
fn a_manifest_names_captured_stairs() {
    let desk = both_ways(0.4, USUAL, 10, "");
    let cmu = std::env::var("SUREFOOT_DATA").expect("SUREFOOT_DATA must name the CMU captures' folder");
    let file =
        |name: &str, actions: &str| format!("[[file]]\nname = '{cmu}/{name}.amc'\nactions = [{actions}]\n");
    let walk = format!("[skeleton]\nname = '{cmu}/14.asf'\n")
        + &file("16_15", "{ kind = 'walk', frames = [20, 460] }");
    let stairs = "{ kind = 'upstairs', frames = [150, 470] }, { kind = 'downstairs', frames = [740, 1100] }";
    desk.write("borrowed.toml", &walk);
    desk.write("own.toml", walk + &file("14_21", stairs));
    let [own, borrowed] = ["own", "borrowed"].map(|set| desk.stats(&format!("s.toml --clips {set}.toml")));
    assert_ne!(own["hash"], borrowed["hash"]);
    assert_treads_well(&own["crowd"], "14_21");
}

#[test]
#[ignore = "needs the referee, the captures and the characters in $SUREFOOT_SHARED"]
fn the_referee_finds_the_same_on_the_original_mesh() {
    require_captures();
    let character =
        |name: &str| format!("--character {}", shared(&format!("../characters/human-{name}.glb")));
    for flags in [String::new(), "--clips cmu-16".into(), character("male"), character("zombie")] {
        let desk = both_ways(0.9, [0.18, 0.28], 10, "");
        desk.succeed(&format!("export s.toml {flags} --format bvh -o out"));
        let (out, mesh) = (desk.path("out"), desk.path("set.obj"));
        let judged = referee_of(&[
            out.as_ref(),
            "--gait".as_ref(),
            "stairs".as_ref(),
            "--terrain".as_ref(),
            mesh.as_ref(),
        ]);
        assert_treads_well(&judged, &flags);
        let own = desk.stats(&format!("s.toml {flags}"))["crowd"].take();
        for (name, tolerance) in [("slide_p95_mm", 1.0), ("sink_p99_mm", 2.0), ("tread_p01_percent", 10.0)] {
            assert!(
                (figure(&own, name) - figure(&judged, name)).abs() <= tolerance,
                "{flags}: {name}: {own} {judged}"
            );
        }
    }
}
