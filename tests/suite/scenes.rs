//! Scenes with groups, sources and exits, through the program.

use std::collections::BTreeMap;

use serde_json::Value;
use surefoot::internal::run::Source;

use crate::common::{Desk, play};

/// Walkers leave while others enter, in more than one block of a chunk, with a gap when nobody is there.
const TRAFFIC: &str = "
seconds = 12
warm_up = 0.5
[areas]
door = { box = [[4, -30], [6, 30]] }
[[obstacle]]
circle = [0, 0]
radius = 1
[[group]]
name = 'late'
count = 6
area = { box = [[-2, 5], [0, 20]] }
begin = 10.5
rate = 3
exit = 'door'
[[group]]
name = 'early'
count = 40
area = { box = [[1, -30], [2, 30]] }
rate = 20
brain = 'mine.fll'
exit = 'door'
[[group]]
name = 'there'
count = 130
area = { box = [[1, -30], [3.5, 30]] }
exit = 'door'
";

fn desk_with(scene: &str) -> Desk {
    let desk = Desk::new();
    desk.write("mine.fll", include_str!("../../data/brains/default.fll"));
    desk.write("s.toml", scene);
    desk
}

#[test]
fn comings_and_goings_give_one_hash_on_any_number_of_threads_live_or_recorded() {
    let desk = desk_with(TRAFFIC);
    let hash = desk.succeed("record s.toml --threads 1 -o one.run");
    assert_eq!(desk.succeed("record s.toml --threads 8 -o eight.run"), hash);
    assert!(desk.read("one.run") == desk.read("eight.run"));
    let (live, replanted) = (desk.stats("s.toml --threads 2"), desk.stats("s.toml --feet inertial"));
    let scaled = desk.succeed("record s.toml --agents 31 --seed 4 --seconds 3 -o few.run");
    ["mine.fll", "s.toml"].into_iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    let recorded = desk.stats("one.run");
    assert_eq!(live["hash"], hash);
    assert!(["hash", "crowd", "agents"].iter().all(|part| live[part] == recorded[part]));
    assert_eq!(desk.stats("one.run --feet inertial")["hash"], replanted["hash"]);
    assert!(
        desk.succeed("verify one.run").contains(&hash) && desk.succeed("verify few.run").contains(&scaled)
    );
    let (frames, _) = play(&mut Source::open(&desk.path("one.run")).unwrap());
    assert!(frames[0].records.len() > 128 && frames.iter().any(|frame| frame.records.is_empty()));
}

#[test]
fn an_export_gives_each_walker_its_own_frames_and_says_which() {
    let desk = desk_with(TRAFFIC);
    desk.succeed("record s.toml --agents 30 -o a.run");
    let mut lives = BTreeMap::new();
    for frame in play(&mut Source::open(&desk.path("a.run")).unwrap()).0 {
        frame.ids().for_each(|id| {
            lives.entry(u64::from(id)).or_insert([i64::from(frame.index); 2])[1] = frame.index.into()
        });
    }
    assert!(lives.values().any(|life| life[0] > 100) && lives.values().any(|life| life[1] < 200));
    for (source, step, from) in [("a.run", 1, 0), ("s.toml --agents 30 --fps 15 --frames 200..719", 4, 200)] {
        desk.succeed(&format!("export {source} --format bvh -o out"));
        let cast: Value = serde_json::from_slice(&desk.read("out/cast.json")).unwrap();
        let listed = |agent: &Value| {
            let [first, last] = ["first_frame", "last_frame"].map(|key| agent[key].as_i64().unwrap());
            let bvh =
                bvh_anim::from_bytes(desk.read(&format!("out/{}", agent["file"].as_str().unwrap()))).unwrap();
            assert_eq!(bvh.frames().len() as i64, last - first + 1);
            (agent["id"].as_u64().unwrap(), [first, last])
        };
        let shown = lives
            .iter()
            .map(|(&id, &[first, last])| (id, [(first.max(from) + step - 1) / step, last / step]));
        let expected: Vec<_> = shown.filter(|(_, [first, last])| first <= last).collect();
        assert_eq!(cast["agents"].as_array().unwrap().iter().map(listed).collect::<Vec<_>>(), expected);
        assert_eq!(cast["agents"][0]["group"], "late");
    }
}

#[test]
fn hiding_a_walker_changes_nobody_else() {
    let frames = |extra: &str| {
        let desk =
            desk_with(&format!("brain = 'mine.fll'\nagents = 40\nseconds = 4\n[field]\nsize = 9\n{extra}"));
        // The hidden walker's way depends on its body too.
        desk.write("mine.fll", "InputVariable: action\nterm: moving Ramp 0 1\nOutputVariable: turn\ndefuzzifier: WeightedAverage\ndefault: 0\nterm: left Constant 30\nRuleBlock:\nrule: if action is moving then turn is left");
        desk.succeed("record s.toml -o a.run");
        play(&mut Source::open(&desk.path("a.run")).unwrap()).0
    };
    let mut all = frames("");
    all.iter_mut().for_each(|frame| frame.records.retain(|record| record.id != 6));
    assert!(frames("[[walker]]\nid = 6\nhide = true") == all);
}

#[test]
fn a_scene_that_cannot_be_staged_names_its_file_and_line() {
    let world =
        "[field]\nsize = 20\n[[wall]]\npoints = [[-10, 0], [10, 0]]\nthickness = 2\n[[group]]\ncount = 9\n";
    for (text, expected) in [
        ("area = [0, 0]", "s.toml:8: group `crowd` would start inside a wall"),
        ("area = { box = [[-5, 3], [5, 6]] }\nexit = [0, -5]", "s.toml:9: group `crowd` cannot reach"),
        ("area = { box = [[0, 5], [0.8, 5.8]] }", "s.toml:8: too many walkers"),
        ("clips = 'cmu-61'", "s.toml:8: there is no clip set"),
        ("cuont = 3", "s.toml:8: unknown key `cuont`"),
    ] {
        desk_with(&format!("{world}{text}")).fail("stats s.toml", 1, &[expected, "help:"]);
    }
    let outcome = desk_with("agents = 1\nseconds = 0.1\nspeed = 6\nheight = 1.2").run("stats s.toml");
    assert!(outcome.code == Some(0) && outcome.stderr.contains("warning: s.toml:3: "), "{}", outcome.stderr);
}

#[test]
fn init_writes_a_scene_that_runs_on_its_own_brain_and_never_overwrites() {
    let desk = Desk::new();
    desk.succeed("init new/park");
    assert_eq!(desk.list("new/park"), ["brain.fll", "scene.toml"]);
    desk.succeed("stats new/park/scene.toml --seconds 1");
    desk.write("new/park/brain.fll", "mine");
    desk.fail("stats new/park/scene.toml", 1, &["brain.fll"]);
    std::fs::remove_file(desk.path("new/park/scene.toml")).unwrap();
    desk.fail("init new/park --from plaza", 1, &["brain.fll", "already there"]);
    assert_eq!(
        (desk.list("new/park"), desk.read("new/park/brain.fll")),
        (vec!["brain.fll".into()], b"mine".into())
    );
    desk.fail("init other --from plazza", 1, &["did you mean `plaza`?"]);
    assert_eq!(desk.list(""), ["new"]);
}

#[test]
fn init_from_a_scene_gives_the_same_crowd() {
    let desk = desk_with(&format!("{TRAFFIC}[terrain]\nfile = 'ground.obj'"));
    desk.write("ground.obj", "v -9 0 -33\nv -9 0 33\nv 9 1 33\nv 9 1 -33\nf 1 2 3 4");
    for (from, folder, files) in [("plaza", "a", 2), ("waves", "b", 2), ("s.toml", "c", 3)] {
        desk.succeed(&format!("init {folder} --from {from}"));
        assert_eq!(desk.list(folder).len(), files);
        let hash = |scene: &str| desk.stats(&format!("{scene} --agents 20 --seconds 1"))["hash"].clone();
        assert_eq!(hash(&format!("{folder}/scene.toml")), hash(from));
    }
}

/// The fixture is `plaza` as it was first released, and is never edited.
#[test]
fn a_scene_from_an_earlier_release_opens_whole() {
    let desk = Desk::new();
    desk.write("old.toml", include_str!("../fixtures/plaza.toml"));
    let stats = desk.stats("old.toml --agents 60 --seconds 1");
    assert!(stats["crowd"]["walkers"].as_u64().unwrap() > 0 && stats["frames"] == 60, "{}", stats["crowd"]);
}
