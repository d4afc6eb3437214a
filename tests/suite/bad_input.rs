//! Each bad file ends with code 1 and each bad flag with 2, after an error that says what is wrong.

use crate::common::Desk;

const BRAIN: &str = include_str!("../../data/brains/default.fll");

/// Tries the file `name` missing, empty, as a folder, and with each of the `contents`.
#[track_caller]
fn refuse(desk: &Desk, args: &str, name: &str, contents: &[(&[u8], &str)]) {
    desk.fail(args, 1, &[name]);
    std::fs::create_dir(desk.path(name)).unwrap();
    desk.fail(args, 1, &[name]);
    std::fs::remove_dir(desk.path(name)).unwrap();
    for (bytes, word) in [(&b""[..], "empty")].iter().chain(contents) {
        desk.write(name, bytes);
        desk.fail(args, 1, &[name, word]);
    }
}

#[test]
fn a_bad_scene_is_refused() {
    let desk = Desk::new();
    let contents =
        [(&b"seed = 1\nclips = \"bui"[..], "a.toml:2"), (b"agnets = 5", "`agents`"), (b"\0\x01", "text")];
    refuse(&desk, "stats a.toml", "a.toml", &contents);
    desk.fail("stats wavs", 1, &["`waves`"]);
}

#[test]
fn a_bad_brain_is_refused() {
    let cut = &BRAIN.as_bytes()[..BRAIN.rfind(" then ").unwrap()];
    refuse(&Desk::new(), "stats --brain a.fll", "a.fll", &[(cut, "a.fll:"), (b"<html>", "a.fll:1")]);
}

#[test]
fn a_bad_capture_is_refused() {
    let desk = Desk::new();
    desk.succeed("export --agents 1 --seconds 1 --format bvh -o out");
    let sound = String::from_utf8(desk.read("out/agent_00000.bvh")).unwrap();
    let malformed = sound.replacen("OFFSET", "OFFSET x", 1);
    let contents = [(&sound.as_bytes()[..300], "a.bvh:"), (malformed.as_bytes(), "a.bvh:4")];
    refuse(&desk, "stats --clips a.bvh", "a.bvh", &contents);
    desk.fail("stats --clips cmu104", 1, &["cmu-104"]);
}

#[test]
fn a_bad_run_is_refused() {
    let desk = Desk::new();
    desk.succeed("record --agents 1 --seconds 1 -o sound.run");
    let sound = desk.read("sound.run");
    let later = [&sound[..12], &[200], &sound[13..]].concat();
    let contents =
        [(&sound[..900], "cut short"), (b"agents = 5", "not a Surefoot run"), (&later, "format 200")];
    refuse(&desk, "stats a.run", "a.run", &contents);
    refuse(&desk, "verify b.run", "b.run", &contents);
    for flag in ["--seed", "--agents", "--seconds", "--clips", "--brain"] {
        desk.fail(&format!("stats sound.run {flag} 1"), 2, &[flag, "only --character, --feet and --threads"]);
    }
}

#[test]
fn absurd_flags_are_refused_before_any_work() {
    let desk = Desk::new();
    for (flag, values) in [
        ("agents", "0 -1 2.5 4000000000 99999999999999999999 many"),
        ("seconds", "0 -1 nan inf 1e30"),
        ("threads", "0 -1 100000"),
        ("seed", "-1 1e99"),
        ("feet", "glued"),
        ("fps", "0 -24 nan 1e9"),
        ("frames", "9..3 a..b 1...2"),
        ("only", "1,,2 5..1 x"),
        ("start-frame", "1.5 99999999999"),
    ] {
        for value in values.split(' ') {
            desk.fail(&format!("export --format bvh -o out --{flag} {value}"), 2, &[flag]);
        }
    }
    desk.fail("export --format fbx -o out", 2, &["bvh"]);
    desk.fail("record", 2, &["--output"]);
    desk.fail("export --agents 2 --seconds 1 --format bvh -o out --frames 0..60", 1, &["0..59"]);
    desk.fail("export --agents 2 --seconds 1 --format bvh -o out --only 0,2", 1, &["no walker 2", "0..1"]);
    assert_eq!(desk.list(""), [""; 0]);
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.write("file", "kept");
    std::fs::create_dir(desk.path("folder")).unwrap();
    for (args, name) in [
        ("record -o", "missing/a.run"),
        ("record -o", "folder"),
        ("record -o", "new/"),
        ("stats --csv", "missing/a.csv"),
        ("stats --csv", "folder"),
        ("export --format bvh -o", "file"),
    ] {
        desk.fail(&format!("{args} {name} --agents 2 --seconds 86400"), 1, &[name]);
    }
    assert_eq!((desk.list(""), desk.read("file")), (vec!["file".into(), "folder".into()], b"kept".into()));
}
