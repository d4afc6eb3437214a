//! Where the root will be at the moments of a step, and once it is still.

use crate::anim::LIFT_OFF;
use crate::anim::Step;
use crate::math::{Place, Real};
use crate::sim::root::Root;

/// Seconds after which a halting root is as good as still.
const AT_REST: f32 = 4.0;
/// The farthest ahead of the body that a braking step lands, in metres for a walker of the rig's own size.
const BRAKING_STEP: f32 = 0.3;
/// The most that the body still has to turn then, in radians.
const BRAKING_TURN: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct Forecast<'a, R: Real = f32> {
    pub root: &'a Root<R>,
    pub scale: R,
    pub step: Step<R>,
    /// Steps per second.
    pub cadence: R,
    /// Seconds beyond what that gives: until the free foot lands, and for its stance then.
    pub delays: [R; 2],
    /// Where the feet are in a stand.
    pub stance: [Place<R>; 2],
}

impl<R: Real> Forecast<'_, R> {
    /// Until `steps` after this one began, at an even cadence.
    #[inline(always)]
    pub fn seconds_until(&self, steps: impl Into<R>) -> R {
        (steps.into() - self.step.share) / self.cadence
    }

    #[inline(always)]
    pub fn root_after(&self, steps: impl Into<R>) -> Place<R> {
        self.root.predict(self.seconds_until(steps))
    }

    /// The root as the free foot lands.
    #[inline(always)]
    pub fn root_at_touchdown(&self) -> Place<R> {
        self.root.predict(self.seconds_until(1.0) + self.delays[0])
    }

    /// And as that foot lifts again, with so much `flight`.
    #[inline(always)]
    pub fn root_at_lift_off(&self, flight: R) -> Place<R> {
        self.root.predict(self.seconds_until(-flight + (2.0 + LIFT_OFF)) + self.delays[0] + self.delays[1])
    }

    /// Where the free foot and the supporting one will stand.
    #[inline(always)]
    pub fn resting_spots(&self) -> [Place<R>; 2] {
        let ([free, support], rest) = (self.step.arrange(self.stance), self.root.predict(AT_REST.into()));
        [rest * free.scaled(self.scale), rest * support.scaled(self.scale)]
    }
}

impl Forecast<'_> {
    /// Whether the step under way could end where its foot will stand.
    pub fn can_land_at_rest(&self) -> bool {
        let rest = self.root.predict(AT_REST).relative_to(self.root_after(1.0));
        rest.position.length() < BRAKING_STEP * self.scale && rest.yaw.magnitude() < BRAKING_TURN
    }
}
