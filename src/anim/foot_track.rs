//! A foot's motion, told apart from where it steps.
//!
//! The bake takes a recorded foot apart into spots and a [`FootTrack`]. Planting puts the track back
//! together on other spots.

use super::rig::FootShape;
use crate::math::{Mask, Place, Quat, Real, Transform, Vec3, inlined, lanewise, ramp, soft_max};

/// How far the toes bend before they too leave the ground and the foot tips onto their end.
const TOE_BEND: f32 = 0.56;
/// Radians over which it eases into that.
const TIPPING: f32 = 0.3;
/// The shares of a swing between which the ankle owes none of its height to the roll.
const AIRBORNE: (f32, f32) = (0.55, 0.75);
/// The share by which the toes are straight.
const TOES_RELAXED: f32 = 0.6;

lanewise! {
    /// Where a foot steps. Each place is the sole under the ankle, with the foot flat.
    #[derive(Default)]
    pub struct Footing<R = f32> {
        /// Where it last left the ground.
        pub from: Place<R>,
        /// Where it stands, or aims to land.
        pub to: Place<R>,
    }
}

impl<R: Real> Footing<R> {
    /// A `share` of the way along the stride. It curves as the foot turns, or it would cut through the
    /// other leg.
    #[inline(always)]
    pub fn along(&self, share: R) -> Place<R> {
        let chord = self.to.position - self.from.position;
        let bow = (self.to.yaw - self.from.yaw).wrapped() * 0.5 * share * (-share + 1.0);
        let straight = self.from.mix(self.to, share);
        Place { position: straight.position - chord.left() * bow, ..straight }
    }
}

lanewise! {
    /// How a foot moves about its [`Footing`] at one moment.
    ///
    /// Nothing in it depends on where the spots are, so tracks blend without sliding and fit any stride.
    #[derive(Default)]
    pub struct FootTrack<R = f32> {
        /// Positive lifts the heel, negative the toes.
        pub pitch: R,
        /// In a swing: the roll about the direction that the foot is heading in.
        pub bank: R,
        /// In a swing: the yaw beyond that between the two spots.
        pub yaw: R,
        /// In a swing: how far the foot is ahead of an evenly eased one, as a share of the stride.
        pub lead: R,
        /// In a swing: the ankle's rise and its bow to the side.
        pub air: Vec3<R>,
    }
}

impl FootTrack {
    pub const FLAT: Self = Self { pitch: 0.0, bank: 0.0, yaw: 0.0, lead: 0.0, air: Vec3::ZERO };
}

impl<R: Real> FootTrack<R> {
    /// Adds `other` to a weighted sum.
    #[inline(always)]
    pub fn plus(self, other: &Self, weight: R) -> Self {
        Self {
            pitch: self.pitch + other.pitch * weight,
            bank: self.bank + other.bank * weight,
            yaw: self.yaw + other.yaw * weight,
            lead: self.lead + other.lead * weight,
            air: self.air + other.air * weight,
        }
    }

    /// The other foot doing the same.
    pub fn mirrored(self) -> Self {
        Self { bank: -self.bank, yaw: -self.yaw, air: self.air.mirrored(), ..self }
    }

    /// The share of the stride that is done at `swing`, which runs from 0 at lift-off to 1 at touchdown.
    #[inline(always)]
    pub fn progress(&self, swing: R) -> R {
        ramp(swing, 0.0, 1.0) + self.lead
    }

    /// The ankle, relative to the place that the stride has reached.
    #[inline(always)]
    pub fn ankle(&self, foot: &FootShape<R>, swing: R) -> Transform<R> {
        // In the air there is nothing to roll on, and the switch from toe to heel would put a kink in its height.
        let mut rolled = roll(foot, self.pitch);
        rolled.y = rolled.y * (-ramp(swing, 0.0, AIRBORNE.0) * ramp(swing, 1.0, AIRBORNE.1) + 1.0)
            + foot.ankle_height;
        Transform {
            position: rolled + self.air,
            rotation: Quat::from_yaw(self.yaw) * Quat::from_bank(self.bank) * Quat::from_pitch(self.pitch),
        }
    }

    /// The bend of the toes, which relax early in the swing. They bend again for a foot that lands on them.
    #[inline(always)]
    pub fn toes(&self, swing: R) -> R {
        toe_bend(self.pitch) * (ramp(swing, TOES_RELAXED, 0.0) + ramp(swing, TOES_RELAXED, 1.0))
    }
}

/// The bend that keeps the toes down under a foot of this `pitch`, for as long as they can stay down.
#[inline(always)]
pub fn toe_bend<R: Real>(pitch: R) -> R {
    pitch.at_least(0.0) - soft_max(pitch - TOE_BEND, 0.0.into(), TIPPING.into())
}

/// How the ankle moves as a flat foot pitches without sliding: back over the heel, or forward over the
/// ball and then the toe tip.
#[inline(always)]
pub fn roll<R: Real>(foot: &FootShape<R>, pitch: R) -> Vec3<R> {
    let about = inlined!(|up: R, ahead: R, angle: R| {
        let (sine, cosine) = angle.small_sine_cosine();
        Vec3::new(0.0.into(), up * (cosine - 1.0) - ahead * sine, ahead * (cosine - 1.0) + up * sine)
    });
    let on_heel = pitch.below(0.0);
    let up = on_heel.either(foot.ankle_height, foot.ankle_height - foot.ball_height);
    about(up, on_heel.either(foot.heel, -foot.arch), pitch)
        + about(foot.ball_height, -foot.toes, pitch.at_least(0.0) - toe_bend(pitch))
}

/// The ankle of such a foot, relative to the sole under it when it is flat.
#[inline(always)]
pub fn rolled_ankle<R: Real>(foot: &FootShape<R>, pitch: R) -> Vec3<R> {
    let rolled = roll(foot, pitch);
    Vec3 { y: rolled.y + foot.ankle_height, ..rolled }
}
