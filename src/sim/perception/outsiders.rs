//! Bodies that someone else moves, such as a player or a car.

use crate::math::{DT, Real, Vec2, Vec3};
use crate::world::Segment;

/// Frames for which one that has not been moved again is taken to go on.
const COASTING: u32 = 12;
/// Metres per second. One that goes faster has jumped.
const FASTEST: f32 = 40.0;
/// Metres up or down within which one is on a walker's floor.
const ON_ITS_FLOOR: f32 = 1.5;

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

    /// Where it will be, if it goes on as it does.
    pub fn after(&self, seconds: f32) -> Segment {
        let moved = self.velocity * seconds;
        Segment { from: self.shape.from + moved, to: self.shape.to + moved, ..self.shape }
    }
}
