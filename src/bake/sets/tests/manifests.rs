use proptest::prelude::*;

use super::Desk;
use crate::anim::ClipKind;
use crate::bake::sets::{NAMED, load_from};
use crate::bake::source::{Manifest, Part, Store};
use crate::import::parse_bvh;
use crate::import::samples::{AMC, ASF, BVH, assert_fails, folder_from, mutated};
use crate::testing::seeded;

const MANIFEST: &str = r#"credit = "Me"
metres_per_unit = 0.1
skeleton = { name = "actor.asf" }
[[file]]
name = "takes/walk.bvh"
skip = 0
actions = [{ kind = "walk", frames = [0, 1] }]
[[file]]
name = "stop.AMC"
fps = 50
actions = [{ kind = "stop", frames = [0, 1] }]
"#;

fn desk_with_captures() -> Desk {
    let desk = Desk::new();
    for (name, content) in [("takes/walk.bvh", BVH), ("actor.asf", ASF), ("stop.AMC", AMC)] {
        desk.put(name, content);
    }
    desk
}

fn offline(data: Option<std::path::PathBuf>) -> Store {
    Store { data, cache: None, downloader: None }
}

#[test]
fn a_users_set_reads_its_files_from_beside_the_manifest() {
    let set = desk_with_captures().load(MANIFEST).unwrap();
    assert_eq!(
        (&*set.name, &*set.credit, set.known.metres_per_unit, set.synthetic),
        ("mine", "Me", Some(0.1), false)
    );
    assert_eq!(*set.takes[0].capture, parse_bvh(BVH).unwrap());
    assert_eq!(
        set.takes[1].actions,
        [Part { kind: ClipKind::Stop, frames: 0..=1, cycle: false, name: None }]
    );
    assert_eq!(set.takes[1].capture.frame_time, 0.02);
}

#[test]
fn a_faulty_manifest_is_refused_with_the_line_and_the_cause() {
    let desk = desk_with_captures();
    for (good, bad, line, cause) in [
        ("credit", "credits", 1, "unknown field `credits`"),
        ("0.1", "nan", 2, "`metres_per_unit` is outside"),
        ("0.1", "-1", 2, "`metres_per_unit` is outside"),
        ("takes/walk.bvh", "..", 5, "names no file"),
        ("skip = 0", "skip = -1", 6, "whole numbers from 0, not -1"),
        ("skip = 0", "skip =\u{a0}0", 6, "no-break space"),
        ("skip = 0", "sha256 = \"abc\"", 6, "64 hexadecimal"),
        ("skip = 0", "addresses = [\"walk.bvh\"]", 6, "begins with https://"),
        ("skip = 0", "addresses = [\"http://\"]", 6, "needs a `sha256`"),
        ("skip = 0", "skip = 1", 7, "skipped"),
        ("\"walk\"", "\"wlak\"", 7, "did you mean `walk`?"),
        ("\"walk\"", "\"gallop\"", 7, "stand, start, walk, turn, stop"),
        ("\"walk\"", "\"gesture\"", 7, "this gesture has no name"),
        ("\"walk\"", "\"walk\", name = \"a\"", 7, "only a stand, a gesture or an idle"),
        ("\"walk\"", "\"idle\", name = \"a b\"", 7, "letters, digits and `_`"),
        ("[0, 1]", "[1, 0]", 7, "not after"),
        ("[0, 1]", "[0, 1, 2]", 7, "two numbers"),
        ("[0, 1]", "[0, 2]", 7, "takes/walk.bvh has frames 0 to 1"),
        ("skeleton", "# skeleton", 9, "needs its actor's skeleton"),
        ("{ kind = \"stop\", frames = [0, 1] }", "", 9, "no actions"),
        ("50", "0", 10, "`fps` is outside"),
    ] {
        assert_fails(desk.load(&MANIFEST.replace(good, bad)), &[&format!("mine.toml:{line}: "), cause]);
    }
    let twice = MANIFEST.replace("\"walk\"", "'idle', name = 'a'").replace("\"stop\"", "'stand', name = 'A'");
    assert_fails(desk.load(&twice), &["mine.toml:11: two actions are named `A`"]);
}

#[test]
fn a_fault_in_a_capture_is_blamed_on_the_capture() {
    let desk = desk_with_captures();
    assert_fails(desk.load(&MANIFEST.replace("walk.bvh", "gone.bvh")), &["gone.bvh: cannot read it"]);
    desk.put("takes/walk.bvh", &BVH.replace("8.5", "x"));
    assert_fails(desk.load(MANIFEST), &["walk.bvh:29: expected a number"]);
}

#[test]
fn an_unknown_name_gets_a_guess_and_the_list() {
    assert_fails(
        load_from("cmu104", &offline(None)),
        &["did you mean `cmu-104`?", "builtin, cmu-104, cmu-16"],
    );
    assert!(load_from("builtin", &offline(None)).unwrap().synthetic);
}

#[test]
fn a_named_set_that_cannot_be_had_says_which_files_to_put_where() {
    let parts = ["cmu-16: ", "SUREFOOT_DATA", "16.asf  from https://", "16_32.amc  from https://"];
    assert_fails(load_from("cmu-16", &offline(None)), &parts);
}

#[test]
fn named_sets_check_every_file_and_try_a_pinned_address_first() {
    for (_, text) in NAMED {
        for source in Manifest::parse(text).unwrap().sources().unwrap() {
            assert!(source.sha256.is_some() && source.addresses.len() > 1);
            assert!(source.addresses[0].split('/').any(|commit| commit.len() == 40));
            assert!(source.addresses.iter().all(|address| address.ends_with(source.name)));
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_manifest_is_refused_with_a_line_or_still_lists_files(text in mutated(MANIFEST)) {
        match Manifest::parse(&text) {
            Ok(manifest) => prop_assert!(!manifest.sources().unwrap().is_empty()),
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn the_cmu_sets_match_their_files_and_can_stand_start_walk_and_stop() {
    for (name, _) in NAMED {
        let set = load_from(name, &offline(Some(folder_from("SUREFOOT_DATA")))).unwrap();
        let has = |kind| set.takes.iter().flat_map(|take| &take.actions).any(|action| action.kind == kind);
        assert!([ClipKind::Stand, ClipKind::Start, ClipKind::Walk, ClipKind::Stop].into_iter().all(has));
        assert!(set.credit.contains("mocap.cs.cmu.edu"));
    }
}
