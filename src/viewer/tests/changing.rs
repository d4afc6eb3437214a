//! Changing the crowd, and saving it.

use std::fs;

use super::*;
use crate::brain::Brain;

#[test]
fn a_saved_scene_or_brain_reloads_and_a_mistake_is_shown_while_the_old_crowd_walks_on() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, brain] = ["my scene.toml", "mine.fll"].map(|name| folder.path().join(name));
    let rules = Brain::load(Brain::DEFAULT).unwrap().source;
    fs::write(&scene, "agents = 3\nbrain = 'mine.fll'").unwrap();
    fs::write(&brain, &rules).unwrap();
    let mut desk = Desk::open(&Recipe { source: scene.clone(), overrides: Overrides::default(), keep: None });
    desk.press(Key::F);
    desk.click("Rules");
    desk.click("Play");

    fs::write(&scene, "brain = 'mine.fll'\nagnets = 5").unwrap();
    desk.wait_to_read("my scene.toml:2: unknown key `agnets`");
    let frame = desk.frame();
    desk.wait_for("the old crowd", |desk| desk.studio().show.panes[0].index() > Some(frame + 20));
    assert_eq!(desk.shown(0).records.len(), 3);
    desk.click("Pause");
    let (frame, followed) = (desk.frame(), desk.studio().operator.followed());

    fs::write(&scene, "brain = 'mine.fll'\nagents = 5\n").unwrap();
    desk.wait_to_read("5 walkers");
    desk.settle();
    assert!(!desk.says("agnets"));
    assert_eq!((desk.frame(), desk.studio().operator.followed()), (frame, followed));

    fs::write(&brain, rules.replace("go is yes with 0.5", "go is yse")).unwrap();
    desk.wait_to_read("unknown `go` term `yse`");
    assert!(desk.says("mine.fll:") && desk.says("go is yes with 0.5"));
    fs::write(&brain, rules.replace("go is yes with 0.5", "go is yes with 0.25")).unwrap();
    desk.wait_to_read("go is yes with 0.25");
    assert!(!desk.says("yse"));
}

#[test]
fn the_scene_seed_size_and_feet_give_the_crowd_that_those_flags_would() {
    let mut desk = Desk::open(&recipe("waves", FeetMode::Plant));
    desk.click("Scene list");
    desk.click("hills");
    desk.enter("Crowd size", "4");
    desk.enter("Seed", "41");
    desk.click("Next seed");
    // The first of each mode's two buttons is the crowd's own, and the last the one to compare.
    desk.0.get_all_by_label("ankle").next().unwrap().click();
    desk.0.run_steps(2);
    desk.click("inertial");
    desk.settle();
    desk.enter("Frame", "90");
    desk.settle();
    for (pane, feet) in [FeetMode::Ankle, FeetMode::Inertial].into_iter().enumerate() {
        let mut recipe = recipe("hills", feet);
        (recipe.overrides.agents, recipe.overrides.seed) = (Some(4), Some(42));
        assert_eq!(desk.shown(pane), frames(recipe.open().unwrap())[90]);
    }
    let [left, right] = &desk.studio().views[..] else { panic!("there are not two pictures") };
    assert!(left.camera == right.camera && left.place.rect().right() < right.place.rect().left());
    assert_ne!(desk.shown(0), desk.shown(1));

    desk.enter("Crowd size", "9000000");
    desk.wait_to_read("from 1 to 200000");
    desk.click("Dismiss");
    assert!(desk.says("4 walkers") && !desk.says("200000"));
}

#[test]
fn a_dropped_file_opens_or_says_why_not_and_opens_once_it_is_mended() {
    let (folder, mut desk) = (tempfile::tempdir().unwrap(), Desk::open(&recipe("waves", FeetMode::Plant)));
    let [scene, run, capture] = ["new.toml", "old.run", "walk.bvh"].map(|name| folder.path().join(name));
    fs::write(&capture, "not a capture").unwrap();
    desk.drop_file(&capture);
    desk.wait_to_read("walk.bvh");
    fs::write(&scene, "agents = two").unwrap();
    desk.drop_file(&scene);
    desk.wait_to_read("new.toml:1:");
    assert!(desk.says("6 walkers"));
    fs::write(&scene, "agents = 2").unwrap();
    desk.wait_to_read("new  ·  seed 1  ·  2 walkers");
    record(&recipe("flat", FeetMode::Plant), &run);
    desk.drop_file(&run);
    desk.wait_to_read("This is a recorded run");
    desk.drop_file(&capture);
    desk.wait_to_read("cannot change a run");
}

#[test]
fn a_pasted_path_opens_with_the_quotes_and_the_line_end_that_it_was_copied_with() {
    let (folder, mut desk) = (tempfile::tempdir().unwrap(), Desk::open(&recipe("waves", FeetMode::Plant)));
    let scene = folder.path().join("my park.toml");
    fs::write(&scene, "agents = 2").unwrap();
    desk.click("Open");
    desk.0.event(Event::Paste(format!("\"{}\"\n", scene.display())));
    desk.press(Key::Enter);
    desk.wait_to_read("my park  ·  seed 1  ·  2 walkers");
}

#[test]
fn a_damaged_stretch_of_a_run_is_reported_and_the_rest_still_plays() {
    let (folder, live) = (tempfile::tempdir().unwrap(), recipe("waves", FeetMode::Plant));
    let run = folder.path().join("a.run");
    record(&live, &run);
    let mut bytes = fs::read(&run).unwrap();
    *bytes.iter_mut().nth_back(200).unwrap() ^= 1;
    fs::write(&run, bytes).unwrap();
    let mut desk = Desk::open(&live.with_source(run));
    desk.enter("Frame", "280");
    desk.click("Play");
    desk.wait_to_read("so frame 300 cannot be played");
    desk.click("Rewind");
    desk.settle();
    assert!(!desk.says("cannot be played"));
}

#[test]
fn what_is_recorded_and_exported_is_the_crowd_on_show_and_replaces_nothing() {
    let (folder, mut live) = (tempfile::tempdir().unwrap(), recipe("waves", FeetMode::Inertial));
    let expected = frames(live.open().unwrap());
    live.overrides.seconds = None;
    fs::write(folder.path().join("waves-1.run"), "older").unwrap();
    let mut desk = Desk::open(&live);
    for (frame, key) in [("30", Key::I), ("89", Key::O)] {
        desk.enter("Frame", frame);
        desk.settle();
        desk.press(key);
    }
    desk.click("Save");
    desk.enter("Folder", folder.path().to_str().unwrap());
    desk.click("Record");
    desk.wait_to_read("Recorded 90 frames");
    assert_eq!(fs::read(folder.path().join("waves-1.run")).unwrap(), b"older");
    let open = || Source::open(&folder.path().join("waves-2.run")).unwrap();
    assert_eq!((frames(open()), open().warning()), (expected[..90].into(), None));
    crate::run::verify(&mut open(), || ()).unwrap();

    desk.press(Key::F);
    for button in ["csv", "30 fps", "Only the followed walker", "Export"] {
        desk.click(button);
    }
    desk.wait_to_read("Exported frames 30..89");
    let table = fs::read_to_string(folder.path().join("waves-1-csv/crowd.csv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 30);
}
