//! A foot's way from one hold to the next.

use super::foothold::Foothold;
use super::goal::{FootGoal, fit};
use crate::anim::{FootTrack, Footing, Ground, LegShape, Plane};
use crate::math::{Real, Transform, lanewise, ramp, soft_max};

/// The least height of a sole in the middle of a swing, in metres: in a stride, and in a short step.
const CLEARANCE: (f32, f32) = (0.02, 0.04);
/// Metres. A leg that is shorter than this steps quicker, and must lift and land gently or its knee snaps.
const SHORT_LEG: f32 = 0.72;
/// Metres of stride at which a step begins to be short, and is wholly so.
const SHORT_STRIDE: (f32, f32) = (1.0, 0.5);
/// The slowness from which a step is lifted as a short one is.
const SLOW: f32 = 0.3;
/// The share of a short step that goes at an even speed, without easing.
const EVENNESS: f32 = 0.3;
/// From the middle of a swing (0) to its ends (1): where a short leg lowers its clearance.
const GENTLE: (f32, f32) = (0.2, 0.8);
/// The metres over which a sole eases into its clearance, and how far from the middle that begins to lessen.
const LIFT_EASING: (f32, f32) = (0.02, 0.6);

lanewise! {
    /// A foot on its way between the ground that it left and the ground where it will land.
    pub struct Flight<R = f32> {
        pub footing: Footing<R>,
        /// The flat foot where it stood.
        pub left: Transform<R>,
        pub track: FootTrack<R>,
        pub swing: R,
        /// As in [`Animation`](super::Animation).
        pub slowness: R,
    }
}

impl<R: Real> Flight<R> {
    /// Over `ground` that has no edges.
    #[inline(always)]
    pub fn goal(&self, shape: &LegShape<R>, ground: &impl Ground<R>) -> FootGoal<R> {
        self.clear_of(shape, self.base(self.progress(), fit(&shape.foot, self.footing.to, ground)), ground)
    }

    /// On the way that its `foothold` gives.
    #[inline(always)]
    pub fn planned_goal(&self, shape: &LegShape<R>, foothold: &Foothold<R>) -> FootGoal<R> {
        let (progress, height) = foothold.path(self.swing, self.progress());
        let mut base =
            self.base(progress, fit(&shape.foot, self.footing.to, &foothold.tread(self.footing.to.position)));
        // A way that curves goes up or down the slope.
        let straight = self.footing.from.position.mix(self.footing.to.position, progress);
        base.position.y = height + foothold.slope.dot(base.position.flat() - straight);
        self.clear_of(
            &LegShape { foot: foothold.rocker(&shape.foot, self.swing), ..*shape },
            base,
            &Plane::under(base),
        )
    }

    /// A short step is slow, and reads as a slide unless the foot sets off, lifts and arrives smartly.
    #[inline(always)]
    fn shortness(&self) -> R {
        ramp((self.footing.to.position - self.footing.from.position).length(), SHORT_STRIDE.0, SHORT_STRIDE.1)
    }

    #[inline(always)]
    fn progress(&self) -> R {
        self.track.progress(self.swing).mix(self.swing, self.shortness() * EVENNESS)
    }

    /// The flat foot, so far on its way to the `landing`.
    #[inline(always)]
    fn base(&self, progress: R, landing: Transform<R>) -> Transform<R> {
        let between = self.left.mix(landing, progress);
        Transform { position: self.footing.along(progress).position.at_height(between.position.y), ..between }
    }

    #[inline(always)]
    fn clear_of(&self, shape: &LegShape<R>, base: Transform<R>, ground: &impl Ground<R>) -> FootGoal<R> {
        let Self { track, swing, slowness, .. } = *self;
        let (foot, size, short) = (&shape.foot, (shape.length() / SHORT_LEG).at_most(1.0), self.shortness());
        let (mut ankle, toes) = (base * track.ankle(foot, swing), track.toes(swing));
        // The sole leaves and meets the ground briskly: lingering just above it reads as a scuff.
        let from_middle = (swing * 2.0 - 1.0).magnitude();
        let from_middle = (from_middle - (-from_middle + 1.0) * slowness).at_least(0.0);
        let arc = -from_middle * from_middle * from_middle + 1.0;
        let gently = R::from(1.0).mix(size * size, ramp(from_middle, GENTLE.0, GENTLE.1));
        let clearance = R::from(CLEARANCE.0)
            .mix(CLEARANCE.1.into(), short.at_least(ramp(slowness, 0.0, SLOW)))
            * gently
            * arc;
        let (softness, mut lift) = (ramp(from_middle, 1.0, LIFT_EASING.1) * LIFT_EASING.0, R::zero());
        for point in &foot.sole(ankle, foot.ball(ankle, toes)) {
            lift = soft_max(lift, clearance - (point.y - ground.height(point.flat())), softness);
        }
        ankle.position.y = ankle.position.y + lift;
        FootGoal { rocker: [foot.arch, foot.toes], base, pitch: track.pitch, ankle, toes }
    }
}
