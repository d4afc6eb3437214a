//! Writing a run file so that no way of stopping loses either its whole chunks or an older file of its name.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::container::chunk::{Donor, Mark};
use super::container::{Hash, Hasher, SIGNATURE, chunk, preamble};
use super::reader::unfinished;
use super::source::Source;
use super::v2;
use crate::error::{Error, Result};
use crate::files::{Destination, Kind, Overwrite};
use crate::frame::Frame;

const RUN: Kind = Kind::binary("a run", |head| head.starts_with(&SIGNATURE));

/// A run that has been written.
#[derive(Debug)]
pub struct Recording {
    /// Where it is now.
    pub path: PathBuf,
    pub frames: u32,
    pub bytes: u64,
    pub hash: Hash,
}

pub struct Recorder {
    destination: Destination,
    /// Where it grows.
    part: PathBuf,
    file: File,
    /// Kept from chunk to chunk; the first `waiting` are not yet written.
    chunk: Vec<Frame>,
    waiting: usize,
    /// How many walkers appear in those.
    walkers: usize,
    written: u32,
    expected: u32,
    hasher: Hasher,
}

impl Recorder {
    /// Begins a run of the frames of `source`, from its first.
    pub fn create(path: &Path, overwrite: Overwrite, source: &Source) -> Result<Self> {
        let destination = Destination::claim(path, RUN.editable_in_place(), overwrite)?;
        let (stage, part) = (source.stage(), unfinished(path));
        // This one is emptied at once, so it can never be the run that is being read.
        Destination::new(&part, RUN, overwrite).check()?;
        let file = File::options().write(true).create(true).truncate(false).open(&part);
        let file = file.map_err(|error| Error::io("write", &part, &error))?;
        // Some file systems have no locks, which is no reason not to record.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let error = Error::new("another program is recording this run");
            return Err(error.in_file(path).mend("wait for it, or choose another name"));
        }
        let mut recorder = Self {
            destination,
            part,
            file,
            chunk: vec![Frame::default(); chunk::capacity(0)],
            waiting: 0,
            walkers: 0,
            written: 0,
            expected: source.frame_count().unwrap_or(stage.frames()),
            hasher: Hasher::default(),
        };
        recorder.write(|file, _| {
            file.set_len(0)?;
            file.write_all(&preamble())?;
            v2::write(stage, source.revision(), file)
        })?;
        Ok(recorder)
    }

    /// Records the next frame of a `source`, and returns what is `seen` in that. None after the last.
    pub fn pull<T>(&mut self, source: &mut Source, seen: impl FnOnce(&Frame) -> T) -> Result<Option<T>> {
        let Some(frame) = source.next_frame()? else { return Ok(None) };
        let seen = seen(frame);
        self.add(frame)?;
        self.flush_if_full(source.donor()).map(|()| Some(seen))
    }

    pub fn push(&mut self, frame: &Frame) -> Result<()> {
        self.add(frame).and_then(|()| self.flush_if_full(None))
    }

    fn add(&mut self, frame: &Frame) -> Result<()> {
        self.hasher.add(frame);
        self.walkers += match self.chunk[..self.waiting].last() {
            Some(before) if before.ids().eq(frame.ids()) => 0,
            Some(before) => frame.ids().filter(|&id| before.find(id).is_none()).count(),
            None => 0,
        };
        if self.waiting >= chunk::capacity(self.walkers) {
            self.flush(None)?;
        }
        if self.waiting == 0 {
            self.walkers = frame.records.len();
        }
        self.chunk[self.waiting].copy_from(frame);
        self.waiting += 1;
        Ok(())
    }

    fn flush_if_full(&mut self, donor: Option<Donor>) -> Result<()> {
        if self.waiting == chunk::capacity(self.walkers) { self.flush(donor) } else { Ok(()) }
    }

    /// Ends the run and gives it its name. One that is ended early never replaces an older file.
    pub fn finish(mut self) -> Result<Recording> {
        self.flush(None)?;
        let (frames, hash) = (self.written, self.hasher.hash());
        let bytes = self.write(|file, _| {
            Mark::End { frames, hash }.write(file)?;
            // Or a power cut could leave the new name on a file whose contents never reached the disk.
            file.sync_all()?;
            Ok(file.metadata()?.len())
        })?;
        let mut path = self.part.clone();
        if frames >= self.expected || !self.destination.path().exists() {
            let kept =
                format!("the finished run is kept in {}; rename it before recording again", path.display());
            self.destination.take(&path).map_err(|error| error.mend(kept))?;
            path = self.destination.path().into();
        }
        Ok(Recording { path, frames, bytes, hash })
    }

    fn flush(&mut self, donor: Option<Donor>) -> Result<()> {
        self.write(|file, waiting| chunk::write(waiting, donor, file))?;
        self.written += std::mem::take(&mut self.waiting) as u32;
        Ok(())
    }

    fn write<T>(&mut self, with: impl FnOnce(&mut File, &[Frame]) -> io::Result<T>) -> Result<T> {
        with(&mut self.file, &self.chunk[..self.waiting]).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> Error {
        let error = Error::io("write", self.destination.path(), error);
        match self.written {
            0 => error,
            frames => error.mend(format!(
                "the first {frames} frames are kept in {}, which opens like any run",
                self.part.display()
            )),
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.written == 0 {
            // It holds nothing that could be played, and does no harm if it stays.
            let _ = fs::remove_file(&self.part);
        }
    }
}
