//! The released commands, flags and values.

use super::fixtures::text;
use crate::common::Desk;

const NEED_THE_VIEWER: [&str; 3] = ["view", "render", "strip"];

/// Each command of this build, with the lines under it: a flag's spellings, and then the values that it takes.
fn commands() -> Vec<(String, Vec<String>)> {
    let command = |block: &str| {
        let mut lines = block.lines().map(str::trim);
        let name = lines.next().unwrap().strip_prefix("surefoot").unwrap().trim();
        (name.to_owned(), lines.map(String::from).collect::<Vec<_>>())
    };
    let mut commands: Vec<_> = text("interface/commands.txt").split("\n\n").map(command).collect();
    commands.retain(|(name, _)| cfg!(feature = "viewer") || !NEED_THE_VIEWER.contains(&name.as_str()));
    assert!(commands.len() >= 12, "{commands:?}");
    commands
}

#[test]
fn every_released_command_and_flag_is_in_the_help() {
    let desk = Desk::new();
    for (command, lines) in commands() {
        let help = desk.succeed(&format!("{command} --help"));
        for flags in
            lines.iter().filter(|line| line.starts_with('-')).filter_map(|line| line.split(' ').next())
        {
            let listed = flags.replace('|', ", ") + " ";
            let lists = |line: &str| format!("{} ", line.trim()).starts_with(&listed);
            assert!(help.lines().any(lists), "`{command} --help` lacks {flags}");
        }
        if let Some(name) = command.split(' ').next_back().filter(|name| !name.is_empty()) {
            let above = desk.succeed(&format!("{} --help", command.strip_suffix(name).unwrap()));
            assert!(above.lines().any(|line| line.starts_with(&format!("  {name} "))), "{command}");
        }
    }
}

/// Arguments are read from the left, so a last `--help` succeeds only if all before it are accepted.
#[test]
fn every_released_flag_is_accepted_in_each_spelling_with_each_value() {
    let desk = Desk::new();
    desk.fail("stats --foot off --help", 2, &["--foot"]);
    desk.fail("stats --feet on --help", 2, &["--feet"]);
    for (command, lines) in commands() {
        for line in lines {
            let (flags, values) = line.split_once(' ').unwrap_or((&line, ""));
            for flag in flags.split('|') {
                for value in values.split('|') {
                    desk.succeed(&format!("{command} {flag} {value} --help"));
                }
            }
        }
    }
}
