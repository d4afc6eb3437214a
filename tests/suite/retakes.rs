//! Notes on a recorded take: one edit, one command, and nobody else changed.

use std::collections::BTreeMap;

use surefoot::internal::frame::Record;
use surefoot::internal::math::Vec2;
use surefoot::internal::run::Source;

use crate::common::{Desk, figure, play};
use crate::doll::ADULT;

const SCENE: &str = "seconds = 16\n[field]\nbox = [[-14, -8], [14, 8]]\n[[obstacle]]\nbox = [[4, 2], [6, 4]]\n\
    [[group]]\nname = 'east'\ncount = 14\nrate = 2\narea = { box = [[-13, -6], [-11, 6]] }\nexit = { box = [[13, -8], [14, 8]] }\n\
    [[group]]\nname = 'pairs'\ncount = 6\nparty = 2\narea = { box = [[9, -6], [12, 6]] }\nexit = { box = [[-14, -8], [-13, 8]] }\n";

/// Each walker's records, by frame.
type Take = BTreeMap<u32, BTreeMap<u32, Record>>;

fn take(desk: &Desk, name: &str) -> Take {
    let mut take = Take::new();
    for frame in play(&mut Source::open(&desk.path(name)).unwrap()).0 {
        frame.records.iter().for_each(|&own| _ = take.entry(own.id).or_default().insert(frame.index, own));
    }
    take
}

fn first_take() -> (Desk, Take) {
    let desk = Desk::new();
    desk.write("a.toml", SCENE);
    desk.succeed("record a.toml -o old.run");
    let old = take(&desk, "old.run");
    (desk, old)
}

/// Returns what it printed. The result verifies, has no overlap, and holds its feet.
#[track_caller]
fn retake(desk: &Desk, scene: &str, flags: &str) -> (Take, String) {
    desk.write("a.toml", scene);
    let outcome = desk.run(&format!("record a.toml --keep old.run {flags} -o new.run"));
    assert!(outcome.code == Some(0) && !outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert!(desk.succeed("verify new.run --strict").starts_with(outcome.stdout.trim()));
    let crowd = &desk.stats("new.run")["crowd"];
    for (name, most) in [
        ("overlaps", 0.0),
        ("wall_crossings", 0.0),
        ("slide_p95_mm", 1.0),
        ("ankle_accel_max_m_s2", 150.0),
        ("knee_step_max_deg", 22.0),
    ] {
        assert!(figure(crowd, name) <= most, "{name} is {}", figure(crowd, name));
    }
    (take(desk, "new.run"), outcome.stderr)
}

fn changed(old: &Take, new: &Take) -> Vec<u32> {
    old.keys().copied().filter(|id| old.get(id) != new.get(id)).collect()
}

#[test]
fn with_no_edit_or_only_new_colours_it_is_the_same_take_and_one_who_is_lost_takes_nobody_along() {
    let (desk, old) = first_take();
    retake(&desk, SCENE, "");
    assert_eq!(desk.succeed("verify new.run")[..16], desk.succeed("verify old.run")[..16]);
    let replanted = desk.run("record a.toml --keep old.run --feet off -o off.run");
    assert!(replanted.stderr.contains("but for their feet mode"), "{}", replanted.stderr);
    assert_eq!(desk.stats("old.run --feet off")["hash"], replanted.stdout.trim());
    let (new, said) =
        retake(&desk, &format!("{SCENE}look = {{ top = '#ff0000' }}\n[[walker]]\nid = 3\nhide = true"), "");
    assert_eq!(changed(&old, &new), [3]);
    assert!(
        said.contains("simulated 0")
            && said.contains("walker 3: hidden")
            && said.contains("14..19: new colours"),
        "{said}"
    );
}

#[test]
fn a_mark_changes_one_walker_and_that_take_can_be_kept_in_turn() {
    let (desk, old) = first_take();
    let scene = format!("{SCENE}[[walker]]\nid = 2\nroute = [{{ to = [0, -1], at = 11 }}]\n");
    let (new, said) = retake(&desk, &scene, "");
    assert!(changed(&old, &new) == [2] && said.contains("walker 2: a changed route"), "{said}");
    assert!((new[&2][&660].motion().root.position - Vec2::new(0.0, -1.0)).length() < 0.15);

    std::fs::rename(desk.path("new.run"), desk.path("old.run")).unwrap();
    let (third, said) = retake(&desk, &scene, "--redo 15");
    assert!(changed(&new, &third) == [14, 15] && said.contains("walker 14: in a party"), "{said}");
}

#[test]
fn a_kiosk_that_is_moved_redoes_only_those_whom_it_meets_from_shortly_before() {
    let (desk, old) = first_take();
    let (new, _) = retake(&desk, &SCENE.replace("[[4, 2], [6, 4]]", "[[4, 1], [6, 3]]"), "");
    let meets = |id: &u32| {
        let is_near = |at: Vec2| (3.6..6.4).contains(&at.x) && (0.6..3.0).contains(&at.z);
        old[id].iter().find(|(_, own)| is_near(own.motion().root.position)).map(|(&frame, _)| frame)
    };
    let redone = changed(&old, &new);
    assert!((1..10).contains(&redone.len()), "{redone:?}");
    for id in redone {
        let parted = old[&id]
            .iter()
            .find(|(frame, own)| new[&id].get(frame) != Some(own))
            .map(|(&frame, _)| frame)
            .unwrap();
        let met = meets(&id).or_else(|| meets(&(id ^ 1)).filter(|_| id >= 14)).unwrap();
        assert!(parted < met && parted + 360 > met, "walker {id} parts at {parted}, and met it at {met}");
    }
}

#[test]
fn a_new_character_keeps_every_path_with_its_own_feet_planted() {
    let (desk, old) = first_take();
    desk.write("doll.glb", ADULT.glb());
    let (new, said) = retake(&desk, &format!("character = 'doll.glb'\n{SCENE}"), "");
    let paths = |take: &Take| {
        take.values().flatten().map(|(&frame, own)| (frame, own.id, own.motion().root)).collect::<Vec<_>>()
    };
    assert!(
        paths(&old) == paths(&new) && changed(&old, &new).len() == 20 && said.contains("0..19: recast"),
        "{said}"
    );
    // The run alone gives the same, and can be given its mannequins back.
    assert_eq!(
        desk.succeed("record old.run --character doll.glb -o flag.run"),
        desk.succeed("verify new.run")[..16]
    );
    desk.succeed("record flag.run --character doll.glb -o again.run");
    assert!(take(&desk, "again.run") == new);
    desk.succeed("record flag.run --character mannequin -o back.run");
    assert!(paths(&take(&desk, "back.run")) == paths(&old));
    desk.succeed("export old.run --character doll.glb --format gltf --frames 0..5 -o out");
}

#[test]
fn an_event_redoes_those_whom_it_reaches_and_more_walkers_or_seconds_only_add() {
    let (desk, old) = first_take();
    let (new, _) = retake(
        &desk,
        &format!("{SCENE}[[event]]\nat = 9\nplace = [0, 0]\ngroups = ['pairs']\nspeed = 2"),
        "",
    );
    assert_eq!(changed(&old, &new), (14..20).collect::<Vec<_>>());
    let until = |take: &Take, frame: u32| {
        take.values().flat_map(|own| own.range(..frame)).map(|(_, own)| *own).collect::<Vec<_>>()
    };
    assert!(until(&old, 420) == until(&new, 420));

    let (new, said) = retake(&desk, &SCENE.replace("count = 6", "count = 8"), "");
    assert!(changed(&old, &new).is_empty() && new.len() == 22 && said.contains("20..21: added"), "{said}");
    let (new, _) = retake(&desk, SCENE, "--seconds 20");
    assert!(until(&old, 840) == until(&new, 840) && new[&13].contains_key(&1199));
}

#[test]
fn one_who_cannot_get_out_of_the_way_is_named_with_whom_to_redo() {
    let desk = Desk::new();
    let passage = "seconds = 14\n[field]\nbox = [[-8, -0.5], [8, 0.5]]\n[[wall]]\npoints = [[-8, 0.4], [8, 0.4]]\n[[wall]]\npoints = [[-8, -0.4], [8, -0.4]]\n\
        [[group]]\nname = 'a'\ncount = 1\nformation = { at = [-6, 0] }\nspeed = 2\nexit = [7.5, 0]\n";
    desk.write("a.toml", passage);
    desk.succeed("record a.toml -o old.run");
    desk.write("a.toml", format!("{passage}[[group]]\nname = 'b'\ncount = 1\nformation = {{ at = [4, 0] }}\nspeed = 0.4\nexit = [-7.5, 0]"));
    let said = desk.run("record a.toml --keep old.run -o new.run").stderr;
    assert!(
        said.contains("walker 1 cannot avoid walker 0")
            && said.contains(" s, at [")
            && said.contains("--redo 0"),
        "{said}"
    );
}

#[test]
fn a_take_that_cannot_be_kept_is_refused() {
    let (desk, _) = first_take();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
    let run = std::fs::read_dir(released)
        .unwrap()
        .map(|file| file.unwrap().path())
        .find(|file| file.extension().is_some_and(|own| own == "run"));
    desk.write("released.run", std::fs::read(run.unwrap()).unwrap());
    for (args, code, words) in [
        ("flat --agents 3 --keep old.run", 1, "nobody can be kept"),
        ("a.toml --seed 2 --keep old.run", 1, "with seed 1"),
        ("a.toml --keep released.run", 1, "revision 1"),
        ("released.run --character mannequin", 1, "revision 1"),
        ("a.toml --keep a.toml", 1, "not a Surefoot run"),
        ("a.toml --keep old.run --redo 20", 1, "no walker 20"),
        ("old.run --keep old.run", 2, "made from a scene"),
        ("a.toml --redo 1", 2, "--keep"),
    ] {
        desk.fail(&format!("record {args} -o new.run"), code, &[words]);
    }
    assert_eq!(desk.list(""), ["a.toml", "old.run", "released.run"]);
}
