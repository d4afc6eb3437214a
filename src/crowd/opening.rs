//! The best way forward. Each direction of a fan has a cost: how far it strays from the aim, and how soon it
//! leads into someone or something.

use super::fan::{self, ANGLES, Fan, clear_of_surface};
use super::neighbours::Presence;
use super::view::seen_along;
use crate::math::{Real, Vec2, ramp};
use crate::world::{Gap, Segment};

/// Seconds ahead for which it foresees others, and walls.
const FORESIGHT: f32 = 1.7;
const WALL_FORESIGHT: f32 = 1.7;
/// Metres at which it likes to pass someone who goes its own way, and someone who does not.
const BERTH_ALONG: f32 = 0.72;
const BERTH_AGAINST: f32 = 0.9;
/// What it costs to walk straight into either. A squared radian off the aim costs a half.
const COST_ALONG: f32 = 1.35;
const COST_AGAINST: f32 = 2.0;
const COST_OF_WALL: f32 = 1.0;
/// The cost of a squared radian off its present course, which keeps it to a side once it has chosen one.
const COST_OF_CHANGE: f32 = 0.1;
/// The further cost of a radian to the fourth off the aim, so that nobody turns their back on a busy door.
const COST_OF_DETOUR: f32 = 0.04;
/// How much it expects others to go as they aim to, and not as they are going.
const TRUST: f32 = 0.7;
/// Metres by which those who come towards it seem further left, so that both keep to their right.
const KEEP_RIGHT: f32 = 0.08;
/// Those who come towards it within this many metres to a side make it shy away, at this gain a radian and metre.
const LANE: f32 = 1.5;
const SHYNESS: f32 = 0.2;
/// Directions within this cost of the best are blended, so that the choice glides between them.
const AS_GOOD: f32 = 0.04;

pub struct Prospect {
    aim: Vec2,
    speed: f32,
    /// Metres within which a wall matters.
    pub reach: f32,
    directions: Fan<Vec2>,
    costs: Fan,
    free: Fan,
}

impl Prospect {
    /// For a walker that would go along `aim` at `speed` for `distance`.
    pub fn new(aim: Vec2, speed: f32, distance: f32) -> Self {
        let reach = (WALL_FORESIGHT * speed).at_most(distance).at_least(0.01);
        Self { aim, speed, reach, directions: fan::about(aim), costs: [0.0; _], free: [reach; _] }
    }

    /// Someone who is `noticed` from 0 to 1.
    pub fn add_walker(&mut self, me: &Presence, other: &Presence, noticed: f32) {
        let (apart, alike) = (other.position - me.position, me.claim.likeness(&other.claim));
        let against = ramp(alike, 0.7, -0.3);
        // One who is closer than its berth already counts only for coming closer still.
        let berth = BERTH_ALONG.mix(BERTH_AGAINST, against).at_most(apart.length()).at_least(0.01);
        let weight = noticed * COST_ALONG.mix(COST_AGAINST, against) / (berth * berth);
        let velocity = other.velocity.mix(other.claim.aim * self.speed, TRUST);
        let apart = apart + self.aim.left() * (KEEP_RIGHT * against);
        let Vec2 { x: aside, z: ahead } = seen_along(self.aim, apart);
        let oncoming = noticed * (-alike).at_least(0.0) * ramp(ahead, 0.0, 1.0);
        let shyness = SHYNESS * oncoming * aside * ramp(aside.magnitude(), LANE, 0.0);
        for ((cost, direction), angle) in self.costs.iter_mut().zip(self.directions).zip(ANGLES) {
            let closing = direction * self.speed - velocity;
            let time = (apart.dot(closing) / closing.dot(closing).at_least(1e-3)).within(0.0, FORESIGHT);
            let miss = apart - closing * time;
            let intrusion = (berth * berth - miss.dot(miss)).at_least(0.0);
            *cost +=
                weight * intrusion * (1.0 - time * (1.0 / FORESIGHT)) + shyness * angle.within(-0.5, 0.5);
        }
    }

    /// A surface that a walker `at` a place keeps `margin` from, or as much as it has now.
    pub fn add_surface(&mut self, surface: &Segment, gap: Gap, at: Vec2, margin: f32) {
        let radius = margin.at_most(gap.distance - 0.01);
        for (free, direction) in self.free.iter_mut().zip(self.directions) {
            *free = clear_of_surface(surface, at, radius, direction).at_most(*free);
        }
    }

    /// The cheapest direction for one who is now on `course`.
    pub fn best(mut self, course: Vec2) -> Vec2 {
        let present = seen_along(self.aim, course).yaw().within(-1.0, 1.0);
        for ((cost, free), angle) in self.costs.iter_mut().zip(self.free).zip(ANGLES) {
            let (lost, change) = (1.0 - free / self.reach, angle - present);
            *cost += COST_OF_WALL * lost * lost
                + angle * angle * (0.5 + COST_OF_DETOUR * angle * angle)
                + COST_OF_CHANGE * change * change;
        }
        let least = self.costs.into_iter().fold(f32::INFINITY, Real::at_most);
        let cheapest = self.costs.iter().position(|&cost| cost == least).unwrap_or(0);
        // Only its neighbours: the mean of two ways round someone would lead straight into them.
        let (mut sum, mut total) = (0.0, 0.0);
        for (cost, angle) in self.costs.iter().zip(ANGLES).take(cheapest + 2).skip(cheapest.saturating_sub(1))
        {
            let weight = (least + AS_GOOD - cost).at_least(0.0);
            (sum, total) = (sum + weight * angle, total + weight);
        }
        self.aim.turned(sum / total)
    }
}
