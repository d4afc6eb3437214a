//! Lifting the heel of a held foot that its leg is too short for.

use super::goal::FootGoal;
use super::hold::TOES_UP;
use crate::anim::foot_track::rolled_ankle;
use crate::anim::rig::FootShape;
use crate::math::{Real, Transform, Vec3, inlined, lanewise, soft_min};

/// Radians.
const STEEPEST_FOOT: f32 = 1.4;
/// Radians before that from which the foot holds back. A steep foot gains little reach by tipping further.
const STEEP_EASING: f32 = 0.55;
/// Radians of pitch over which the gain in reach is judged.
const PROBE: f32 = 0.05;

lanewise! {
    /// A held foot as it is animated, and how far that is from its hip.
    pub struct Stretch<R = f32> {
        pub base: Transform<R>,
        pub pitch: R,
        pub rocker: [R; 2],
        pub hip: Vec3<R>,
        /// From hip to ankle, as it is and at most.
        pub span: R,
        pub allowed: R,
        /// The most radians that it may be tipped.
        pub room: R,
    }
}

impl<R: Real> Stretch<R> {
    /// A foot that stands on its heel cannot help.
    #[inline(always)]
    pub fn is_too_far(&self) -> R::Mask {
        self.allowed.below(self.span) & self.room.above(0.0) & !self.pitch.below(TOES_UP)
    }

    /// Tips the foot further onto its toes, until the leg reaches.
    #[inline(always)]
    pub fn lift_heel(&self, foot: &FootShape<R>) -> FootGoal<R> {
        let foot = &FootShape { arch: self.rocker[0], toes: self.rocker[1], ..*foot };
        let hip = self.base.rotation.inverse() * (self.hip - self.base.position);
        let span_at = inlined!(|pitch: R| (rolled_ankle(foot, pitch) - hip).length());
        let mut pitch = self.pitch;
        for attempt in 0..3 {
            let span = if attempt == 0 { self.span } else { span_at(pitch) };
            // The floor on the gain stops a foot that can reach no farther from tipping over in the attempt.
            let gain = ((span - span_at(pitch + PROBE)) * (1.0 / PROBE)).at_least(foot.arch * 0.5);
            pitch = (pitch + (span - self.allowed) / gain).within(self.pitch, STEEPEST_FOOT + STEEP_EASING);
        }
        let pitch = soft_min(pitch, STEEPEST_FOOT.into(), STEEP_EASING.into())
            .at_most(self.pitch + self.room)
            .at_least(self.pitch);
        FootGoal::rolled(foot, self.base, pitch)
    }
}
