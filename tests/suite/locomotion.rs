//! What a walker can do on command, and that its feet hold whatever the command.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use surefoot::internal::anim::feet::{FeetMode, FootState};
use surefoot::internal::anim::{ClipKind, Side};
use surefoot::internal::frame::Action;
use surefoot::internal::math::{Real, Vec3};
use surefoot::internal::stage::Stage;

use crate::lone::{HALT, Lone, Moment, Pace, ahead, assert_within, most, stage, stances};

const SOUND_FEET: [(&str, f64); 8] = [
    ("slide_p95_mm", 2.0),
    ("slide_max_mm", 10.0),
    ("unsupported_percent", 0.5),
    ("sink_max_mm", 15.0),
    ("knee_step_max_deg", 20.0),
    ("ankle_accel_max_m_s2", 150.0),
    ("hip_drop_max_mm", 30.0),
    ("crossed_percent", 1.0),
];

/// The mean length of the left foot's strides.
fn stride(moments: &[Moment]) -> f32 {
    let spots: Vec<_> =
        stances(moments, Side::Left).iter().map(|stance| stance[0].motion.footings[0].to).collect();
    (spots[spots.len() - 1].position - spots[0].position).length() / (spots.len() - 1) as f32
}

#[track_caller]
fn assert_stands_naturally(moment: &Moment) {
    assert_eq!((moment.motion.action, moment.body.feet), (Action::Stand, [FootState::Flat; 2]));
    let [left, right] = moment.motion.footings.map(|footing| footing.to.relative_to(moment.motion.root));
    let apart = left.position - right.position;
    assert!((0.11..0.31).contains(&apart.x) && apart.z.abs() < 0.21, "{apart:?}");
    assert!(left.yaw.abs() < 0.4 && right.yaw.abs() < 0.4, "{left:?} {right:?}");
}

#[test]
fn it_shuffles_and_steps_aside_and_back_with_planted_feet() {
    let aside = |left| Pace { left, ..HALT };
    for pace in [ahead(0.2), ahead(0.4), ahead(0.6), ahead(-0.3), aside(0.3), aside(-0.15)] {
        let mut walker = Lone::on_the_flat();
        walker.go(pace, 3.0);
        let moments = walker.go(pace, 5.0);
        let gone = moments[299].legs[0].hip.position - moments[0].legs[0].hip.position;
        assert!((gone / 5.0 - Vec3::new(pace.left, 0.0, pace.ahead)).length() < 0.02, "{gone:?}");
        assert!(stances(moments, Side::Left).len() >= 2);
        assert_stands_naturally(walker.go(HALT, 3.0).last().unwrap());
        assert_within(&walker.report(), &SOUND_FEET, &format!("{} ahead, {} left", pace.ahead, pace.left));
    }
}

#[test]
fn it_turns_on_the_spot_by_stepping_and_leads_with_the_inside_foot() {
    for side in Side::BOTH {
        let mut walker = Lone::on_the_flat();
        let turning = walker.go(Pace { turn: 1.2 * side.sign(), ..HALT }, 6.0);
        let first = turning.iter().find(|moment| moment.body.feet.contains(&FootState::Free)).unwrap();
        assert_eq!(first.motion.support(), side.other());
        assert!(stances(turning, side).len() >= 3 && turning[359].motion.root.position.length() < 1e-3);
        let twist = |moment: &Moment| most(moment.body.legs.map(|leg| (leg.hip * leg.ankle).yaw().abs()));
        assert!(most(turning.iter().map(twist)).to_degrees() < 65.0);
        assert_stands_naturally(walker.go(HALT, 3.0).last().unwrap());
        assert_within(&walker.report(), &SOUND_FEET, "on the spot");
    }
}

#[test]
fn a_start_or_a_stop_can_be_broken_off_at_any_moment() {
    let mut walker = Lone::on_the_flat();
    for tenths in 1..15 {
        let (delay, way) = (tenths as f32 / 10.0, Pace { turn: 0.3, ..ahead(1.3) });
        assert_eq!(walker.go(way, delay)[0].motion.action, Action::Start);
        assert_stands_naturally(walker.go(HALT, 3.5).last().unwrap());
        walker.go(way, 2.5);
        walker.go(HALT, delay);
        assert!(matches!(walker.go(way, 2.0).last().unwrap().motion.action, Action::Walk | Action::Turn));
        assert_stands_naturally(walker.go(HALT, 3.5).last().unwrap());
    }
    assert_within(&walker.report(), &SOUND_FEET, "broken off");
}

#[test]
fn it_leans_into_curves_and_climbs_and_shortens_its_stride_for_them() {
    let steady = |degrees: f32, turn: f32| {
        let mut walker = Lone::on_slope(degrees, FeetMode::Plant);
        walker.go(Pace { turn, ..ahead(1.3) }, 3.0);
        let moments = walker.go(Pace { turn, ..ahead(1.3) }, 4.0);
        let up = moments.iter().fold(Vec3::ZERO, |sum, moment| sum + moment.body.pelvis.rotation * Vec3::Y);
        let all = stances(moments, Side::Left);
        let strides = all
            .iter()
            .map(|stance| stance[0].motion.footings[0])
            .map(|step| (step.to.position - step.from.position).length());
        (up.normalized(), strides.sum::<f32>() / all.len() as f32)
    };
    let (level, curve, climb, descent) =
        (steady(0.0, 0.0), steady(0.0, 0.8), steady(12.0, 0.0), steady(-12.0, 0.0));
    assert!(curve.0.x > level.0.x + 0.05 && climb.0.z > level.0.z + 0.04);
    assert!(
        curve.1 < 0.97 * level.1 && climb.1.at_least(descent.1) < 0.87 * level.1,
        "{level:?} {curve:?} {climb:?} {descent:?}"
    );
}

#[test]
fn a_faster_walk_has_both_a_longer_stride_and_a_quicker_beat() {
    let [slow, fast] = [0.7, 1.6].map(|speed| {
        let mut walker = Lone::on_the_flat();
        walker.go(ahead(speed), 3.0);
        let stride = stride(walker.go(ahead(speed), 6.0));
        (stride, speed / stride)
    });
    assert!(fast.0 > 1.3 * slow.0 && fast.1 > 1.3 * slow.1, "{slow:?} {fast:?}");
}

#[test]
fn a_swinging_foot_clears_a_ridge_between_its_spots() {
    for row in 0..4 {
        let mut stage = stage("flat", "builtin");
        let terrain = &mut stage.terrain;
        let ridge = (terrain.rows / 2 + 12 + row) * terrain.columns;
        (ridge..ridge + terrain.columns).for_each(|index| terrain.heights.set(index, 0.06));
        let mut walker = Lone::new(stage, FeetMode::Plant);
        for moment in walker.go(ahead(1.3), 6.0) {
            let swinging = Side::BOTH
                .into_iter()
                .filter(|&side| moment.motion.swing(side).is_some_and(|swing| (0.15..0.85).contains(&swing)));
            assert!(swinging.flat_map(|side| moment.soles[side as usize]).all(|point| point.y > 0.005));
        }
    }
}

#[test]
fn a_set_with_no_start_and_no_stop_still_starts_and_stops() {
    let mut stage = stage("flat", "builtin");
    stage.sets[0].clips.retain(|clip| matches!(clip.kind, ClipKind::Stand | ClipKind::Walk));
    let mut walker = Lone::new(stage, FeetMode::Plant);
    for _ in 0..2 {
        walker.go(ahead(1.2), 3.3);
        assert_stands_naturally(walker.go(HALT, 3.0).last().unwrap());
    }
    assert_within(&walker.report(), &SOUND_FEET, "walk and stand only");
}

/// Five minutes of commands that change without warning.
fn harass(stage: Stage, seed: u64, what: &str) {
    let (mut walker, mut random) =
        (Lone::new(stage, FeetMode::Plant), Xoshiro256PlusPlus::seed_from_u64(seed));
    while walker.moments.len() < 18_000 {
        let mut pick =
            |low: f32, high: f32| if random.random_bool(0.4) { 0.0 } else { random.random_range(low..high) };
        let pace = Pace { ahead: pick(-0.4, 2.0), left: pick(-0.3, 0.3), turn: pick(-1.6, 1.6) };
        walker.go(pace, random.random_range(0.1..2.0));
        if walker.root.place.position.length() > 20.0 {
            let homewards = ((-walker.root.place.position).yaw() - walker.root.place.yaw).wrapped();
            walker.go(Pace { turn: homewards / 3.0, ..ahead(0.5) }, 3.0);
        }
    }
    assert_within(&walker.report(), &SOUND_FEET, what);
}

#[test]
fn feet_hold_under_erratic_commands() {
    (0..3).for_each(|seed| harass(stage("waves", "builtin"), seed, "builtin"));
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn captured_feet_hold_under_erratic_commands() {
    crate::common::require_captures();
    for clips in ["cmu-104", "cmu-16"] {
        (0..3).for_each(|seed| harass(stage("waves", clips), seed, clips));
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn a_recorded_turn_is_played_the_way_that_the_walker_turns() {
    crate::common::require_captures();
    for turn in [0.8, -0.8] {
        let mut walker = Lone::new(stage("flat", "cmu-16"), FeetMode::Plant);
        let layers = walker.go(Pace { turn, ..ahead(1.1) }, 4.0).last().unwrap().motion.layers;
        let heaviest = layers.iter().max_by(|a, b| a.weight.total_cmp(&b.weight)).unwrap();
        let clip = &walker.stage.sets[0].clips[heaviest.clip];
        assert!(clip.kind == ClipKind::Turn && clip.turn_rate * turn > 0.0, "{}", clip.name);
    }
}
