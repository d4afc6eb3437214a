//! Which frame is wanted, and how time moves it on.

use crate::math::TICK_RATE;

/// The most frames that a slow picture can skip before time itself slows.
pub const MOST_SKIPPED: u32 = 30;
/// The choices of speed, as shares of real time.
pub const SPEEDS: [f32; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

#[derive(Clone, Debug)]
pub struct Playhead {
    pub speed: f32,
    /// The first and last frame to play again and again.
    pub looped: Option<[u32; 2]>,
    frame: u32,
    /// Ticks since the frame before. Past 1, frames are owed.
    clock: f32,
    paused: bool,
    /// The largest there is, for a crowd that walks for ever.
    last: u32,
}

impl Playhead {
    pub fn new(frame_count: Option<u32>) -> Self {
        let last = frame_count.unwrap_or(i32::MAX as u32) - 1;
        Self { speed: 1.0, looped: None, frame: 0, clock: 1.0, paused: false, last }
    }

    /// Goes on from where `old` was in another run, if someone was looking closely at that moment.
    pub fn resume(&mut self, old: &Self) {
        (self.speed, self.paused) = (old.speed, old.paused);
        old.looped.into_iter().for_each(|range| self.set_loop(range));
        if old.paused || old.looped.is_some() {
            self.seek(old.frame);
        }
    }

    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// From 0 at the frame before to 1 at this one.
    pub fn share(&self) -> f32 {
        self.clock
    }

    /// Why time stands still, if it does.
    pub fn halt(&self) -> Option<&'static str> {
        if self.next().is_none() { Some("ended") } else { self.paused.then_some("paused") }
    }

    pub fn pause(&mut self) {
        (self.paused, self.clock) = (true, 1.0);
    }

    /// A run that has ended plays again.
    pub fn toggle_pause(&mut self) {
        let was_playing = self.halt().is_none();
        if self.next().is_none() {
            self.seek(0);
        }
        (self.paused, self.clock) = (was_playing, 1.0);
    }

    pub fn seek(&mut self, frame: u32) {
        (self.frame, self.clock) = (frame.min(self.last), 1.0);
    }

    /// Pauses, and goes on or back by some `frames`.
    pub fn step(&mut self, frames: i32) {
        self.pause();
        self.seek(self.frame.saturating_add_signed(frames));
    }

    /// To the start of the loop, or else of the run.
    pub fn rewind(&mut self) {
        self.seek(self.looped.map_or(0, |[first, _]| first));
    }

    /// The ends may come in either order.
    pub fn set_loop(&mut self, [one, other]: [u32; 2]) {
        self.looped = Some([one.min(other), one.max(other)].map(|end| end.min(self.last)));
    }

    /// Takes the speed this many places further along [`SPEEDS`].
    pub fn shift_speed(&mut self, by: isize) {
        let place = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[place.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    }

    /// Moves on by some `seconds`, as far as frames are `ready`.
    pub fn advance(&mut self, seconds: f32, ready: impl Fn(u32) -> bool) {
        if self.paused {
            return;
        }
        self.clock += (seconds * self.speed * TICK_RATE as f32).min(MOST_SKIPPED as f32);
        while self.clock > 1.0
            && ready(self.frame)
            && let Some(next) = self.next()
        {
            if next != self.frame + 1 {
                self.seek(next);
            } else if ready(next) {
                (self.frame, self.clock) = (next, self.clock - 1.0);
            } else {
                break;
            }
        }
        // Time that the simulation could not fill is forgotten, or the crowd would race to catch up.
        self.clock = self.clock.min(1.0);
    }

    pub fn next(&self) -> Option<u32> {
        match self.looped {
            Some([first, last]) if !(first..last).contains(&self.frame) => Some(first),
            _ => (self.frame < self.last).then_some(self.frame + 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::DT;

    /// The time in frames after some `ticks`, with frames made up to `made`.
    fn after(playhead: &mut Playhead, ticks: f32, made: u32) -> f32 {
        playhead.advance(ticks * DT, |frame| frame <= made);
        (10.0 * (playhead.frame as f32 - 1.0 + playhead.share())).round() / 10.0
    }

    #[test]
    fn time_runs_at_sixty_frames_a_second_times_the_speed_and_never_races_after_a_stall() {
        let mut playhead = Playhead::new(None);
        assert_eq!(
            [0.4, 0.4, 6.5, 100.0].map(|ticks| after(&mut playhead, ticks, 10)),
            [0.4, 0.8, 7.3, 10.0]
        );
        assert_eq!(after(&mut playhead, 1.5, 20), 11.5);
        playhead.shift_speed(-2);
        assert_eq!(after(&mut playhead, 4.0, 20), 12.5);
    }

    #[test]
    fn steps_stop_at_both_ends_and_an_ended_run_plays_again() {
        let mut playhead = Playhead::new(Some(5));
        let mut step = |frames| {
            playhead.step(frames);
            (after(&mut playhead, 9.0, 9), playhead.halt().unwrap())
        };
        assert_eq!([3, -9, 9].map(&mut step), [(3.0, "paused"), (0.0, "paused"), (4.0, "ended")]);
        playhead.toggle_pause();
        assert_eq!((after(&mut playhead, 2.0, 9), playhead.halt()), (2.0, None));
    }

    #[test]
    fn a_loop_is_entered_from_outside_and_shows_both_its_ends() {
        let mut playhead = Playhead::new(Some(8));
        playhead.set_loop([20, 5]);
        assert_eq!([(); 5].map(|()| after(&mut playhead, 0.999, 9)), [5.0, 6.0, 7.0, 5.0, 6.0]);
    }
}
