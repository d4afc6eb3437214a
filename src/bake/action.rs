//! Baked actions: what comes out of the bake, and all that a walker needs of the captures.
//!
//! Clips are timed in steps, not seconds. A step begins when one foot touches down; the other lifts
//! [`LIFT_OFF`] of the way through it and lands as it ends. Any two clips are thus in step at equal
//! fractions of a step with the same foot down.

use crate::feet::FootTrack;
use crate::math::{Place, Quat, Transform};
use crate::rig::{LegPose, Rig, Side};

pub const KEYS_PER_STEP: usize = 64;
/// The share of a step for which both feet are down.
pub const LIFT_OFF: f32 = 0.25;

/// A body and its motion. It is immutable, and shared by every walker that uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionSet {
    pub name: String,
    /// Authored rather than captured.
    pub synthetic: bool,
    pub credit: String,
    pub rig: Rig,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipKind {
    /// A loop with both feet down. Its "steps" are only units of time.
    Stand,
    Start,
    /// A straight loop of two steps.
    Walk,
    /// A loop of two steps along a curve.
    Turn,
    Stop,
}

impl ClipKind {
    pub const ALL: [Self; 5] = [Self::Stand, Self::Start, Self::Walk, Self::Turn, Self::Stop];

    pub const fn name(self) -> &'static str {
        ["stand", "start", "walk", "turn", "stop"][self as usize]
    }

    pub const fn loops(self) -> bool {
        !matches!(self, Self::Start | Self::Stop)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    pub kind: ClipKind,
    /// The foot that stays down through the first step.
    pub support: Side,
    /// [`KEYS_PER_STEP`] for each step, and one for the end. A loop's last key repeats its first.
    pub keys: Vec<Key>,
    /// Key after key, every joint's rotation relative to its parent. Pelvis and legs are left unturned.
    pub upper: Vec<Quat>,
    /// One for the swing of each whole step. A stand has one for each foot, left first.
    pub landings: Vec<Landing>,
}

/// The lower body at one moment, relative to the root: a point on the ground that moves smoothly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Key {
    pub pelvis: Transform,
    /// As recorded, slide and all.
    pub legs: [LegPose; 2],
    /// The same feet with the slide taken out.
    pub feet: [FootTrack; 2],
    /// Steps per second.
    pub cadence: f32,
    /// The root's, in metres per second.
    pub speed: f32,
    /// The root's, in radians per second.
    pub turn_rate: f32,
}

/// Where a swing puts its foot down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Landing {
    /// The plant spot, relative to the root when the body passes over it or comes to rest.
    pub spot: Place,
    /// Seconds from touchdown until then.
    pub delay: f32,
}

impl Clip {
    /// The length in steps.
    pub fn steps(&self) -> f32 {
        (self.keys.len() - 1) as f32 / KEYS_PER_STEP as f32
    }

    /// The key before `time`, in steps, and the share of the way to the next. Time is clamped to the clip.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        let position = (time * KEYS_PER_STEP as f32).clamp(0.0, (self.keys.len() - 1) as f32);
        let key = (position as usize).min(self.keys.len() - 2);
        (key, position - key as f32)
    }

    /// Every joint's rotation at a key.
    pub fn upper_at(&self, key: usize) -> &[Quat] {
        let joints = self.upper.len() / self.keys.len();
        &self.upper[key * joints..][..joints]
    }
}
