//! Chunks: stretches of frames that decode with no help from the others.

use std::borrow::Borrow;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::hash::Hash;
use super::layout::Layout;
use super::section::{Fault, Packed, Sections, Tag, encode, ensure};
use super::table::Table;
use crate::frame::{ActiveSet, CHANNELS, Frame, Record};
use crate::math::TICK_RATE;
use crate::stage::Stage;

const MARK: Tag = *b"MARK";
const STAYS: Tag = *b"STAY";
const USED: Tag = *b"USED";
const BLOCK: Tag = *b"RECS";
/// The most lists that a chunk parts its channels into.
const MAX_BANDS: usize = 8;
const MARK_BYTES: usize = 32;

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
    Chunk(Shape),
    End { frames: u32, hash: Hash },
}

impl Mark {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&encode(MARK, self)?)
    }

    /// Reads the mark that comes after `before` frames.
    pub fn read(file: &mut Sections<impl Read + Seek>, stage: &Stage, before: u32) -> Result<Self, Fault> {
        let mark = file.read(MARK, MARK_BYTES)?;
        let follows = match mark {
            Self::Chunk(Shape { first, frames, walkers }) => {
                let room = (capacity(walkers) as u32).min(stage.frames().saturating_sub(before));
                first == before && (1..=room).contains(&frames) && walkers <= stage.cast.len()
            }
            Self::End { frames, .. } => frames == before,
        };
        ensure(follows, &format!("what follows the first {before} frames is out of order")).map(|()| mark)
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shape {
    first: u32,
    pub frames: u32,
    /// How many appear in any of its frames.
    walkers: usize,
}

impl Shape {
    /// Passes over the sections after the mark.
    pub fn skip(self, file: &mut Sections<impl Read + Seek>, layout: &Layout) -> Result<(), Fault> {
        file.skip(STAYS, self.stays_limit())?;
        let bands = read_bands(file, layout)?;
        let mut blocks = bands.iter().flat_map(|band| self.blocks(layout, band.len()));
        blocks.try_for_each(|columns| file.skip(BLOCK, Table::limit(columns, self.frames as usize)))
    }

    fn stays_limit(self) -> usize {
        16 + self.walkers * size_of::<Stay>()
    }

    /// The size of each block's table, in columns.
    fn blocks(self, layout: &Layout, channels: usize) -> impl Iterator<Item = usize> + use<> {
        let block = layout.block;
        (0..self.walkers).step_by(block).map(move |first| block.min(self.walkers - first) * channels)
    }
}

/// The channels that a chunk uses, in bands that are packed apart.
fn read_bands(file: &mut Sections<impl Read + Seek>, layout: &Layout) -> Result<Vec<Vec<usize>>, Fault> {
    let all = || vec![(0..layout.channels()).collect()];
    let bands: Vec<Vec<usize>> =
        if layout.is_sparse { file.read(USED, 32 + 2 * layout.channels())? } else { all() };
    let are_named = bands.len() <= MAX_BANDS
        && bands.iter().all(|band| !band.is_empty())
        && bands.iter().flatten().is_sorted_by(|one, next| one < next)
        && bands.iter().flatten().all(|&channel| channel < layout.channels());
    ensure(are_named, "a chunk's channels are not those of its run").map(|()| bands)
}

/// The frames of a chunk in which a walker is present.
#[derive(Serialize, Deserialize)]
struct Stay {
    id: u32,
    rows: Range<u8>,
}

/// A chunk of an older take, and for each id that of the walker there who is the same throughout.
pub type Donor<'a> = (&'a Chunk, &'a [Option<u32>]);

/// Writes a chunk, mark and all. A `donor` only saves time.
pub fn write(frames: &[impl Borrow<Frame>], donor: Option<Donor>, out: &mut impl Write) -> io::Result<()> {
    let frames: Vec<&Frame> = frames.iter().map(Borrow::borrow).collect();
    let Some(first) = frames.first() else { return Ok(()) };
    let (mut active, mut present, mut tracks) = (ActiveSet::default(), Vec::new(), Vec::new());
    for (row, frame) in (0..).zip(&frames) {
        active.update(frame.ids());
        let enter = |id| (Stay { id, rows: row..row }, Vec::with_capacity(frames.len()));
        tracks.extend(active.follow(&mut present, enter));
        for ((stay, track), record) in present.iter_mut().zip(&frame.records) {
            stay.rows.end += 1;
            track.push(record);
        }
    }
    tracks.extend(present);
    tracks.sort_by_key(|(stay, _)| stay.id);
    let either = |bits: [i32; CHANNELS], more: &[i32; CHANNELS]| {
        std::array::from_fn(|channel| bits[channel] | more[channel])
    };
    let of_frame =
        |frame: &&Frame| frame.records.iter().map(|record| &record.values).fold([0; CHANNELS], either);
    let bits = frames.par_iter().map(of_frame).reduce(|| [0; CHANNELS], |one, other| either(one, &other));
    let donor =
        donor.filter(|(old, _)| (old.shape.first, old.shape.frames) == (first.index, frames.len() as u32));
    let used: Vec<usize> = (0..CHANNELS).filter(|&channel| bits[channel] != 0).collect();
    // Paths are packed apart, since a retake reads them long before the rest.
    let bands: Vec<&[usize]> =
        used.chunk_by(|one, next| (*one < Record::PATH) == (*next < Record::PATH)).collect();
    let pack = |(band, block): (&[usize], &[(Stay, Vec<&Record>)])| {
        let slot = |(stay, _): &(Stay, _)| {
            donor.and_then(|(old, ids)| {
                old.stays.binary_search_by_key(&ids[stay.id as usize]?, |stay| stay.id).ok()
            })
        };
        let slots: Vec<Option<usize>> = block.iter().map(slot).collect();
        if let Some(packed) = donor.and_then(|(old, _)| old.packed(band, &slots)) {
            return packed.sealed();
        }
        let olds: Vec<_> =
            band.iter().map(|&channel| donor.and_then(|(old, _)| old.columns(channel))).collect();
        let (rows, mut table) = (frames.len(), Table::default());
        // Channel after channel, but filled walker by walker, so that each record is fetched once.
        let mut columns = vec![0; band.len() * block.len() * rows];
        for (place, (stay, track)) in block.iter().enumerate() {
            // Before and after its stay a walker's values are held, which compresses to next to nothing.
            let held = |row: usize| track[row.saturating_sub(stay.rows.start.into()).min(track.len() - 1)];
            let records: Vec<&Record> = (0..rows).map(held).collect();
            for ((&channel, old), columns) in
                band.iter().zip(&olds).zip(columns.chunks_mut(block.len() * rows))
            {
                if old.is_none() || slots[place].is_none() {
                    let cells = columns[place * rows..].iter_mut();
                    cells.zip(&records).for_each(|(cell, record)| *cell = record.values[channel]);
                }
            }
        }
        for (old, columns) in olds.iter().zip(columns.chunks(block.len() * rows)) {
            for (column, slot) in columns.chunks(rows).zip(&slots) {
                match old.as_ref().zip(*slot).map(|(old, slot)| old(slot)) {
                    Some((order, column)) => table.push_as(order, column),
                    None => table.push(column.iter().copied()),
                }
            }
        }
        encode(BLOCK, &table)
    };
    let parts = bands.iter().flat_map(|&band| tracks.chunks(Layout::BLOCK).map(move |block| (band, block)));
    let blocks = parts
        .collect::<Vec<_>>()
        .into_par_iter()
        .with_max_len(1)
        .map(pack)
        .collect::<io::Result<Vec<_>>>()?;
    Mark::Chunk(Shape { first: first.index, frames: frames.len() as u32, walkers: tracks.len() })
        .write(out)?;
    out.write_all(&encode(STAYS, &tracks.iter().map(|(stay, _)| stay).collect::<Vec<_>>())?)?;
    out.write_all(&encode(USED, &bands)?)?;
    blocks.iter().try_for_each(|block| out.write_all(block))
}

/// A chunk that has been unpacked and checked.
#[derive(Default)]
pub struct Chunk {
    shape: Shape,
    /// Walkers in each block.
    block: usize,
    /// In id order.
    stays: Vec<Stay>,
    /// Together they have each channel that is not 0 throughout.
    bands: Vec<Band>,
}

struct Band {
    channels: Vec<usize>,
    blocks: Vec<Block>,
}

struct Block {
    /// Channel after channel, walker after walker, frame after frame.
    values: Vec<i32>,
    /// How its columns were packed, and all of it as it was, which a retake can use again.
    orders: Vec<u8>,
    packed: Packed,
}

impl Chunk {
    /// Reads the sections after a mark, as far as is needed for so many of the first `channels`.
    pub fn read(
        file: &mut Sections<impl Read + Seek>,
        stage: &Stage,
        layout: &Layout,
        shape: Shape,
        channels: usize,
    ) -> Result<Self, Fault> {
        let stays: Vec<Stay> = file.read(STAYS, shape.stays_limit())?;
        let are_cast = stays.len() == shape.walkers
            && stays.is_sorted_by(|one, next| one.id < next.id)
            && stays.last().is_none_or(|last| (last.id as usize) < stage.cast.len());
        ensure(are_cast, "a chunk's walkers are not of its cast")?;
        let (rows, mut bands) = (shape.frames as usize, read_bands(file, layout)?);
        bands.truncate(bands.iter().take_while(|band| band.first() < Some(&channels)).count());
        let packed = (bands.iter().flat_map(|band| shape.blocks(layout, band.len())))
            .map(|columns| Ok((file.packed(BLOCK, Table::limit(columns, rows))?, columns)))
            .collect::<Result<Vec<_>, Fault>>()?;
        let unpacked: Vec<_> = packed
            .into_par_iter()
            .with_max_len(1)
            .map(|(packed, columns)| {
                let table: Table = packed.decode()?;
                Ok(Block { packed, orders: table.orders().to_vec(), values: table.unpack(columns, rows)? })
            })
            .collect();
        let mut unpacked = unpacked.into_iter();
        let band = |channels| {
            Ok(Band {
                channels,
                blocks: unpacked
                    .by_ref()
                    .take(shape.blocks(layout, 0).count())
                    .collect::<Result<_, Fault>>()?,
            })
        };
        Ok(Self {
            shape,
            block: layout.block,
            stays,
            bands: bands.into_iter().map(band).collect::<Result<_, Fault>>()?,
        })
    }

    /// Reads a chunk that this process wrote, mark and all. It may lie past the end of the scene.
    pub fn read_own(file: &mut Sections<impl Read + Seek>, stage: &Stage) -> Result<Self, Fault> {
        match file.read(MARK, MARK_BYTES)? {
            Mark::Chunk(shape) => Self::read(file, stage, &Layout::current(), shape, CHANNELS),
            Mark::End { .. } => Err(Fault::Cut),
        }
    }

    /// What gives the order and the values of a `channel`, if it has that, for the walker in a slot.
    fn columns<'a>(&'a self, channel: usize) -> Option<impl Fn(usize) -> (u8, &'a [i32])> {
        let (band, place) =
            self.bands.iter().find_map(|band| Some((band, band.channels.binary_search(&channel).ok()?)))?;
        Some(move |slot: usize| {
            let (Block { orders, values, .. }, frames) =
                (&band.blocks[slot / self.block], self.shape.frames as usize);
            let column = place * (orders.len() / band.channels.len()) + slot % self.block;
            (orders[column], &values[column * frames..][..frames])
        })
    }

    /// Its block of just these `channels` and the walkers in just these `slots`, if it has one.
    fn packed(&self, channels: &[usize], slots: &[Option<usize>]) -> Option<&Packed> {
        let (band, first) = (self.bands.iter().find(|band| band.channels == channels)?, slots[0]?);
        let own = (first / self.block * self.block..self.stays.len()).take(self.block);
        own.map(Some).eq(slots.iter().copied()).then(|| &band.blocks[first / self.block].packed)
    }

    pub fn holds(&self, frame: u32) -> bool {
        (self.shape.first..self.shape.first + self.shape.frames).contains(&frame)
    }

    /// Replaces `rows` with frame `index`, which lies in this chunk: for each walker, its id and its `channels`.
    pub fn frame(&self, index: u32, channels: usize, rows: &mut Vec<i32>) {
        let (time, frames) = ((index - self.shape.first) as usize, self.shape.frames as usize);
        let present: Vec<usize> =
            (0..self.stays.len()).filter(|&slot| self.stays[slot].rows.contains(&(time as u8))).collect();
        rows.clear();
        rows.resize(present.len() * (1 + channels), 0);
        let (mut rest, in_one_block) =
            (&mut rows[..], |one: &usize, next: &usize| one / self.block == next / self.block);
        let share =
            |slots: &'_ [usize]| rest.split_off_mut(..slots.len() * (1 + channels)).expect("each has a row");
        let parts: Vec<_> =
            present.chunk_by(in_one_block).map(share).zip(present.chunk_by(in_one_block)).collect();
        parts.into_par_iter().for_each(|(rows, slots)| {
            rows.chunks_mut(1 + channels)
                .zip(slots)
                .for_each(|(row, &slot)| row[0] = self.stays[slot].id.cast_signed());
            for band in &self.bands {
                // Channel by channel, which is the order that they lie in.
                let block = &band.blocks[slots[0] / self.block].values;
                for (channel, values) in
                    band.channels.iter().zip(block.chunks(block.len() / band.channels.len()))
                {
                    for (row, slot) in rows.chunks_exact_mut(1 + channels).zip(slots) {
                        row[1 + channel] = values[slot % self.block * frames + time];
                    }
                }
            }
        });
    }
}
