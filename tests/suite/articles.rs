//! The ways in which foot planting is known to fail. Those that the bake answers for (raised steps, pelvis
//! jumps and speed jitter) are tested beside it.

use surefoot::internal::anim::Side;
use surefoot::internal::anim::feet::{FeetMode, FootState};
use surefoot::internal::frame::Action;

use crate::lone::{HALT, Lone, Moment, ahead, most, stances};

/// Brisk walks down a slope, along the level and up a slope, where the trailing leg is longest.
fn walks(feet: FeetMode) -> [Vec<Moment>; 3] {
    [-12.0, 0.0, 12.0].map(|degrees| {
        let mut walker = Lone::on_slope(degrees, feet);
        walker.go(ahead(1.7), 7.0);
        walker.moments.split_off(120)
    })
}

/// The most that the left toe tip moves along the ground between heel lift and lift-off.
fn toe_creep(walk: &[Moment]) -> f32 {
    most(stances(walk, Side::Left).into_iter().map(|stance| {
        let roll = &stance[stance.len() / 2..];
        most(roll.iter().map(|moment| (moment.soles[0][2] - roll[0].soles[0][2]).flat().length()))
    }))
}

#[test]
fn the_knee_does_not_snap_at_release() {
    for walk in walks(FeetMode::Plant) {
        let step = most(walk.array_windows().map(|[a, b]| (a.body.legs[0].knee - b.body.legs[0].knee).abs()));
        assert!(step.to_degrees() < 13.0, "{} degrees in a frame", step.to_degrees());
    }
}

#[test]
fn the_toe_does_not_creep_after_the_heel_lifts() {
    for (planted, ankle_held) in walks(FeetMode::Plant).iter().zip(&walks(FeetMode::Ankle)) {
        assert!(toe_creep(planted) < 0.001, "{} m", toe_creep(planted));
        assert!(toe_creep(ankle_held) > 0.005, "holding the ankle alone no longer shows the fault");
    }
}

#[test]
fn a_pinned_toe_stays_on_the_ground_while_the_foot_tips_onto_it() {
    for walk in walks(FeetMode::Plant) {
        let rolls = || {
            walk.iter().filter(|moment| moment.body.feet[0] == FootState::Toes).map(|moment| moment.soles[0])
        };
        assert!(most(rolls().map(|[_, _, tip]| tip.y.abs())) < 0.001);
        assert!(most(rolls().map(|[heel, _, _]| heel.y)) > 0.12, "the heel hardly lifts");
        assert!(most(rolls().map(|[_, ball, _]| ball.y)) > 0.01, "the foot never reaches its tip");
    }
}

#[test]
fn two_fading_actions_do_not_pull_one_foot() {
    for delay in 0..12 {
        let mut walker = Lone::on_the_flat();
        walker.go(ahead(1.3), 3.0 + delay as f32 * 0.1);
        let stop = walker.go(HALT, 3.0);
        let fading =
            |moment: &Moment| moment.motion.layers.iter().filter(|layer| layer.weight > 0.2).count() > 1;
        assert!(stop.iter().any(|moment| moment.motion.action == Action::Stop && fading(moment)));
        for side in [0, 1] {
            let on_toes =
                |moment: &Moment| matches!(moment.body.feet[side], FootState::Flat | FootState::Toes);
            for held in stop.chunk_by(|a, b| on_toes(a) && on_toes(b)) {
                let tips = held.iter().map(|moment| moment.soles[side][2]);
                assert!(most(tips.map(|tip| (tip - held[0].soles[side][2]).flat().length())) < 0.001);
            }
        }
    }
}

#[test]
fn reaching_for_the_ground_does_not_make_a_dinosaur() {
    for walk in walks(FeetMode::Plant) {
        // Hips at their limit would be short of where the legs need them, and leave a foot in the air.
        let drop = |moment: &Moment| moment.animated.pelvis.position.y - moment.body.pelvis.position.y;
        assert!(
            most(walk.iter().map(|moment| (drop(moment) - moment.body.hip_drop).abs())) < 2e-4,
            "`stats` is misled"
        );
        let at_the_limit = walk.iter().filter(|moment| drop(moment) > 0.029).count();
        assert!(at_the_limit * 10 < walk.len(), "{at_the_limit} of {} frames", walk.len());
        for stance in stances(&walk, Side::Left) {
            let straightest = -most(stance.iter().map(|moment| -moment.body.legs[0].knee));
            assert!(straightest.to_degrees() < 20.0, "{} degrees", straightest.to_degrees());
            assert!(stance.iter().any(|moment| drop(moment) < 0.005), "the hips stay down");
            let gap = |moment: &Moment| -most(moment.soles[0].map(|point| -point.y));
            assert!(most(stance.iter().map(gap)) < 0.003, "the foot hangs from a leg that is too short");
        }
    }
}
