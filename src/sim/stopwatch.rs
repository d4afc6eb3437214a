//! How long each pass of a tick takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Sorting walkers by place, tasks, comings and goings.
    Keep,
    Sense,
    Think,
    Avoid,
    Advance,
    Pose,
    Plant,
}

impl Pass {
    pub const ALL: [Self; 7] =
        [Self::Keep, Self::Sense, Self::Think, Self::Avoid, Self::Advance, Self::Pose, Self::Plant];

    pub const fn name(self) -> &'static str {
        ["keep", "sense", "think", "avoid", "advance", "pose", "plant"][self as usize]
    }
}

/// By default it is stopped, and costs nothing. Its clones share its totals.
#[derive(Clone, Debug, Default)]
pub struct Stopwatch(Option<Arc<[AtomicU64; Pass::ALL.len()]>>);

impl Stopwatch {
    pub fn running() -> Self {
        Self(Some(Default::default()))
    }

    #[inline(always)]
    pub fn time<T>(&self, pass: Pass, work: impl FnOnce() -> T) -> T {
        let start = self.0.as_ref().map(|totals| (&totals[pass as usize], Instant::now()));
        let result = work();
        if let Some((total, start)) = start {
            total.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        }
        result
    }

    /// Summed over all threads.
    pub fn total(&self, pass: Pass) -> Duration {
        Duration::from_nanos(
            self.0.as_ref().map_or(0, |totals| totals[pass as usize].load(Ordering::Relaxed)),
        )
    }
}
