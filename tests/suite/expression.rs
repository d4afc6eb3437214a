//! Gestures, sound and colour, from a brain file to the frames.

use surefoot::internal::frame::{Action, Record, world_pose};
use surefoot::internal::math::{Transform, Vec3};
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
        world_pose(set, stage.member(record.id), &record.motion(), &record.body(), &mut pose);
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
