//! The targets of docs/feet.md, on smaller crowds than it quotes.

use serde_json::Value;
use surefoot::internal::anim::Side;
use surefoot::internal::frame::world_pose;
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::Scenario;

use crate::common::{figure, play, referee, require_captures, stats};

pub const CROWD: &str = "--agents 25 --seconds 40 --seed 271828";

/// Each set with its limit on `stance_knee_deg`.
pub const SETS: [(&str, f64); 3] = [("builtin", 15.0), ("cmu-104", 12.0), ("cmu-16", 24.0)];

const AT_MOST: [(&str, f64); 21] = [
    ("slide_median_mm", 1.0),
    ("slide_p95_mm", 2.0),
    ("slide_max_mm", 10.0),
    ("scuff_p95_mm", 20.0),
    ("scuff_max_mm", 100.0),
    ("unsupported_percent", 0.5),
    ("float_p95_mm", 3.0),
    ("sink_p99_mm", 5.0),
    ("sink_max_mm", 15.0),
    ("knee_step_p99_deg", 13.0),
    ("knee_step_max_deg", 20.0),
    ("ankle_accel_p99_m_s2", 65.0),
    ("ankle_accel_max_m_s2", 150.0),
    ("leg_stretch_mm", 0.1),
    ("hang_p95_mm", 20.0),
    ("spin_p95_deg", 60.0),
    ("hip_accel_p99_m_s2", 60.0),
    ("knee_back_max_deg", 5.0),
    ("crossed_percent", 5.0),
    // Every rig's own is over 18 mm.
    ("ball_height_mm", 28.0),
    ("hip_drop_max_mm", 30.0),
];

/// `judge` has the figures that the referee gives, and `stats` the rest.
#[track_caller]
pub fn assert_feet_meet_targets(judge: &Value, stats: &Value, (set, stance_knee): (&str, f64)) {
    for (name, limit) in AT_MOST.into_iter().chain([("stance_knee_deg", stance_knee)]) {
        let value = figure(if name == "hip_drop_max_mm" { &stats["crowd"] } else { judge }, name);
        assert!(value <= limit, "{set}: {name} is {value}, over {limit}");
    }
    assert!(
        figure(judge, "lift_median_mm") >= 15.0 && figure(judge, "mean_speed_m_s") >= 0.5,
        "{set}: {judge}"
    );
}

/// The same, of a set that has every action.
#[track_caller]
pub fn assert_meets_targets(judge: &Value, stats: &Value, (set, stance_knee): (&str, f64)) {
    assert_feet_meet_targets(judge, stats, (set, stance_knee));
    for action in ["stand", "start", "walk", "turn", "stop"] {
        assert!(figure(&stats["actions"], action) > 0.005, "{set}: {}", stats["actions"]);
    }
}

#[test]
fn the_built_in_gait_meets_the_targets_by_our_own_measure() {
    let stats = stats(&format!("waves {CROWD}"));
    assert_meets_targets(&stats["crowd"], &stats, SETS[0]);
}

#[test]
#[ignore = "needs the referee in $SUREFOOT_SHARED and the CMU captures in $SUREFOOT_DATA"]
fn every_set_meets_the_targets_by_the_referees_measure() {
    require_captures();
    for set in SETS {
        let source = format!("waves {CROWD} --clips {}", set.0);
        assert_meets_targets(&referee(&source), &stats(&source), set);
    }
}

#[test]
#[ignore = "needs the referee and the captures in $SUREFOOT_SHARED"]
fn a_folder_of_captures_on_another_rig_meets_the_targets_with_no_manifest() {
    let source = format!("waves {CROWD} --clips {}", crate::captures::shared("accad"));
    // The straightest knee of a stance is 14 degrees in its straight walk.
    assert_meets_targets(&referee(&source), &stats(&source), ("accad", 22.0));
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn planting_leaves_at_most_a_fifth_of_the_slide_of_either_rival() {
    require_captures();
    for (set, _) in SETS {
        let slide = |feet| {
            figure(&stats(&format!("waves {CROWD} --clips {set} --feet {feet}"))["crowd"], "slide_p95_mm")
        };
        let [off, ankle, inertial, plant] = ["off", "ankle", "inertial", "plant"].map(slide);
        assert!(5.0 * plant <= ankle.min(inertial), "{set}: {plant} against {ankle} and {inertial}");
        assert!(
            ankle.max(inertial) < off,
            "{set}: a rival does no good: {ankle} and {inertial} against {off}"
        );
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn on_hills_walkers_slow_down_and_the_pose_stays_sound() {
    require_captures();
    for (set, _) in SETS {
        let [hills, flat] =
            ["hills", "flat"].map(|scene| stats(&format!("{scene} {CROWD} --clips {set}"))["crowd"].take());
        assert!(figure(&hills, "mean_speed_m_s") < 0.9 * figure(&flat, "mean_speed_m_s"), "{set}");
        let limits = [
            ("knee_step_max_deg", 20.0),
            ("hip_drop_max_mm", 30.0),
            ("sink_max_mm", 30.0),
            ("slide_p95_mm", 5.0),
        ];
        for (name, limit) in limits {
            assert!(figure(&hills, name) <= limit, "{set}: {name} is {}", hills[name]);
        }
    }
}

/// Planting and `stats` work on a leg's shape, which cannot stretch. What is drawn and exported is the skeleton.
#[test]
fn the_posed_skeleton_has_the_very_legs_that_were_planted() {
    let scene = Scene::parse("agents = 8\nseconds = 2\nheight = [1.1, 2.2]\n[terrain]").unwrap();
    let mut source = Source::live(Scenario::load(scene).unwrap().into());
    let stage = source.stage().clone();
    for record in play(&mut source).0.iter().flat_map(|frame| &frame.records) {
        let (member, body) = (stage.member(record.id), record.body());
        let rig = &stage.set(member).rig;
        let mut pose = rig.skeleton.rest_pose();
        world_pose(stage.set(member), member, record, &mut pose);
        for (side, joints) in Side::BOTH.into_iter().zip(rig.roles.legs) {
            let planted = stage.leg(member).points(side, pose[0], &body.legs[side as usize]);
            for (joint, planted) in
                [(joints.knee, planted.knee), (joints.ankle, planted.ankle), (joints.ball, planted.ball)]
            {
                assert!((pose[joint].position - planted.position).length() < 1e-4, "walker {}", record.id);
            }
        }
    }
}
