//! Which channels a run's records have, and how they become today's.

use rayon::prelude::*;

use super::section::{Fault, ensure};
use crate::frame::{BLOCK, CHANNELS, Frame, Record};
use crate::stage::Stage;

const MAX_CHANNELS: usize = 1024;

pub struct Layout {
    /// For each stored channel, today's of the same name.
    places: Vec<Option<usize>>,
    /// Whether each chunk lists the channels that it uses, and leaves out the rest.
    pub is_sparse: bool,
    /// Walkers who are packed together.
    pub block: usize,
}

impl Layout {
    /// Blocks are packed and unpacked in parallel, and a retake copies those in which nobody has changed.
    pub const BLOCK: usize = 32;

    pub fn new(names: &[String], is_sparse: bool, block: usize) -> Result<Self, Fault> {
        ensure((1..=MAX_CHANNELS).contains(&names.len()), "it has too many channels, or none")?;
        let known = Record::channel_names();
        let places = names.iter().map(|name| known.iter().position(|known| known == name)).collect();
        Ok(Self { places, is_sparse, block })
    }

    /// Of the chunks that this version writes.
    pub fn current() -> Self {
        Self { places: (0..CHANNELS).map(Some).collect(), is_sparse: true, block: Self::BLOCK }
    }

    pub fn is_current(&self) -> bool {
        self.places == Self::current().places
    }

    pub fn channels(&self) -> usize {
        self.places.len()
    }

    /// How many of its first channels hold all that it has of so many of today's.
    pub fn holding(&self, first: usize) -> usize {
        self.places
            .iter()
            .rposition(|place| place.is_some_and(|place| place < first))
            .map_or(0, |last| last + 1)
    }

    /// From an id and the stored channels.
    pub fn record(&self, row: &[i32]) -> Record {
        let mut record = Record::new(row[0].cast_unsigned());
        for (&place, &value) in self.places.iter().zip(&row[1..]) {
            place.into_iter().for_each(|place| record.values[place] = value);
        }
        record
    }

    /// Fills `frame` from `rows`, each of which is an id and the stored channels.
    pub fn convert(&self, rows: &[i32], stage: &Stage, frame: &mut Frame) -> Result<(), Fault> {
        rows.par_chunks(1 + self.channels())
            .with_min_len(BLOCK)
            .map(|row| self.record(row))
            .collect_into_vec(&mut frame.records);
        let records = frame.records.par_iter().with_min_len(BLOCK);
        ensure(
            records.all(|record| is_playable(record, stage)),
            "a walker plays what its clip set does not have",
        )
    }
}

/// Any whole number is some place or angle, but not every one is a clip, a phase or a weight.
fn is_playable(record: &Record, stage: &Stage) -> bool {
    let motion = record.motion();
    let clips = stage.set(stage.member(record.id)).clips.len();
    let weight: f32 = motion.layers.iter().map(|layer| layer.weight).sum();
    (0.0..=2.0).contains(&motion.phase)
        && motion.flights.iter().all(|flight| (0.0..=1.0).contains(flight))
        && record.overlay().is_none_or(|overlay| overlay.clip < clips)
        && record.intent().asked().is_none_or(|(clip, _)| clip < clips)
        && (0.9..1.1).contains(&weight)
        && motion.layers.iter().all(|layer| layer.clip < clips && layer.weight >= 0.0)
}
