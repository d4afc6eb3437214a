//! Where the ground has edges, a foot is given its tread and a way to it. Planting then needs no ground at all.

use crate::anim::{FootShape, Plane};
use crate::math::{Mask, Real, Vec2, lanewise, ramp};

/// How much further a foot's rise is put forward than its advance is put off.
const RISING_FIRST: f32 = 1.3;
/// The delay from which a swing owes none of its timing to its track.
const OWN_TIMING: f32 = 0.1;

/// The share at each end of a swing over which a foot rolls as it does on its tread.
const CURLING: f32 = 0.4;

lanewise! {
    /// The heights that go with a [`Footing`](crate::anim::Footing).
    #[derive(Default)]
    pub struct Foothold<R = f32> {
        /// Of the sole where it last left the ground, and where it stands or is to land.
        pub from: R,
        pub to: R,
        /// Of the ground there.
        pub slope: Vec2<R>,
        /// Metres by which the toes are over an edge, at each of the two.
        pub overhangs: [R; 2],
        /// The share of its swing for which it only rises, to clear a riser. If negative, that at the end for which it
        /// only comes down.
        pub delay: R,
        /// Metres that it is lifted beyond that, in the middle of the swing.
        pub arch: R,
    }
}

impl<R: Real> Foothold<R> {
    /// The ground of a foot that stands `at` its spot.
    #[inline(always)]
    pub fn tread(&self, at: Vec2<R>) -> Plane<R> {
        Plane { through: at.at_height(self.to), slope: self.slope }
    }

    /// The part of a `foot` that it can roll on, at a `swing`. Toes that are over an edge curl round it.
    #[inline(always)]
    pub(super) fn rocker(&self, foot: &FootShape<R>, swing: R) -> FootShape<R> {
        let mut rocker = *foot;
        for (overhang, weight) in
            self.overhangs.into_iter().zip([ramp(swing, CURLING, 0.0), ramp(swing, 1.0 - CURLING, 1.0)])
        {
            rocker.toes = rocker.toes - overhang.above(0.0).only(foot.toes * weight);
            rocker.arch = rocker.arch - (overhang - foot.toes).at_least(0.0) * weight;
        }
        rocker
    }

    /// The share of the stride that is done at `swing`, and the height that a flat foot has then. `usual` is that share
    /// on level ground.
    #[inline(always)]
    pub(super) fn path(&self, swing: R, usual: R) -> (R, R) {
        let own = ramp(self.delay.magnitude(), 0.0, OWN_TIMING);
        let (progress, risen) = (delayed(swing, self.delay), delayed(swing, self.delay * -RISING_FIRST));
        (usual.mix(progress, own), self.from.mix(self.to, usual.mix(risen, own)) + self.arch * arch(swing))
    }
}

/// 1 in the middle of a `swing`, and 0 at its ends.
#[inline(always)]
pub fn arch<R: Real>(swing: R) -> R {
    swing * (-swing + 1.0) * 4.0
}

#[inline(always)]
fn delayed<R: Real>(swing: R, delay: R) -> R {
    ramp(swing, delay.at_least(0.0), delay.at_most(0.0) + 1.0)
}
