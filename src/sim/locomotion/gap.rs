//! The room between the feet.

use crate::anim::{Clip, Side};
use crate::math::{Place, Real, Vec2, ramp};

// Lengths are in metres for a walker of the rig's own size.
/// The least room between the ankles, sideways, when the feet are side by side and when a step apart.
const NARROWEST: (f32, f32) = (0.13, 0.09);
/// How far one foot may point towards the other, and away from it, in radians.
const TOE_IN_AND_OUT: (f32, f32) = (0.3, 1.3);
/// The lengths of step at which feet begin to be side by side, and are so.
const BESIDE: (f32, f32) = (0.45, 0.2);
/// More room for each radian that they point at each other.
const TOE_ROOM: f32 = 0.15;

/// How a foot that lands stands to the other.
pub struct Gap<R> {
    /// How far it points away, within what legs can do.
    pub splay: R,
    pub outwards: Vec2<R>,
    /// The room between them in that direction, and the least that is usual.
    pub width: R,
    pub narrowest: R,
}

impl<R: Real> Gap<R> {
    /// `sign` is that of X on the side of the `free` foot.
    #[inline(always)]
    pub fn between(support: Place<R>, free: Place<R>, sign: R, scale: R) -> Self {
        let splay = ((free.yaw - support.yaw).wrapped() * sign).within(-TOE_IN_AND_OUT.0, TOE_IN_AND_OUT.1);
        let ahead = Vec2::from_yaw(support.yaw + splay * sign * 0.5);
        let (outwards, step) = (ahead.left() * sign, free.position - support.position);
        let beside = ramp(step.dot(ahead).magnitude() / scale, BESIDE.0, BESIDE.1);
        let narrowest =
            R::from(NARROWEST.1).mix((-splay).at_least(0.0) * TOE_ROOM + NARROWEST.0, beside) * scale;
        Self { splay, outwards, width: step.dot(outwards), narrowest }
    }
}

/// How much closer than is usual the actor sets one foot to the other in a straight `clip`.
pub fn narrower(clip: &Clip) -> f32 {
    let step = Vec2::new(0.0, clip.speed / clip.cadence);
    let [left, right] = Side::BOTH.map(|side| {
        let [free, support] = [side, side.other()].map(|side| clip.spots[side as usize]);
        let gap = Gap::between(support, Place { position: free.position + step, ..free }, side.sign(), 1.0);
        gap.narrowest - gap.width
    });
    left.at_least(right).at_least(0.0)
}
