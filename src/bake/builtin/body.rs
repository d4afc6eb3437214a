//! The sway of the pelvis and the upper body over a walk.

use super::curve::Curve;
use super::figures::*;
use super::plan::{Step, WAIT};
use super::posture::{Arm, turned};
use crate::anim::Side;
use crate::math::{Quat, Real, Transform, Vec3};

/// Seconds from the last touchdown until all is still.
pub const SETTLING: f32 = 1.2;

/// All of a walk that does not depend on the legs' reach. Paired motions are positive for a left step.
pub struct Body {
    /// From 0 in a stand to about 1 in a walk.
    pub under_way: Curve,
    ahead: Curve,
    surge: Curve,
    sway: Curve,
    turn: Curve,
    list: Curve,
    tilt: Curve,
    lean: Curve,
    chest_turn: Curve,
    arm_swing: Curve,
    arm_back: Curve,
    elbow_bend: Curve,
}

impl Body {
    pub fn new(steps: &[Step]) -> Self {
        let (last, stepping) = (steps[steps.len() - 1], &steps[..steps.len() - 1]);
        // `keys` are moments in every step, `ending` seconds after the last, each with a share of the figure.
        let curve = |keys: &[(f32, f32)], figure: &dyn Fn(&Step) -> f32, ending: &[(f32, f32)]| {
            let keys =
                stepping.iter().flat_map(|s| keys.iter().map(move |key| (s.at(key.0), key.1 * figure(s))));
            let size = figure(&steps[steps.len() - 2]);
            let ending = ending.iter().map(|(delay, share)| (last.time + delay, share * size));
            Curve::through([(WAIT, 0.0)].into_iter().chain(keys).chain(ending))
        };
        let even = |figure: ByPace| move |step: &Step| figure.radians(step.length);
        let paired = |figure: ByPace| move |step: &Step| figure.radians(step.length) * step.side.sign();

        let strikes = stepping[1..].iter().map(|step| {
            (step.time, step.spot.position.z + STAND_AHEAD - REACH.at(step.length) * step.length)
        });
        let arrival = (last.time + 0.2, last.spot.position.z + STAND_AHEAD);
        let ahead = Curve::through([(WAIT + 0.1, 0.0)].into_iter().chain(strikes).chain([arrival]));
        let lean = |step: &Step| {
            let [before, now, after] = [-0.1, 0.4, 0.9].map(|share| ahead.at(step.at(share)));
            let acceleration = 4.0 * (before - 2.0 * now + after) / (step.duration * step.duration);
            (LEAN.at(step.length) + LEAN_INTO_ACCELERATION * acceleration).to_radians()
        };
        let swing_out = [(0.05, -0.4), (0.6, 0.14), (SETTLING - 2.0 * ARM_LAG, 0.0)];
        let calm = [(SETTLING, 0.0)];
        Self {
            under_way: curve(&[(0.0, 1.0)], &|step| (step.length / SLOW).at_most(1.0), &calm),
            surge: curve(&[(0.35, 1.0), (0.85, -1.0)], &|step| SURGE.at(step.length), &[(0.3, 0.0)]),
            sway: curve(
                &[(0.55, 1.0)],
                &|s| SWAY.at(s.length) * s.spot.position.x,
                &[(0.55, -0.08), calm[0]],
            ),
            turn: curve(&[(0.05, -1.0)], &paired(PELVIS_TURN), &[(0.2, 0.0)]),
            list: curve(&[(0.28, 1.0), (0.68, 0.15)], &paired(PELVIS_LIST), &[(0.1, 0.0)]),
            tilt: curve(&[(0.2, -1.0), (0.7, 1.0)], &even(PELVIS_TILT), &[(0.2, 0.0)]),
            lean: curve(&[(0.4, 1.0)], &lean, &[(0.45, -0.3), calm[0]]),
            chest_turn: curve(&[(0.0, 1.0)], &paired(CHEST_TURN), &swing_out),
            arm_swing: curve(&[(0.02, 1.0)], &paired(ARM_SWING), &swing_out),
            arm_back: curve(&[(0.0, 1.0)], &even(ARM_BACK), &[(0.2, -0.5), calm[0]]),
            elbow_bend: curve(&[(0.0, 1.0)], &even(ELBOW_BEND), &calm),
            ahead,
        }
    }

    /// The pelvis, at a height that the legs decide.
    pub fn pelvis(&self, time: f32, height: f32) -> Transform {
        let tilt = self.tilt.at(time) + 0.5 * self.lean.at(time);
        Transform {
            position: Vec3::new(self.sway.at(time), height, self.ahead.at(time) + self.surge.at(time)),
            rotation: turned(self.turn.at(time), tilt, self.list.at(time)),
        }
    }

    /// It leans against the pelvis's list and surge, which keeps them from the head.
    pub fn chest(&self, time: f32) -> Quat {
        turned(self.chest_turn.at(time), self.lean.at(time) - self.surge.at(time), -0.35 * self.list.at(time))
    }

    pub fn head(&self, time: f32) -> Quat {
        turned(0.15 * self.chest_turn.at(time), 0.5 * self.lean.at(time), 0.0)
    }

    pub fn arm(&self, side: Side, time: f32) -> Arm {
        let [upper, fore, hand] =
            [0.0, 1.0, 2.0].map(|lags| -side.sign() * self.arm_swing.at(time - lags * ARM_LAG));
        Arm {
            shoulder: upper - self.arm_back.at(time) + self.lean.at(time),
            elbow: self.elbow_bend.at(time) + ELBOW_SWING * fore,
            wrist: hand - fore,
        }
    }
}
