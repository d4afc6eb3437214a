//! Where each foot is in its own cycle.

use super::clip::LIFT_OFF;
use super::rig::Side;
use crate::math::{Lanes, Mask, Real, inlined};

/// Radians for each step of flight.
const RUNNERS_KNEE: f32 = 0.6;

/// The step that is under way. The supporting foot landed as it began, and the free foot lands as it ends.
#[derive(Clone, Copy)]
pub struct Step<R: Real = f32> {
    /// How much of it is done.
    pub share: R,
    pub left_is_free: R::Mask,
    /// Of the free foot and the supporting one: see [`Clip::flight`](crate::anim::clip::Clip::flight).
    pub flights: [R; 2],
}

impl<R: Real> Step<R> {
    /// The left foot touches down at a `phase` of 0, and the right at 1. `flights` are left first.
    #[inline(always)]
    pub fn at(phase: R, flights: [R; 2]) -> Self {
        let steps = phase.within(0.0, 2.0).whole_part();
        let step = Self { share: phase - steps, left_is_free: steps.equals(1.0), flights };
        Self { flights: step.arrange(flights), ..step }
    }

    /// The one after it, which has yet to begin. In a run its free foot lifts before then.
    #[inline(always)]
    pub fn next(&self) -> Self {
        let [free, support] = self.flights;
        Self { share: self.share - 1.0, left_is_free: !self.left_is_free, flights: [support, free] }
    }

    /// The share at which the free foot lifts.
    #[inline(always)]
    pub fn lift_off(&self) -> R {
        -self.flights[0] + LIFT_OFF
    }

    /// How far the free foot is through its swing, up to 1. It is 0 until the foot lifts.
    #[inline(always)]
    pub fn swing(&self) -> R {
        ((self.share - self.lift_off()) / (-self.lift_off() + 1.0)).at_least(0.0)
    }

    /// The same for the left foot and the right.
    #[inline(always)]
    pub fn swings(&self) -> [R; 2] {
        self.arrange([self.swing(), self.next().swing()])
    }

    /// How many steps ahead of its clip's time the track of each foot is read, so that tracks lift together however
    /// early their clips do.
    #[inline(always)]
    pub fn leads(&self) -> [R; 2] {
        let lead = inlined!(|step: Self| {
            let stood = (step.share + 1.0) / (step.lift_off() + 1.0);
            step.flights[0] * stood.at_most(-step.swing() + 1.0)
        });
        self.arrange([lead(*self), lead(self.next())])
    }

    /// The least bend of a knee as its foot lands, in radians. A runner falls onto the leg, and a straight knee would
    /// snap.
    #[inline(always)]
    pub fn landing_knee(&self) -> R {
        self.flights[0].at_least(self.flights[1]) * RUNNERS_KNEE
    }

    /// Turns left and right into free and supporting, and back again.
    #[inline(always)]
    pub fn arrange<T: Lanes<Real = R>>(&self, [one, other]: [T; 2]) -> [T; 2] {
        [self.left_is_free.pick(one, other), self.left_is_free.pick(other, one)]
    }

    /// The sign of X on the free side.
    #[inline(always)]
    pub fn free_sign(&self) -> R {
        self.left_is_free.either(Side::Left.sign(), Side::Right.sign())
    }
}

impl Step {
    pub fn support(&self) -> Side {
        if self.left_is_free { Side::Right } else { Side::Left }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_track_is_read_at_the_same_point_of_its_swing_however_early_the_foot_lifts(
            phase in 0f32..2.0, flight in 0f32..0.75,
        ) {
            let step = Step::at(phase, [flight, 0.0]);
            let as_a_walk = Step::at(phase + step.leads()[0], [0.0; 2]);
            prop_assert!((step.swings()[0] - as_a_walk.swings()[0]).abs() < 1e-5);
            prop_assert_eq!(step.swings()[0] > 0.0, phase > 1.0 + LIFT_OFF - flight);
            prop_assert_eq!(step.leads()[1], 0.0);
        }
    }
}
