//! How one stride differs from the next.
//!
//! Nobody repeats a stride. The differences are slow: an arm swings wider for a stride or two, and the chest drifts.

use std::f32::consts::TAU;

use super::posture::{Arm, turned};
use crate::anim::Side;
use crate::math::{Quat, Real};

/// Seconds in the two waves of the first channel. Each later channel's are a little longer.
const PERIODS: [f32; 2] = [2.3, 3.9];
/// The left arm swings this much more than the mean, and the right as much less, as most people's do.
const FAVOURED: f32 = 0.16;
/// The share by which a swing varies.
const SWING: f32 = 0.16;
/// Degrees.
const SHOULDER: f32 = 1.5;
const ELBOW: f32 = 2.6;
const CHEST: [f32; 3] = [1.4, 0.5, 0.6];
const HEAD: [f32; 3] = [1.6, 1.0, 0.5];

#[derive(Clone, Copy)]
pub struct Wander {
    time: f32,
    /// From 0 to 1.
    size: f32,
}

impl Wander {
    pub fn at(time: f32) -> Self {
        Self { time, size: 1.0 }
    }

    pub fn scaled(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// About 1 in size, on average.
    pub fn channel(self, index: usize) -> f32 {
        let wave = |period: f32| {
            (TAU * self.time / (period + 0.13 * index as f32) + 2.4 * index as f32).sine_cosine().0
        };
        self.size * (wave(PERIODS[0]) + wave(PERIODS[1]))
    }

    pub fn arm(self, side: Side, arm: Arm) -> Arm {
        let [swing, shoulder, elbow] = [0, 2, 4].map(|index| self.channel(index + side as usize));
        Arm {
            shoulder: arm.shoulder * (1.0 + FAVOURED * side.sign() * self.size + SWING * swing)
                + SHOULDER.to_radians() * shoulder,
            elbow: arm.elbow + ELBOW.to_radians() * (elbow + self.size * (1.0 - 0.5 * side.sign())),
            ..arm
        }
    }

    pub fn chest(self) -> Quat {
        self.turn(6, CHEST)
    }

    pub fn head(self) -> Quat {
        self.turn(7, HEAD)
    }

    fn turn(self, first: usize, degrees: [f32; 3]) -> Quat {
        let [yaw, pitch, bank] =
            [0, 1, 2].map(|axis| degrees[axis].to_radians() * self.channel(first + axis));
        turned(yaw, pitch, bank)
    }
}
