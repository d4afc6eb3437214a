//! Bringing a walk that no body could do within what one can.
//!
//! Walkers play a loop up to a quarter as fast again, and on slopes. A keyed walk whose knees already whip, or whose
//! legs are already beyond full stretch, would then snap.

use super::cut::Cut;
use crate::anim::{EASY_KNEE, KEYS_PER_STEP, LIFT_OFF, LegShape, reach};
use crate::math::{Real, Transform, Vec3};

/// Radians per second. The knee of a brisk walk that lands on a straight leg is just within it.
const FASTEST_KNEE: f32 = 17.0;
/// The least that a walk is slowed to, before it would look like slow motion.
const SLOWEST: f32 = 0.7;
/// In lengths of the leg.
const LONGEST_STEP: f32 = 1.02;
/// A smaller change than this share is not worth making.
const SLIGHT: f32 = 0.02;

/// The same loop, slowed and with its steps shortened as far as it needs to be, which is said in `notes`. Few need
/// either.
pub fn tamed(mut cycle: Cut, leg: &LegShape, notes: &mut Vec<String>) -> Cut {
    let (steps, speed) = (cycle.footfalls.len(), cycle.speed());
    let mut change = |share: f32, what: &str| {
        if share > 1.0 - SLIGHT {
            return 1.0;
        }
        notes.push(format!("the walk at {speed:.2} m/s {what} by {:.0}%", 100.0 * (1.0 - share)));
        share
    };
    let longest = LONGEST_STEP * leg.length() * steps as f32 / cycle.seconds();
    cycle.velocity =
        cycle.velocity * change(longest / speed, "has steps longer than its legs, and they are shortened");
    let knee = (0..steps).map(|step| knee_speed(&cycle, step, leg)).fold(0.0, Real::at_least);
    let rate = change((FASTEST_KNEE / knee).at_least(SLOWEST), "would snap its knees, and is slowed");
    cycle.poses.iter_mut().for_each(|pose| pose.key.cadence *= rate);
    Cut { velocity: cycle.velocity * rate, turn_rate: cycle.turn_rate * rate, ..cycle }
}

/// The fastest that the free knee turns in one `step`, once the foot goes from spot to spot as walkers' feet do.
fn knee_speed(cycle: &Cut, step: usize, leg: &LegShape) -> f32 {
    // Keys are counted from the foot's last touchdown.
    let (count, side) = (cycle.poses.len() - 1, cycle.footfalls[step].side);
    let key = |at: usize| {
        &cycle.poses[((step + 1) * KEYS_PER_STEP + 2 * count - 2 * KEYS_PER_STEP + at) % count].key
    };
    let (lift, land) = (((1.0 + LIFT_OFF) * KEYS_PER_STEP as f32) as usize, 2 * KEYS_PER_STEP);
    let advance = |seconds: &mut f32, at: usize| {
        Some(std::mem::replace(seconds, *seconds + 1.0 / (key(at).cadence * KEYS_PER_STEP as f32)))
    };
    let seconds: Vec<f32> = (0..=land).scan(0.0, advance).collect();
    let bend = |at: usize| {
        let (key, swing) = (key(at), (at - lift) as f32 / (land - lift) as f32);
        let track = key.feet[side as usize];
        let ahead =
            cycle.speed() * (0.5 * seconds[lift] + track.progress(swing) * seconds[land] - seconds[at]);
        let ankle = cycle.spots[side as usize].at_height(0.0) * track.ankle(&leg.foot, swing).position
            + Vec3::Z * ahead;
        let hip = key.pelvis * Transform { position: leg.hip(side), rotation: key.legs[side as usize].hip };
        reach(leg, key.pelvis.rotation, hip, Transform { position: ankle, ..hip }, 0.0)
            .knee
            .at_least(EASY_KNEE)
    };
    let bends: Vec<f32> = (lift..=land).map(bend).collect();
    let speed =
        |([from, .., to], [then, .., now]): (&[f32; 5], &[f32; 5])| (to - from).magnitude() / (now - then);
    bends.array_windows().zip(seconds[lift..].array_windows()).map(speed).fold(0.0, Real::at_least)
}
