//! All that is measured of a walker's legs in one frame. A pack of walkers is taken at once.

use super::foot::{Leg, Travel};
use crate::anim::feet::Body;
use crate::anim::{Ground, LegPoints, LegShape, Side};
use crate::frame::Motion;
use crate::math::{DT, Lanes, Quat, Real, Transform, Vec3, enter, lanewise};
use crate::stage::Stage;

lanewise! {
    pub struct Moment<R = f32> {
        pub legs: [Leg<R>; 2],
        /// How far planting moved each ankle, and turned each hip, knee, ankle and ball.
        corrections: [Vec3<R>; 2],
        pub angle_changes: [[R; 4]; 2],
        /// How far each leg is longer than its bones, and the sine by which its knee bends backwards.
        pub stretches: [R; 2],
        pub backwards: [R; 2],
        /// How far the left ankle is to the left of the right one.
        pub width: R,
        pub hip_drop: R,
        pub dangle: R,
        /// As in [`Motion`].
        pub flights: [R; 2],
    }

    /// From one moment to the next.
    pub struct Change<R = f32> {
        pub travels: [Travel<R>; 2],
        /// The speed at which planting moves each ankle.
        pub corrections: [R; 2],
    }
}

impl<R: Real> Moment<R> {
    /// Of the final `body`, and the same `before` planting.
    #[inline(always)]
    pub fn new(
        shape: &LegShape<R>,
        motion: &Motion<R>,
        [body, before]: [&Body<R>; 2],
        ground: &impl Fn(Vec3<R>) -> R,
    ) -> Self {
        let mut now =
            Self { hip_drop: body.hip_drop, dangle: motion.dangle, flights: motion.flights, ..Self::zero() };
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let leg = Leg::new(&joints(shape, motion, body, side), &shape.foot, motion.root.position, ground);
            now.corrections[index] = leg.ankle() - joints(shape, motion, before, side).ankle.position;
            (now.legs[index], now.stretches[index]) = (leg, leg.length - shape.thigh - shape.shin);
            let (pose, animated) = (&body.legs[index], &before.legs[index]);
            now.angle_changes[index] = [
                pose.hip.angle_to(animated.hip),
                (pose.knee - animated.knee).magnitude(),
                pose.ankle.angle_to(animated.ankle),
                (pose.toes - animated.toes).magnitude(),
            ];
        }
        let [left, right] = &now.legs;
        let across = (left.hip - right.hip).normalized();
        now.width = (left.ankle() - right.ankle()).dot(across);
        now.backwards = [-left.hinge.dot(across), -right.hinge.dot(across)];
        now
    }

    #[inline(always)]
    pub fn change_to(&self, next: &Self) -> Change<R> {
        let mut change = Change::zero();
        for side in 0..2 {
            change.travels[side] = self.legs[side].travel_to(&next.legs[side]);
            change.corrections[side] = (next.corrections[side] - self.corrections[side]).length() / DT;
        }
        change
    }
}

/// With the world's axes, from under the root.
#[inline(always)]
fn joints<R: Real>(shape: &LegShape<R>, motion: &Motion<R>, body: &Body<R>, side: Side) -> LegPoints<R> {
    let facing = Transform { position: Vec3::zero(), rotation: Quat::from_yaw(motion.root.yaw) };
    shape.points(side, facing * body.pelvis, &body.legs[side as usize])
}

/// The height of the real faces under a point. Beyond them it is a metre down.
pub fn ground<R: Real>(stage: &Stage) -> impl Fn(Vec3<R>) -> R {
    |point| {
        enter!(R, {
            if stage.venue.is_none() {
                return stage.terrain.height(point.flat());
            }
            let points = point.spread();
            R::from_fn(|lane| stage.ground_under(points[lane]).unwrap_or(points[lane].y - 1.0))
        })
    }
}
