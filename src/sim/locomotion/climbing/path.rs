//! The height of the pelvis's own path: the ground of the supporting foot, less what the other foot needs.

use crate::anim::{Ground, Plane, Step};
use crate::math::{DT, Real, Spring, Vec2, ramp};

/// Seconds: of the height, and of beginning and ceasing to step.
const HALF_LIVES: (f32, f32) = (0.035, 0.08);
// The shares of a step below are early by that spring's lag.
/// Those over which the body rises on to the upper tread, and over which it comes down to the lower.
const RISING: (f32, f32) = (-0.2, 0.88);
const SINKING: (f32, f32) = (0.12, 0.9);
/// The share of a step's rise that a runner makes before landing.
const LEAP: f32 = 0.5;
/// Metres that the landing leg has to spare on the way down.
const SLACK: f32 = 0.008;
/// Metres by which a slope may take the path over a foot that is ahead, and over one that is behind.
const OVER_A_FOOT: (f32, f32) = (0.04, 0.12);
/// Metres by which the path may be over the highest foot, or under the lowest.
const BEYOND: f32 = 0.04;

/// The treads of one step.
pub struct Treads {
    /// Of the free foot as it stood.
    pub left: Plane,
    pub support: Plane,
    pub landing: Plane,
    /// Metres that the path may come down for the landing, beyond any step down.
    pub give: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// The ground that `above` is measured from.
    floor: Plane,
    above: Spring<f32>,
    /// From 0 in a stand to 1.
    stepping: Spring<f32>,
}

impl Path {
    pub fn new(Treads { left, support, .. }: &Treads, at: Vec2) -> Self {
        let above = Spring::at_rest((left.height(at) - support.height(at)).at_most(0.0));
        Self { floor: *support, above, stepping: Spring::default() }
    }

    /// Moves on by a tick, for a root that is `at` a place with a `velocity`. `room` is how far the hips could rise from
    /// the supporting foot's ground as the free foot lands. Returns the height, and the room that is left from it then.
    pub fn advance(
        &mut self,
        treads: &Treads,
        [at, velocity]: [Vec2; 2],
        step: Step,
        is_stepping: bool,
        room: f32,
    ) -> (f32, f32) {
        let Treads { left, support, landing, give } = treads;
        self.above.value += self.floor.height(at) - support.height(at);
        self.above.velocity += (self.floor.slope - support.slope).dot(velocity);
        self.floor = *support;

        let (here, runs) = (support.height(at), ramp(step.flights[0].at_least(step.flights[1]), 0.0, 0.4));
        let stepping = self.stepping.follow(is_stepping.into(), HALF_LIVES.1, DT);
        let risen = (LEAP * runs)
            .mix(1.0, ramp(step.share, RISING.0, RISING.1) * stepping.at_least(ramp(step.swing(), 0.0, 0.3)));
        let rise = landing.through.y - support.height(landing.through.flat());
        let at_touchdown =
            (room - SLACK).within(rise.at_most(0.0) - *give, 0.0) + LEAP * runs * rise.at_least(0.0);
        let late = ((step.share - SINKING.0) / (SINKING.1 - SINKING.0)).at_least(0.0);
        let sunk = if step.swing() == 0.0 {
            0.0
        } else if late < 1.0 {
            late * late * (2.0 - late)
        } else {
            late
        };
        let [trailing, carrying] = [left, support].map(|tread| {
            let is_behind = (at - tread.through.flat()).dot(velocity) > 0.0;
            tread.height(at).at_most(tread.through.y + if is_behind { OVER_A_FOOT.1 } else { OVER_A_FOOT.0 })
        });
        let goal = carrying + (trailing - carrying).at_most(0.0) * (1.0 - risen) + at_touchdown * sunk;

        // Carried on over a crease, a foot's ground would go up into the air or down into the earth.
        let heights = [left, support, landing].map(|plane| plane.through.y);
        let (lowest, highest) = (
            heights.into_iter().fold(f32::MAX, Real::at_most),
            heights.into_iter().fold(f32::MIN, Real::at_least),
        );
        let above =
            self.above.follow(goal.within(lowest - BEYOND, highest + BEYOND) - here, HALF_LIVES.0, DT);
        (here + above, room - at_touchdown)
    }
}
