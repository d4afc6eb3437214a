//! A stretch of a run, at another frame rate.

use std::ops::{Range, RangeInclusive};

use crate::error::{Error, Result};
use crate::math::TICK_RATE;

/// So that a time that should be whole is not taken for one just past it.
const SLACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The run's frames that it covers, both included.
    pub first: u32,
    pub last: u32,
    pub fps: f64,
    /// The number of its first frame.
    pub start_frame: i64,
    /// How many of its frames at each end are spare.
    pub handles: u32,
    /// The share of a frame of the run by which it begins after `first`.
    lag: f64,
    frames: usize,
}

impl Shot {
    /// Frames a second.
    pub const RATES: RangeInclusive<f64> = 1.0..=240.0;

    /// Without a `start_frame`, frames are numbered from the start of the run.
    pub fn new([first, last]: [u32; 2], fps: f64, start_frame: Option<i32>) -> Self {
        let counted = (f64::from(first) * fps / f64::from(TICK_RATE)).round() as i64;
        let start_frame = start_frame.map_or(counted, i64::from);
        let open = Self { first, last, fps, start_frame, handles: 0, lag: 0.0, frames: usize::MAX };
        Self { frames: open.frames_until(last), ..open }
    }

    /// With so many more frames at each end, in a run of some `length`. The others keep their numbers.
    pub fn with_handles(self, handles: u32, length: u32) -> Result<Self> {
        let (spare, frames) = (f64::from(handles) * self.interval(), self.frames + 2 * handles as usize);
        let begin = self.time(0) - spare + SLACK;
        let end = (self.time(self.frames - 1) + spare - SLACK).ceil();
        if begin < 0.0 || end >= f64::from(length) {
            let cause =
                format!("handles of {handles} frames need {} more of the run's at each end", spare.ceil());
            return Err(Error::new(cause).mend(format!("choose --frames further within 0..{}", length - 1)));
        }
        let (start_frame, lag) = (self.start_frame - i64::from(handles), (begin.fract() - SLACK).max(0.0));
        Ok(Self { first: begin as u32, last: end as u32, start_frame, handles, lag, frames, ..self })
    }

    /// When one of its frames falls, in the run's.
    pub fn time(&self, index: usize) -> f64 {
        f64::from(self.first) + self.lag + index as f64 * self.interval()
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Its frames that fall after the run's `frame - 1` and no later than `frame`, as shares of that interval.
    pub fn shares_up_to(&self, frame: u32) -> Vec<f32> {
        let share = |index: usize| self.time(index) - f64::from(frame) + 1.0;
        self.frames_up_to(frame).map(|index| share(index) as f32).collect()
    }

    /// The same frames, counted from 0.
    pub fn frames_up_to(&self, frame: u32) -> Range<usize> {
        if !(self.first..=self.last).contains(&frame) {
            return 0..0;
        }
        let done = if frame == self.first { 0 } else { self.frames_until(frame - 1) };
        done..self.frames_until(frame)
    }

    /// Which of its frames, counted from 0, show a walker who is present from the run's frame `first` to `last`.
    pub fn frames_within(&self, [first, last]: [u32; 2]) -> Range<usize> {
        let before = (f64::from(first) - self.time(0)) / self.interval() - SLACK;
        let end = if last < self.first { 0 } else { self.frames_until(last.min(self.last)) };
        before.ceil() as usize..end
    }

    /// In the run's frames.
    fn interval(&self) -> f64 {
        f64::from(TICK_RATE) / self.fps
    }

    fn frames_until(&self, frame: u32) -> usize {
        (((f64::from(frame) - self.time(0)) / self.interval() + SLACK + 1.0) as usize).min(self.frames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(shot: Shot) -> Vec<f32> {
        let times =
            |frame: u32| shot.shares_up_to(frame).into_iter().map(move |share| frame as f32 - 1.0 + share);
        (0..shot.last + 5).flat_map(times).collect()
    }

    #[test]
    fn frames_fall_evenly_at_any_rate() {
        assert_eq!(times(Shot::new([10, 12], 60.0, None)), [10.0, 11.0, 12.0]);
        assert_eq!(times(Shot::new([10, 21], 24.0, None)), [10.0, 12.5, 15.0, 17.5, 20.0]);
        assert_eq!(times(Shot::new([0, 1], 120.0, None)), [0.0, 0.5, 1.0]);
        let film = Shot::new([7, 6000], 23.976, None);
        assert_eq!(times(film).len(), film.frames());
    }

    #[test]
    fn handles_add_frames_at_both_ends_and_leave_the_others_their_times_and_numbers() {
        let shot = Shot::new([10, 16], 24.0, Some(1001));
        let longer = shot.with_handles(3, 30).unwrap();
        assert_eq!(times(longer), [2.5, 5.0, 7.5, 10.0, 12.5, 15.0, 17.5, 20.0, 22.5]);
        assert!(longer.start_frame == 998 && longer.frames_within([2, 23]) == (0..9));
        assert_eq!(times(Shot::new([2, 2], 240.0, None).with_handles(1, 4).unwrap()), [1.75, 2.0, 2.25]);
        assert!(
            shot.with_handles(4, 26).is_ok()
                && shot.with_handles(4, 25).is_err()
                && shot.with_handles(5, 99).is_err()
        );
    }

    #[test]
    fn a_walker_has_the_frames_that_fall_within_its_life() {
        let shot = Shot::new([10, 21], 24.0, None);
        assert_eq!([[0, 99], [11, 15], [15, 19]].map(|life| shot.frames_within(life)), [0..5, 1..3, 2..4]);
        assert!([[0, 9], [13, 14], [22, 30]].iter().all(|&life| shot.frames_within(life).is_empty()));
    }

    #[test]
    fn numbering_counts_from_the_start_of_the_run_unless_told_otherwise() {
        assert_eq!(Shot::new([120, 130], 24.0, None).start_frame, 48);
        assert_eq!(Shot::new([120, 130], 24.0, Some(1001)).start_frame, 1001);
    }
}
