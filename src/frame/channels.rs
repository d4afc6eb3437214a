//! The order and the precision in which a record holds a motion and a body.

use std::f32::consts::TAU;
use std::slice;

use super::bearing::{Bearing, Overlay};
use super::climb::Climb;
use super::intent::{Booking, Intent, Progress};
use super::motion::{Action, Motion};
use crate::anim::feet::{Body, FootState};
use crate::math::{Lanes, Mask, Place, Quat, Real, Whole};

// Counts per unit. Coarser rotations than these would show as drift in a planted foot.
const PER_METRE: f32 = 10_000.0;
const PER_RADIAN: f32 = 65_536.0 / TAU;
const PER_QUAT: f32 = 32_768.0;
const PER_STEP: f32 = 16_384.0;
const PER_SECOND: f32 = 10.0;
const PER_WEIGHT: f32 = 8_192.0;
/// And for each radian of gaze. Nothing is planted by these.
const PER_SHARE: f32 = 1_024.0;

#[inline(always)]
pub fn nearest<R: Real>(value: R) -> R {
    (value + value.below(0.0).either(-0.5, 0.5)).within(-2e9, 2e9).to_count()
}

/// Some `steps`, no fewer than 0, as a record holds them. A clock that keeps to these lifts and lands a foot in the
/// same frame as its record does.
#[inline(always)]
pub fn recorded_steps<R: Real>(steps: R) -> R {
    (steps * PER_STEP + 0.5).whole_part() * (1.0 / PER_STEP)
}

/// The layout, stated once for reading, writing and naming.
pub trait Channels<R: Real> {
    fn number(&mut self, name: &'static str, value: &mut R, per_unit: f32);

    #[inline(always)]
    fn whole<T: Whole>(&mut self, name: &'static str, whole: &mut R::Whole<T>) {
        let mut value = R::from_whole::<T>(*whole);
        self.number(name, &mut value, 1.0);
        *whole = value.to_whole::<T>();
    }

    #[inline(always)]
    fn place(&mut self, name: &'static str, place: &mut Place<R>) {
        self.number(name, &mut place.position.x, PER_METRE);
        self.number(name, &mut place.position.z, PER_METRE);
        self.number(name, &mut place.yaw, PER_RADIAN);
    }

    /// All recorded rotations are well under half a turn, where three components fix the fourth.
    #[inline(always)]
    fn rotation(&mut self, name: &'static str, rotation: &mut Quat<R>) {
        *rotation = rotation.positive();
        self.number(name, &mut rotation.x, PER_QUAT);
        self.number(name, &mut rotation.y, PER_QUAT);
        self.number(name, &mut rotation.z, PER_QUAT);
        rotation.w = (-rotation.xyz().dot(rotation.xyz()) + 1.0).at_least(0.0).sqrt();
    }

    #[inline(always)]
    fn motion(&mut self, motion: &mut Motion<R>) {
        self.place("root", &mut motion.root);
        self.whole::<Action>("action", &mut motion.action);
        self.number("phase", &mut motion.phase, PER_STEP);
        for layer in &mut motion.layers {
            self.whole::<usize>("layer clip", &mut layer.clip);
            self.number("layer time", &mut layer.time, PER_STEP);
            self.number("layer weight", &mut layer.weight, PER_WEIGHT);
        }
        for angle in motion.lean.numbers_mut() {
            self.number("lean", angle, PER_RADIAN);
        }
        self.number("landing room", &mut motion.landing_room, PER_METRE);
        for footing in &mut motion.footings {
            self.place("footing", &mut footing.from);
            self.place("footing", &mut footing.to);
        }
        self.number("slowness", &mut motion.slowness, PER_SHARE);
        for steps in &mut motion.flights {
            self.number("flight", steps, PER_STEP);
        }
        for metres in &mut motion.shift {
            self.number("shift", metres, PER_METRE);
        }
        self.number("dangle", &mut motion.dangle, PER_METRE);
    }

    #[inline(always)]
    fn bearing(&mut self, bearing: &mut Bearing<R>) {
        for angle in &mut bearing.gaze {
            self.number("gaze", angle, PER_SHARE);
        }
        for share in &mut bearing.swings {
            self.number("arm swing", share, PER_SHARE);
        }
        self.number("manner", &mut bearing.manner, PER_SHARE);
        self.number("twist", &mut bearing.twist, PER_SHARE);
        self.number("tuck", &mut bearing.tuck, PER_SHARE);
    }

    #[inline(always)]
    fn climb(&mut self, climb: &mut Climb<R>) {
        self.number("floor", &mut climb.floor, PER_METRE);
        for metres in climb.feet.numbers_mut() {
            self.number("foothold", metres, PER_METRE);
        }
    }

    #[inline(always)]
    fn body(&mut self, body: &mut Body<R>) {
        for metres in body.pelvis.position.numbers_mut() {
            self.number("pelvis position", metres, PER_METRE);
        }
        self.rotation("pelvis rotation", &mut body.pelvis.rotation);
        for (leg, state) in body.legs.iter_mut().zip(&mut body.feet) {
            self.rotation("hip", &mut leg.hip);
            self.number("knee", &mut leg.knee, PER_RADIAN);
            self.rotation("ankle", &mut leg.ankle);
            self.number("toes", &mut leg.toes, PER_RADIAN);
            self.whole::<FootState>("foot state", state);
        }
        self.number("hip drop", &mut body.hip_drop, PER_METRE);
    }
}

#[inline(always)]
pub fn intent(channels: &mut impl Channels<f32>, intent: &mut Intent) {
    let Intent { velocity, turn_rate, inertia, storey, gesture, progress } = intent;
    for rate in [&mut velocity.x, &mut velocity.z, turn_rate] {
        channels.number("command", rate, PER_SHARE);
    }
    channels.number("inertia", inertia, PER_SHARE);
    channels.number("storey", storey, PER_SHARE);
    channels.number("gesture", gesture, 1.0);
    let Progress { stops, event, until, pace, booking, post } = progress;
    channels.whole::<usize>("stops", stops);
    channels.number("event", event, PER_SECOND);
    channels.number("until", until, PER_SECOND);
    channels.number("pace", pace, PER_SHARE);
    channels.whole::<Booking>("booking", booking);
    post.numbers_mut().iter_mut().for_each(|metres| channels.number("post", metres, PER_METRE));
}

pub fn overlay(channels: &mut impl Channels<f32>, overlay: &mut Overlay) {
    channels.whole::<usize>("overlay clip", &mut overlay.clip);
    channels.number("overlay time", &mut overlay.time, PER_STEP);
    overlay.weights.iter_mut().for_each(|weight| channels.number("overlay weight", weight, PER_SHARE));
}

pub struct Reader<'a, R>(pub slice::Iter<'a, R>);

impl<R: Real> Channels<R> for Reader<'_, R> {
    #[inline(always)]
    fn number(&mut self, _: &'static str, value: &mut R, per_unit: f32) {
        if let Some(count) = self.0.next() {
            *value = count.count_value() / per_unit;
        }
    }
}

pub struct Writer<'a, R>(pub slice::IterMut<'a, R>);

impl<R: Real> Channels<R> for Writer<'_, R> {
    #[inline(always)]
    fn number(&mut self, _: &'static str, value: &mut R, per_unit: f32) {
        if let Some(count) = self.0.next() {
            *count = nearest(*value * per_unit);
        }
    }
}

pub struct Namer(Vec<&'static str>);

impl Namer {
    pub fn all() -> Vec<&'static str> {
        let mut namer = Self(Vec::new());
        intent(&mut namer, &mut Intent::default());
        namer.motion(&mut Motion::default());
        namer.body(&mut Body::default());
        namer.bearing(&mut Bearing::default());
        overlay(&mut namer, &mut Overlay::default());
        namer.climb(&mut Climb::default());
        namer.0
    }
}

impl Channels<f32> for Namer {
    fn number(&mut self, name: &'static str, _: &mut f32, _: f32) {
        self.0.push(name);
    }
}
