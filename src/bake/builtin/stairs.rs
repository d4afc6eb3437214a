//! The stair gait: how the feet pitch and the trunk leans, going up and going down.
//!
//! Its clips have level treads. The footsteps add each rise, and the pelvis takes its height from a path of its own.

use super::curve::Curve;
use crate::anim::{
    ActionSet, Clip, ClipKind, FootTrack, KEYS_PER_STEP, Key, LIFT_OFF, LegShape, Side, reach,
};
use crate::math::{Place, Quat, Real, Transform, Vec2, Vec3};

/// For a leg of one metre: the metres of a step, and the steps in a second.
const STEP: f32 = 0.35;
const CADENCE: f32 = 1.85;
/// The share of a walk's swing that the arms and the pelvis keep.
const SWING: f32 = 0.6;
/// Metres by which the pelvis is lower than at its highest in a walk, for a leg of one metre.
const EASE: f32 = 0.008;

struct Manner {
    /// The pitch of a foot in radians, at so many steps from its touchdown.
    pitches: [(f32, f32); 9],
    /// Radians that the body leans forward, and that the head looks down beyond that.
    lean: f32,
    nod: f32,
}

/// The foot comes down all but flat, and the heel rises only as the other foot takes the weight.
const UP: Manner = Manner {
    pitches: [
        (0.0, 0.08),
        (0.2, 0.0),
        (0.55, 0.0),
        (0.85, 0.04),
        (1.05, 0.27),
        (1.25, 0.62),
        (1.45, 0.52),
        (1.75, 0.1),
        (2.0, 0.08),
    ],
    lean: 0.15,
    nod: 0.08,
};
/// The toes reach down and the heel is lowered after them. It rises early, as the body sinks past it.
const DOWN: Manner = Manner {
    pitches: [
        (0.0, 0.38),
        (0.14, 0.14),
        (0.32, 0.0),
        (0.6, 0.03),
        (0.95, 0.4),
        (1.25, 0.88),
        (1.5, 0.56),
        (1.75, 0.36),
        (2.0, 0.38),
    ],
    lean: 0.02,
    nod: 0.3,
};

/// Gives a `set` a gait up and a gait down. Its own keep their feet's pitch and their upper body. Where it has none, the
/// built-in feet go under its own walk.
pub fn add_stairs(set: &mut ActionSet) {
    for (kind, manner) in [(ClipKind::Upstairs, UP), (ClipKind::Downstairs, DOWN)] {
        match set.clips.iter().position(|clip| clip.kind == kind) {
            Some(own) => set.clips[own] = levelled(set, set.clips[own].clone()),
            None => set.clips.push(levelled(set, borrowed(set, kind, &manner))),
        }
    }
}

/// The mean stride of the set's walk, in a `manner`.
fn borrowed(set: &ActionSet, kind: ClipKind, manner: &Manner) -> Clip {
    let (walk, stride, pitch) = (set.natural_walk(), 2 * KEYS_PER_STEP, Curve::through(manner.pitches));
    let alike = |key: usize| (key % stride..walk.keys.len() - 1).step_by(stride);
    let key = |key: usize| {
        let share = 1.0 / alike(key).count() as f32;
        let mut mean = alike(key).fold(Key::ZERO, |sum, at| sum.plus(&walk.keys[at], share)).normalized();
        mean.pelvis.rotation =
            Quat::from_pitch(manner.lean) * Quat::IDENTITY.mix(mean.pelvis.rotation, SWING);
        mean.feet = Side::BOTH
            .map(|side| FootTrack { pitch: pitch.at(since_touchdown(side, key)), ..FootTrack::FLAT });
        Key { cadence: CADENCE / set.rig.leg.length().sqrt(), ..mean }
    };
    let upper = |key: usize| {
        (0..).zip(&set.carriage.rotations).map(move |(joint, &usual)| {
            let mean =
                alike(key).fold(Quat::ZERO, |sum, at| sum.plus(walk.upper_at(at)[joint], 1.0)).normalized();
            Quat::from_pitch(if joint == set.rig.roles.head { manner.nod } else { 0.0 })
                * usual.mix(mean, SWING)
        })
    };
    Clip {
        name: format!("built-in {}", kind.name()),
        kind,
        is_borrowed: !set.synthetic,
        keys: (0..=stride).map(key).collect(),
        upper: (0..=stride).flat_map(upper).collect(),
        cadence: CADENCE / set.rig.leg.length().sqrt(),
        ..walk.clone()
    }
}

/// The same `clip` in even steps on level treads.
fn levelled(set: &ActionSet, mut clip: Clip) -> Clip {
    let (leg, walk) = (&set.rig.leg, set.natural_walk());
    let height =
        walk.keys.iter().fold(0.0, |most, key| key.pelvis.position.y.at_least(most)) - EASE * leg.length();
    let width = (0.5 * (walk.spots[0].position.x - walk.spots[1].position.x)).at_least(0.8 * leg.left_hip.x);
    clip.spots = Side::BOTH
        .map(|side| Place { position: Vec2::new(width * side.sign(), 0.0), ..walk.spots[side as usize] });
    for (index, key) in clip.keys.iter_mut().enumerate() {
        // The hips are over the root however the body leans.
        let hips = key.pelvis.rotation * Vec3 { x: 0.0, ..leg.left_hip };
        key.pelvis.position = Vec3::new(key.pelvis.position.x, height + leg.left_hip.y - hips.y, -hips.z);
        for side in Side::BOTH {
            step(leg, key, side, clip.spots[side as usize], since_touchdown(side, index));
        }
    }
    Clip { speed: STEP * leg.length() * clip.cadence, turn_rate: 0.0, footfalls: Vec::new(), ..clip }
}

/// Poses one leg of a `key`, so many `steps` after it landed on its `spot`.
fn step(leg: &LegShape, key: &mut Key, side: Side, spot: Place, steps: f32) {
    let (index, swing) = (side as usize, ((steps - 1.0 - LIFT_OFF) / (1.0 - LIFT_OFF)).at_least(0.0));
    let track = FootTrack { pitch: key.feet[index].pitch, ..FootTrack::FLAT };
    let ahead = (0.5 * (1.0 + LIFT_OFF) - steps + 2.0 * track.progress(swing)) * STEP * leg.length();
    let base = Place { position: spot.position + Vec2::new(0.0, ahead), ..spot }.at_height(0.0);
    let hip = Transform { position: key.pelvis * leg.hip(side), rotation: Quat::from_yaw(spot.yaw * 0.5) };
    key.legs[index] =
        reach(leg, key.pelvis.rotation, hip, base * track.ankle(&leg.foot, swing), track.toes(swing));
    key.feet[index] = track;
}

/// In steps, at a `key` of a loop that begins as the left foot lands.
fn since_touchdown(side: Side, key: usize) -> f32 {
    ((key + side as usize * KEYS_PER_STEP) % (2 * KEYS_PER_STEP)) as f32 / KEYS_PER_STEP as f32
}
