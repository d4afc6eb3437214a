//! A body and all of its clips: what comes out of the bake.

use std::sync::Arc;

use super::clip::{Clip, ClipKind, Key};
use super::figure::Figure;
use super::rig::Rig;
use crate::math::Quat;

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
    pub clips: Vec<Clip>,
}

impl ActionSet {
    /// The clips of one kind, with their indices. Walks come slowest first.
    pub fn clips_of(&self, kind: ClipKind) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.clips.iter().enumerate().filter(move |(_, clip)| clip.kind == kind)
    }

    /// Gives the rotations of all keys signs that agree, so that any of them blend as plain numbers.
    pub fn align_signs(&mut self) {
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

    /// The speed of the middle walk, in metres per second at the rig's own size.
    pub fn natural_speed(&self) -> f32 {
        let middle = self.clips_of(ClipKind::Walk).count() / 2;
        self.clips_of(ClipKind::Walk).nth(middle).map_or(0.0, |(_, walk)| walk.speed)
    }

    /// The fastest that these clips can be played and stretched.
    pub fn top_speed(&self) -> f32 {
        self.clips_of(ClipKind::Walk).last().map_or(0.0, |(_, walk)| walk.speed * 1.15)
    }
}

impl ActionSet {
    /// The clips that can be asked for by name, with their indices.
    pub fn gestures(&self) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.clips_of(ClipKind::Gesture).chain(self.clips_of(ClipKind::Idle))
    }
}
