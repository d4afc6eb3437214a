//! Our own solver: a foot is held from touchdown, and rolls over its heel, ball and toe tip until push-off.
//!
//! A held foot is solved exactly. When its leg is too short for that, the heel lifts if the body has passed
//! the foot, and the hips come down if it has not.

use super::body::{Animation, Body, FootState};
use super::foothold::Foothold;
use super::goal::FootGoal;
use super::heel::Stretch;
use super::hips::Hips;
use super::hold::{Hold, TOES_UP, for_feet, goals, planned_goals};
use crate::anim::ground::Ground;
use crate::anim::leg_ik::{EASY_KNEE, headroom, reach, within_reach};
use crate::anim::rig::{LegShape, Side};
use crate::math::{
    Lanes, Mask, Quat, Real, Transform, Vec2, Vec3, Whole, inlined, lanewise, ramp, soft_max, soft_min,
};
use std::f32::consts::PI;

// Knee bends, in radians.
/// The straightest that a knee ever is.
const STRAIGHTEST: f32 = 0.05;
/// The most that a straight knee is made to bend in a tick.
const KNEE_RECOVERY: f32 = 0.12;
/// The most that one turns in a tick, from lifting off to landing.
const KNEE_GIVE: f32 = 0.33;
/// The most that the hips rise, in metres, to keep a short stride from crouching.
const MOST_HIP_RISE: f32 = 0.02;
/// The most that a heel lift adds to a leg's reach, as a share of its length.
const TIPTOE: f32 = 0.07;
/// The shares of a swing between which the foot may fall short of its goal.
const FREE: (f32, f32) = (0.2, 0.75);
/// Metres over which a leg eases into its reach: in a swing, and behind the body.
const SOFT_REACH: (f32, f32) = (0.012, 0.006);
/// The shares of a swing over which the hips get ready for its end.
const LANDING: (f32, f32) = (0.1, 0.75);
/// Metres over which the say in their height goes from one leg to the other.
const HANDING_OVER: f32 = 0.003;
/// Leg lengths between hip and foot at which the foot begins to be under the body, and is so.
const UNDER: (f32, f32) = (0.35, 0.1);
/// The same for behind it.
const BEHIND: (f32, f32) = (0.08, 0.4);
/// And from which a walker's, and a runner's, is so far ahead that lifting its heel would only take it further away.
const AHEAD: (f32, f32) = (0.35, 0.15);
/// The most radians that it lifts for each leg length that it is nearer than that.
const HEEL_ROOM: f32 = 10.0;
/// The share of a foot's twist that its knee follows.
const KNEE_TWIST: f32 = 0.7;
/// The share of its animated bend that a trailing knee keeps, and the radians over which that eases in.
const TRAILING_KNEE: (f32, f32) = (0.7, 0.2);
/// The most metres further that the pelvis hangs back in a tick, and the share of its lag that is left after one.
const LAG: (f32, f32) = (0.01, 0.9);
/// The pitch, in radians, from which a foot stands on its toes.
const HEEL_UP: f32 = 0.02;

lanewise! {
    pub struct Plant<R: Lanes = f32> {
        holds: [Hold<R>; 2],
        hips: Hips<R>,
        /// How far the pelvis hangs back from its animated place, for a foot that it has left behind.
        lag: Vec2<R>,
        /// As they were solved in the last tick.
        knees: [R; 2],
    }
}

impl Default for Plant {
    fn default() -> Self {
        Self { holds: Lanes::zero(), hips: Hips::default(), lag: Vec2::ZERO, knees: [f32::MAX; 2] }
    }
}

/// One leg in the course of a tick.
pub struct Leg<R: Real> {
    hip: Transform<R>,
    /// The animation's.
    knee: R,
    goal: FootGoal<R>,
    down: R::Mask,
    swing: R,
    /// How far the hip is ahead of the foot, as a share of the leg's length.
    passed: R,
    /// From 0 to 1, how natural it would be to lift the heel further.
    tiptoe: R,
    /// A trailing knee keeps most of its animated bend. Held straight, it would snap at the release.
    least_knee: R,
}

impl<R: Real> Plant<R> {
    /// The three parts in turn.
    pub fn solve(&mut self, animation: &Animation<R>, ground: &impl Ground<R>) -> Body<R> {
        let feet = self.place_feet(animation, ground);
        let legs = self.fit_legs(animation, &feet);
        self.bend_knees(animation, &legs)
    }

    /// Where the feet would be if any leg could reach them.
    #[inline(always)]
    pub fn place_feet(&mut self, animation: &Animation<R>, ground: &impl Ground<R>) -> [FootGoal<R>; 2] {
        goals(&mut self.holds, animation, &animation.nearby(ground))
    }

    /// The same on ground with edges.
    #[inline(always)]
    pub fn place_feet_on(
        &mut self,
        animation: &Animation<R>,
        footholds: &[Foothold<R>; 2],
    ) -> [FootGoal<R>; 2] {
        planned_goals(&mut self.holds, animation, footholds)
    }

    /// Moves the hips and lifts the heels until they can.
    #[inline(always)]
    pub fn fit_legs(&mut self, animation: &Animation<R>, feet: &[FootGoal<R>; 2]) -> [Leg<R>; 2] {
        let [mut left, mut right] = *feet;
        if animation.dangle.above(0.0).any() {
            for goal in [&mut left, &mut right] {
                goal.base.position.y = goal.base.position.y + animation.dangle;
                goal.ankle.position.y = goal.ankle.position.y + animation.dangle;
            }
        }
        let (shape, pelvis) = (&animation.shape, animation.turned_pelvis());
        let mut legs =
            [Leg::new(Side::Left, animation, pelvis, left), Leg::new(Side::Right, animation, pelvis, right)];
        let mut floor = R::from(f32::MIN);
        if animation.landing_knee.above(0.0).any() {
            floor = legs[0].floor(shape, self.knees[0]).at_least(legs[1].floor(shape, self.knees[1]));
            floor = animation.landing_knee.above(0.0).either(floor, f32::MIN);
        }
        let rise = self.hips.follow(
            wanted_rise(shape, &legs, animation.landing_room),
            floor,
            legs[0].ceiling(shape).at_most(legs[1].ceiling(shape)),
        );
        self.lag = self.lag.dot(self.lag).above(1e-10).only(self.lag * R::from(LAG.1));
        for leg in &mut legs {
            leg.hip.position += self.lag.at_height(rise);
        }
        let ahead = animation.landing_knee.equals(0.0).either(AHEAD.0, AHEAD.1);
        let (stretches, mut goals) =
            ([legs[0].stretch(shape, ahead), legs[1].stretch(shape, ahead)], [left, right]);
        let lifts = inlined!(|side: usize| legs[side].down & stretches[side].is_too_far());
        let lifting = [lifts(0), lifts(1)];
        for_feet(
            lifting,
            &stretches,
            &mut goals,
            inlined!(|stretch: Stretch<R>| stretch.lift_heel(&shape.foot)),
        );
        for (index, leg) in legs.iter_mut().enumerate() {
            self.holds[index].finish(leg.down, goals[index].pitch - leg.goal.pitch);
            leg.goal = goals[index];
        }
        if (lifting[0] | lifting[1]).any() {
            self.hang_back(shape, lifting, &mut legs);
        }
        legs
    }

    /// Holds the pelvis back where a foot that is `on_tiptoe` is still out of reach, as it is in a lurch.
    #[inline(always)]
    fn hang_back(&mut self, shape: &LegShape<R>, on_tiptoe: [R::Mask; 2], legs: &mut [Leg<R>; 2]) {
        let (span, before) = (shape.span(STRAIGHTEST.into()), self.lag);
        for (leg, on_tiptoe) in legs.iter().zip(on_tiptoe) {
            let way = leg.goal.ankle.position - leg.hip.position;
            let is_short = on_tiptoe & way.dot(way).above(span * span) & leg.tiptoe.above(0.0);
            if is_short.any() {
                let beyond =
                    way.flat() - way.flat().capped((span * span - way.y * way.y).at_least(0.0).sqrt());
                self.lag = is_short.pick(self.lag + beyond.capped(LAG.0.into()), self.lag);
            }
        }
        legs.iter_mut().for_each(inlined!(
            |leg: &mut Leg<R>| leg.hip.position += (self.lag - before).at_height(R::zero())
        ));
    }

    #[inline(always)]
    pub fn bend_knees(&mut self, animation: &Animation<R>, legs: &[Leg<R>; 2]) -> Body<R> {
        let (shape, pelvis, rise) = (&animation.shape, animation.turned_pelvis(), self.hips.rise());
        let mut body = Body { hip_drop: -rise, ..animation.body() };
        body.pelvis.position.y = body.pelvis.position.y + rise;
        let lags = !self.lag.is_zero();
        if lags.any() {
            body.pelvis.position += lags.only(self.lag.turned(-animation.root.yaw)).at_height(R::zero());
        }
        for (index, leg) in legs.iter().enumerate() {
            body.feet[index] = (!animation.dangle.above(0.0)).only(leg.state()).to_whole::<FootState>();

            let free = ramp(leg.swing, 0.0, FREE.0) * ramp(leg.swing, 1.0, FREE.1);
            // A knee that was pulled straight after all takes its time over bending.
            let least = leg.least_knee.at_least(animation.landing_knee);
            let recovered = (!leg.down).only((self.knees[index] + KNEE_RECOVERY).at_most(least));
            let limit = shape.span(R::from(STRAIGHTEST).mix(EASY_KNEE.into(), free).at_least(recovered));
            let FootGoal { ankle, toes, .. } = leg.goal;
            let mut position = within_reach(leg.hip.position, ankle.position, limit, free * SOFT_REACH.0);
            for attempt in 0..2 {
                let (goal, before) = (Transform { position, ..ankle }, self.knees[index]);
                body.legs[index] = reach(shape, pelvis.rotation, leg.hip, goal, toes);
                let turned = body.legs[index].knee - before;
                let lands = leg.passed.below(BEHIND.0) & turned.below(0.0);
                let whips = before.below(PI) & turned.magnitude().above(KNEE_GIVE) & (!leg.down | lands);
                if attempt > 0 || !whips.any() {
                    break;
                }
                position = whips.pick(leg.eased(shape, position, before), position);
            }
            self.knees[index] = body.legs[index].knee;
        }
        body
    }
}

/// The rise of the hips that leaves the straighter knee under them as it was animated, and both feet within
/// reach.
#[inline(always)]
fn wanted_rise<R: Real>(shape: &LegShape<R>, legs: &[Leg<R>; 2], landing_room: R) -> R {
    let most = R::from(MOST_HIP_RISE);
    let (mut carried, mut limit) = (R::zero(), most);
    for leg in legs {
        // A swinging foot has more and more of a say, so the hips are down by the time that it lands.
        let landing = most.mix(landing_room, ramp(leg.swing, LANDING.0, LANDING.1));
        let under = leg.down.only(ramp(leg.passed.magnitude(), UNDER.0, UNDER.1));
        let unbent = leg.headroom(shape.span(leg.knee.at_least(EASY_KNEE))).within(0.0, most);
        let in_reach = leg.headroom(shape.span(EASY_KNEE.into()) + leg.tiptoe * TIPTOE * shape.length());
        let own = leg.down.either(most.mix(unbent, under).at_most(in_reach), landing);
        (carried, limit) = (under.at_least(carried), soft_min(limit, own, HANDING_OVER.into()));
    }
    limit.at_most(most * carried)
}

impl<R: Real> Leg<R> {
    #[inline(always)]
    fn new(side: Side, animation: &Animation<R>, pelvis: Transform<R>, goal: FootGoal<R>) -> Self {
        let (shape, pose) = (&animation.shape, &animation.legs[side as usize]);
        let animated = shape.points(side, pelvis, pose);
        // The knee goes most of the way round with the foot, or the ankle would take all the twist.
        let twist = goal.ankle.rotation.heading().seen_along(animated.ankle.rotation.heading()).yaw();
        let hip = Transform {
            rotation: Quat::from_yaw(twist * KNEE_TWIST) * animated.hip.rotation,
            ..animated.hip
        };
        let ahead = (goal.base.rotation * Vec3::splat(Vec3::Z)).flat();
        let passed = (hip.position - goal.base.position).flat().dot(ahead) / shape.length();
        let tiptoe = ramp(passed, BEHIND.0, BEHIND.1) * ramp(goal.pitch, TOES_UP, 0.0);
        let (down, swing) = (animation.is_down(side), animation.swings[side as usize]);
        let least_knee = R::from(STRAIGHTEST).mix(
            soft_max(pose.knee * TRAILING_KNEE.0, EASY_KNEE.into(), TRAILING_KNEE.1.into()),
            tiptoe.sqrt(),
        );
        Self { hip, knee: pose.knee, goal, down, swing, passed, tiptoe, least_knee }
    }

    /// The number of its [`FootState`].
    #[inline(always)]
    fn state(&self) -> R {
        let forward =
            self.goal.pitch.below(HEEL_UP).either(FootState::Flat.number(), FootState::Toes.number());
        let held = self.goal.pitch.below(TOES_UP).either(FootState::Heel.number(), forward);
        self.down.either(held, FootState::Free.number())
    }

    #[inline(always)]
    fn headroom(&self, span: R) -> R {
        headroom(self.hip.position, self.goal.ankle.position, span)
    }

    /// The least that they can, if the leg that a runner has landed on is not to buckle from the `knee` of the last
    /// tick.
    #[inline(always)]
    fn floor(&self, shape: &LegShape<R>, knee: R) -> R {
        let span = shape.span((knee + KNEE_GIVE).at_most(PI));
        (self.down & self.passed.below(0.0)).either(self.headroom(span), f32::MIN)
    }

    /// The nearest to an `ankle` that a swinging leg can put it without whipping from that `knee`.
    #[inline(always)]
    fn eased(&self, shape: &LegShape<R>, ankle: Vec3<R>, knee: R) -> Vec3<R> {
        let (way, least) = (ankle - self.hip.position, shape.span((knee + KNEE_GIVE).at_most(PI)));
        let (span, most) = (way.length(), shape.span((knee - KNEE_GIVE).within(0.0, PI)));
        ankle + way * (span.within(least, most) / span - 1.0)
    }

    /// The most that the hips can rise without pulling the foot off its spot or onto its toes too soon.
    #[inline(always)]
    fn ceiling(&self, shape: &LegShape<R>) -> R {
        let span = shape.span(STRAIGHTEST.into()) + self.tiptoe * (2.0 * TIPTOE) * shape.length();
        self.down.either(self.headroom(span), f32::MAX)
    }

    #[inline(always)]
    fn stretch(&self, shape: &LegShape<R>, ahead: R) -> Stretch<R> {
        let FootGoal { base, pitch, ankle, rocker, .. } = self.goal;
        let (hip, span) = (self.hip.position, (ankle.position - self.hip.position).length());
        Stretch {
            base,
            pitch,
            rocker,
            hip,
            span,
            room: (self.passed + ahead) * HEEL_ROOM,
            allowed: soft_min(span, shape.span(self.least_knee), self.tiptoe * SOFT_REACH.1),
        }
    }
}
