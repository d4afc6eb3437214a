//! How long a tick takes.
//!
//! The ways of ticking take turns on one crowd, a thought's length at a time, so that whatever else the machine
//! is doing slows them alike. Each figure is the median of its turns.

use std::sync::Arc;
use std::time::Instant;

use crate::frame::world_poses;
use crate::math::{Transform, Width};
use crate::sim::{Crowd, Pass, Stopwatch, THINK_PERIOD};
use crate::stage::Scenario;

/// Times are nanoseconds on the clock, for each walker who is present in each tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Speed {
    /// The mean number present.
    pub walkers: f64,
    pub tick: f64,
    /// With the world transform of every joint.
    pub full_pose_tick: f64,
    /// One lane wide.
    pub scalar_tick: f64,
    /// Each one's share of `tick`.
    pub passes: [(Pass, f64); Pass::ALL.len()],
}

pub struct Speedometer {
    crowd: Crowd,
    poses: Vec<Transform>,
    stopwatch: Stopwatch,
    /// For the tick, the full pose and one lane.
    turns: [Vec<f64>; 3],
    walker_ticks: usize,
}

impl Speedometer {
    /// The ticks of one [`Speedometer::round`].
    pub const ROUND: u32 = 4 * THINK_PERIOD;

    pub fn new(scenario: Arc<Scenario>) -> Self {
        let (poses, turns, walker_ticks) = Default::default();
        Self { crowd: Crowd::new(scenario), poses, stopwatch: Stopwatch::running(), turns, walker_ticks }
    }

    /// Gives each way its turn.
    pub fn round(&mut self) {
        let ways = [(Width::Widest, false), (Width::Widest, true), (Width::One, false)];
        for (way, (width, posed)) in ways.into_iter().enumerate() {
            let time = self.turn(width, posed);
            self.turns[way].extend(time);
        }
        // Reading the clock so often takes time of its own, so this turn gives only the shares.
        self.crowd.stopwatch = self.stopwatch.clone();
        self.turn(Width::Widest, false);
        self.crowd.stopwatch = Stopwatch::default();
    }

    /// None if nobody was there.
    fn turn(&mut self, width: Width, posed: bool) -> Option<f64> {
        self.crowd.width = width;
        let (start, mut walker_ticks) = (Instant::now(), 0);
        for _ in 0..THINK_PERIOD {
            self.crowd.tick();
            let records = &self.crowd.frame().records;
            if posed {
                world_poses(self.crowd.stage(), records, width, &mut self.poses);
            }
            walker_ticks += records.len();
        }
        self.walker_ticks += walker_ticks;
        (walker_ticks > 0).then(|| start.elapsed().as_nanos() as f64 / walker_ticks as f64)
    }

    /// None if nobody has been there to time.
    pub fn finish(self) -> Option<Speed> {
        let [Some(tick), Some(full_pose_tick), Some(scalar_tick)] = self.turns.map(|mut turns| {
            turns.sort_by(f64::total_cmp);
            turns.get(turns.len() / 2).copied()
        }) else {
            return None;
        };
        let seconds = |pass| self.stopwatch.total(pass).as_secs_f64();
        let total = Pass::ALL.map(seconds).iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let walkers = self.walker_ticks as f64 / f64::from(self.crowd.frame().index);
        let passes = Pass::ALL.map(|pass| (pass, seconds(pass) / total));
        Some(Speed { walkers, tick, full_pose_tick, scalar_tick, passes })
    }
}
