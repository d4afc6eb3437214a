//! One walker in one frame, as whole numbers.

use std::borrow::Borrow;
use std::slice;

use super::bearing::{Bearing, Overlay};
use super::channels::{Channels, Namer, Reader, Writer, intent, nearest, overlay};
use super::climb::Climb;
use super::intent::Intent;
use super::motion::{Action, Motion, Purpose};
use super::tint::Tint;
use crate::anim::feet::Body;
use crate::anim::{Ground, LAYERS, LegPose};
use crate::brain::Senses;
use crate::math::{Lanes, Real, Transform, Vec3, Whole, prefetch_ahead};
use crate::stage::Stage;

const INTENT_CHANNELS: usize = 14;
const MOTION_AT: usize = INTENT_CHANNELS;
const ACTION_AT: usize = MOTION_AT + 3;
const MOTION_CHANNELS: usize = 28 + 3 * LAYERS;
const BODY_AT: usize = MOTION_AT + MOTION_CHANNELS;
const BODY_CHANNELS: usize = 25;
const BEARING_AT: usize = BODY_AT + BODY_CHANNELS;
const BEARING_CHANNELS: usize = 7;
const OVERLAY_AT: usize = BEARING_AT + BEARING_CHANNELS;
const OVERLAY_CHANNELS: usize = 5;
const CLIMB_AT: usize = OVERLAY_AT + OVERLAY_CHANNELS;
const CLIMB_CHANNELS: usize = 17;
const PURPOSE_AT: usize = CLIMB_AT + CLIMB_CHANNELS;
const TINT_AT: usize = PURPOSE_AT + 1;
const SENSES_AT: usize = TINT_AT + 2;
/// Whole numbers in a [`Record`].
pub const CHANNELS: usize = SENSES_AT + SENSES;

// Counts per unit.
const PER_TINT: f32 = 1_020.0;
const PER_SENSE: f32 = 100.0;

/// A walker's intent, motion, body, bearing, overlay, climb, purpose, tint and senses. A run stores each number under its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Record {
    pub id: u32,
    pub values: [i32; CHANNELS],
}

impl Record {
    /// So many of its first values hold its intent and its root.
    pub const PATH: usize = ACTION_AT;

    pub fn new(id: u32) -> Self {
        Self { id, values: [0; CHANNELS] }
    }

    /// A walker's record among `records` that are in id order.
    pub fn find(records: &[Self], id: u32) -> Option<&Self> {
        records.binary_search_by_key(&id, |record| record.id).ok().map(|index| &records[index])
    }

    pub fn intent(&self) -> Intent {
        let mut own = Intent::default();
        intent(&mut Reader(self.bits::<INTENT_CHANNELS>(0).iter()), &mut own);
        own
    }

    #[inline]
    pub fn set_intent(&mut self, mut own: Intent) {
        intent(&mut Writer(self.bits_mut::<INTENT_CHANNELS>(0).iter_mut()), &mut own);
    }

    /// Takes the very numbers of an `other` for all but its lower body and its overlay.
    pub fn follow(&mut self, other: &Self) {
        for part in [0..Self::PATH, BEARING_AT..OVERLAY_AT, PURPOSE_AT..CHANNELS] {
            self.values[part.clone()].copy_from_slice(&other.values[part]);
        }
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
        Reader(<[R; MOTION_CHANNELS]>::gather(pack, |record| record.borrow().bits(MOTION_AT)).iter())
            .motion(&mut motion);
        motion
    }

    #[inline(always)]
    pub fn bodies<R: Real>(pack: &[impl Borrow<Self>]) -> Body<R> {
        let mut body = Body::new(Transform::zero(), [LegPose::zero(); 2]);
        Reader(<[R; BODY_CHANNELS]>::gather(pack, |record| record.borrow().bits(BODY_AT)).iter())
            .body(&mut body);
        body
    }

    #[inline]
    pub fn action(&self) -> Action {
        Action::from_index(self.values[ACTION_AT] as usize)
    }

    #[inline(always)]
    pub fn bearings<R: Real>(pack: &[impl Borrow<Self>]) -> Bearing<R> {
        let mut bearing = Bearing::default();
        Reader(<[R; BEARING_CHANNELS]>::gather(pack, |record| record.borrow().bits(BEARING_AT)).iter())
            .bearing(&mut bearing);
        bearing
    }

    /// None unless it has some weight.
    pub fn overlay(&self) -> Option<Overlay> {
        let (mut played, bits) = (Overlay::default(), self.bits::<OVERLAY_CHANNELS>(OVERLAY_AT));
        overlay(&mut Reader(bits.iter()), &mut played);
        Some(played).filter(|played| played.weights != [0.0; 3])
    }

    #[inline(always)]
    pub fn climbs<R: Real>(pack: &[impl Borrow<Self>]) -> Climb<R> {
        let mut climb = Climb::zero();
        Reader(<[R; CLIMB_CHANNELS]>::gather(pack, |record| record.borrow().bits(CLIMB_AT)).iter())
            .climb(&mut climb);
        climb
    }

    pub fn climb(&self) -> Climb {
        Self::climbs(slice::from_ref(self))
    }

    /// The root, at the height of the ground that the pelvis follows.
    pub fn stand(&self, stage: &Stage) -> Vec3 {
        let at = self.motion().root.position;
        at.at_height(if stage.edges.is_some() { self.climb().floor } else { stage.terrain.height(at) })
    }

    /// The height that tells its storey from others: see [`Floors`](crate::world::Floors).
    pub fn storey(&self, stage: &Stage) -> f32 {
        if stage.venue.is_some() { self.climb().floor } else { 0.0 }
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

    /// One of those below, by its name.
    pub fn sense(&self, name: &str) -> f32 {
        self.sense_at(Senses::index(name))
    }

    pub fn sense_at(&self, index: usize) -> f32 {
        self.values[SENSES_AT + index] as f32 / PER_SENSE
    }

    /// The brain's inputs at its last thought.
    pub fn senses(&self) -> [f32; SENSES] {
        std::array::from_fn(|sense| self.sense_at(sense))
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
        counts.scatter(pack.iter_mut().map(|record| record.bits_mut(MOTION_AT)));
    }

    #[inline(always)]
    pub fn set_bodies<R: Real>(pack: &mut [Self], mut body: Body<R>) {
        let mut counts = [R::zero(); BODY_CHANNELS];
        Writer(counts.iter_mut()).body(&mut body);
        counts.scatter(pack.iter_mut().map(|record| record.bits_mut(BODY_AT)));
    }

    #[inline(always)]
    pub fn set_bearings<R: Real>(pack: &mut [Self], mut bearing: Bearing<R>) {
        let mut counts = [R::zero(); BEARING_CHANNELS];
        Writer(counts.iter_mut()).bearing(&mut bearing);
        counts.scatter(pack.iter_mut().map(|record| record.bits_mut(BEARING_AT)));
    }

    pub fn set_overlay(&mut self, mut played: Overlay) {
        overlay(&mut Writer(self.bits_mut::<OVERLAY_CHANNELS>(OVERLAY_AT).iter_mut()), &mut played);
    }

    pub fn set_climb(&mut self, mut climb: Climb) {
        Writer(self.bits_mut::<CLIMB_CHANNELS>(CLIMB_AT).iter_mut()).climb(&mut climb);
    }

    pub fn set_purpose(&mut self, purpose: Purpose) {
        self.values[PURPOSE_AT] = purpose as i32;
    }

    pub fn set_tint(&mut self, Tint { colour, strength }: Tint) {
        *self.bits_mut(TINT_AT) = [colour, strength].map(|part| nearest(part * PER_TINT));
    }

    /// Takes as many senses at a time as `R` has lanes.
    #[inline(always)]
    pub fn set_senses<R: Real>(&mut self, senses: &[f32]) {
        for first in (0..SENSES).step_by(R::WIDTH).map(|first| first.min(SENSES - R::WIDTH)) {
            let counts = nearest(R::read(&senses[first..]) * PER_SENSE).to_lanes();
            self.bits_mut::<SENSES>(SENSES_AT)[first..][..R::WIDTH].copy_from_slice(&counts[..R::WIDTH]);
        }
    }

    /// A hint that the motion and body of the record so many `places` on are soon to be used.
    #[inline]
    pub fn prefetch(&self, places: usize) {
        prefetch_ahead(&self.values[MOTION_AT..CLIMB_AT], places * (1 + CHANNELS));
    }

    /// For each of [`Record::values`]: its part and its place there, as in `root.2`, or else its sense.
    ///
    /// A channel that changes its unit or its meaning takes a new name, and one that a run lacks reads as 0.
    pub fn channel_names() -> Vec<String> {
        let parts = [Namer::all(), vec!["purpose", "tint", "tint"]].concat();
        let place = |at: usize| parts[..at].iter().filter(|&&part| part == parts[at]).count();
        let senses = Senses::NAMES.iter().map(|sense| format!("sense.{sense}"));
        (0..parts.len()).map(|at| format!("{}.{}", parts[at], place(at))).chain(senses).collect()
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

/// How many numbers a walker senses.
pub const SENSES: usize = Senses::COUNT;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::feet::FootState;
    use crate::math::{Place, Quat, Vec2};

    #[test]
    fn the_parts_of_a_record_neither_overlap_nor_leave_gaps() {
        assert_eq!(Namer::all().len(), PURPOSE_AT);
        let names = Record::channel_names();
        assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), CHANNELS);
        let ends = [ACTION_AT, BODY_AT - 1, BODY_AT, SENSES_AT - 1, SENSES_AT];
        assert_eq!(
            ends.map(|at| &names[at]),
            ["action.0", "dangle.0", "pelvis position.0", "tint.1", "sense.edge"]
        );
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
