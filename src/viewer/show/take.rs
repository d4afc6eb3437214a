//! The frames around the playhead in one feet mode, made on another thread so that the window never waits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::master::Master;
use super::playhead::MOST_SKIPPED;
use super::survey::{Survey, Surveyor};
use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};
use crate::frame::{Frame, Record};
use crate::run::{Reel, Source};
use crate::viewer::backstage;
use crate::viewer::backstage::locked;

/// The frames kept before the playhead, for plots and trails, and after it.
pub const BEHIND: u32 = 180;
pub const AHEAD: u32 = MOST_SKIPPED;
/// Fewer are kept if they would take more than this.
const SHELF_BYTES: usize = 192 << 20;
/// The most of a live crowd's past that is kept, packed.
const REEL_BYTES: usize = 256 << 20;
/// The thread tells what it has measured once it has had nothing to do for this long.
const LULL: Duration = Duration::from_millis(100);

pub struct Take {
    pub feet: FeetMode,
    pub survey: Arc<Survey>,
    shared: Arc<Shared>,
    maker: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    shelf: Mutex<Shelf>,
    asked: Condvar,
}

#[derive(Default)]
struct Shelf {
    frames: BTreeMap<u32, Result<Arc<Frame>>>,
    wanted: u32,
    /// The frame that was made last, and the farthest that ever was.
    latest: u32,
    farthest: u32,
    /// How many walkers the latest had.
    walkers: usize,
    failure: Option<Error>,
    closed: bool,
}

impl Take {
    /// `source` is one of the master's in this mode, if there is one already.
    pub fn start(master: &Master, feet: FeetMode, source: Option<Source>, ui: &egui::Context) -> Self {
        let (shared, survey) = (Arc::<Shared>::default(), Arc::<Survey>::default());
        let surveyor = Surveyor::new(master, &survey, ui).start(feet);
        let (master, theirs, ui) = (master.clone(), shared.clone(), ui.clone());
        let maker = thread::spawn(move || {
            match source.map_or_else(|| backstage::work(|| master.source(feet)), Ok) {
                Ok(source) => theirs.serve(Reel::new(source, REEL_BYTES), surveyor, &ui),
                Err(error) => theirs.shelf().failure = Some(error),
            }
            ui.request_repaint();
        });
        Self { feet, survey, shared, maker }
    }

    pub fn want(&self, frame: u32) {
        if std::mem::replace(&mut self.shared.shelf().wanted, frame) != frame {
            self.shared.asked.notify_one();
        }
    }

    /// None until it is made, or found to be unplayable.
    pub fn frame(&self, index: u32) -> Option<Result<Arc<Frame>>> {
        let has_stopped = self.maker.is_finished();
        let shelf = self.shared.shelf();
        let failure = || shelf.failure.clone().unwrap_or_else(|| Error::new("the simulation has stopped"));
        shelf.frames.get(&index).cloned().or_else(|| has_stopped.then(|| Err(failure())))
    }

    /// One walker in those of these `frames` that are at hand.
    pub fn records(&self, id: u32, frames: RangeInclusive<u32>) -> Vec<(u32, Record)> {
        let shelf = self.shared.shelf();
        let frames = shelf.frames.range(frames).filter_map(|(_, frame)| frame.as_ref().ok());
        frames.filter_map(|frame| Some((frame.index, *frame.find(id)?))).collect()
    }

    pub fn latest(&self) -> u32 {
        self.shared.shelf().latest
    }

    pub fn farthest(&self) -> u32 {
        self.shared.shelf().farthest
    }
}

impl Drop for Take {
    /// The thread is not waited for, since it may be in a long tick.
    fn drop(&mut self) {
        self.shared.shelf().closed = true;
        self.shared.asked.notify_one();
    }
}

impl Shared {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        locked(&self.shelf)
    }

    fn serve(&self, mut reel: Reel, mut surveyor: Option<Surveyor>, ui: &egui::Context) {
        let mut has_news = false;
        loop {
            let shelf = self.shelf();
            if shelf.closed {
                return;
            } else if let Some(index) = shelf.missing(&reel) {
                drop(shelf);
                let made = backstage::work(|| reel.towards(index));
                if self.shelf().put(index, made.clone(), &reel) {
                    ui.request_repaint();
                }
                if let (Ok(frame), Some(surveyor)) = (made, &mut surveyor) {
                    surveyor.observe(&frame);
                }
                has_news = true;
            } else if !has_news {
                drop(self.asked.wait(shelf));
            } else if self.asked.wait_timeout(shelf, LULL).is_ok_and(|(_, wait)| wait.timed_out()) {
                surveyor.iter_mut().for_each(Surveyor::publish);
                ui.request_repaint();
                has_news = false;
            }
        }
    }
}

impl Shelf {
    /// How many frames to keep before the wanted one, and after it.
    fn reach(&self) -> [u32; 2] {
        let room = SHELF_BYTES / (self.walkers.max(1) * size_of::<Record>());
        let others = room.clamp(3, (BEHIND + 1 + AHEAD) as usize) as u32 - 1;
        let ahead = (others / 2).min(AHEAD);
        [others - ahead, ahead]
    }

    /// The frame that is needed most. Nothing is simulated again merely to fill in the past.
    fn missing(&self, reel: &Reel) -> Option<u32> {
        let (wanted, [behind, ahead]) = (self.wanted, self.reach());
        // A large crowd's earlier chunk would take long to read, for a few frames of a plot.
        let behind = if ahead == AHEAD { behind } else { 0 };
        let future = (wanted..=wanted + ahead).take_while(|&index| reel.has(index));
        let past = (wanted.saturating_sub(behind)..wanted).rev().take_while(|&index| reel.is_at_hand(index));
        future.chain(past).find(|index| !self.frames.contains_key(index))
    }

    /// Takes what came of asking for frame `asked`. Returns whether it is the wanted one.
    fn put(&mut self, asked: u32, made: Result<Arc<Frame>>, reel: &Reel) -> bool {
        let index = made.as_ref().map_or(asked, |frame| frame.index);
        self.walkers = made.as_ref().map_or(self.walkers, |frame| frame.records.len());
        (self.latest, self.farthest) = (index, self.farthest.max(index));
        self.frames.insert(index, made);
        let (wanted, [behind, ahead]) = (self.wanted, self.reach());
        self.frames.retain(|&kept, _| {
            // After a step back, the frames ahead that could only be simulated again stay too.
            let ahead = if reel.is_at_hand(kept) { ahead } else { behind + ahead + 1 };
            (wanted.saturating_sub(behind)..=wanted + ahead).contains(&kept)
        });
        index == wanted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scenario;

    #[test]
    fn the_shelf_keeps_to_its_memory_at_any_size_of_crowd() {
        for walkers in [0, 200, 2_000, 10_000, 100_000] {
            let [behind, ahead] = Shelf { walkers, ..Shelf::default() }.reach();
            assert!(behind >= 1 && ahead >= 1);
            assert!(
                (behind + 1 + ahead) as usize * walkers * size_of::<Record>() <= SHELF_BYTES,
                "{walkers}"
            );
        }
    }

    #[test]
    fn the_wanted_frame_comes_first_then_the_future_then_the_past() {
        let mut reel = Reel::new(Source::live(scenario(1, 10.0)), REEL_BYTES);
        let mut shelf = Shelf::default();
        let mut fill = |wanted: u32| {
            shelf.wanted = wanted;
            let made = std::iter::from_fn(|| {
                let index = shelf.missing(&reel)?;
                shelf.put(index, reel.towards(index), &reel);
                Some(shelf.latest)
            });
            (made.collect::<Vec<_>>(), shelf.frames.len() as u32)
        };
        assert_eq!(fill(590), ((0..600).collect(), BEHIND + 10));
        assert_eq!(fill(200), ((200..=230).chain((20..200).rev()).collect(), BEHIND + 1 + AHEAD));
    }
}
