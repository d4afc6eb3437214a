//! Those whom a retake keeps, as they are seen in one period.

use std::sync::Arc;

use super::presence::{Claim, Presence};
use crate::math::{Grid, TICK_RATE, Vec2};
use crate::sim::kept::{Kept, Path};
use crate::sim::root::Root;
use crate::sim::schedule::THINK_PERIOD;
use crate::stage::Scenario;

/// The seconds ahead for which they are minded, and from how many metres.
pub const HORIZON: f32 = 2.5;
const REACH: f32 = 12.0;

pub struct Foreknowledge {
    pub kept: Arc<Kept>,
    /// Of the run. It is negative in the warm-up.
    pub frame: f32,
    /// The ids of those who are there through this period, and of all who soon will be by place.
    present: Vec<u32>,
    coming: Grid<u32>,
}

impl Foreknowledge {
    pub fn new(kept: Arc<Kept>, frame: f32) -> Self {
        Self { kept, frame, present: Vec::new(), coming: Grid::default() }
    }

    /// As a period begins.
    pub fn survey(&mut self) {
        let (paths, frame) = (&self.kept.paths, self.frame);
        let is_there = |&id: &u32| {
            paths[id as usize]
                .at(frame)
                .and(paths[id as usize].at(frame + (THINK_PERIOD - 1) as f32))
                .is_some()
        };
        self.present.clear();
        self.present.extend((0..paths.len() as u32).filter(is_there));
        let coming =
            self.kept.about(frame, HORIZON * TICK_RATE as f32).map(|(id, first)| (first.place.position, id));
        self.coming.rebuild(REACH / Grid::<u32>::MOST_ROWS, coming);
    }

    /// Of those who are there. They give way to nobody, so they come first in any right of way.
    pub fn presences(&self, scenario: &Scenario) -> impl Iterator<Item = Presence> {
        self.present.iter().map(move |&id| {
            let (point, velocity) =
                self.kept.paths[id as usize].at(self.frame).expect("it is there through the period");
            let aim = if velocity.length() > 0.2 { velocity.normalized() } else { Vec2::ZERO };
            Presence {
                position: point.body().flat(),
                storey: point.storey,
                heading: Vec2::from_yaw(point.place.yaw),
                velocity,
                braking: velocity * Root::<f32>::default().braking_time(),
                claim: Claim::new(aim, None, f32::MIN, scenario.girth(scenario.stage.member(id))),
            }
        })
    }

    /// Of all who could come near a point within the [`HORIZON`].
    pub fn paths_near(&self, at: Vec2) -> impl Iterator<Item = &Path> {
        self.coming.around(at, REACH).map(|(_, id)| &self.kept.paths[id as usize])
    }
}
