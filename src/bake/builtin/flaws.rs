//! A walk whose steps are known, and the flaws of real captures put into it by known amounts.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::figures::NORMAL;
use super::posture::Posture;
use super::walk::{Stance, Walk};
use super::{RATE, body, capture, frames, steps};
use crate::anim::Rig;
use crate::import::Capture;
use crate::math::{Quat, Transform, Vec3, ramp};

/// Seconds for which a foot slides after it lands.
pub const SLIDE_TIME: f32 = 0.15;
/// Seconds of the swing on either side of a stance over which a flaw comes and goes.
const EASING: f32 = 0.3;

/// A stand, a start, eight steps at a normal pace, a stop and a stand again, along +Z.
pub struct KnownWalk {
    /// In order of touchdown. The first two are the feet that stand at the start, right first.
    pub stances: Vec<Stance>,
    postures: Vec<Posture>,
}

impl Default for KnownWalk {
    fn default() -> Self {
        let steps = steps(NORMAL, 8);
        let walk = Walk::new(Rig::standard().leg, &steps);
        let end = steps[steps.len() - 1].time + body::SETTLING;
        Self { postures: frames(0.0..end).map(|time| walk.posture(time)).collect(), stances: walk.stances }
    }
}

impl KnownWalk {
    /// On [`Rig::standard`], in metres, at 120 Hz from time 0.
    pub fn capture(&self) -> Capture {
        capture(&Rig::standard(), self.postures.iter().copied())
    }

    /// Every foot lands `length` metres short of its spot, and slides onto it in [`SLIDE_TIME`].
    pub fn with_landing_slide(mut self, length: f32) -> Self {
        for (index, Stance { touchdown, .. }) in self.stances.clone().into_iter().enumerate().skip(2) {
            self.shift_foot(index, Vec3::Z * -length, |time| {
                ramp(time, touchdown - EASING, touchdown) - ramp(time, touchdown, touchdown + SLIDE_TIME)
            });
        }
        self
    }

    /// One of the stances that both begin and end stands `height` metres above the floor.
    pub fn with_raised_step(mut self, index: usize, height: f32) -> Self {
        let Stance { touchdown, lift_off, .. } = self.stances[index];
        assert!((lift_off - touchdown).is_finite(), "stance {index} is a stand");
        self.shift_foot(index, Vec3::Y * height, |time| {
            ramp(time, touchdown - EASING, touchdown) - ramp(time, lift_off, lift_off + EASING)
        });
        self
    }

    /// The pelvis turns left by `degrees` at `frame` and stays so, while the feet and the chest carry on.
    pub fn with_pelvis_jump(mut self, frame: usize, degrees: f32) -> Self {
        for posture in &mut self.postures[frame..] {
            posture.pelvis.rotation = Quat::from_yaw(degrees.to_radians()) * posture.pelvis.rotation;
        }
        self
    }

    fn shift_foot(&mut self, stance: usize, shift: Vec3, weight: impl Fn(f32) -> f32) {
        let side = self.stances[stance].side as usize;
        for (frame, posture) in self.postures.iter_mut().enumerate() {
            posture.feet[side].ankle += shift * weight(frame as f32 / RATE);
        }
    }
}

/// Turns every joint in every frame by up to `degrees` about each axis.
pub fn with_noise(mut capture: Capture, seed: u64, degrees: f32) -> Capture {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for joint in &mut capture.poses {
        let turn = Vec3::from_array([(); 3].map(|()| random.random_range(-degrees..=degrees).to_radians()));
        joint.rotation = joint.rotation * Quat::from_rotation_vector(turn);
    }
    capture
}

/// Pitches one joint by `degrees` for one frame.
pub fn with_spike(mut capture: Capture, frame: usize, joint: usize, degrees: f32) -> Capture {
    let joint = &mut capture.poses[frame * capture.skeleton.joints.len() + joint];
    joint.rotation = joint.rotation * Quat::from_pitch(degrees.to_radians());
    capture
}

/// Tilts and moves the whole take, as a badly calibrated floor does: the true floor is `floor`'s y = 0.
pub fn with_floor(mut capture: Capture, floor: Transform) -> Capture {
    for pelvis in capture.poses.iter_mut().step_by(capture.skeleton.joints.len()) {
        *pelvis = floor * *pelvis;
    }
    capture
}
