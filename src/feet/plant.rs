//! Our own solver: a foot is held from touchdown, and rolls over its heel, ball and toe tip until push-off.
//!
//! A held foot is solved exactly. When its leg is too short for that, the heel lifts if the body has passed
//! the foot, and the hips come down if it has not.

use super::hips::Hips;
use super::hold::{FootGoal, Hold, TOES_UP};
use super::leg::{headroom, reach, within_reach};
use super::{Animation, Body, FootState, Ground};
use crate::math::{Quat, Real, Transform, Vec3, ramp, soft_max, soft_min};
use crate::rig::{LegShape, Side};

// Knee bends, in radians. Between these and a locked knee lies only a millimetre or two of leg.
/// The straightest that a knee ever is.
const STRAIGHTEST: f32 = 0.05;
/// The straightest that the hips aim to leave it.
const EASY: f32 = 0.13;
/// The most that a straight knee is made to bend in a tick.
const KNEE_RECOVERY: f32 = 0.12;
/// The most that the hips rise, in metres, to keep a short stride from crouching.
const MOST_HIP_RISE: f32 = 0.02;
/// The most that a heel lift adds to a leg's reach, as a share of its length.
const TIPTOE: f32 = 0.07;
/// Radians.
const STEEPEST_FOOT: f32 = 1.4;
/// Radians before that from which the foot holds back. A steep foot gains little reach by tipping further.
const STEEP_EASING: f32 = 0.55;

#[derive(Clone, Debug, Default)]
pub struct Plant {
    holds: Option<[Hold; 2]>,
    hips: Hips,
    /// As they were solved in the last tick.
    knees: Option<[f32; 2]>,
}

/// One leg in the course of a tick.
struct Leg {
    hip: Transform,
    /// The animation's.
    knee: f32,
    goal: FootGoal,
    swing: Option<f32>,
    /// How far the hip is ahead of the foot, as a share of the leg's length.
    passed: f32,
}

impl Plant {
    pub fn solve(&mut self, animation: &Animation, ground: &impl Ground) -> Body {
        let shape = &animation.shape;
        let holds = self.holds.get_or_insert_with(|| {
            [0, 1].map(|i| Hold::new(animation.footings[i], animation.swings[i].is_some()))
        });
        let mut legs = Side::BOTH
            .map(|side| Leg::new(side, animation, holds[side as usize].advance(side, animation, ground)));
        let rise = self.hips.follow(
            wanted_rise(shape, &legs, animation.landing_room),
            legs[0].ceiling(shape).at_most(legs[1].ceiling(shape)),
        );

        let pelvis = animation.turned_pelvis().rotation;
        let mut body = Body { hip_drop: -rise, ..animation.body() };
        body.pelvis.position.y += rise;
        for (index, leg) in legs.iter_mut().enumerate() {
            leg.hip.position.y += rise;
            let (mut straightest, mut softness) = (STRAIGHTEST, 0.0);
            match leg.swing {
                Some(swing) => {
                    let free = ramp(swing, 0.0, 0.2) * ramp(swing, 1.0, 0.75);
                    // A knee that was pulled straight after all takes its time over bending.
                    let least = self
                        .knees
                        .map_or(f32::MAX, |knees| knees[index] + KNEE_RECOVERY)
                        .at_most(leg.least_knee());
                    (straightest, softness) = (STRAIGHTEST.mix(EASY, free).at_least(least), 0.012 * free);
                }
                None => {
                    holds[index].note_heel_lift(leg.lift_heel(shape));
                    body.feet[index] = match leg.goal.pitch {
                        ..TOES_UP => FootState::Heel,
                        0.02.. => FootState::Toes,
                        _ => FootState::Flat,
                    };
                }
            }
            let FootGoal { ankle, toes, .. } = leg.goal;
            let position = within_reach(leg.hip.position, ankle.position, shape.span(straightest), softness);
            body.legs[index] = reach(shape, pelvis, leg.hip, Transform { position, ..ankle }, toes);
        }
        self.knees = Some(body.legs.map(|leg| leg.knee));
        body
    }
}

/// The rise of the hips that leaves the straighter knee under them as it was animated, and both feet within
/// reach.
fn wanted_rise(shape: &LegShape, legs: &[Leg; 2], landing_room: f32) -> f32 {
    let (mut carried, mut limit) = (0.0, MOST_HIP_RISE);
    for leg in legs {
        let room = |span: f32| headroom(leg.hip.position, leg.goal.ankle.position, span);
        let own = match leg.swing {
            // A swinging foot has more and more of a say, so the hips are down by the time that it lands.
            Some(swing) => MOST_HIP_RISE.mix(landing_room, ramp(swing, 0.1, 0.75)),
            None => {
                let under = ramp(leg.passed.magnitude(), 0.35, 0.1);
                carried = under.at_least(carried);
                let unbent = room(shape.span(leg.knee.at_least(EASY))).within(0.0, MOST_HIP_RISE);
                let in_reach = room(shape.span(EASY) + leg.tiptoe() * TIPTOE * shape.span(0.0));
                MOST_HIP_RISE.mix(unbent, under).at_most(in_reach)
            }
        };
        limit = soft_min(limit, own, 0.003);
    }
    limit.at_most(MOST_HIP_RISE * carried)
}

impl Leg {
    fn new(side: Side, animation: &Animation, goal: FootGoal) -> Self {
        let animated = animation.leg(side);
        // The knee goes most of the way round with the foot, or the ankle would take all the twist.
        let twist = (goal.ankle.rotation.yaw() - animated.ankle.rotation.yaw()).wrapped();
        let hip = Transform { rotation: Quat::from_yaw(0.7 * twist) * animated.hip.rotation, ..animated.hip };
        let ahead = (goal.base.rotation * Vec3::Z).flat();
        let passed = (hip.position - goal.base.position).flat().dot(ahead) / animation.shape.span(0.0);
        Self {
            hip,
            knee: animation.legs[side as usize].knee,
            goal,
            swing: animation.swings[side as usize],
            passed,
        }
    }

    /// From 0 to 1, how natural it would be to lift the heel further.
    fn tiptoe(&self) -> f32 {
        ramp(self.passed, 0.08, 0.4) * ramp(self.goal.pitch, TOES_UP, 0.0)
    }

    /// A trailing knee keeps most of its animated bend. Held straight, it would snap at the release.
    fn least_knee(&self) -> f32 {
        STRAIGHTEST.mix(soft_max(0.7 * self.knee, EASY, 0.2), self.tiptoe().sqrt())
    }

    /// The most that the hips can rise without pulling the foot off its spot or onto its toes too soon.
    fn ceiling(&self, shape: &LegShape) -> f32 {
        let span = shape.span(STRAIGHTEST) + self.tiptoe() * 2.0 * TIPTOE * shape.span(0.0);
        self.swing.map_or_else(|| headroom(self.hip.position, self.goal.ankle.position, span), |_| f32::MAX)
    }

    /// Tips a held foot further onto its toes, until its leg reaches. Returns the pitch that this adds.
    fn lift_heel(&mut self, shape: &LegShape) -> f32 {
        let (FootGoal { base, pitch: animated, .. }, tiptoe) = (self.goal, self.tiptoe());
        if animated < TOES_UP {
            return 0.0;
        }
        let span_at = |pitch: f32| {
            (FootGoal::rolled(&shape.foot, base, pitch).ankle.position - self.hip.position).length()
        };
        let limit = shape.span(self.least_knee());
        let goal = soft_min(span_at(animated), limit, 0.006 * tiptoe);
        let mut pitch = animated;
        for _ in 0..3 {
            let span = span_at(pitch);
            // The floor on the gain stops a foot that can reach no farther from tipping over in the attempt.
            let gain = ((span - span_at(pitch + 0.05)) / 0.05).at_least(0.5 * shape.foot.arch);
            pitch = (pitch + (span - goal) / gain).within(animated, STEEPEST_FOOT + STEEP_EASING);
        }
        let pitch = soft_min(pitch, STEEPEST_FOOT, STEEP_EASING).at_least(animated);
        self.goal = FootGoal::rolled(&shape.foot, base, pitch);
        pitch - animated
    }
}
