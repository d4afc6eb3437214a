//! Chunks: stretches of frames that decode with no help from the others.

use std::io::{self, Read, Seek, Write};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Hash;
use super::section::{Fault, Sections, Tag, encode, ensure};
use super::table::Table;
use crate::crowd::{CHANNELS, Frame, Record, Stage};
use crate::math::TICK_RATE;

const MARK: Tag = *b"MARK";
const BLOCK: Tag = *b"RECS";

/// Blocks are packed and unpacked in parallel.
const WALKERS_PER_BLOCK: usize = 128;
/// About 70 MB. Larger crowds get shorter chunks, down to a length at which starting afresh costs too much.
const RECORDS_PER_CHUNK: usize = 240_000;
const FEWEST_FRAMES: usize = 12;

/// How many frames a chunk of so many `walkers` holds at most.
pub fn capacity(walkers: usize) -> usize {
    (RECORDS_PER_CHUNK / walkers.max(1)).clamp(FEWEST_FRAMES, TICK_RATE as usize)
}

/// What follows the stage, and each chunk.
#[derive(Serialize, Deserialize)]
pub enum Mark {
    Chunk { first: u32, frames: u32 },
    End { frames: u32, hash: Hash },
}

impl Mark {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&encode(MARK, self)?)
    }

    /// Reads the mark that comes after `before` frames.
    pub fn read(file: &mut Sections<impl Read + Seek>, stage: &Stage, before: u32) -> Result<Self, Fault> {
        let mark = file.read(MARK, 32)?;
        let room = (capacity(stage.cast.len()) as u32).min(stage.scene.frames().saturating_sub(before));
        let follows = match mark {
            Self::Chunk { first, frames } => first == before && (1..=room).contains(&frames),
            Self::End { frames, .. } => frames == before,
        };
        ensure(follows, &format!("what follows the first {before} frames is out of order")).map(|()| mark)
    }
}

/// Writes a chunk, mark and all. Every frame has a record for each of the cast.
pub fn write(frames: &[Frame], out: &mut impl Write) -> io::Result<()> {
    let Some(first) = frames.first() else { return Ok(()) };
    let pack = |block: &[Record]| {
        let mut table = Table::default();
        for channel in 0..CHANNELS {
            for walker in block {
                table.push(frames.iter().map(|frame| frame.records[walker.id as usize].values[channel]));
            }
        }
        encode(BLOCK, &table)
    };
    let blocks = first.records.par_chunks(WALKERS_PER_BLOCK).map(pack).collect::<io::Result<Vec<_>>>()?;
    Mark::Chunk { first: first.index, frames: frames.len() as u32 }.write(out)?;
    blocks.iter().try_for_each(|block| out.write_all(block))
}

/// The size of each block's table, in columns.
fn blocks(stage: &Stage) -> impl Iterator<Item = usize> {
    stage.cast.chunks(WALKERS_PER_BLOCK).map(|walkers| walkers.len() * CHANNELS)
}

/// Passes over the blocks after a mark.
pub fn skip(file: &mut Sections<impl Read + Seek>, stage: &Stage, frames: u32) -> Result<(), Fault> {
    blocks(stage).try_for_each(|columns| file.skip(BLOCK, Table::limit(columns, frames as usize)))
}

/// A chunk that has been unpacked and checked.
#[derive(Default)]
pub struct Chunk {
    first: u32,
    frames: u32,
    /// For each block: channel after channel, walker after walker, frame after frame.
    blocks: Vec<Vec<i32>>,
}

impl Chunk {
    /// Reads the blocks after a mark.
    pub fn read(
        file: &mut Sections<impl Read + Seek>,
        stage: &Stage,
        first: u32,
        frames: u32,
    ) -> Result<Self, Fault> {
        let rows = frames as usize;
        let packed = blocks(stage)
            .map(|columns| Ok((file.packed(BLOCK, Table::limit(columns, rows))?, columns)))
            .collect::<Result<Vec<_>, Fault>>()?;
        let unpacked: Vec<_> = packed
            .into_par_iter()
            .map(|(packed, columns)| packed.decode::<Table>()?.unpack(columns, rows))
            .collect();
        Ok(Self { first, frames, blocks: unpacked.into_iter().collect::<Result<_, _>>()? })
    }

    /// The frame after its last.
    pub fn end(&self) -> u32 {
        self.first + self.frames
    }

    /// Fills the records of `frame`, whose index lies in this chunk.
    pub fn fill(&self, frame: &mut Frame, stage: &Stage) -> Result<(), Fault> {
        let (row, rows) = ((frame.index - self.first) as usize, self.frames as usize);
        let sound =
            frame.records.par_chunks_mut(WALKERS_PER_BLOCK).zip(&self.blocks).all(|(records, block)| {
                let walkers = records.len();
                records.iter_mut().enumerate().all(|(walker, record)| {
                    record.values =
                        std::array::from_fn(|channel| block[(channel * walkers + walker) * rows + row]);
                    is_playable(record, stage)
                })
            });
        ensure(sound, "a walker plays what its clip set does not have")
    }
}

/// Any whole number is some place or angle, but not every one is a clip, a phase or a weight.
fn is_playable(record: &Record, stage: &Stage) -> bool {
    let motion = record.motion();
    let weight: f32 = motion.layers.iter().map(|layer| layer.weight).sum();
    (0.0..=2.0).contains(&motion.phase)
        && (0.9..1.1).contains(&weight)
        && motion.layers.iter().all(|layer| layer.clip < stage.set.clips.len() && layer.weight >= 0.0)
}
