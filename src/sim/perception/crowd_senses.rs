//! What a walker makes of the others: whom it follows, who threatens it, and how thick the crowd is.

use std::f32::consts::PI;

use super::presence::Presence;
use super::reach::SIGHT;
use super::surface::Surface;
use crate::math::{Mask, Real, Vec2, inlined, ramp};
use crate::world::Gap;

/// Metres of sideways overlap at which someone begins to be in its way, and is wholly so: for one who cuts in, and
/// for one who does not.
const BRUSHING: f32 = 0.07;
const BLOCKING: (f32, f32) = (0.7, 0.45);
/// Metres of headway that it grants itself over someone who has no right of way.
const PRECEDENCE: f32 = 0.49;
/// Metres beyond its spacing from someone, and beyond its margin from a wall, within which it feels squeezed.
const ELBOW_ROOM: f32 = 0.09;
const WALL_ROOM: f32 = 0.13;
/// Metres from the walker to the middle of the disc in which it counts the crowd, and the disc's radius.
const DISC_AHEAD: f32 = 1.3;
const DISC: f32 = 1.33;
/// The share of the disc that a wall through its middle takes up, and the least that is left.
const WALLED: (f32, f32) = (0.87, 0.4);
/// The likeness under which someone is not in its stream, and what such a one counts for there.
const SAME_WAY: f32 = 0.88;
const OTHER_WAY: f32 = 0.11;
/// How far it looks ahead for threats, in seconds.
const THREAT_TIME: f32 = 4.0;
/// The metres at which someone who will pass begins to be a threat, and is one in full.
const COMFORT: (f32, f32) = (1.1, 0.54);
/// The cosine from straight ahead at which someone behind no longer squeezes.
const UNFELT: f32 = -0.89;
/// Seconds within which a threat is at its worst.
const IMMINENT: f32 = 0.5;
/// Metres per second from which someone who closes in counts in full.
const CLOSING: f32 = 0.3;
/// Metres by which a threat seems further to its own side.
const KEEPING_TO_A_SIDE: f32 = 0.03;

/// The gap to whoever is in front, and the pressure from the sides.
///
/// Both are taken between the points where each could stop. Those do not lag, so a queue that walks by them
/// does not surge.
pub struct Headway<R> {
    pub distance: R,
    /// Positive if it is pressed from the left.
    pub squeeze: R,
    way: Vec2<R>,
    blocking: R,
}

impl<R: Real> Headway<R> {
    #[inline(always)]
    pub fn along(way: Vec2<R>, cutting_in: R) -> Self {
        Self {
            distance: SIGHT.into(),
            squeeze: R::zero(),
            way,
            blocking: (cutting_in - 1.0) * (BLOCKING.0 - BLOCKING.1) + BLOCKING.0,
        }
    }

    #[inline(always)]
    pub fn add_walker(&mut self, is_seen: R::Mask, me: &Presence<R>, other: &Presence<R>, spacing: R) {
        let apart = (other.end() - me.end()).seen_along(self.way);
        let distance = apart.length().at_least(1e-3);
        let in_the_way = ramp(spacing - apart.x.magnitude(), BRUSHING, self.blocking);
        let precedence = me.claim.rank.below(other.claim.rank).either(PRECEDENCE, 0.0);
        let gap = (distance - spacing + precedence).at_least(0.01) / in_the_way;
        self.distance = (is_seen & apart.z.above(0.0)).either(gap.at_most(self.distance), self.distance);
        let direction = apart / distance;
        let squeeze =
            direction.x * ramp(distance - spacing, ELBOW_ROOM, 0.0) * ramp(direction.z, UNFELT, 0.0);
        self.squeeze = self.squeeze + is_seen.only(squeeze);
    }

    #[inline(always)]
    pub fn add_surface(&mut self, is_there: R::Mask, gap: &Gap<R>, margin: R) {
        let squeeze = gap.away.dot(self.way.left()) * ramp(gap.distance - margin, WALL_ROOM, 0.0);
        self.squeeze = self.squeeze - is_there.only(squeeze);
    }
}

/// The crowd in a disc ahead. People count for less towards its rim, so the figures change smoothly.
#[derive(Default)]
pub struct Throng<R> {
    count: R,
    /// The same with those who go against it counting for less.
    stream: R,
    progress: R,
    /// The share of the disc that walls take up.
    walled: R,
}

impl<R: Real> Throng<R> {
    #[inline(always)]
    pub fn add(&mut self, is_seen: R::Mask, aim: Vec2<R>, apart: Vec2<R>, velocity: Vec2<R>, likeness: R) {
        let offset = apart - aim * R::from(DISC_AHEAD);
        let weight = is_seen.only((offset.dot(offset) * (-1.0 / (DISC * DISC)) + 1.0).at_least(0.0));
        (self.count, self.progress) = (self.count + weight, self.progress + weight * velocity.dot(aim));
        self.stream = self.stream + weight * likeness.below(SAME_WAY).either(OTHER_WAY, 1.0);
    }

    /// A wall along its way, from a walker `at` a place, leaves less of the disc to stand in.
    #[inline(always)]
    pub fn add_surface(
        &mut self,
        is_there: R::Mask,
        aim: Vec2<R>,
        at: Vec2<R>,
        Surface { segment, gap }: &Surface<R>,
    ) {
        let along = inlined!(|end: Vec2<R>| ((end - at).dot(aim) - DISC_AHEAD).within(-DISC, DISC));
        let length = (along(segment.to) - along(segment.from)).magnitude() * (0.5 / DISC);
        let depth = (gap.distance * (-1.0 / DISC) + 1.0).at_least(0.0);
        self.walled = self.walled + is_there.only(length * length * depth * depth * depth * WALLED.0);
    }

    #[inline(always)]
    pub fn densities(&self) -> [R; 2] {
        let area = (-self.walled + 1.0).at_least(WALLED.1) * (0.5 * PI * DISC * DISC);
        [self.count / area, self.stream / area]
    }

    #[inline(always)]
    pub fn flow(&self) -> R {
        self.progress / self.count.at_least(1e-3)
    }
}

#[derive(Default)]
pub struct Threats<R> {
    pub worst: R,
    /// Seconds until the worst is nearest.
    time: R,
    /// Where they will pass, in the walker's own space, each weighted by its part of `total`. A blend, since
    /// a walker who heeded only the worst would dither between two.
    passing: Vec2<R>,
    total: R,
}

impl<R: Real> Threats<R> {
    #[inline(always)]
    pub fn add(
        &mut self,
        course: Vec2<R>,
        apart: Vec2<R>,
        relative_velocity: Vec2<R>,
        noticed: R,
        left: f32,
    ) {
        let closing = (-apart.dot(relative_velocity)).at_least(0.0);
        let time = closing / relative_velocity.dot(relative_velocity).at_least(1e-2);
        let nearest = apart + relative_velocity * time.at_most(THREAT_TIME);
        let threat = noticed
            * ramp(time, THREAT_TIME, IMMINENT)
            * ramp(nearest.length(), COMFORT.0, COMFORT.1)
            * ramp(closing / apart.length(), 0.0, CLOSING);
        (self.worst, self.time) =
            (threat.at_least(self.worst), threat.above(self.worst).either(time, self.time));
        // Two who meet dead head-on both keep to their side.
        let side =
            (nearest.seen_along(course) + Vec2::splat(Vec2::new(KEEPING_TO_A_SIDE * left, 0.0))).normalized();
        (self.passing, self.total) = (self.passing + side * (threat * threat), self.total + threat * threat);
    }

    #[inline(always)]
    pub fn time(&self) -> R {
        self.worst.above(0.0).either(self.time, THREAT_TIME)
    }

    #[inline(always)]
    pub fn passing(&self) -> Vec2<R> {
        self.passing / self.total.at_least(1e-6)
    }
}
