//! Where the camera is in each picture of a film.
//!
//! It depends on the time and on the last few seconds of the run, never on where the film began. So a shot can be
//! drawn in pieces.

use std::collections::VecDeque;
use std::f32::consts::PI;

use super::moment::Moment;
use crate::camera::{Camera, Orbit, Size};
use crate::frame::Frame;
use crate::math::{DT, Place, Real};
use crate::stage::Stage;

pub struct Director {
    follow: Option<u32>,
    /// The index of the last frame watched.
    frame: u32,
    /// The followed walker's, the latest first.
    facings: VecDeque<f32>,
    floors: VecDeque<f32>,
}

impl Director {
    /// Frames over which the camera comes round after a walker who turns.
    const MEMORY: u32 = 240;
    /// And over which it rises with one on stairs, so that it does not bob at each step.
    const RISING: usize = 30;

    pub fn new(follow: Option<u32>) -> Self {
        Self { follow, frame: 0, facings: VecDeque::new(), floors: VecDeque::new() }
    }

    /// How many frames it must watch before the first that is drawn.
    pub fn lead_in(&self) -> u32 {
        if self.follow.is_some() { Self::MEMORY } else { 1 }
    }

    /// Takes the next frame.
    pub fn watch(&mut self, frame: &Frame) {
        self.frame = frame.index;
        self.facings.truncate(Self::MEMORY as usize);
        if let Some(record) = self.follow.and_then(|id| frame.find(id)) {
            self.facings.push_front(record.motion().root.yaw);
            self.floors.push_front(record.climb().floor);
            self.floors.truncate(Self::RISING + 1);
        }
    }

    /// For a `moment` that ends at the last frame watched. While the followed walker is absent, it is the scene's.
    pub fn camera(&self, stage: &Stage, moment: Moment, size: Size) -> Camera {
        let back = 1.0 - moment.share;
        if let Some(record) = self.follow.and_then(|id| moment.find(id)) {
            let root = Place { yaw: self.heading(back), ..moment.root(record) };
            return Orbit::close_up(stage, record.id, root)
                .on_floor(stage, self.floor(back))
                .camera(&stage.terrain, size);
        }
        Camera::of_scene(stage, (self.frame as f32 - back) * DT, size)
    }

    /// The mean height of its path, up to `back` of a frame ago.
    fn floor(&self, back: f32) -> f32 {
        let at = |age: usize| self.floors.get(age).or(self.floors.back()).copied().unwrap_or_default();
        (0..Self::RISING).map(|age| at(age).mix(at(age + 1), back)).sum::<f32>() / Self::RISING as f32
    }

    /// The mean facing under a bell that ends `back` of a frame ago. Before the walker entered, it faced as then.
    fn heading(&self, back: f32) -> f32 {
        let mut facing = self.facings.front().copied().unwrap_or_default();
        let (mut sum, mut total) = (0.0, 0.0);
        for age in 1..=Self::MEMORY {
            facing += self.facings.get(age as usize).map_or(0.0, |older| (older - facing).wrapped());
            let weight = (PI * (age as f32 - back) / Self::MEMORY as f32).sin().powi(2);
            (sum, total) = (sum + weight * facing, total + weight);
        }
        sum / total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Motion, Record};

    /// Of a walker who turns on the spot through half a turn and more, between frames 300 and 340.
    fn headings(frames: std::ops::Range<u32>) -> Vec<f32> {
        let mut director = Director::new(Some(0));
        let heading = |index: u32| {
            let (mut record, yaw) = (Record::new(0), 1.0 + 0.1 * (index.clamp(300, 340) - 300) as f32);
            record.set_motion(Motion {
                root: Place { yaw: yaw.wrapped(), ..Place::default() },
                ..Motion::default()
            });
            director.watch(&Frame { index, records: vec![record] });
            director.heading(0.0)
        };
        frames.map(heading).collect()
    }

    #[test]
    fn the_camera_comes_round_gently_the_way_that_the_walker_turned() {
        let headings = headings(0..600);
        assert!((headings[0] - 1.0).abs() < 1e-3 && (headings[599] - 5.0).wrapped().abs() < 1e-3);
        assert!(headings.array_windows().all(|[from, to]| (-1e-4..0.035).contains(&(to - from).wrapped())));
    }

    #[test]
    fn after_its_lead_in_a_piece_of_a_shot_has_the_camera_of_the_whole() {
        assert_eq!(
            headings(550 - Director::MEMORY..560)[Director::MEMORY as usize..],
            headings(0..560)[550..]
        );
    }
}
