//! Any frame of a source, in any order.
//!
//! A run as it was recorded can jump. Other sources only go forwards, so what they have made is kept in memory,
//! packed as in a run file. A frame that is no longer kept is made again from frame 0, and has the same bits.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use super::container::chunk::Chunk;
use super::container::{Layout, Sections, chunk, preamble};
use super::source::Source;
use crate::error::{Error, Result};
use crate::frame::{CHANNELS, Frame};
use crate::math::TICK_RATE;

pub struct Reel {
    source: Source,
    /// By the second of the run that each holds.
    packed: BTreeMap<u32, Vec<u8>>,
    /// The bytes that may still be packed.
    room: isize,
    /// The frames so far of the second that is being made.
    loose: Vec<Arc<Frame>>,
    unpacked: Chunk,
}

impl Reel {
    /// Keeps at most so many `bytes` of the past.
    pub fn new(source: Source, bytes: usize) -> Self {
        let (packed, loose, unpacked) = Default::default();
        Self { source, packed, room: bytes as isize, loose, unpacked }
    }

    /// Whether frame `index` is before the end.
    pub fn has(&self, index: u32) -> bool {
        self.source.frame_count().is_none_or(|count| index < count)
    }

    /// Whether frame `index` can be had without making any other.
    pub fn is_at_hand(&self, index: u32) -> bool {
        self.source.can_jump()
            || self.loose(index).is_some()
            || self.packed.contains_key(&(index / TICK_RATE))
    }

    /// Frame `index`, or else the next on the way to it, so that no call takes long.
    pub fn towards(&mut self, index: u32) -> Result<Arc<Frame>> {
        let past_the_end = || Error::new(format!("the run ends before frame {index}"));
        if !self.has(index) {
            return Err(past_the_end());
        } else if let Some(frame) = self.loose(index) {
            return Ok(frame.clone());
        } else if let Some(bytes) = self.packed.get(&(index / TICK_RATE)) {
            if !self.unpacked.holds(index) {
                self.unpacked =
                    Chunk::read_own(&mut Sections::open(Cursor::new(bytes))?, self.source.stage())?;
            }
            let (mut frame, mut rows) = (Frame { index, records: Vec::new() }, Vec::new());
            self.unpacked.frame(index, CHANNELS, &mut rows);
            Layout::current().convert(&rows, self.source.stage(), &mut frame)?;
            return Ok(frame.into());
        }
        if self.source.can_jump() {
            self.source.skip_to(index)?;
        } else if index < self.source.position() {
            self.loose.clear();
            self.source.skip_to(0)?;
        }
        let frame = Arc::new(self.source.next_frame()?.ok_or_else(past_the_end)?.clone());
        if !self.source.can_jump() {
            self.keep(&frame, index / TICK_RATE)?;
        }
        Ok(frame)
    }

    fn loose(&self, index: u32) -> Option<&Arc<Frame>> {
        self.loose.get(index.checked_sub(self.loose.first()?.index)? as usize)
    }

    /// When there is no more room, the seconds farthest from the `wanted` one go.
    fn keep(&mut self, frame: &Arc<Frame>, wanted: u32) -> Result<()> {
        let (second, row) = (frame.index / TICK_RATE, (frame.index % TICK_RATE) as usize);
        // Packing a larger crowd would take the time that walking it needs, for a few seconds of its past.
        let is_small = chunk::capacity(frame.records.len()) == TICK_RATE as usize;
        if !is_small || row != self.loose.len() || self.packed.contains_key(&second) {
            self.loose.clear();
            return Ok(());
        }
        self.loose.push(frame.clone());
        if self.loose.len() == TICK_RATE as usize {
            let mut bytes = preamble();
            chunk::write(&std::mem::take(&mut self.loose), None, &mut bytes)
                .map_err(|error| Error::new(format!("cannot keep the crowd's past: {error}")))?;
            bytes.shrink_to_fit();
            self.room -= bytes.len() as isize;
            self.packed.insert(second, bytes);
        }
        while self.room < 0 {
            let ends = [self.packed.keys().next(), self.packed.keys().next_back()];
            let Some(&farthest) = ends.into_iter().flatten().max_by_key(|end| end.abs_diff(wanted)) else {
                break;
            };
            self.room += self.packed.remove(&farthest).map_or(0, |bytes| bytes.len() as isize);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scenario;

    /// The frame, and how many calls it took.
    fn fetch(reel: &mut Reel, index: u32) -> (Frame, usize) {
        let mut frames = std::iter::repeat_with(|| reel.towards(index).unwrap()).zip(1..);
        frames
            .find(|(frame, _)| frame.index == index)
            .map(|(frame, calls)| ((*frame).clone(), calls))
            .unwrap()
    }

    #[test]
    fn a_live_crowd_goes_back_at_once_as_far_as_it_is_kept_and_otherwise_walks_again() {
        let source = || Source::live(scenario(3, 1.0)).endless();
        let mut plain = source();
        let frames: Vec<Frame> = (0..400).map(|_| plain.next_frame().unwrap().unwrap().clone()).collect();
        let mut reel = Reel::new(source(), 1 << 20);
        for (index, calls) in [(399, 400), (0, 1), (200, 1), (370, 1), (59, 1)] {
            assert_eq!(fetch(&mut reel, index), (frames[index as usize].clone(), calls));
        }
        let budget = reel.packed.values().map(Vec::len).sum::<usize>() / 2;
        let mut reel = Reel::new(source(), budget);
        for (index, calls) in [(399, 400), (310, 1), (20, 21), (310, 1), (100, 80)] {
            assert_eq!(reel.is_at_hand(index), calls == 1);
            assert_eq!(fetch(&mut reel, index), (frames[index as usize].clone(), calls));
            assert!(reel.packed.values().map(Vec::len).sum::<usize>() <= budget);
        }
    }

    #[test]
    fn there_is_nothing_past_the_end() {
        let mut reel = Reel::new(Source::live(scenario(1, 1.0)), 0);
        assert!(reel.has(59) && !reel.has(60) && reel.towards(60).is_err());
    }
}
