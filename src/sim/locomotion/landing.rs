//! Where the swinging foot is to land.
//!
//! A foot aims for the middle of the way that the root will go while the foot is down. The stride thus fits
//! any speed, curve or side step before inverse kinematics has anything to do.

use super::catalogue::{ClipFacts, KeyFacts};
use super::forecast::Forecast;
use super::gap::Gap;
use super::mixer::Playing;
use super::walker::Walker;
use crate::anim::feet::MOST_HIP_DROP;
use crate::anim::{EASY_KNEE, headroom, locate, rolled_ankle};
use crate::frame::Lean;
use crate::math::inlined;
use crate::math::{Lanes, Mask, Place, Real, Transform, Vec2, Vec3, ramp, soft_max};
use crate::stage::LegManner;

// Lengths are in metres for a walker of the rig's own size.
/// How far the hips are expected to come down for a landing, at most.
const HIP_DROP: f32 = 0.016;
/// The metres over which it judges what a shorter step would gain.
const SHORTENING: f32 = 0.25;
/// Metres that the feet go aside for each radian of bank.
const BANK_RADIUS: f32 = 0.85;
/// Metres that they go ahead on a slope of 1, and the metres per second from which they do so in full.
const UPHILL: (f32, f32) = (0.3, 0.7);
/// Over so much a spot eases into its least width, and into the reach of its leg.
const EASING: (f32, f32) = (0.02, 0.005);
/// What the one Newton step is multiplied by, and its damping.
const NEWTON: (f32, f32) = (1.15, 0.01);
/// As a share of the way from under the hip to the ankle.
const MOST_SHORTENING: f32 = 0.6;

/// What a step is planned from.
#[derive(Clone, Copy)]
pub struct Plan<'a, R: Real = f32> {
    pub walker: &'a Walker<'a, R>,
    pub forecast: Forecast<'a, R>,
    pub playing: &'a Playing<R>,
    pub lean: Lean<R>,
    pub manner: LegManner<R>,
    /// Whether feet aim for their places in a stand.
    pub stopping: R::Mask,
}

impl<'a, R: Real> Plan<'a, R> {
    /// The blend's spots for the left and right foot, relative to the root.
    #[inline(always)]
    pub fn spots(&self) -> [Place<R>; 2] {
        let Walker { root, scale, uphill, .. } = *self.walker;
        // Feet go to the outside of a bank, and uphill, where the lower leg would otherwise not reach.
        let shift = Vec2::new(
            self.lean.side * BANK_RADIUS,
            uphill * ramp(root.velocity.value.z, 0.0, UPHILL.1) * UPHILL.0,
        );
        let LegManner { width, toe_out, asymmetry, .. } = self.manner;
        let own = Vec2::new(width, asymmetry);
        let mut spots =
            [Place { position: shift + own, yaw: toe_out }, Place { position: shift - own, yaw: -toe_out }];
        for (clip, &weight) in self.playing.clips.iter().zip(&self.playing.weights) {
            for (sum, &own) in spots.numbers_mut().iter_mut().zip(clip.spots.numbers()) {
                *sum = *sum + own * weight;
            }
        }
        [spots[0].scaled(scale), spots[1].scaled(scale)]
    }

    /// Where the free foot should land, with the other on `support`, after a `dodge`. Only the `swinging` lanes count.
    #[inline(always)]
    pub fn aim(
        &self,
        swinging: R::Mask,
        support: Place<R>,
        landing: &Landing<R>,
        dodge: Vec2<R>,
    ) -> Place<R> {
        landing.within_reach(self.wanted(swinging, support, [landing.root, landing.stray], dodge))
    }

    /// The same, whether or not the leg would reach. `root` and `stray` are as in a [`Landing`].
    #[inline(always)]
    pub fn wanted(
        &self,
        swinging: R::Mask,
        support: Place<R>,
        [root, stray]: [Place<R>; 2],
        dodge: Vec2<R>,
    ) -> Place<R> {
        let middle = root.mix(self.forecast.root_at_lift_off(self.playing.flight()), 0.5.into());
        let usual = self.forecast.step.arrange(self.spots())[0];
        let mut wanted =
            middle * Place { position: usual.position + stray.position, yaw: usual.yaw + stray.yaw };
        if (self.stopping & swinging).any() {
            wanted = self.stopping.pick(self.forecast.resting_spots()[0], wanted);
        }
        self.clear_of(Place { position: wanted.position + dodge, ..wanted }, support)
    }

    /// The same for the step after this one.
    #[inline(always)]
    pub fn aim_next(&self, swinging: R::Mask, support: Place<R>) -> Place<R> {
        let next = Self { forecast: Forecast { step: self.forecast.step.next(), ..self.forecast }, ..*self };
        next.aim(swinging, support, &next.landing(), Vec2::zero())
    }

    /// Keeps the legs from crossing and the feet from treading on each other.
    #[inline(always)]
    fn clear_of(&self, wanted: Place<R>, support: Place<R>) -> Place<R> {
        let (sign, scale) = (self.forecast.step.free_sign(), self.walker.scale);
        let Gap { splay, outwards, width, narrowest } = Gap::between(support, wanted, sign, scale);
        let weighted = self.playing.clips.iter().zip(&self.playing.weights);
        let narrowest = weighted.fold(
            narrowest,
            inlined!(|least: R, (clip, &weight): (&ClipFacts<R>, &R)| least - clip.narrower * weight * scale),
        );
        Place {
            position: wanted.position + outwards * (soft_max(width, narrowest, EASING.0.into()) - width),
            yaw: (support.yaw + splay * sign).wrapped(),
        }
    }

    /// The body as it will be when the free foot touches down.
    #[inline(always)]
    pub fn landing(&self) -> Landing<'a, R> {
        let (walker, step, playing) = (self.walker, self.forecast.step, self.playing);
        let (mut pelvis, mut pitch) = (Transform::<R>::zero(), R::zero());
        let mut stray = Vec3::<R>::zero();
        for (layer, clip) in playing.clips.iter().enumerate() {
            let wait = clip.stands.equals(0.0).only(-step.share + 1.0);
            let time = playing.times[layer] + wait;
            let time = time - (clip.is_tied.above(0.0) & time.above(clip.steps + 0.5)).only(clip.steps);
            let (key, share) = locate(time, clip.steps);
            let nearest = clip.first_key + key + share.above(0.5).flag();
            let key = KeyFacts::<R>::look_up(&walker.catalogue.keys, nearest);
            pelvis = pelvis.plus(key.pelvis, playing.weights[layer]);
            pitch = pitch + step.arrange(key.pitches)[0] * playing.weights[layer];
            stray += key.stray.position.at_height(key.stray.yaw) * playing.weights[layer];
        }
        pelvis.rotation = self.lean.pelvis(pelvis.rotation.normalized());
        let (leg, root) = (&walker.set.leg, self.forecast.root_at_touchdown());
        let hip = pelvis * Vec3 { x: leg.left_hip.x * step.free_sign(), ..leg.left_hip } * walker.scale;
        Landing {
            root,
            stray: Place { position: stray.flat() * walker.scale, yaw: stray.y },
            hip: (root * hip.flat()).at_height(hip.y + walker.floor(root.position)),
            ankle: rolled_ankle(&leg.foot, pitch) * walker.scale,
            span: leg.span(step.landing_knee() + EASY_KNEE) * walker.scale,
            walker,
        }
    }
}

/// A leg at touchdown.
pub struct Landing<'a, R> {
    root: Place<R>,
    /// How far from their usual spot the strides that are playing put the foot.
    stray: Place<R>,
    /// In the world.
    hip: Vec3<R>,
    /// Relative to the foot's spot.
    ankle: Vec3<R>,
    /// The most from one to the other.
    span: R,
    walker: &'a Walker<'a, R>,
}

impl<R: Real> Landing<'_, R> {
    /// From the hip to the ankle of a foot on `spot`.
    #[inline(always)]
    fn leg(&self, spot: Place<R>) -> Vec3<R> {
        let ankle = spot * self.ankle.flat();
        ankle.at_height(self.walker.landing(ankle) + self.ankle.y) - self.hip
    }

    /// Shortens a step that the leg could not reach, as it cannot downhill.
    #[inline(always)]
    fn within_reach(&self, spot: Place<R>) -> Place<R> {
        let mut leg = self.leg(spot);
        leg.y = leg.y + HIP_DROP;
        let (out, length) = (leg.flat().length(), leg.length());
        let (outwards, excess) =
            (leg.flat().normalized(), soft_max(length - self.span, R::zero(), EASING.1.into()));
        // One Newton step, damped where the leg hangs straight down and no shorter step would help.
        let ankle = leg.flat() + self.hip.flat();
        let nearer = self.walker.landing(ankle - outwards * R::from(SHORTENING));
        let slope = ((self.hip.y + leg.y - HIP_DROP - self.ankle.y - nearer) / SHORTENING).within(-1.0, 1.0);
        let gain = ((out + leg.y * slope) / length).at_least(0.0);
        let pull = (excess * gain * NEWTON.0 / (gain * gain + NEWTON.1)).at_most(out * MOST_SHORTENING);
        Place { position: spot.position - outwards * pull, ..spot }
    }

    /// How far the hips can rise, or must come down, for a foot to land on `spot`.
    #[inline(always)]
    pub fn room(&self, spot: Place<R>) -> R {
        // With a guide, the pelvis's own path takes up the rest.
        let most = if self.walker.guide.is_some() { 1.0 } else { MOST_HIP_DROP };
        headroom(Vec3::zero(), self.leg(spot), self.span).within(-most, most)
    }
}
