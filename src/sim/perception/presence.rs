//! What others can see of a walker: where it is, and where it could stop.

use crate::math::{Mask, Real, Vec2, lanewise};
use crate::sim::root::Root;

/// The share of the braking time for which a turn still bends the path.
const BENDING: f32 = 0.4;

lanewise! {
    #[derive(Default)]
    pub struct Presence<R = f32> {
        pub position: Vec2<R>,
        pub storey: R,
        pub heading: Vec2<R>,
        pub velocity: Vec2<R>,
        /// From its position to where it would come to rest if it were told to stop now.
        pub braking: Vec2<R>,
        pub claim: Claim<R>,
    }
}

impl<R: Real> Presence<R> {
    #[inline(always)]
    pub fn of(root: &Root<R>, claim: Claim<R>) -> Self {
        // A turn that is under way bends the path.
        let (time, straight) = (root.braking_time(), root.braking());
        let braking = straight + straight.left() * (root.turn_rate.value * time * BENDING);
        let (position, heading) = (root.place.position, Vec2::from_yaw(root.place.yaw));
        Self {
            position,
            storey: root.storey,
            heading,
            velocity: root.velocity.value.along(heading),
            braking: braking.along(heading),
            claim,
        }
    }

    /// Where it would come to rest.
    #[inline(always)]
    pub fn end(&self) -> Vec2<R> {
        self.position + self.braking
    }
}

lanewise! {
    /// What others can tell of a walker's purpose.
    #[derive(Default)]
    pub struct Claim<R = f32> {
        /// The direction in which it means to go, or zero if it means to stand.
        pub aim: Vec2<R>,
        /// Which of the stage's routes it follows, counted from 1, or else zero.
        pub route: R,
        /// Its right of way, or one that was passed on to it. The lowest goes first.
        pub rank: R,
        /// The direction in which others must make way for it, or zero.
        pub urge: Vec2<R>,
    }
}

impl<R: Real> Claim<R> {
    /// From -1, if they go against each other, to 1, if they go together. Those who close in on one door from
    /// either side go together.
    #[inline(always)]
    pub fn likeness(&self, other: &Self) -> R {
        (self.route.above(0.0) & self.route.equals(other.route)).either(1.0, self.aim.dot(other.aim))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Place;

    #[test]
    fn a_root_that_is_told_to_stop_rests_where_others_expected() {
        let mut root = Root::new(Place::default(), 0.5);
        (root.goal_velocity.z, root.goal_turn_rate) = (1.4, 0.7);
        (0..40).for_each(|_| root.advance());
        let seen = Presence::of(&root, Claim::default());
        (root.goal_velocity, root.goal_turn_rate) = (Vec2::ZERO, 0.0);
        (0..300).for_each(|_| root.advance());
        let error = (seen.end() - root.place.position).length();
        assert!(error < 0.04, "{error}");
    }
}
