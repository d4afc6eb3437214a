//! Daniel Holden's run-time foot locking, for comparison.
//!
//! The toe joint is locked where a contact begins and released where it ends, each by cubic inertialization.
//! The leg is never longer than it was animated, and the hips stay where they are: the method would rather
//! slide a little than change the pose.

use super::body::{Animation, Body, FootState};
use crate::anim::ground::Ground;
use crate::anim::leg_ik::reach;
use crate::anim::rig::{LegPose, Side};
use crate::math::{DT, Inertializer, Quat, Real, Transform, Vec2, Vec3, decay};

// Metres between the toe's goal and its animation.
/// A lock begins only within this.
const LOCK_DISTANCE: f32 = 0.1;
/// A lock breaks beyond this.
const UNLOCK_DISTANCE: f32 = 0.25;
/// Seconds.
const BLEND_TIME: f32 = 0.15;
/// Metres before the limit at which the reach begins to give.
const SOFTENING: f32 = 0.005;
/// The pitch, in radians, from which a landing foot has its toe down.
const TOE_DOWN: f32 = -0.1;

#[derive(Clone, Debug, Default)]
pub struct ToeLock {
    toes: [Toe; 2],
}

/// Positions are in the world.
#[derive(Clone, Copy, Debug, Default)]
struct Toe {
    animated: Option<Vec3>,
    lock: Option<Vec3>,
    blend: Inertializer<Vec3>,
}

impl ToeLock {
    pub fn solve(&mut self, animation: &Animation, ground: &impl Ground) -> Body {
        let mut body = animation.body();
        let origin = animation.root.position.at_height(0.0);
        for (side, toe) in Side::BOTH.into_iter().zip(&mut self.toes) {
            let index = side as usize;
            let ball = animation.leg(side).ball.position;
            let floor = ground.height(ball.flat());
            let animated = ball + Vec3::Y * (floor - ground.height(Vec2::ZERO));
            // The toe is down from when the foot has rolled off its heel until it lifts.
            let contact = animation.is_down(side) && animation.tracks[index].pitch > TOE_DOWN;
            let goal =
                toe.advance(animated + origin, contact.then_some(floor + animation.shape.foot.ball_height));
            body.legs[index] = solve_chain(side, animation, goal - origin, ground);
            body.feet[index] = if toe.lock.is_some() { FootState::Toes } else { FootState::Free };
        }
        body
    }
}

impl Toe {
    /// The toe's goal. `contact` is the height to lock at, while the animation has the toe down.
    fn advance(&mut self, animated: Vec3, contact: Option<f32>) -> Vec3 {
        let velocity = (animated - self.animated.replace(animated).unwrap_or(animated)) / DT;
        self.blend.advance(DT);
        let goal = self.lock.unwrap_or(animated) + self.blend.offset();
        let apart = (goal - animated).length();
        match (self.lock, contact) {
            (None, Some(height)) if apart < LOCK_DISTANCE => {
                let lock = *self.lock.insert(animated.flat().at_height(height));
                self.blend.absorb(animated - lock, velocity, BLEND_TIME);
            }
            (Some(lock), _) if contact.is_none() || apart > UNLOCK_DISTANCE => {
                self.lock = None;
                self.blend.absorb(lock - animated, -velocity, BLEND_TIME);
            }
            _ => {}
        }
        goal
    }
}

/// Puts the ankle where the animated foot would have it, aims the foot at the toe's goal, and lifts the tip
/// out of the ground.
fn solve_chain(side: Side, animation: &Animation, toe: Vec3, ground: &impl Ground) -> LegPose {
    let (shape, foot, animated) = (&animation.shape, &animation.shape.foot, animation.leg(side));
    let above = |point: Vec3, height: f32| Vec3 {
        y: point.y.at_least(ground.height(point.flat()) + height),
        ..point
    };
    let toe = above(toe, foot.ball_height);
    let heel = above(toe + animated.ankle.position - animated.ball.position, foot.ankle_height);

    let way = heel - animated.hip.position;
    let firm = (animated.ankle.position - animated.hip.position).length() - SOFTENING;
    let beyond = (way.length() - firm).at_least(0.0);
    let position = animated.hip.position + way.capped(firm + SOFTENING * (1.0 - decay(beyond / SOFTENING)));
    let (pelvis, recorded) = (animation.turned_pelvis(), animation.legs[side as usize]);
    let reached =
        reach(shape, pelvis.rotation, animated.hip, Transform { position, ..animated.ankle }, recorded.toes);

    let mut pose = LegPose { ankle: recorded.ankle, ..reached };
    let leg = shape.points(side, pelvis, &pose);
    let aim = Quat::between(leg.ball.position - leg.ankle.position, toe - leg.ankle.position);
    pose.ankle = leg.knee.rotation.inverse() * aim * leg.ankle.rotation;

    let leg = shape.points(side, pelvis, &pose);
    let toes = leg.ankle.rotation.inverse() * (above(leg.tip, foot.ball_height) - leg.ball.position);
    LegPose { toes: toes.y.angle_with(toes.z), ..pose }
}
