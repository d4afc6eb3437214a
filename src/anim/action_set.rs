//! A body and all of its clips: what comes out of the bake.

use std::sync::Arc;

use super::carriage::Carriage;
use super::clip::{Clip, ClipKind, Key};
use super::figure::Figure;
use super::rig::Rig;
use crate::math::{Quat, Real};

/// A body and its motion. It is immutable, and shared by every walker that uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionSet {
    pub name: String,
    /// Authored rather than captured.
    pub synthetic: bool,
    pub credit: String,
    pub rig: Rig,
    /// The character that `rig` is the skeleton of. With none, walkers are drawn as the mannequin.
    pub figure: Option<Arc<Figure>>,
    /// What that character was given its clips from, so that another can be.
    pub actor: Option<Arc<Self>>,
    pub clips: Vec<Clip>,
    /// What the bake had to change of the performance.
    pub notes: Vec<String>,
    /// It follows from the rest, by [`ActionSet::prepare`].
    pub carriage: Carriage,
}

/// How much faster than it was recorded a walk or a run can be played and stretched.
pub const STRETCH: f32 = 1.15;
/// Metres per second, for a leg of one metre. It goes with the root of the length, and is 2.05 for an adult.
const BREAKING_INTO_A_RUN: f32 = 2.24;

impl ActionSet {
    /// The clips of one kind, with their indices. Walks and runs come slowest first.
    pub fn clips_of(&self, kind: ClipKind) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.clips.iter().enumerate().filter(move |(_, clip)| clip.kind == kind)
    }

    /// Makes a set that is whole ready to be played.
    pub fn prepare(&mut self) {
        self.align_signs();
        let carriage = Carriage::of(&self.rig, self.natural_walk());
        self.carriage = carriage;
    }

    /// Gives the rotations of all keys signs that agree, so that any of them blend as plain numbers.
    fn align_signs(&mut self) {
        let joints = self.rig.skeleton.joints.len();
        for clip in &mut self.clips {
            for Key { pelvis, legs: [left, right], .. } in &mut clip.keys {
                for rotation in
                    [&mut pelvis.rotation, &mut left.hip, &mut left.ankle, &mut right.hip, &mut right.ankle]
                {
                    *rotation = rotation.positive();
                }
            }
            // An arm can pass half a turn from its rest, so each key follows the one before.
            for index in 0..clip.upper.len() {
                let before = index.checked_sub(joints).map_or(Quat::IDENTITY, |before| clip.upper[before]);
                clip.upper[index] = clip.upper[index].beside(before);
            }
        }
    }

    /// The middle one of the actor's own.
    pub fn natural_walk(&self) -> &Clip {
        let mut own = self.clips_of(ClipKind::Walk).map(|(_, walk)| walk).filter(|walk| !walk.is_borrowed);
        own.nth(own.clone().count() / 2).expect("a set has a walk of its own")
    }

    /// The fastest that the actor's own clips of a `kind` go, in metres per second at the rig's own size.
    pub fn own_speed(&self, kind: ClipKind) -> f32 {
        let own = self.clips_of(kind).filter(|(_, clip)| !clip.is_borrowed);
        own.last().map_or(0.0, |(_, clip)| clip.speed * STRETCH)
    }

    /// The speed above which it runs, at the rig's own size.
    pub fn breaks_into_a_run(&self) -> f32 {
        BREAKING_INTO_A_RUN * self.rig.leg.length().sqrt()
    }

    /// Whether a `speed` takes a clip that is not the actor's own.
    pub fn borrows_at(&self, speed: f32) -> bool {
        let kind = if speed > self.breaks_into_a_run() { ClipKind::Run } else { ClipKind::Walk };
        let clips = || self.clips_of(kind).map(|(_, clip)| clip);
        let is_own = clips()
            .any(|clip| !clip.is_borrowed && (clip.speed / STRETCH..clip.speed * STRETCH).contains(&speed));
        let around =
            [clips().filter(|clip| clip.speed <= speed).last(), clips().find(|clip| clip.speed > speed)];
        !is_own && around.into_iter().flatten().any(|clip| clip.is_borrowed)
    }

    /// The fastest that any of its clips go.
    pub fn top_speed(&self) -> f32 {
        self.clips.iter().fold(0.0, |most, clip| clip.speed.at_least(most)) * STRETCH
    }
}

impl ActionSet {
    /// Those that a stop can play: all that keep to one place, on the feet.
    pub fn plays(&self) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.gestures().chain(self.clips_of(ClipKind::Wait)).chain(self.clips_of(ClipKind::Hold))
    }

    /// One of those.
    pub fn play(&self, name: &str) -> Option<usize> {
        self.plays().find(|(_, clip)| clip.name.eq_ignore_ascii_case(name)).map(|(index, _)| index)
    }

    /// The clips that can be asked for by name, with their indices.
    pub fn gestures(&self) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.clips_of(ClipKind::Gesture).chain(self.clips_of(ClipKind::Idle))
    }
}
