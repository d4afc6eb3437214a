//! Whose turn it is to think.

use crate::frame::BLOCK;
use crate::math::DT;

const PERIOD: usize = THINK_PERIOD as usize;

#[derive(Default)]
pub struct Schedule {
    /// For each block of slots and each tick of the period, a bit for each walker who thinks then.
    blocks: Vec<[u64; PERIOD]>,
    now: usize,
}

impl Schedule {
    /// Takes each walker's index in its group, slot by slot. Its turn thus depends on no other group.
    pub fn assign(&mut self, indices: impl ExactSizeIterator<Item = u32>) {
        const { assert!(BLOCK == u64::BITS as usize) };
        self.blocks.clear();
        self.blocks.resize(indices.len().div_ceil(BLOCK), [0; PERIOD]);
        for (slot, index) in indices.enumerate() {
            self.blocks[slot / BLOCK][index as usize % PERIOD] |= 1 << (slot % BLOCK);
        }
    }

    /// Moves on by a tick. Returns whether that begins a period.
    pub fn advance(&mut self) -> bool {
        self.now = (self.now + 1) % PERIOD;
        self.now == 1
    }

    /// The places in a `block` of those who think in this tick.
    #[inline]
    pub fn due(&self, block: usize) -> impl Iterator<Item = usize> {
        self.at(block, self.now)
    }

    /// The same in the next tick.
    #[inline]
    pub fn next(&self, block: usize) -> impl Iterator<Item = usize> {
        self.at(block, (self.now + 1) % PERIOD)
    }

    #[inline]
    fn at(&self, block: usize, tick: usize) -> impl Iterator<Item = usize> {
        let mut bits = self.blocks.get(block).map_or(0, |turns| turns[tick]);
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}

/// Ticks from one thought of a walker to its next.
pub const THINK_PERIOD: u32 = 6;

/// Seconds from one thought to the next.
pub const THOUGHT: f32 = THINK_PERIOD as f32 * DT;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_thinks_once_in_a_period() {
        let (mut schedule, mut thoughts) = (Schedule::default(), Vec::new());
        schedule.assign((0..150).map(|slot| slot * 7 / 3));
        for _ in 0..PERIOD {
            schedule.advance();
            (0..4).for_each(|block| thoughts.extend(schedule.due(block).map(|place| block * BLOCK + place)));
        }
        thoughts.sort();
        assert!(thoughts.into_iter().eq(0..150));
    }
}
