//! Frames at 60 a second, made ahead on another thread so that the window never waits for them.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::thread::{self, JoinHandle};

use crate::crowd::{Frame, Record};
use crate::error::Result;
use crate::math::TICK_RATE;
use crate::render::Moment;
use crate::run::Source;

/// The most frames made ahead, and so the most that a slow picture can skip before time itself slows.
const AHEAD: usize = 30;
/// Fewer are made ahead if they would take more than this.
const AHEAD_BYTES: usize = 64 << 20;

pub struct Playback {
    /// The latest frame, and the one before it. Both are empty until the first arrives.
    frames: [Frame; 2],
    paused: bool,
    ended: bool,
    /// Ticks since the frame before the latest. Past 1, frames are owed.
    clock: f32,
    /// Frames to take even while paused.
    steps: u32,
    feed: Receiver<Result<Frame>>,
    maker: Option<JoinHandle<Source>>,
    ahead: usize,
}

impl Playback {
    pub fn new(source: Source) -> Self {
        let ahead = (AHEAD_BYTES / (size_of::<Record>() * source.stage().cast.len()).max(1)).clamp(1, AHEAD);
        let (feed, maker) = feed(ahead, move || (source, Ok(())));
        let frames = Default::default();
        Self { frames, paused: false, ended: false, clock: 1.0, steps: 1, feed, maker: Some(maker), ahead }
    }

    pub fn frame_index(&self) -> u32 {
        self.frames[0].index
    }

    pub fn moment(&self) -> Moment<'_> {
        let [latest, earlier] = &self.frames;
        let adjacent = latest.index == earlier.index + 1;
        let share = if adjacent { self.clock } else { 1.0 };
        Moment { earlier: &earlier.records, share, ..Moment::at(&latest.records) }
    }

    /// Why time stands still, if it does.
    pub fn halt(&self) -> Option<&'static str> {
        (self.steps == 0 && (self.paused || self.ended)).then_some(if self.ended {
            "ended"
        } else {
            "paused"
        })
    }

    pub fn toggle_pause(&mut self) {
        (self.paused, self.clock) = (!self.paused && !self.ended, 1.0);
        if self.ended {
            self.restart();
        }
    }

    /// Pauses, and goes on by one frame.
    pub fn step(&mut self) {
        (self.paused, self.clock) = (true, 1.0);
        self.steps = (self.steps + 1).min(AHEAD as u32);
    }

    pub fn restart(&mut self) {
        let Some(old) = self.maker.take() else { return };
        // The old thread ends when its feed is dropped, and the new one waits for it so that the window need not.
        let (feed, maker) = feed(self.ahead, move || {
            let mut source = old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let restarted = source.restart(None);
            (source, restarted)
        });
        (self.feed, self.maker) = (feed, Some(maker));
        (self.ended, self.clock, self.steps) = (false, 1.0, 1);
    }

    /// Takes the frames that are due after some `seconds`, as far as they are ready.
    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        if !self.paused && self.steps == 0 {
            self.clock = (self.clock + seconds * TICK_RATE as f32).min(1.0 + AHEAD as f32);
        }
        while (self.steps > 0 || self.clock > 1.0) && self.take()? {
            match self.steps {
                0 => self.clock -= 1.0,
                _ => self.steps -= 1,
            }
        }
        // Time that the simulation could not fill is forgotten, or the crowd would race to catch up.
        self.clock = self.clock.min(1.0);
        Ok(())
    }

    fn take(&mut self) -> Result<bool> {
        match self.feed.try_recv() {
            Ok(frame) => {
                self.frames[1] = std::mem::replace(&mut self.frames[0], frame?);
                return Ok(true);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => (self.ended, self.steps) = (true, 0),
        }
        Ok(false)
    }
}

/// Starts a thread that sends a source's frames until they end or nobody listens, and then gives it back.
fn feed(
    ahead: usize,
    source: impl FnOnce() -> (Source, Result<()>) + Send + 'static,
) -> (Receiver<Result<Frame>>, JoinHandle<Source>) {
    let (sender, receiver) = sync_channel(ahead);
    let maker = thread::spawn(move || {
        let (mut source, ready) = source();
        let sent = ready.and_then(|()| {
            while source.next_frame()?.is_some_and(|frame| sender.send(Ok(frame.clone())).is_ok()) {}
            Ok(())
        });
        // If nobody listens, nobody minds.
        let _ = sent.map_err(|error| sender.send(Err(error)));
        source
    });
    (receiver, maker)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::DT;
    use crate::testing::stage;

    /// Until the frames that were asked for by name have come.
    fn settle(playback: &mut Playback) -> (u32, Option<&'static str>) {
        while playback.steps > 0 {
            playback.advance(0.0).unwrap();
            thread::yield_now();
        }
        (playback.frame_index(), playback.halt())
    }

    #[test]
    fn steps_go_one_frame_each_up_to_the_end_and_a_restart_stays_paused() {
        let mut playback = Playback::new(Source::live(stage(2, 5.0 * DT)));
        assert_eq!(settle(&mut playback), (0, None));
        (0..3).for_each(|_| playback.step());
        assert_eq!(settle(&mut playback), (3, Some("paused")));
        playback.advance(1.0).unwrap();
        assert_eq!(playback.frame_index(), 3);
        (0..3).for_each(|_| playback.step());
        assert_eq!(settle(&mut playback), (4, Some("ended")));
        playback.restart();
        assert_eq!(settle(&mut playback), (0, Some("paused")));
    }

    #[test]
    fn time_runs_at_sixty_frames_a_second_and_never_races_after_a_stall() {
        let mut playback = Playback::new(Source::live(stage(1, 1.0)));
        settle(&mut playback);
        let (sender, feed) = sync_channel(AHEAD);
        playback.feed = feed;
        let send = |indices: std::ops::Range<u32>| {
            indices.for_each(|index| sender.send(Ok(Frame { index, records: Vec::new() })).unwrap());
        };
        let mut time_after = |ticks: f32| {
            playback.advance(ticks * DT).unwrap();
            (10.0 * (playback.frame_index() as f32 - 1.0 + playback.moment().share)).round() / 10.0
        };
        send(1..11);
        assert_eq!([0.4, 0.4, 6.5, 100.0].map(&mut time_after), [0.4, 0.8, 7.3, 10.0]);
        send(11..21);
        assert_eq!(time_after(1.5), 11.5);
    }
}
