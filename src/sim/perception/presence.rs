//! What others can see of a walker: where it is, and where it could stop.

use std::f32::consts::TAU;

use crate::math::{Mask, Real, Vec2, lanewise};
use crate::sim::root::Root;
use crate::stage::Girth;

/// The share of the braking time for which a turn still bends the path.
const BENDING: f32 = 0.4;
/// How far one who goes first in a crush counts on turned shoulders to get by.
const SLIPPING: f32 = 0.97;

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

    /// The metres between the roots at which it touches an `other` who is in a unit `direction`.
    #[inline(always)]
    pub fn touching(&self, other: &Self, direction: Vec2<R>) -> R {
        self.claim.girth.towards(self.heading, direction)
            + other.claim.girth.towards(other.heading, direction)
    }
}

lanewise! {
    /// What others can tell of a walker's purpose.
    #[derive(Default)]
    pub struct Claim<R = f32> {
        /// The direction in which it means to go, or zero if it means to stand.
        pub aim: Vec2<R>,
        /// Which of the stage's routes it follows, counted from 1, or else zero.
        route: R,
        /// Its right of way, or one that was passed on to it. The lowest goes first.
        pub rank: R,
        /// See [`Claim::urge`]. It is a yaw and a full turn, or zero, so that a presence fills one cache line.
        urge: R,
        pub girth: Girth<R>,
    }

    /// The room that a walker asks for just now.
    pub struct Berth<R = f32> {
        /// The metres that it keeps from other roots, unless the bodies need more, and from surfaces.
        pub space: R,
        pub margin: R,
        /// The seconds that it leaves to the one in front.
        pub time_gap: R,
        /// From 0, at ease, to 1, in a jam.
        pub crush: R,
        /// From 0 to 1: how far it is in a gap that has room for only one.
        pub narrows: R,
        /// From 0 to 1: how far it counts on those whom it outranks to get out of its way.
        pub insistence: R,
    }
}

impl<R: Real> Berth<R> {
    /// The metres that `me` keeps from the root of an `other` in a unit `direction`.
    #[inline(always)]
    pub fn spacing(&self, me: &Presence<R>, other: &Presence<R>, direction: Vec2<R>) -> R {
        let slipping = me.claim.rank.below(other.claim.rank).only(self.crush * SLIPPING);
        let sideways = me.claim.girth.depth + other.claim.girth.depth;
        self.space.at_least(me.touching(other, direction).mix(sideways, slipping))
    }
}

impl Claim {
    pub fn new(aim: Vec2, route: Option<usize>, rank: f32, girth: Girth) -> Self {
        Self { aim, route: route.map_or(0.0, |route| route as f32 + 1.0), rank, urge: 0.0, girth }
    }

    pub fn route(&self) -> Option<usize> {
        (self.route as usize).checked_sub(1)
    }

    /// The direction in which others must make way for it, if they must.
    pub fn urge(&self) -> Option<Vec2> {
        (self.urge > 0.0).then(|| Vec2::from_yaw(self.urge - TAU))
    }

    pub fn urging(self, direction: Option<Vec2>) -> Self {
        Self { urge: direction.map_or(0.0, |direction| direction.yaw() + TAU), ..self }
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
