//! Faults of known size, put into a walker who otherwise stands still.

use proptest::prelude::*;

use super::Report;
use super::glitch::GlitchKind;
use super::moment::Moment;
use super::walker::Walker;
use crate::anim::feet::Body;
use crate::anim::{Rig, Side};
use crate::frame::Motion;
use crate::math::{DT, Quat, Vec2, Vec3, ramp};

/// Measures `frames` of standing far from the origin, after `change` has had its way with each.
fn measure(frames: u32, change: impl Fn(u32, &mut Body)) -> Report {
    let rig = Rig::standard();
    let (mut motion, mut standing) = (Motion::default(), Body::default());
    motion.root.position = Vec2::new(400.0, -300.0);
    standing.pelvis.position.y = 5.0 + rig.pelvis_height();
    let mut walker = Walker::new(7, false);
    for frame in 0..frames {
        let mut body = standing;
        change(frame, &mut body);
        let ground = |_: Vec3| 5.0;
        let now = Moment::new(&rig.leg, &motion, [&body, &standing], &ground);
        walker.observe(frame, motion.action, &now, &walker.latest.change_to(&now), &ground);
    }
    Report { tallies: vec![walker.finish()] }
}

#[track_caller]
fn expect(report: &Report, name: &str, expected: f64, tolerance: f64) {
    let found = report.crowd().get(name).unwrap();
    assert!((found - expected).abs() <= tolerance, "{name} is {found}, not {expected}");
}

fn between(frame: u32, from: f32, to: f32) -> f32 {
    ramp(frame as f32, from, to)
}

#[test]
fn standing_still_is_two_perfect_stances() {
    let report = measure(100, |_, _| {});
    expect(&report, "steps", 2.0, 0.0);
    expect(&report, "ball_height_mm", 20.2, 0.5);
    for name in ["slide_max_mm", "float_p95_mm", "sink_max_mm", "unsupported_percent", "skate_cm_s"] {
        expect(&report, name, 0.0, 0.01);
    }
}

#[test]
fn a_run_too_short_for_a_stance_has_no_slide_rather_than_a_perfect_one() {
    for frames in [0, 1, 2, 8] {
        assert_eq!(measure(frames, |_, _| {}).crowd().get("slide_max_mm"), None);
    }
}

#[test]
fn a_slide_is_measured_even_if_the_foot_slides_back() {
    let report = measure(200, |frame, body| {
        let out = between(frame, 20.0, 40.0) - between(frame, 100.0, 120.0);
        body.pelvis.position += Vec3::new(0.009, 0.0, 0.012) * out;
    });
    expect(&report, "slide_max_mm", 15.0, 0.05);
    expect(&report, "skate_cm_s", 3.0 / (200.0 * f64::from(DT)), 0.01);
    let worst = report.glitches(1)[0];
    assert_eq!((worst.kind, worst.walker, worst.first, worst.last), (GlitchKind::Slide, 7, 3, 197));
    assert!((worst.severity() - 1.5).abs() < 0.01);
}

#[test]
fn a_jump_within_a_stance_is_a_slide_and_not_a_step() {
    let report = measure(100, |frame, body| body.pelvis.position.z = if frame < 50 { 0.0 } else { 0.05 });
    expect(&report, "steps", 2.0, 0.0);
    expect(&report, "slide_max_mm", 50.0, 0.1);
    expect(&report, "ankle_accel_max_m_s2", 180.0, 0.1);
    expect(&report, "skating_percent", 1.0, 0.0);
    expect(&report, "foot_velocity_change_max_m_s", 3.0, 0.01);
    let twitches: Vec<_> =
        report.glitches(9).into_iter().filter(|g| g.kind == GlitchKind::HipTwitch).collect();
    assert_eq!(twitches.len(), 1, "one moment is listed once: {twitches:?}");
}

#[test]
fn a_pivot_about_the_ankle_is_a_spin_and_no_slide() {
    let report =
        measure(100, |frame, body| body.legs[0].ankle = Quat::from_yaw(between(frame, 20.0, 60.0) * 0.5));
    expect(&report, "slide_max_mm", 0.0, 0.01);
    expect(&report, "spin_p95_deg", 0.95 * 0.5f64.to_degrees(), 0.1);
}

#[test]
fn a_knee_snap_is_found_in_its_leg_and_frame() {
    let report =
        measure(100, |frame, body| body.legs[1].knee = if frame < 97 { 0.0 } else { 44f32.to_radians() });
    expect(&report, "knee_step_max_deg", 44.0, 0.01);
    expect(&report, "joint_angle_change_max_deg", 44.0, 0.01);
    expect(&report, "joint_angle_change_mean_deg", 44.0 * 0.03 / 8.0, 0.01);
    let snap = report.glitches(1).into_iter().find(|glitch| glitch.kind == GlitchKind::KneeSnap).unwrap();
    assert_eq!((snap.foot, snap.first, snap.last), (Side::Right, 90, 99));
}

#[test]
fn floating_and_sinking_are_told_apart() {
    let raised = |by: f32| measure(60, move |_, body| body.pelvis.position.y += by);
    let (floating, sunk) = (raised(0.012), raised(-0.02));
    expect(&floating, "float_p95_mm", 12.0, 0.2);
    expect(&floating, "unsupported_percent", 100.0, 0.0);
    expect(&floating, "sink_max_mm", 0.0, 0.0);
    expect(&sunk, "sink_max_mm", 20.0, 0.01);
    expect(&sunk, "float_p95_mm", 0.0, 0.0);
    expect(&raised(0.03), "steps", 0.0, 0.0);
}

#[test]
fn a_float_in_a_long_stand_is_shown_where_it_happens() {
    let report = measure(1000, |frame, body| body.pelvis.position.y += if frame == 700 { 0.02 } else { 0.0 });
    let float = report.glitches(1).into_iter().find(|glitch| glitch.kind == GlitchKind::Float).unwrap();
    assert_eq!((float.first, float.last, float.size().round()), (694, 706, 20.0));
}

#[test]
fn a_swing_that_drags_scuffs_and_one_that_clears_does_not() {
    let hop = |height: f32| {
        measure(100, move |frame, body| {
            body.pelvis.position.z = 0.02 * frame.clamp(40, 60) as f32;
            body.pelvis.position.y += if (40..=60).contains(&frame) { height } else { 0.0 };
        })
    };
    expect(&hop(0.0), "scuff_max_mm", 400.0, 0.1);
    expect(&hop(0.0), "mean_speed_m_s", 0.24, 0.001);
    expect(&hop(0.05), "scuff_max_mm", 0.0, 0.01);
    expect(&hop(0.05), "lift_median_mm", 50.0, 1.0);
    expect(&hop(0.05), "steps", 4.0, 0.0);
}

#[test]
fn backward_knees_and_crossed_legs_are_caught() {
    let report = measure(60, |_, body| {
        body.legs[1].knee = -0.1;
        body.legs[0].hip = Quat::from_rotation_vector(Vec3::Z * -0.3);
    });
    expect(&report, "knee_back_max_deg", 0.1f64.to_degrees(), 0.01);
    expect(&report, "crossed_percent", 100.0, 0.0);
}

/// The stances of a whole series at once, straight from their definition.
fn stances(down: &[bool]) -> Vec<(u32, u32)> {
    let mut spells: Vec<(u32, u32)> = Vec::new();
    let mut end = 0;
    for run in down.chunk_by(|a, b| a == b) {
        let start = end;
        end += run.len() as u32;
        match spells.last_mut() {
            _ if !run[0] || run.len() < 6 => {}
            Some(spell) if start - spell.1 < 6 => spell.1 = end,
            _ => spells.push((start, end)),
        }
    }
    spells
        .into_iter()
        .filter(|(start, end)| end - start >= 9)
        .map(|(start, end)| (start + 3, end - 3))
        .collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn streaming_finds_the_stances_that_hindsight_does(runs in prop::collection::vec(1usize..12, 2..30)) {
        let down: Vec<bool> = runs.iter().enumerate().flat_map(|(index, &run)| vec![index % 2 == 0; run]).collect();
        // A steady creep makes each stance's slide tell its length.
        let report = measure(down.len() as u32, |frame, body| {
            body.pelvis.position.z = 0.001 * frame as f32;
            body.pelvis.position.y += if down[frame as usize] { 0.0 } else { 0.1 };
        });
        let expected = stances(&down);
        prop_assert_eq!(report.crowd().get("steps"), Some(2.0 * expected.len() as f64));
        for slide in report.glitches(9).iter().filter(|glitch| glitch.kind == GlitchKind::Slide) {
            prop_assert!(expected.contains(&(slide.first, slide.last)), "{slide:?} is not in {expected:?}");
            prop_assert!((slide.size() - (slide.last - slide.first) as f32).abs() < 0.05);
        }
    }
}
