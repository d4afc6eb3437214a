//! One walker in one frame, as whole numbers.

use std::f32::consts::TAU;

use super::{Action, Body, LAYERS, Motion, Purpose, SENSES, Tint};
use crate::feet::FootState;
use crate::math::{Place, Quat, Real, Vec3};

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
        let mut motion = Motion::default();
        Reader(self.values.iter()).motion(&mut motion);
        motion
    }

    pub fn body(&self) -> Body {
        let mut body = Body::default();
        Reader(self.values[MOTION_CHANNELS..].iter()).body(&mut body);
        body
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

    pub fn set_motion(&mut self, mut motion: Motion) {
        Writer(self.values.iter_mut()).motion(&mut motion);
    }

    pub fn set_body(&mut self, mut body: Body) {
        Writer(self.values[MOTION_CHANNELS..].iter_mut()).body(&mut body);
    }

    pub fn set_purpose(&mut self, purpose: Purpose) {
        self.values[PURPOSE_AT] = purpose as i32;
    }

    pub fn set_tint(&mut self, Tint { colour, strength }: Tint) {
        self.values[TINT_AT..SENSES_AT]
            .copy_from_slice(&[colour, strength].map(|part| nearest(part * PER_TINT)));
    }

    pub fn set_senses(&mut self, senses: &[f32; SENSES]) {
        for (value, sense) in self.values[SENSES_AT..].iter_mut().zip(senses) {
            *value = nearest(sense * PER_SENSE);
        }
    }

    /// What one of [`Record::values`] is part of.
    pub fn channel_name(channel: usize) -> &'static str {
        Namer::all().get(channel).copied().unwrap_or("senses")
    }
}

fn nearest(value: f32) -> i32 {
    (value + value.if_below(0.0, -0.5, 0.5)) as i32
}

/// The layout of a record, stated once for reading, writing and naming.
trait Channels {
    fn number(&mut self, name: &'static str, value: &mut f32, per_unit: f32);

    fn index(&mut self, name: &'static str, index: usize) -> usize {
        let mut value = index as f32;
        self.number(name, &mut value, 1.0);
        value as usize
    }

    fn place(&mut self, name: &'static str, place: &mut Place) {
        self.number(name, &mut place.position.x, PER_METRE);
        self.number(name, &mut place.position.z, PER_METRE);
        self.number(name, &mut place.yaw, PER_RADIAN);
    }

    /// All recorded rotations are well under half a turn, where three components fix the fourth.
    fn rotation(&mut self, name: &'static str, rotation: &mut Quat) {
        *rotation = rotation.positive();
        for component in [&mut rotation.x, &mut rotation.y, &mut rotation.z] {
            self.number(name, component, PER_QUAT);
        }
        rotation.w = (1.0 - rotation.xyz().dot(rotation.xyz())).at_least(0.0).sqrt();
    }

    fn motion(&mut self, motion: &mut Motion) {
        self.place("root", &mut motion.root);
        motion.action = Action::ALL[self.index("action", motion.action as usize) % Action::ALL.len()];
        self.number("phase", &mut motion.phase, PER_STEP);
        for layer in &mut motion.layers {
            layer.clip = self.index("layer clip", layer.clip);
            self.number("layer time", &mut layer.time, PER_STEP);
            self.number("layer weight", &mut layer.weight, PER_WEIGHT);
        }
        for angle in [&mut motion.lean.forward, &mut motion.lean.side, &mut motion.lean.look] {
            self.number("lean", angle, PER_RADIAN);
        }
        self.number("landing room", &mut motion.landing_room, PER_METRE);
        for footing in &mut motion.footings {
            self.place("footing", &mut footing.from);
            self.place("footing", &mut footing.to);
        }
    }

    fn body(&mut self, body: &mut Body) {
        let position = &mut body.pelvis.position;
        for metres in [&mut position.x, &mut position.y, &mut position.z] {
            self.number("pelvis position", metres, PER_METRE);
        }
        self.rotation("pelvis rotation", &mut body.pelvis.rotation);
        for (leg, state) in body.legs.iter_mut().zip(&mut body.feet) {
            self.rotation("hip", &mut leg.hip);
            self.number("knee", &mut leg.knee, PER_RADIAN);
            self.rotation("ankle", &mut leg.ankle);
            self.number("toes", &mut leg.toes, PER_RADIAN);
            *state = FootState::ALL[self.index("foot state", *state as usize) % FootState::ALL.len()];
        }
        self.number("hip drop", &mut body.hip_drop, PER_METRE);
    }
}

struct Reader<'a>(std::slice::Iter<'a, i32>);

impl Channels for Reader<'_> {
    #[inline]
    fn number(&mut self, _: &'static str, value: &mut f32, per_unit: f32) {
        *value = self.0.next().map_or(0.0, |&count| count as f32 / per_unit);
    }
}

struct Writer<'a>(std::slice::IterMut<'a, i32>);

impl Channels for Writer<'_> {
    #[inline]
    fn number(&mut self, _: &'static str, value: &mut f32, per_unit: f32) {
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

impl Channels for Namer {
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
