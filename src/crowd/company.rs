//! What a walker makes of the others: whom it follows, who threatens it, and how thick the crowd is.

use std::f32::consts::PI;

use super::manners::{Manners, SPACING};
use super::neighbours::Presence;
use super::sense::SIGHT;
use super::view::seen_along;
use crate::math::{Real, Vec2, ramp};
use crate::world::Gap;

/// Metres of sideways overlap at which someone begins to be in its way, and is wholly so.
const BRUSHING: f32 = 0.04;
const BLOCKING: f32 = 0.5;
/// Metres of headway that it grants itself over someone who has no right of way.
const PRECEDENCE: f32 = 0.35;
/// Metres from someone, and beyond its margin from a wall, within which it feels squeezed.
const ELBOW_ROOM: f32 = 0.65;
const WALL_ROOM: f32 = 0.1;
/// Metres from the walker to the middle of the disc in which it counts the crowd, and the disc's radius.
const DISC_AHEAD: f32 = 1.0;
const DISC: f32 = 1.2;
/// How far it looks ahead for threats, in seconds.
const THREAT_TIME: f32 = 4.0;
/// Someone who will pass further off than this, in metres, is no threat.
const COMFORT: f32 = 1.1;

/// The gap to whoever is in front, and the pressure from the sides.
///
/// Both are taken between the points where each could stop. Those do not lag, so a queue that walks by them
/// does not surge.
pub struct Headway {
    pub distance: f32,
    /// Positive if it is pressed from the left.
    pub squeeze: f32,
    way: Vec2,
    spacing: f32,
    margin: f32,
}

impl Headway {
    pub fn along(way: Vec2, manners: &Manners) -> Self {
        Self { distance: SIGHT, squeeze: 0.0, way, spacing: manners.spacing(), margin: manners.margin() }
    }

    pub fn add_walker(&mut self, me: &Presence, other: &Presence) {
        let apart = seen_along(self.way, other.end() - me.end());
        let distance = apart.length().at_least(1e-3);
        let in_the_way = ramp(self.spacing - apart.x.magnitude(), BRUSHING, BLOCKING);
        if apart.z > 0.0 && in_the_way > 0.0 {
            let precedence = me.claim.rank.if_below(other.claim.rank, PRECEDENCE, 0.0);
            let gap = (distance - self.spacing + precedence).at_least(0.01);
            self.distance = self.distance.at_most(gap / in_the_way);
        }
        let direction = apart / distance;
        self.squeeze += direction.x * ramp(distance, ELBOW_ROOM, self.spacing) * ramp(direction.z, -0.9, 0.0);
    }

    pub fn add_surface(&mut self, gap: Gap) {
        self.squeeze -= gap.away.dot(self.way.left()) * ramp(gap.distance - self.margin, WALL_ROOM, 0.0);
    }
}

/// The crowd in a disc ahead. People count for less towards its rim, so the figures change smoothly.
#[derive(Default)]
pub struct Throng {
    count: f32,
    progress: f32,
}

impl Throng {
    /// Metres to the far side of the disc.
    pub const REACH: f32 = DISC_AHEAD + DISC;

    pub fn add(&mut self, aim: Vec2, apart: Vec2, velocity: Vec2) {
        let offset = (apart - aim * DISC_AHEAD) / DISC;
        let weight = (1.0 - offset.dot(offset)).at_least(0.0);
        self.count += weight;
        self.progress += weight * velocity.dot(aim);
    }

    pub fn density(&self) -> f32 {
        self.count / (0.5 * PI * DISC * DISC)
    }

    pub fn flow(&self) -> f32 {
        self.progress / self.count.at_least(1e-3)
    }
}

#[derive(Default)]
pub struct Threats {
    pub worst: f32,
    /// Seconds until the worst is nearest.
    time: f32,
    /// Where they will pass, in the walker's own space, each weighted by its part of `total`. A blend, since
    /// a walker who heeded only the worst would dither between two.
    passing: Vec2,
    total: f32,
}

impl Threats {
    pub fn add(&mut self, course: Vec2, apart: Vec2, relative_velocity: Vec2, noticed: f32) {
        let closing = -apart.dot(relative_velocity);
        if closing <= 0.0 {
            return;
        }
        let time = closing / relative_velocity.dot(relative_velocity).at_least(1e-2);
        let nearest = apart + relative_velocity * time.at_most(THREAT_TIME);
        let threat = noticed
            * ramp(time, THREAT_TIME, 0.5)
            * ramp(nearest.length(), COMFORT, SPACING)
            * ramp(closing / apart.length(), 0.0, 0.3);
        if threat > self.worst {
            (self.worst, self.time) = (threat, time);
        }
        // Two who meet dead head-on both keep to their right.
        let side = (seen_along(course, nearest) + Vec2::new(0.03, 0.0)).normalized();
        self.passing += side * (threat * threat);
        self.total += threat * threat;
    }

    pub fn time(&self) -> f32 {
        0.0.if_below(self.worst, self.time, THREAT_TIME)
    }

    pub fn passing(&self) -> Vec2 {
        self.passing / self.total.at_least(1e-6)
    }
}
