//! The best way forward. Each direction of a fan has a cost: how far it strays from the aim, and how soon it
//! leads into someone or something.

use super::direction_samples;
use super::direction_samples::{ANGLES, Samples, clear_of_surface};
use super::presence::{Berth, Presence};
use super::surface::Surface;
use crate::math::{Lanes, Mask, Real, Vec2, ramp};

/// Seconds ahead for which it foresees others, and walls.
const FORESIGHT: f32 = 2.4;
const WALL_FORESIGHT: f32 = 1.0;
/// Metres beyond its personal space at which it likes to pass someone who goes its own way, and someone who does not.
const BERTH_ALONG: f32 = 0.15;
const BERTH_AGAINST: f32 = 0.1;
/// The share of the cost of the first that is left in a crush or a gap, where there is no overtaking.
const RESIGNED: f32 = 0.04;
/// What it costs to walk straight into either. A squared radian off the aim costs a half.
const COST_ALONG: f32 = 2.69;
const COST_AGAINST: f32 = 2.2;
const COST_OF_WALL: f32 = 0.2;
/// The cost of a squared radian off its present course, which keeps it to a side once it has chosen one.
const COST_OF_CHANGE: f32 = 0.18;
/// The further cost of a radian to the fourth off the aim, so that nobody turns their back on a busy door.
const COST_OF_DETOUR: f32 = 0.12;
/// How much it expects others to go as they aim to, and not as they are going: those who go its way, and the rest.
const TRUST: (f32, f32) = (0.15, 0.43);
/// Metres by which those who come towards it seem further to their own side, so that both keep to theirs.
const KEEPING_TO_A_SIDE: f32 = 0.02;
/// Directions within this cost of the best are blended, so that the choice glides between them.
const AS_GOOD: f32 = 0.03;
/// The cosines between two aims at which they begin to be opposed, and are so.
const AGAINST: (f32, f32) = (0.7, -0.3);

pub struct ContextMap<R> {
    aim: Vec2<R>,
    speed: R,
    space: R,
    cost_along: R,
    /// 1 if those who come towards it are to pass on its left, or else -1.
    left: f32,
    /// Metres within which a wall matters.
    reach: R,
    directions: Samples<Vec2<R>>,
    costs: Samples<R>,
    free: Samples<R>,
}

impl<R: Real> ContextMap<R> {
    /// For a walker that would go along `aim` at `speed` for `distance`.
    #[inline(always)]
    pub fn new(aim: Vec2<R>, speed: R, distance: R, berth: &Berth<R>, left: f32) -> Self {
        let reach = (speed * WALL_FORESIGHT).at_most(distance).at_least(0.01);
        Self {
            aim,
            speed,
            space: berth.space,
            cost_along: (berth.crush.at_least(berth.narrows) * (RESIGNED - 1.0) + 1.0) * COST_ALONG,
            left,
            reach,
            directions: direction_samples::about(aim),
            costs: Samples::zero(),
            free: [reach; _],
        }
    }

    /// Someone who is `noticed` from 0 to 1.
    #[inline(always)]
    pub fn add_walker(&mut self, me: &Presence<R>, other: &Presence<R>, noticed: R) {
        let (apart, alike) = (other.position - me.position, me.claim.likeness(&other.claim));
        let against = ramp(alike, AGAINST.0, AGAINST.1);
        // One who is closer than its berth already counts only for coming closer still.
        let berth = (against * (BERTH_AGAINST - BERTH_ALONG) + BERTH_ALONG + self.space)
            .at_most(apart.length())
            .at_least(0.01);
        let weight = noticed * self.cost_along.mix(COST_AGAINST.into(), against) / (berth * berth);
        let velocity =
            other.velocity.mix(other.claim.aim * self.speed, against * (TRUST.1 - TRUST.0) + TRUST.0);
        let apart = apart + self.aim.left() * (against * (KEEPING_TO_A_SIDE * self.left));
        for (index, cost) in self.costs.iter_mut().enumerate() {
            let closing = self.directions[index] * self.speed - velocity;
            let time = (apart.dot(closing) / closing.dot(closing).at_least(1e-3)).within(0.0, FORESIGHT);
            let miss = apart - closing * time;
            let intrusion = (berth * berth - miss.dot(miss)).at_least(0.0);
            let soon = time * (-1.0 / FORESIGHT) + 1.0;
            *cost = *cost + weight * intrusion * soon;
        }
    }

    /// A surface, in the lanes that have one, that a walker `at` a place keeps `margin` from, or as much as it
    /// has now.
    #[inline(always)]
    pub fn add_surface(&mut self, (surface, is_there): &(Surface<R>, R::Mask), at: Vec2<R>, margin: R) {
        let matters = *is_there & surface.gap.distance.below(self.reach + margin);
        if matters.any() {
            let radius = margin.at_most(surface.gap.distance - 0.01);
            for (free, &direction) in self.free.iter_mut().zip(&self.directions) {
                *free = matters
                    .either(clear_of_surface(&surface.segment, at, radius, direction).at_most(*free), *free);
            }
        }
    }

    /// The cheapest direction for one who is now on `course`.
    #[inline(always)]
    pub fn best(&mut self, course: Vec2<R>) -> Vec2<R> {
        let present = course.seen_along(self.aim).yaw().within(-1.0, 1.0);
        let (mut least, mut cheapest) = (R::from(f32::INFINITY), R::zero());
        for (index, cost) in self.costs.iter_mut().enumerate() {
            let (angle, lost) = (ANGLES[index], -self.free[index] / self.reach + 1.0);
            let straying = angle * angle * (0.5 + COST_OF_DETOUR * angle * angle);
            *cost = *cost
                + lost * lost * COST_OF_WALL
                + straying
                + (present - angle) * (present - angle) * COST_OF_CHANGE;
            (least, cheapest) = (cost.at_most(least), cost.below(least).either(index as f32, cheapest));
        }
        // Only its neighbours: the mean of two ways round someone would lead straight into them.
        let (mut sum, mut total) = (R::zero(), R::zero());
        for (index, &cost) in self.costs.iter().enumerate() {
            let is_next = (cheapest - index as f32).magnitude().below(1.5);
            let weight = is_next.only((least + AS_GOOD - cost).at_least(0.0));
            (sum, total) = (sum + weight * ANGLES[index], total + weight);
        }
        self.aim.turned(sum / total)
    }
}
