//! What `stats` prints, and that the referee sees the same.

use serde_json::{Value, json};
use surefoot::internal::anim::feet::FeetMode;
use surefoot::internal::measure::Figure;

use crate::common::{Desk, figure, referee, stats};

#[test]
fn the_table_the_json_and_the_csv_carry_every_figure() {
    let (desk, source) = (Desk::new(), "--agents 5 --seconds 8 --feet off");
    let (table, json) = (desk.succeed(&format!("stats {source} --csv a.csv")), desk.stats(source));
    assert!(table.contains("synthetic") && table.contains("--clips cmu-104"), "{table}");
    assert!(table.contains(json["hash"].as_str().unwrap()));
    let mut csv = csv::Reader::from_path(desk.path("a.csv")).unwrap();
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 5);
    let manual = include_str!("../../docs/commands.md");
    for name in Figure::all().map(|figure| figure.name) {
        assert!(table.contains(name) && manual.contains(name), "{name}");
        // Wanderers arrive nowhere, and so few may never meet.
        let may_be_null = ["arrival_", "travel_", "pelvis_"].iter().any(|start| name.starts_with(start));
        assert!(json["crowd"].get(name).unwrap().is_number() || may_be_null, "{name}");
        assert_eq!(json["crowd"][name], json["groups"][0][name], "{name}");
        assert_eq!(rows[4][name].parse().ok(), json["agents"][4][name].as_f64(), "{name}");
    }
    assert_eq!(
        rows.iter().map(|row| row["steps"].parse::<f64>().unwrap()).sum::<f64>(),
        figure(&json["crowd"], "steps")
    );
    let shares = ["stand", "start", "walk", "turn", "stop"].map(|action| figure(&json["actions"], action));
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn glitches_are_ranked_and_their_commands_carry_the_source() {
    let desk = Desk::new();
    desk.write("-Ann's $park.toml", "seconds = 5");
    let json = desk.stats("\"./-Ann's \\$park.toml\" --agents 4 --seed 3 --feet off");
    let glitches = json["glitches"].as_array().unwrap();
    assert!(glitches.is_sorted_by(|a, b| figure(a, "severity") >= figure(b, "severity")));
    let slide = glitches.iter().find(|glitch| glitch["kind"] == "slide").unwrap();
    assert!((figure(slide, "value") - figure(&json["crowd"], "slide_max_mm")).abs() < 0.002);
    let (agent, frames) = (&slide["agent"], &slide["frames"]);
    let command = slide["command"].as_str().unwrap();
    let flags =
        format!("--seed 3 --agents 4 --feet off --agent {agent} --frames {}..{} -o", frames[0], frames[1]);
    assert!(command.contains(&flags), "{command}");
    assert_eq!(shlex::split(command).unwrap()[..3], ["surefoot", "strip", "./-Ann's $park.toml"]);
}

/// Our slide and the referee's for each of its worst stances to which we give the very same frames.
///
/// These stand in for `slide_max_mm`, which hangs on one stance. The referee estimates the sole that we know, so
/// where a foot lifts or lands slowly the two can end that stance on different frames.
fn worst_slides(ours: &Value, theirs: &Value) -> Vec<(f64, f64)> {
    let both = |worst: &Value| {
        let same = ours["glitches"].as_array().unwrap().iter().find(|glitch| {
            let file = format!("agent_{:05}.bvh", glitch["agent"].as_u64().unwrap());
            let stance = json!([worst[0], file, glitch["foot"], glitch["frames"][0], glitch["frames"][1]]);
            glitch["kind"] == "slide" && stance == *worst
        });
        Some((figure(same?, "value"), worst[0].as_f64().unwrap()))
    };
    theirs["worst"].as_array().unwrap().iter().filter_map(both).collect()
}

#[test]
#[ignore = "needs the referee in $SUREFOOT_SHARED, and the CMU captures in $SUREFOOT_DATA"]
fn stats_agrees_with_the_referee_in_every_feet_mode() {
    let (mut disagreements, mut stances) = (Vec::new(), 0);
    for clips in ["builtin", "cmu-104", "cmu-16"] {
        for feet in FeetMode::ALL.map(FeetMode::name) {
            let source = format!("--agents 12 --seconds 40 --seed 11 --clips {clips} --feet {feet}");
            let (ours, theirs) = (stats(&source), referee(&source));
            let mut compare = |name: &str, ours: f64, theirs: f64, least: f64, share: f64| {
                if (ours - theirs).abs() > f64::max(least, share * theirs) {
                    disagreements
                        .push(format!("{clips}, {feet}: {name} is {ours}, and {theirs} to the referee"));
                }
            };
            for (ours, theirs) in worst_slides(&ours, &theirs) {
                compare("the slide of one stance", ours, theirs, 0.5, 0.1);
                stances += 1;
            }
            for (name, least, share) in [
                ("steps", 0.0, 0.02),
                ("slide_median_mm", 0.5, 0.1),
                ("slide_p95_mm", 0.5, 0.1),
                ("mean_speed_m_s", 0.01, 0.0),
                ("knee_step_p99_deg", 0.1, 0.03),
                ("knee_step_max_deg", 0.1, 0.0),
                ("ankle_accel_p99_m_s2", 0.5, 0.03),
                ("ankle_accel_max_m_s2", 0.5, 0.0),
                ("hip_accel_p99_m_s2", 0.5, 0.03),
            ] {
                compare(name, figure(&ours["crowd"], name), figure(&theirs, name), least, share);
            }
        }
    }
    assert!(disagreements.is_empty(), "{disagreements:#?}");
    assert!(stances >= 30, "only {stances} of the referee's 60 worst stances have the same frames");
}
