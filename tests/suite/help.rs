//! `--help`, completions and `bench`.

use std::process::Stdio;

use serde_json::Value;

use crate::common::{Desk, figure};

#[test]
fn every_command_has_examples_and_completes() {
    let desk = Desk::new();
    let (help, script) = (desk.succeed("--help"), desk.succeed("completions bash"));
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.len() >= 9, "{commands:?}");
    for command in commands {
        assert!(
            desk.succeed(&format!("{command} --help")).contains(&format!("  surefoot {command} ")),
            "{command}"
        );
        assert!(script.contains(&format!("surefoot,{command})")), "{command}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for args in
        ["completions zsh", "stats flat --agents 2 --seconds 1 --json", "bench flat --agents 2 --seconds 1"]
    {
        let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
        drop(reader);
        let outcome = desk.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(outcome.status.success() && outcome.stderr.is_empty(), "{args}: {outcome:?}");
    }
}

#[test]
fn bench_gives_three_times_and_a_share_for_each_pass() {
    let desk = Desk::new();
    let bench: Value =
        serde_json::from_str(&desk.succeed("bench --agents 30 --seconds 2 --threads 1 --json")).unwrap();
    assert!(["tick_ns", "full_pose_tick_ns", "scalar_tick_ns"].iter().all(|name| figure(&bench, name) > 0.0));
    assert_eq!((figure(&bench, "walkers"), figure(&bench, "threads")), (30.0, 1.0));
    let passes = ["keep", "sense", "think", "avoid", "advance", "pose", "plant"];
    assert!((passes.iter().map(|pass| figure(&bench["passes"], pass)).sum::<f64>() - 1.0).abs() < 1e-3);
}
