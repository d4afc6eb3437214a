//! Standing at ease.

use std::f32::consts::TAU;

use super::figures::STAND_KNEE;
use super::posture::{Arm, Foot, Posture, hip_rise, standing_spot, turned};
use crate::anim::{LegShape, Side};
use crate::math::{Real, Transform, Vec3};

/// Seconds in the loop.
pub const LENGTH: f32 = 12.0;

/// Sine waves, each as its cycles in the loop and its amplitude. Unlike counts hide the repetition.
type Waves = &'static [(f32, f32)];

/// Fifteen breaths a minute.
const BREATH: Waves = &[(3.0, 1.0)];
/// The weight from foot to foot, and from heels to toes, in metres.
const SHIFT: Waves = &[(1.0, 0.016), (3.0, 0.003)];
const ROCK: Waves = &[(2.0, 0.005), (5.0, -0.0012)];
/// The gaze to the left, and down, in degrees.
const LOOK: Waves = &[(1.0, -4.0), (2.0, 4.0), (5.0, -0.8)];
const NOD: Waves = &[(1.0, 1.0), (4.0, -0.6)];

/// The loop begins and ends in the stance that walks begin and end in.
pub fn posture(leg: &LegShape, time: f32) -> Posture {
    let sum = |waves: Waves| -> f32 {
        waves.iter().map(|(cycles, size)| size * (TAU * cycles * time / LENGTH).sine_cosine().0).sum()
    };
    let (breath, shift, rock) = (sum(BREATH), sum(SHIFT), sum(ROCK));
    let (look, nod) = (sum(LOOK).to_radians(), sum(NOD).to_radians());

    let feet = Side::BOTH.map(|side| Foot::rolled(&leg.foot, standing_spot(side), 0.0));
    // The loaded hip rises, and the shoulders tip the other way.
    let mut pelvis =
        Transform { position: Vec3::new(shift, 0.0, rock), rotation: turned(0.1 * look, 0.0, 0.3 * shift) };
    let [left, right] = Side::BOTH.map(|side| {
        let (hip, ankle) = (pelvis * leg.hip(side), feet[side as usize].ankle);
        ankle.y + hip_rise(leg, hip, ankle, STAND_KNEE.to_radians()) - hip.y
    });
    pelvis.position.y = left.at_most(right);
    let arm = Arm { shoulder: -0.008 * breath, elbow: 0.012 * breath, wrist: 0.0 };
    Posture {
        pelvis,
        feet,
        chest: turned(0.25 * look, rock - 0.012 * breath, -0.5 * shift),
        head: turned(look, nod, 0.3 * shift),
        shrug: 0.015 * breath,
        arms: [arm; 2],
    }
}
