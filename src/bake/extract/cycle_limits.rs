//! Bringing an extreme walk within what a crowd can do.
//!
//! Walkers play a loop up to half as fast again, and on slopes. A keyed or hurried walk whose knees already whip,
//! or whose legs are already at full stretch, would then snap.

use super::cut::Cut;
use crate::anim::{EASY_KNEE, KEYS_PER_STEP, Key, LIFT_OFF, LegShape, reach};
use crate::bake::analyse::Pose;
use crate::math::series::mean;
use crate::math::{Real, Transform, Vec3};

/// Radians per second. The knee of a brisk walk that lands on a straight leg is just within it.
const FASTEST_KNEE: f32 = 13.2;
/// Steps per second for a leg of one metre: in a set's slowest walk, which must serve on slopes and in turns too,
/// and in any other loop. Shorter legs swing faster, as pendulums do.
const FASTEST_CADENCE: (f32, f32) = (1.75, 2.0);
/// The least that a walk is slowed to, before it would look like slow motion.
const SLOWEST: f32 = 0.7;
/// In lengths of the leg.
const LONGEST_STEP: f32 = 1.02;
/// The weights of a key and of those ever farther from it, in taking the kinks out of a loop.
const BELL: [f32; 7] = [0.161, 0.149, 0.117, 0.078, 0.045, 0.022, 0.0085];

/// The same loop, slowed and with its steps shortened as far as it needs to be. Most need neither.
pub fn tamed(mut cycle: Cut, leg: &LegShape, is_slowest: bool) -> Cut {
    let length = leg.span(0.0);
    let fastest = if is_slowest { FASTEST_CADENCE.0 } else { FASTEST_CADENCE.1 };
    let cadence = 1.0 / mean(cycle.poses.iter().map(|pose| 1.0 / pose.key.cadence));
    cycle.speed = cycle.speed.at_most(LONGEST_STEP * length * cadence);
    let rate = (FASTEST_KNEE / knee_speed(&cycle, leg)).at_most(fastest / (cadence * length.sqrt()));
    let rate = rate.within(SLOWEST, 1.0);
    cycle.poses.iter_mut().for_each(|pose| pose.key.cadence *= rate);
    Cut { speed: cycle.speed * rate, turn_rate: cycle.turn_rate * rate, ..cycle }
}

/// The fastest that the left knee turns in its swing, once the foot goes from spot to spot as walkers' feet do.
fn knee_speed(cycle: &Cut, leg: &LegShape) -> f32 {
    let advance = |seconds: &mut f32, pose: &Pose| {
        Some(std::mem::replace(seconds, *seconds + 1.0 / (pose.key.cadence * KEYS_PER_STEP as f32)))
    };
    let seconds: Vec<f32> = cycle.poses.iter().scan(0.0, advance).collect();
    let (lift, land) = (((1.0 + LIFT_OFF) * KEYS_PER_STEP as f32) as usize, 2 * KEYS_PER_STEP);
    let bend = |at: usize| {
        let (key, swing) = (&cycle.poses[at].key, (at - lift) as f32 / (land - lift) as f32);
        let ahead =
            cycle.speed * (0.5 * seconds[lift] + key.feet[0].progress(swing) * seconds[land] - seconds[at]);
        let ankle =
            cycle.spots[0].at_height(0.0) * key.feet[0].ankle(&leg.foot, swing).position + Vec3::Z * ahead;
        let hip = key.pelvis * Transform { position: leg.left_hip, rotation: key.legs[0].hip };
        reach(leg, key.pelvis.rotation, hip, Transform { position: ankle, ..hip }, 0.0)
            .knee
            .at_least(EASY_KNEE)
    };
    let bends: Vec<f32> = (lift..=land).map(bend).collect();
    let speed =
        |([from, .., to], [then, .., now]): (&[f32; 5], &[f32; 5])| (to - from).magnitude() / (now - then);
    bends.array_windows().zip(seconds[lift..].array_windows()).map(speed).fold(0.0, Real::at_least)
}

/// A loop that was made of few steps has a kink where they meet. The feet's tracks have none, and are kept.
pub fn rounded(cycle: Cut) -> Cut {
    let count = cycle.poses.len() - 1;
    let pose_at = |key: usize| {
        let weighted = |at: usize, weight: f32| (cycle.poses[at % count].clone(), weight);
        let around =
            (1..BELL.len()).flat_map(|far| [key + far, key + count - far].map(|at| weighted(at, BELL[far])));
        let pose = Pose::blend([weighted(key, BELL[0])].into_iter().chain(around));
        Pose { key: Key { feet: cycle.poses[key].key.feet, ..pose.key }, ..pose }
    };
    Cut { poses: (0..=count).map(pose_at).collect(), ..cycle }
}
