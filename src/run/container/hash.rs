//! The fingerprint of a run.

use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::frame::{CHANNELS, Frame};

/// Records are hashed in blocks of this many, whatever the number of threads.
const BLOCK: usize = 256;

/// The first 64 bits of a SHA-256 tree over every record of every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hash([u8; 8]);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", u64::from_be_bytes(self.0))
    }
}

#[derive(Clone, Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn add(&mut self, frame: &Frame) {
        self.add_rows(frame.index, bytemuck::cast_slice(&frame.records), CHANNELS);
    }

    /// A frame as a file has it: for each walker its id, and then so many `channels`.
    pub fn add_rows(&mut self, index: u32, rows: &[i32], channels: usize) {
        let digest = |block: &[i32]| {
            Sha256::digest(block.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened())
        };
        let blocks: Vec<_> = rows.par_chunks(BLOCK * (1 + channels)).map(digest).collect();
        self.0.update(index.to_le_bytes());
        blocks.iter().for_each(|block| self.0.update(block));
    }

    /// Of the frames so far.
    pub fn hash(&self) -> Hash {
        let digest = self.0.clone().finalize();
        Hash(std::array::from_fn(|byte| digest[byte]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Record;

    #[test]
    fn every_value_of_every_walker_counts() {
        let hash = |frame: &Frame| {
            let mut hasher = Hasher::default();
            hasher.add(frame);
            hasher.hash()
        };
        let frame = Frame { index: 0, records: (0..=BLOCK as u32).map(Record::new).collect() };
        for (walker, channel) in [(0, 0), (BLOCK - 1, 30), (BLOCK, CHANNELS - 1)] {
            let mut changed = frame.clone();
            changed.records[walker].values[channel] = 1;
            assert_ne!(hash(&changed), hash(&frame));
        }
    }
}
