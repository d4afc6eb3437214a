//! Recording, replaying and verifying.

use surefoot::internal::anim::feet::FeetMode;
use surefoot::internal::files::Overwrite;
use surefoot::internal::run::{Recorder, Source};
use surefoot::internal::stage::Scenario;

use crate::common::{Desk, play, stats};

#[test]
fn one_seed_gives_one_hash_on_any_number_of_threads_live_or_recorded() {
    // Enough walkers for several blocks of the hash and of a chunk.
    let (desk, scene) = (Desk::new(), "--agents 300 --seconds 1.5");
    let hash = desk.succeed(&format!("record {scene} --seed 5 --threads 1 -o one.run"));
    assert_eq!(desk.succeed(&format!("record {scene} --seed 5 --threads 8 -o eight.run")), hash);
    assert!(desk.read("one.run") == desk.read("eight.run"));
    let live = desk.stats(&format!("{scene} --seed 5 --threads 2"));
    let recorded = desk.stats("one.run --threads 8");
    assert_eq!(live["hash"], hash);
    for part in ["hash", "crowd", "agents", "actions"] {
        assert_eq!(live[part], recorded[part], "{part}");
    }
    assert!(desk.succeed("verify one.run --threads 2").contains(&hash));
    assert_ne!(desk.stats(&format!("{scene} --seed 6"))["hash"], hash);
}

/// Any change to the simulation changes these. A platform that disagrees with them is a fault.
fn assert_pinned_hashes(shared: Option<&str>) {
    let (desk, mut checked) = (Desk::new(), 0);
    let lines = include_str!("../fixtures/hashes.txt").lines().filter(|line| !line.starts_with('#'));
    for line in lines.filter(|line| line.contains("SHARED") == shared.is_some()) {
        let (root, outside) = (env!("CARGO_MANIFEST_DIR"), shared.unwrap_or_default());
        let line = line.replace("ROOT", &format!("'{root}'")).replace("SHARED", &format!("'{outside}'"));
        let [name, hash, arguments] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!(desk.succeed(&format!("record {arguments} -o {name}.run")), hash, "{name}");
        checked += 1;
    }
    assert!(checked > 1);
}

#[test]
#[cfg(all(feature = "draco", feature = "fbx"))]
fn a_seed_gives_the_same_hash_on_every_machine() {
    assert_pinned_hashes(None);
}

#[test]
#[ignore = "needs the captures and the characters in $SUREFOOT_SHARED"]
fn so_it_does_with_real_capture() {
    assert_pinned_hashes(Some(
        &std::env::var("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder"),
    ));
}

#[test]
fn planting_replayed_from_a_run_is_the_live_planting() {
    let (desk, scene) = (Desk::new(), "--agents 6 --seconds 4");
    desk.succeed(&format!("record {scene} --feet ankle -o a.run"));
    let mut hashes = FeetMode::ALL.map(FeetMode::name).map(|feet| {
        let hash = desk.succeed(&format!("record a.run --feet {feet} -o b.run"));
        assert_eq!(stats(&format!("{scene} --feet {feet}"))["hash"], hash, "{feet}");
        desk.succeed("verify b.run");
        hash
    });
    hashes.sort();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_run_gives_back_its_whole_stage_and_can_skip_and_start_again() {
    let desk = Desk::new();
    desk.succeed("record hills --agents 3 --seconds 3 -o a.run");
    let mut run = Source::open(&desk.path("a.run")).unwrap();
    let stored = run.scenario().unwrap();
    assert!(stored.stage == Scenario::load(stored.scene.clone()).unwrap().stage);
    let (frames, _) = play(&mut run);
    assert_eq!(frames.len(), 180);
    for mut source in [run, Source::live(stored)] {
        source.restart(Some(FeetMode::Off)).unwrap();
        assert_ne!(source.next_frame().unwrap(), frames.first());
        source.restart(Some(FeetMode::Plant)).unwrap();
        source.skip_to(130).unwrap();
        assert!(play(&mut source).0 == frames[130..]);
        let is_live = source.path().is_none();
        assert_eq!(source.endless().next_frame().unwrap().is_some(), is_live);
    }
}

#[test]
fn a_run_needs_none_of_the_files_it_was_made_from_nor_its_extension() {
    let desk = Desk::new();
    desk.write("mine.fll", include_str!("../../data/brains/default.fll"));
    desk.write("park.toml", "agents = 2\nseconds = 1\nbrain = 'mine.fll'");
    let hash = desk.succeed("record park.toml -o take");
    ["mine.fll", "park.toml"].into_iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    desk.succeed("verify take");
    assert_eq!(desk.stats("take")["hash"], hash);
    assert_eq!(desk.list(""), ["take"]);
}

#[test]
fn a_run_takes_at_most_3_kb_per_walker_second_stage_and_all() {
    let desk = Desk::new();
    desk.succeed("record --agents 80 --seconds 15 -o a.run");
    let bytes = desk.read("a.run").len();
    assert!(bytes <= 3000 * 80 * 15, "{bytes}");
}

#[test]
fn verify_names_the_first_difference() {
    let desk = Desk::new();
    desk.succeed("record --agents 4 --seconds 2 -o a.run");
    let mut source = Source::open(&desk.path("a.run")).unwrap();
    let mut recorder = Recorder::create(&desk.path("b.run"), Overwrite::Nothing, &source).unwrap();
    for mut frame in play(&mut source).0 {
        frame.records[2].values[1] += i32::from(frame.index >= 77);
        recorder.push(&frame).unwrap();
    }
    recorder.finish().unwrap();
    desk.fail("verify b.run", 1, &["b.run", "frame 77, walker 2, channel command.1"]);
}
