//! Going over from one plan to another, with the foot on its way already.

use crate::anim::feet::Foothold;
use crate::math::{Lanes, Place, Real, ramp};

/// The share of a swing that it takes, and that by which it is done.
const CHANGING: (f32, f32) = (0.5, 0.95);

/// Where a foot was bound.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The share of its swing at which it was given a new plan.
    pub since: f32,
    pub spot: Place,
    pub foothold: Foothold,
}

impl Change {
    /// How much of the new plan holds at a `swing`.
    pub fn share(change: Option<Self>, swing: f32) -> f32 {
        change.map_or(1.0, |Self { since, .. }| ramp(swing, since, (since + CHANGING.0).at_most(CHANGING.1)))
    }

    /// Where it is bound then, on its way to a new `spot` and `foothold`.
    pub fn blend(change: Option<Self>, swing: f32, spot: Place, foothold: Foothold) -> (Place, Foothold) {
        let Some(mut old) = change else { return (spot, foothold) };
        let share = Self::share(change, swing);
        for (old, &new) in old.foothold.numbers_mut().iter_mut().zip(foothold.numbers()) {
            *old = old.mix(new, share);
        }
        (old.spot.mix(spot, share), old.foothold)
    }
}
