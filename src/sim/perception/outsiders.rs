//! Bodies that someone else moves, such as a player or a car.

use crate::math::{DT, Real, Vec2, Vec3};
use crate::world::{Lead, Segment};

/// Frames for which one that has not been moved again is taken to go on.
const COASTING: u32 = 12;
/// Metres per second. One that goes faster has jumped.
const FASTEST: f32 = 40.0;
/// Metres up or down within which one is on a walker's floor.
const ON_ITS_FLOOR: f32 = 1.5;
/// Metres per second under which one is walked round, the metres ahead at which that begins, and those kept from it.
const PARKED: f32 = 0.3;
const AHEAD: f32 = 8.0;
const BERTH: f32 = 0.65;

#[derive(Clone, Copy)]
pub struct Outsider {
    pub key: u32,
    pub shape: Segment,
    pub velocity: Vec2,
    height: f32,
    /// In which it was last moved.
    frame: u32,
    /// The frame of the move before that, and where its middle then was.
    before: Option<(u32, Vec2)>,
}

impl Outsider {
    pub const MOST: usize = 1024;

    /// `earlier` is the same body, if it was there before this `frame`.
    pub fn new(key: u32, [from, to]: [Vec3; 2], radius: f32, frame: u32, earlier: Option<&Self>) -> Self {
        let shape = Segment { from: from.flat(), to: to.flat(), radius };
        let middle = |shape: Segment| shape.from.mix(shape.to, 0.5);
        let before = earlier.and_then(|own| {
            if own.frame < frame { Some((own.frame, middle(own.shape))) } else { own.before }
        });
        let velocity = before.map(|(then, there)| (middle(shape) - there) / ((frame - then) as f32 * DT));
        let velocity = velocity.filter(|own| own.length() < FASTEST).unwrap_or_default();
        Self { key, shape, velocity, height: from.y.at_most(to.y), frame, before }
    }

    /// Brings it to rest if it has not been moved lately.
    pub fn age(&mut self, frame: u32) {
        if frame > self.frame + COASTING {
            self.velocity = Vec2::ZERO;
        }
    }

    /// `storey` is a walker's, in a place that has storeys.
    pub fn is_on(&self, storey: Option<f32>) -> bool {
        storey.is_none_or(|own| (own - self.height).magnitude() < ON_ITS_FLOOR)
    }

    /// A `lead` from a point, past its nearer end if it stands across that. Routes know nothing of it.
    pub fn way_round(&self, at: Vec2, heading: Vec2, lead: Lead) -> Lead {
        let Segment { from, to, radius } = self.shape;
        if self.velocity.length() > PARKED || self.shape.gap(at).distance > AHEAD {
            return lead;
        }
        let ways = [from, to].map(|end| (end - at).seen_along(lead.direction));
        let edges = |side: f32| {
            ways.map(|way| {
                let sine = ((radius + BERTH) / way.length()).at_most(1.0);
                side * way.yaw() + sine.angle_with((1.0 - sine * sine).sqrt())
            })
        };
        let [left, right] = [1.0, -1.0].map(|side| edges(side)[0].at_least(edges(side)[1]));
        let line = Segment {
            from: at,
            to: at + lead.direction * (lead.distance - BERTH).within(0.0, AHEAD),
            radius: 0.0,
        };
        let is_ahead = (0..=16u8)
            .any(|step| self.shape.gap(line.from.mix(line.to, f32::from(step) / 16.0)).distance < BERTH);
        if !is_ahead
            || left.at_most(right) <= 0.0
            || self.shape.gap(line.to).distance < BERTH && lead.distance < AHEAD
        {
            return lead;
        }
        // One who has begun to go round one end keeps to that.
        let turned = heading.seen_along(lead.direction).yaw();
        Lead {
            direction: lead.direction.turned(if left - turned < right + turned { left } else { -right }),
            ..lead
        }
    }

    /// Where it will be, if it goes on as it does.
    pub fn after(&self, seconds: f32) -> Segment {
        let moved = self.velocity * seconds;
        Segment { from: self.shape.from + moved, to: self.shape.to + moved, ..self.shape }
    }
}
