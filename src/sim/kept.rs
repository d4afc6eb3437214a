//! The walkers whom a retake keeps, as those who are simulated know them: by their paths, future and all.

use std::ops::Range;

use super::root::Root;
use super::schedule::{THINK_PERIOD, THOUGHT};
use crate::frame::{Booking, Progress, Record};
use crate::math::{Place, Real, Spring, Vec2, Vec3};

/// Metres behind its root that someone who sits is taken to be.
pub const SITTING_BACK: f32 = 0.27;
/// Frames before the first for which those who are there are taken to have gone as they then go.
const BEFORE_THE_RUN: f32 = 180.0;

/// One walker's root at the end of each period.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// The frame of the first point.
    pub first: u32,
    pub points: Vec<Waypoint>,
    /// Each from its frame on.
    pub progress: Vec<(u32, Progress)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub place: Place,
    pub storey: f32,
    pub is_seated: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Kept {
    /// By id. That of a walker who is resumed ends where it is, and that of one who is new is empty.
    pub paths: Vec<Path>,
    /// The last old record of each who is resumed, with its frame, in order of those and then of ids.
    pub resumed: Vec<(u32, Record)>,
}

impl Waypoint {
    /// Where its body is.
    pub fn body(&self) -> Vec3 {
        (self.place * Vec2::new(0.0, -SITTING_BACK * f32::from(self.is_seated))).at_height(self.storey)
    }
}

impl Path {
    /// Takes its `record` in the next `frame` that ends a period. Only the values of its [`Record::PATH`] are read.
    pub fn push(&mut self, frame: u32, record: &Record) {
        let intent = record.intent();
        if self.points.is_empty() {
            self.first = frame;
        }
        self.points.push(Waypoint {
            place: record.motion().root,
            storey: intent.storey,
            is_seated: intent.seat().is_some(),
        });
        if self.progress.last().is_none_or(|(_, last)| *last != intent.progress) {
            self.progress.push((frame, intent.progress));
        }
    }

    /// Each point with its frame.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = (u32, &Waypoint)> + Clone {
        self.points.iter().enumerate().map(|(index, point)| (self.first + index as u32 * THINK_PERIOD, point))
    }

    /// The frame after its last period.
    pub fn end(&self) -> u32 {
        self.first + self.points.len() as u32 * THINK_PERIOD
    }

    /// Forgets all after a `frame`.
    pub fn cut(&mut self, frame: u32) {
        self.points
            .truncate(frame.checked_sub(self.first).map_or(0, |since| (since / THINK_PERIOD) as usize + 1));
        self.progress.retain(|&(since, _)| since <= frame);
    }

    /// At a `frame`, which is negative in the warm-up, with its velocity. None if it is not there then.
    pub fn at(&self, frame: f32) -> Option<(Waypoint, Vec2)> {
        let (last, periods) =
            (self.points.len().checked_sub(1)?, (frame - self.first as f32) / THINK_PERIOD as f32);
        let earliest = if self.first < THINK_PERIOD { -BEFORE_THE_RUN / THINK_PERIOD as f32 } else { 0.0 };
        if periods < earliest || periods > last as f32 {
            return None;
        }
        let index = (periods.at_least(0.0) as usize).min(last.saturating_sub(1));
        let (from, to) = (self.points[index], self.points[(index + 1).min(last)]);
        let way = to.place.position - from.place.position;
        let position = from.place.position + way * (periods - index as f32);
        Some((Waypoint { place: Place { position, ..from.place }, ..from }, way / THOUGHT))
    }

    /// Its root at its last point, whose `record` this is.
    pub fn root(&self, record: &Record) -> Root {
        let rate = |back: usize| {
            let [from, to] =
                [back + 1, back].map(|back| self.points[self.points.len().saturating_sub(1 + back)].place);
            let turn = (to.yaw - from.yaw).wrapped();
            (to.position - from.position).turned(-from.yaw - 0.5 * turn).at_height(turn) / THOUGHT
        };
        let change = if self.points.len() > 2 { rate(0) - rate(1) } else { Vec3::ZERO };
        let (now, change) = (rate(0) + change * 0.5, change / THOUGHT);
        let mut root = Root {
            place: record.motion().root,
            velocity: Spring { value: now.flat(), velocity: change.flat() },
            turn_rate: Spring { value: now.y, velocity: change.y },
            ..Root::default()
        };
        root.obey(&record.intent());
        root
    }
}

impl Kept {
    /// What anyone has booked in some of these `frames`.
    pub fn bookings(&self, frames: Range<u32>) -> impl Iterator<Item = (Booking, Vec3)> {
        let spells = self.paths.iter().flat_map(|path| {
            let ends = path.progress.iter().skip(1).map(|&(since, _)| since).chain([path.end()]);
            path.progress.iter().zip(ends)
        });
        let held = spells.filter(move |((since, own), end)| {
            own.booking != Booking::None && *since < frames.end && frames.start + THINK_PERIOD < *end
        });
        held.map(|((_, own), _)| (own.booking, own.post))
    }

    /// The ids of those who are there at some time from a `frame` to so many `frames` after it, and where each first is.
    pub fn about(&self, frame: f32, frames: f32) -> impl Iterator<Item = (u32, Waypoint)> {
        (0..).zip(&self.paths).filter_map(move |(id, path)| {
            let first =
                path.at(frame).or_else(|| path.at((path.first as f32).within(frame, frame + frames)))?;
            Some((id, first.0))
        })
    }
}
