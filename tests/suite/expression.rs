//! Gestures, sound and colour, from a brain file to the frames.

use surefoot::internal::frame::{Action, Record, world_pose};
use surefoot::internal::math::{Quat, Transform, Vec3};
use surefoot::internal::scene::Scene;
use surefoot::internal::sim::Crowd;
use surefoot::internal::stage::{Scenario, Stage};

use crate::common::{Desk, figure};

/// A brain that stands until it is `stands_for` seconds old, and asks for `gesture` from 3 s until `asks_until`.
fn brain(gesture: &str, asks_until: f32, stands_for: f32) -> String {
    format!(
        "InputVariable: age\nterm: early Rectangle 0 {stands_for}\nterm: asking Rectangle 3 {asks_until}\n\
         OutputVariable: go\ndefuzzifier: WeightedAverage\nterm: no Constant 0\n\
         OutputVariable: gesture\ndefuzzifier: WeightedAverage\nterm: none Constant 0\nterm: {gesture} Constant 1\n\
         RuleBlock:\nrule: if age is early then go is no\nrule: if age is any then gesture is none with 0.6\n\
         rule: if age is asking then gesture is {gesture}"
    )
}

fn desk(brain: &str) -> Desk {
    let desk = Desk::new();
    desk.write("b.fll", brain);
    desk.write(
        "s.toml",
        "agents = 1\nseconds = 10\nwarm_up = 0\nbrain = 'b.fll'\nfield = { size = [200, 200] }",
    );
    desk
}

/// The stage, and each walker's records.
fn play(scene: impl AsRef<std::path::Path>) -> (Stage, Vec<Vec<Record>>) {
    let scenario = Scenario::load(Scene::load(scene).unwrap()).unwrap();
    let stage = (*scenario.stage).clone();
    let (mut crowd, mut lives) = (Crowd::new(scenario.into()), vec![Vec::new(); stage.cast.len()]);
    for _ in 0..stage.frames() {
        crowd.frame().records.iter().for_each(|record| lives[record.id as usize].push(*record));
        crowd.tick();
    }
    (stage, lives)
}

fn weight(stage: &Stage, record: &Record, name: &str) -> f32 {
    let layers = record.motion().layers.into_iter();
    layers.filter(|layer| stage.sets[0].clips[layer.clip].name == name).map(|layer| layer.weight).sum()
}

/// The first and the last second in which a clip has most of the weight.
fn span(stage: &Stage, life: &[Record], name: &str) -> [f32; 2] {
    let shows = |record: &Record| weight(stage, record, name) > 0.5;
    [life.iter().position(shows), life.iter().rposition(shows)].map(|frame| frame.unwrap() as f32 / 60.0)
}

/// In metres per second squared.
fn greatest_wrist_acceleration(stage: &Stage, life: &[Record]) -> f32 {
    let set = &stage.sets[0];
    let wrist = |record: &Record| {
        let mut pose = vec![Transform::IDENTITY; set.rig.skeleton.joints.len()];
        world_pose(set, stage.member(record.id), record, &mut pose);
        pose[set.rig.roles.arms[1].wrist].position
    };
    let path: Vec<Vec3> = life.iter().map(wrist).collect();
    path.array_windows().map(|&[a, b, c]| (a + c - b * 2.0).length() * 3600.0).fold(0.0, f32::max)
}

#[test]
fn a_gesture_plays_once_to_its_end_and_an_idle_while_it_is_wanted() {
    for (name, asks_until, ends) in [("Wave", 3.3, 5.6..6.5), ("hands_on_hips", 8.5, 8.6..9.1)] {
        let desk = desk(&brain(name, asks_until, 99.0));
        let (stage, lives) = play(desk.path("s.toml"));
        let [first, last] = span(&stage, &lives[0], &name.to_lowercase());
        assert!((3.0..3.6).contains(&first) && ends.contains(&last), "{name}: {first} to {last}");
        assert!(greatest_wrist_acceleration(&stage, &lives[0]) < 40.0, "{name}");
    }
}

#[test]
fn a_start_breaks_off_a_gesture_without_a_pop_or_a_slide() {
    let desk = desk(&brain("cheer", 99.0, 4.0));
    let (stage, lives) = play(desk.path("s.toml"));
    let life = &lives[0];
    let start = life.iter().position(|record| record.motion().action != Action::Stand).unwrap();
    assert!((240..270).contains(&start) && weight(&stage, &life[start], "cheer") > 0.9, "{start}");
    assert!(life[start + 50..].iter().all(|record| weight(&stage, record, "cheer") < 0.01));
    let acceleration = greatest_wrist_acceleration(&stage, life);
    assert!(acceleration < 100.0, "{acceleration}");
    assert!(figure(&desk.stats("s.toml")["crowd"], "slide_max_mm") < 5.0);
}

#[test]
fn a_gesture_that_the_clips_lack_is_refused_with_its_line_and_a_suggestion() {
    let words = ["b.fll:10: unknown gesture `waev`", "did you mean `wave`?"];
    desk(&brain("waev", 4.0, 9.0)).fail("stats s.toml", 1, &words);
    desk(&brain("pirouette", 4.0, 9.0)).fail("stats s.toml", 1, &["the choices are wave, cheer"]);
}

#[test]
fn a_cheer_ripples_through_the_whole_crowd_in_colour_and_its_run_keeps_it() {
    let (stage, lives) = play("ripple");
    let cheer = |life: &Vec<Record>| {
        let frame = life.iter().position(|record| weight(&stage, record, "cheer") > 0.9).unwrap();
        assert!(life[0].tint().strength == 0.0 && life[frame + 20].tint().strength > 0.9);
        assert!(
            life[frame + 200].tint().strength == 0.0 && weight(&stage, &life[frame + 200], "cheer") == 0.0
        );
        (life[0].pelvis().x, frame as f32 / 60.0)
    };
    let cheers: Vec<(f32, f32)> = lives.iter().map(cheer).collect();
    for (x, time) in &cheers {
        assert!(cheers.iter().all(|(other_x, other)| *other_x < x + 6.0 || other > time), "{x} at {time}");
    }
    let desk = Desk::new();
    let hash = desk.succeed("record ripple --seconds 5 --threads 1 -o ripple.run");
    assert_eq!(desk.stats("ripple --seconds 5 --threads 3")["hash"], hash);
    assert_eq!(desk.stats("ripple.run")["hash"], hash);
}

fn pose(stage: &Stage, record: &Record) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; stage.sets[0].rig.skeleton.joints.len()];
    world_pose(&stage.sets[0], stage.member(record.id), record, &mut pose);
    pose
}

/// Of the head from the root, to the left.
fn degrees_looked(stage: &Stage, record: &Record) -> f32 {
    let head = pose(stage, record)[stage.sets[0].rig.roles.head].rotation;
    (Quat::from_yaw(-record.motion().root.yaw) * head).yaw().to_degrees()
}

/// A brain whose outputs are always these.
fn constant(outputs: &[(&str, &str, f32)]) -> String {
    let variable = |(name, term, value): &(&str, &str, f32)| {
        format!("OutputVariable: {name}\ndefuzzifier: WeightedAverage\nterm: {term} Constant {value}\n")
    };
    let rule = |(name, term, _): &(&str, &str, f32)| format!("rule: if age is any then {name} is {term}\n");
    let [variables, rules]: [String; 2] =
        [outputs.iter().map(variable).collect(), outputs.iter().map(rule).collect()];
    format!("InputVariable: age\nterm: young Rectangle 0 1\n{variables}RuleBlock:\n{rules}")
}

#[test]
fn a_head_looks_where_its_brain_or_its_route_says_as_far_as_a_neck_allows() {
    for (asked, expected) in [(40.0, 30.0..50.0), (-170.0, -75.0..-50.0)] {
        let (stage, lives) = play(desk(&constant(&[("look", "there", asked)])).path("s.toml"));
        let looked = degrees_looked(&stage, &lives[0][300]);
        assert!(expected.contains(&looked), "{looked} for {asked}");
    }
    let desk = Desk::new();
    desk.write("s.toml", "seconds = 4\n[[group]]\ncount = 1\narea = [0, 0]\nfacing = 0\nroute = [{ wait = 9, look_at = [50, 50] }]");
    let (stage, lives) = play(desk.path("s.toml"));
    assert!((35.0..55.0).contains(&degrees_looked(&stage, &lives[0][200])));
}

#[test]
fn a_gesture_on_the_move_takes_the_arm_that_it_needs_and_leaves_the_walk() {
    let (stage, lives) =
        play(desk(&constant(&[("gesture", "wave", 1.0), ("on_the_move", "yes", 1.0)])).path("s.toml"));
    let (roles, walking) = (stage.sets[0].rig.roles, &lives[0][120..]);
    let highest = |side: usize| {
        let poses = walking.iter().map(|record| pose(&stage, record));
        poses
            .map(|pose| (pose[roles.arms[side].wrist].position - pose[roles.head].position).y)
            .fold(f32::MIN, f32::max)
    };
    assert!(walking.iter().all(|record| record.action() == Action::Walk));
    assert!(highest(1) > -0.15 && highest(0) < -0.4, "{} and {}", highest(1), highest(0));
}

#[test]
fn those_who_wait_move_their_feet_without_sliding_unless_they_have_no_variety() {
    for (variety, moves) in [(0.8, true), (0.0, false)] {
        let desk = Desk::new();
        desk.write(
            "s.toml",
            format!("seconds = 40\nvariety = {variety}\n[[group]]\ncount = 12\nroute = [{{ wait = 99 }}]"),
        );
        let (_, lives) = play(desk.path("s.toml"));
        let moved = |life: &&Vec<Record>| life[0].motion().footings != life[life.len() - 1].motion().footings;
        assert_eq!(lives.iter().filter(moved).count() > 3, moves);
        assert!(figure(&desk.stats("s.toml")["crowd"], "slide_max_mm") < 10.0);
    }
}
