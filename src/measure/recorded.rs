//! The same stances in a capture, which has no crowd round it.

use super::foot::Leg;
use super::histogram::Histogram;
use super::stance::Steps;
use super::tally::Tally;
use crate::anim::{FootShape, Ground, LegPoints, Side};
use crate::math::{Vec2, Vec3};

/// How many stances there are, and their median slide in metres. Each leg has its points at every tick.
pub fn stance_slide(legs: [(&[LegPoints], FootShape, &impl Ground); 2]) -> (u64, Option<f64>) {
    let mut tally = Tally::new(0);
    for (side, (points, foot, ground)) in Side::BOTH.into_iter().zip(legs) {
        let legs: Vec<Leg> = points
            .iter()
            .map(|points| Leg::new(points, &foot, Vec2::ZERO, &|point: Vec3| ground.height(point.flat())))
            .collect();
        let mut steps = Steps::new(side);
        for ([leg, next], frame) in legs.array_windows().zip(0..) {
            steps.push(frame, leg.sample(&leg.travel_to(next)), &mut tally);
        }
        steps.finish(&mut tally);
    }
    (tally.slide.count(), Histogram::quantile([&tally.slide].into_iter(), 0.5))
}
