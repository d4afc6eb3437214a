//! Where each foot steps.
//!
//! A foot aims for the middle of the way that the root will go while the foot is down. The stride thus fits
//! any speed, curve or side step before inverse kinematics has anything to do.

use super::mixer::stepping_mean;
use crate::bake::{ActionSet, Key, LIFT_OFF};
use crate::crowd::{Motion, Root};
use crate::feet::{Footing, Ground, MOST_HIP_DROP, headroom, roll};
use crate::math::{DT, Place, Real, Spring, Transform, Vec2, Vec3, ramp, soft_max};
use crate::rig::Side;
use crate::world::Terrain;

/// Seconds after which a halting root is as good as still.
const AT_REST: f32 = 4.0;
// Lengths are in metres for a walker of the rig's own size.
/// The farthest ahead of the body that a braking step lands.
const BRAKING_STEP: f32 = 0.3;
/// How far from its place in a stand a foot may stay. People often stand with one foot a little ahead.
const STANCE_TOLERANCE: Place = Place { position: Vec2 { x: 0.05, z: 0.1 }, yaw: 0.25 };
/// How far behind the body a foot is as it lifts: at a standstill, and more for each metre per second.
const TRAILING: (f32, f32) = (0.33, 0.17);
/// The most that the cadence rises to keep up with the body, as a share.
const MOST_HURRY: f32 = 0.5;
/// The least room between the ankles, sideways, when the feet are side by side and when a step apart.
const NARROWEST: (f32, f32) = (0.13, 0.09);
/// How far one foot may point towards the other, and away from it, in radians.
const TOE_IN_AND_OUT: (f32, f32) = (0.3, 1.3);
/// How far the hips are expected to come down for a landing, at most.
const HIP_DROP: f32 = 0.016;
/// The straightest that a knee is meant to land, in radians.
const LANDING_KNEE: f32 = 0.13;

/// What a step is planned from.
pub struct Plan<'a> {
    pub set: &'a ActionSet,
    pub root: &'a Root,
    pub motion: Motion,
    pub scale: f32,
    pub terrain: &'a Terrain,
    /// Of the ground under the root.
    pub slope: Vec2,
    /// The playback rate.
    pub rate: f32,
    /// Where the feet are in a stand.
    pub stance: [Place; 2],
    /// Whether feet aim for their places in that stance.
    pub stopping: bool,
}

impl Plan<'_> {
    /// Whether the step under way could end where its foot will stand.
    pub fn can_land_at_rest(&self) -> bool {
        let touchdown = self.root.predict(self.seconds_until(1.0));
        let rest = self.root.predict(AT_REST).relative_to(touchdown);
        rest.position.length() < BRAKING_STEP * self.scale && rest.yaw.magnitude() < 0.4
    }

    /// Until `steps` after this one began.
    fn seconds_until(&self, steps: f32) -> f32 {
        let cadence =
            stepping_mean(self.set, &self.motion.layers, |layer| self.set.clips[layer.clip].cadence);
        (steps - self.motion.step_share()) / (cadence * self.rate)
    }

    fn resting_spot(&self, side: Side) -> Place {
        self.root.predict(AT_REST) * self.stance[side as usize].scaled(self.scale)
    }

    /// The blend's spot for a foot, relative to the root.
    fn spot(&self, side: Side) -> Place {
        let mut spot = Place::default();
        for layer in &self.motion.layers {
            let own = self.set.clips[layer.clip].spots[side as usize];
            spot.position += own.position * (layer.weight * self.scale);
            spot.yaw += own.yaw * layer.weight;
        }
        // Feet go to the outside of a bank, and uphill, where the lower leg would otherwise not reach.
        let uphill =
            self.slope.dot(Vec2::from_yaw(self.root.place.yaw)) * ramp(self.root.velocity.value.z, 0.0, 0.7);
        spot.position += Vec2::new(0.85 * self.motion.lean.side, 0.3 * uphill) * self.scale;
        spot
    }

    /// Where the swinging foot should land, with the other on `support`.
    fn aim(&self, side: Side, support: Place, landing: &Landing) -> Place {
        let wanted = if self.stopping {
            self.resting_spot(side)
        } else {
            landing.root.mix(self.root.predict(self.seconds_until(2.0 + LIFT_OFF)), 0.5) * self.spot(side)
        };
        landing.within_reach(self.clear_of(side, wanted, support))
    }

    /// Keeps the legs from crossing and the feet from treading on each other.
    fn clear_of(&self, side: Side, wanted: Place, support: Place) -> Place {
        let splay = (wanted.yaw - support.yaw).wrapped() * side.sign();
        let splay = splay.within(-TOE_IN_AND_OUT.0, TOE_IN_AND_OUT.1);
        let ahead = Vec2::from_yaw(support.yaw + 0.5 * splay * side.sign());
        let (outwards, step) = (ahead.left() * side.sign(), wanted.position - support.position);
        let beside = ramp(step.dot(ahead).magnitude() / self.scale, 0.45, 0.2);
        let narrowest = (NARROWEST.1.mix(NARROWEST.0 + 0.15 * (-splay).at_least(0.0), beside)) * self.scale;
        let width = step.dot(outwards);
        Place {
            position: wanted.position + outwards * (soft_max(width, narrowest, 0.02) - width),
            yaw: (support.yaw + splay * side.sign()).wrapped(),
        }
    }

    /// The body as it will be when `side` touches down.
    fn landing(&self, side: Side) -> Landing<'_> {
        let mut key = Key::ZERO;
        for layer in self.motion.layers.iter().filter(|layer| layer.weight > 0.0) {
            let clip = &self.set.clips[layer.clip];
            let wait = if clip.kind.stands() { 0.0 } else { 1.0 - self.motion.step_share() };
            let (index, share) = clip.locate(layer.time + wait);
            key = key.plus(&clip.keys[index + usize::from(share > 0.5)], layer.weight);
        }
        let (key, leg) = (key.normalized(), &self.set.rig.leg);
        let pelvis = Transform { rotation: self.motion.lean.pelvis(key.pelvis.rotation), ..key.pelvis };
        let ankle = roll(&leg.foot, key.feet[side as usize].pitch) + Vec3::Y * leg.foot.ankle_height;
        Landing {
            root: self.root.predict(self.seconds_until(1.0)),
            hip: pelvis * leg.hip(side) * self.scale,
            ankle: ankle * self.scale,
            span: leg.span(LANDING_KNEE) * self.scale,
            terrain: self.terrain,
        }
    }
}

/// A leg at touchdown.
struct Landing<'a> {
    root: Place,
    /// Relative to the root.
    hip: Vec3,
    /// Relative to the foot's spot.
    ankle: Vec3,
    /// The most from one to the other.
    span: f32,
    terrain: &'a Terrain,
}

impl Landing<'_> {
    /// From the hip to the ankle of a foot on `spot`.
    fn leg(&self, spot: Place) -> Vec3 {
        let ankle = spot * self.ankle.flat();
        let ground = self.terrain.height(ankle) - self.terrain.height(self.root.position);
        (ankle - self.root * self.hip.flat()).at_height(ground + self.ankle.y - self.hip.y)
    }

    /// Shortens a step that the leg could not reach, as it cannot downhill.
    fn within_reach(&self, spot: Place) -> Place {
        let leg = self.leg(spot) + Vec3::Y * HIP_DROP;
        let (out, excess) = (leg.flat(), soft_max(leg.length() - self.span, 0.0, 0.005));
        // One Newton step, damped where the leg hangs straight down and no shorter step would help.
        let gain = ((out.length() + leg.y * self.terrain.slope(spot.position).dot(out.normalized()))
            / leg.length())
        .at_least(0.0);
        let pull = (1.15 * excess * gain / (gain * gain + 0.01)).at_most(0.6 * out.length());
        Place { position: spot.position - out.normalized() * pull, ..spot }
    }

    fn room(&self, spot: Place) -> f32 {
        headroom(Vec3::ZERO, self.leg(spot), self.span).within(-MOST_HIP_DROP, MOST_HIP_DROP)
    }
}

/// One spot for each foot, however many actions are fading.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footsteps {
    footings: [Footing; 2],
    swinging: Option<Side>,
    just_landed: bool,
    /// How fast the swinging foot's aim is moving, in x, yaw and z.
    drift: Vec3,
}

impl Footsteps {
    /// Feet as they would be had the root always gone as it does now.
    pub fn under(plan: &Plan) -> Self {
        let footing = |side: Side| {
            let touchdown = if side == plan.motion.support() { 0.0 } else { -1.0 };
            let middle = touchdown + 0.5 * (1.0 + LIFT_OFF);
            let spot = |steps: f32| {
                let gone = Place { position: plan.root.velocity.value * plan.seconds_until(steps), yaw: 0.0 };
                plan.root.place * gone * plan.spot(side)
            };
            Footing { from: spot(middle - 2.0), to: spot(middle) }
        };
        Self { footings: Side::BOTH.map(footing), ..Self::default() }
    }

    pub fn just_landed(&self) -> bool {
        self.just_landed
    }

    /// Whether a foot is, or is about to be, where it would stand once the root is still.
    pub fn rests(&self, plan: &Plan, side: Side) -> bool {
        let off = self.footings[side as usize].to.relative_to(plan.resting_spot(side));
        let allowed = STANCE_TOLERANCE.scaled(plan.scale);
        Vec2::new(off.position.x / allowed.position.x, off.position.z / allowed.position.z).length() < 1.0
            && off.yaw.magnitude() < allowed.yaw
    }

    /// What to multiply the cadence by so that the body does not leave a foot too far behind, as
    /// it would when it gathers speed faster than the step was planned for.
    pub fn hurry(&self, plan: &Plan) -> f32 {
        let left_behind = |side: Side, lift_off: f32| {
            let hip = plan.root.predict(plan.seconds_until(lift_off))
                * Vec2::new(plan.set.rig.leg.left_hip.x * plan.scale * side.sign(), 0.0);
            (self.footings[side as usize].to.position - hip).length() / plan.scale
        };
        let support = plan.motion.support();
        let mut behind = left_behind(support, 1.0 + LIFT_OFF);
        if plan.motion.swing(support.other()).is_none() {
            behind = left_behind(support.other(), LIFT_OFF).at_least(behind);
        }
        let usual = TRAILING.0 + TRAILING.1 * plan.root.goal_velocity.z.at_least(plan.root.velocity.value.z);
        1.0 + MOST_HURRY * ramp(behind / usual, 1.0, 1.45)
    }

    /// How far the foot that swings in this step has to go to where it will stand, at the rig's own size.
    pub fn last_stride(&self, plan: &Plan) -> f32 {
        let side = plan.motion.support().other();
        let Footing { from, to } = self.footings[side as usize];
        let left = if self.swinging == Some(side) { from } else { to };
        (plan.resting_spot(side).position - left.position).length() / plan.scale
    }

    /// The footings after one more tick, and the room that the hips will have at the next touchdown.
    pub fn advance(&mut self, plan: &Plan) -> ([Footing; 2], f32) {
        let side = plan.motion.support().other();
        let swing = plan.motion.swing(side);
        let was_swinging = std::mem::replace(&mut self.swinging, swing.map(|_| side));
        self.just_landed = was_swinging.is_some() && swing.is_none();
        let Some(swing) = swing else { return (self.footings, 0.0) };
        let landing = plan.landing(side);
        let aim = plan.aim(side, self.footings[side.other() as usize].to, &landing);
        let footing = &mut self.footings[side as usize];
        if was_swinging == Some(side) {
            // A change of plan moves the aim without a jerk, and not at all once the foot is nearly down.
            let miss = (aim.position - footing.to.position).at_height((aim.yaw - footing.to.yaw).wrapped());
            let mut change = Spring { value: Vec3::ZERO, velocity: self.drift };
            let moved = change.follow(miss, 0.1, DT) * ramp(swing, 0.9, 0.5);
            footing.to = Place {
                position: footing.to.position + moved.flat(),
                yaw: (footing.to.yaw + moved.y).wrapped(),
            };
            self.drift = change.velocity;
        } else {
            (*footing, self.drift) = (Footing { from: footing.to, to: aim }, Vec3::ZERO);
        }
        (self.footings, landing.room(self.footings[side as usize].to))
    }
}
