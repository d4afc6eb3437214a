//! One walker in one frame, as whole numbers.

use std::borrow::Borrow;
use std::f32::consts::TAU;
use std::slice;

use super::{Action, Body, LAYERS, Motion, Purpose, SENSES, Tint};
use crate::feet::FootState;
use crate::math::{Lanes, Mask, Place, Quat, Real, Transform, Vec3, Whole, prefetch};
use crate::rig::LegPose;

const ACTION_AT: usize = 3;
const MOTION_CHANNELS: usize = 21 + 3 * LAYERS;
const BODY_CHANNELS: usize = 25;
const PURPOSE_AT: usize = MOTION_CHANNELS + BODY_CHANNELS;
const TINT_AT: usize = PURPOSE_AT + 1;
const SENSES_AT: usize = TINT_AT + 2;
/// Whole numbers in a [`Record`].
pub const CHANNELS: usize = SENSES_AT + SENSES;

// Counts per unit. Coarser rotations than these would show as drift in a planted foot.
const PER_METRE: f32 = 10_000.0;
const PER_RADIAN: f32 = 65_536.0 / TAU;
const PER_QUAT: f32 = 32_768.0;
const PER_STEP: f32 = 16_384.0;
const PER_WEIGHT: f32 = 8_192.0;
const PER_TINT: f32 = 1_020.0;
const PER_SENSE: f32 = 100.0;

/// A walker's motion, body, purpose, tint and senses. Hashes and run files cover exactly these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Record {
    pub id: u32,
    pub values: [i32; CHANNELS],
}

impl Record {
    pub fn new(id: u32) -> Self {
        Self { id, values: [0; CHANNELS] }
    }

    /// A walker's record among `records` that are in id order.
    pub fn find(records: &[Self], id: u32) -> Option<&Self> {
        records.binary_search_by_key(&id, |record| record.id).ok().map(|index| &records[index])
    }

    pub fn motion(&self) -> Motion {
        Self::motions(slice::from_ref(self))
    }

    pub fn body(&self) -> Body {
        Self::bodies(slice::from_ref(self))
    }

    /// Of a pack of walkers, one to a lane.
    #[inline(always)]
    pub fn motions<R: Real>(pack: &[impl Borrow<Self>]) -> Motion<R> {
        let mut motion = Motion::default();
        Reader(<[R; MOTION_CHANNELS]>::gather(pack, |record| record.borrow().bits(0)).iter())
            .motion(&mut motion);
        motion
    }

    #[inline(always)]
    pub fn bodies<R: Real>(pack: &[impl Borrow<Self>]) -> Body<R> {
        let mut body = Body::new(Transform::zero(), [LegPose::zero(); 2]);
        Reader(<[R; BODY_CHANNELS]>::gather(pack, |record| record.borrow().bits(MOTION_CHANNELS)).iter())
            .body(&mut body);
        body
    }

    #[inline]
    pub fn action(&self) -> Action {
        Action::from_index(self.values[ACTION_AT] as usize)
    }

    /// In the world.
    pub fn pelvis(&self) -> Vec3 {
        self.motion().root.at_height(0.0) * self.body().pelvis.position
    }

    pub fn purpose(&self) -> Purpose {
        Purpose::ALL[self.values[PURPOSE_AT] as usize % Purpose::ALL.len()]
    }

    pub fn tint(&self) -> Tint {
        let [colour, strength] = [0, 1].map(|part| self.values[TINT_AT + part] as f32 / PER_TINT);
        Tint { colour, strength }
    }

    /// The brain's inputs at its last thought.
    pub fn senses(&self) -> [f32; SENSES] {
        std::array::from_fn(|sense| self.values[SENSES_AT + sense] as f32 / PER_SENSE)
    }

    pub fn set_motion(&mut self, motion: Motion) {
        Self::set_motions(slice::from_mut(self), motion);
    }

    pub fn set_body(&mut self, body: Body) {
        Self::set_bodies(slice::from_mut(self), body);
    }

    #[inline(always)]
    pub fn set_motions<R: Real>(pack: &mut [Self], mut motion: Motion<R>) {
        let mut counts = [R::zero(); MOTION_CHANNELS];
        Writer(counts.iter_mut()).motion(&mut motion);
        counts.scatter(pack.iter_mut().map(|record| record.bits_mut(0)));
    }

    #[inline(always)]
    pub fn set_bodies<R: Real>(pack: &mut [Self], mut body: Body<R>) {
        let mut counts = [R::zero(); BODY_CHANNELS];
        Writer(counts.iter_mut()).body(&mut body);
        counts.scatter(pack.iter_mut().map(|record| record.bits_mut(MOTION_CHANNELS)));
    }

    pub fn set_purpose(&mut self, purpose: Purpose) {
        self.values[PURPOSE_AT] = purpose as i32;
    }

    pub fn set_tint(&mut self, Tint { colour, strength }: Tint) {
        *self.bits_mut(TINT_AT) = [colour, strength].map(|part| nearest(part * PER_TINT));
    }

    pub fn set_senses(&mut self, senses: &[f32; SENSES]) {
        self.set_senses_in::<f32>(senses);
    }

    /// The same, several senses at a time.
    #[inline(always)]
    pub fn set_senses_in<R: Real>(&mut self, senses: &[f32]) {
        for first in (0..SENSES).step_by(R::WIDTH).map(|first| first.min(SENSES - R::WIDTH)) {
            let counts = nearest(R::from_fn(|lane| senses[first + lane]) * PER_SENSE).to_lanes();
            self.bits_mut::<SENSES>(SENSES_AT)[first..][..R::WIDTH].copy_from_slice(&counts[..R::WIDTH]);
        }
    }

    /// A hint that its motion and body are soon to be used.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.id);
        prefetch(&self.values[..PURPOSE_AT]);
    }

    /// What one of [`Record::values`] is part of.
    pub fn channel_name(channel: usize) -> &'static str {
        Namer::all().get(channel).copied().unwrap_or("senses")
    }

    /// Some of its values, as lanes carry them: see [`Real::to_count`].
    #[inline(always)]
    fn bits<const N: usize>(&self, first: usize) -> &[f32; N] {
        bytemuck::must_cast_ref(&self.values[first..].as_chunks::<N>().0[0])
    }

    #[inline(always)]
    fn bits_mut<const N: usize>(&mut self, first: usize) -> &mut [f32; N] {
        bytemuck::must_cast_mut(&mut self.values[first..].as_chunks_mut::<N>().0[0])
    }
}

#[inline(always)]
fn nearest<R: Real>(value: R) -> R {
    (value + value.below(0.0).either(-0.5, 0.5)).within(-2e9, 2e9).to_count()
}

/// The layout of a record, stated once for reading, writing and naming.
trait Channels<R: Real> {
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

struct Reader<'a, R>(slice::Iter<'a, R>);

impl<R: Real> Channels<R> for Reader<'_, R> {
    #[inline(always)]
    fn number(&mut self, _: &'static str, value: &mut R, per_unit: f32) {
        if let Some(count) = self.0.next() {
            *value = count.count_value() / per_unit;
        }
    }
}

struct Writer<'a, R>(slice::IterMut<'a, R>);

impl<R: Real> Channels<R> for Writer<'_, R> {
    #[inline(always)]
    fn number(&mut self, _: &'static str, value: &mut R, per_unit: f32) {
        if let Some(count) = self.0.next() {
            *count = nearest(*value * per_unit);
        }
    }
}

struct Namer(Vec<&'static str>);

impl Namer {
    fn all() -> Vec<&'static str> {
        let mut namer = Self(Vec::new());
        namer.motion(&mut Motion::default());
        namer.body(&mut Body::default());
        namer.0.extend(["purpose", "colour", "tint"]);
        namer.0
    }
}

impl Channels<f32> for Namer {
    fn number(&mut self, name: &'static str, _: &mut f32, _: f32) {
        self.0.push(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec2;

    #[test]
    fn the_parts_of_a_record_neither_overlap_nor_leave_gaps() {
        assert_eq!(Namer::all().len(), SENSES_AT);
        assert_eq!(Record::channel_name(ACTION_AT), "action");
        assert_eq!(Record::channel_name(MOTION_CHANNELS - 1), "footing");
        assert_eq!(Record::channel_name(MOTION_CHANNELS), "pelvis position");
    }

    #[test]
    fn a_record_keeps_places_to_a_tenth_of_a_millimetre_and_turns_to_a_hundredth_of_a_degree() {
        let root = Place { position: Vec2::new(-123.456_78, 7.654_321), yaw: -3.0 };
        let mut body = Body { feet: [FootState::Toes, FootState::Heel], ..Body::default() };
        body.legs[1].hip = Quat::from_rotation_vector(Vec3::new(-0.7, 0.2, 0.1));
        let mut record = Record::new(0);
        record.set_motion(Motion { root, action: Action::Stop, ..Motion::default() });
        record.set_body(body);
        assert!((record.motion().root.position - root.position).length() < 1e-4);
        assert!(record.body().legs[1].hip.angle_to(body.legs[1].hip).to_degrees() < 0.01);
        assert_eq!((record.motion().action, record.body().feet), (Action::Stop, body.feet));
    }
}
