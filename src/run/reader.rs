//! Playing a run file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chunk::{Chunk, Mark};
use super::recorder::unfinished;
use super::section::{Fault, SIGNATURE, Sections, WRITER, ensure};
use super::{Hash, stored_stage};
use crate::crowd::{Frame, Stage};
use crate::error::{Error, Result};

/// Whether `path` stands for a run rather than a scene, by its name or else by its first bytes.
pub fn is_run(path: &Path) -> bool {
    let is_signed = || {
        let mut start = [0; SIGNATURE.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == SIGNATURE
    };
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("run") || extension == "part" || (path.is_file() && is_signed())
}

pub struct Reader {
    /// The file that was opened, which may be the unfinished one beside the one that was asked for.
    pub path: PathBuf,
    /// The version of Surefoot that recorded it.
    pub version: String,
    pub stage: Arc<Stage>,
    /// In whole chunks.
    pub frames: u32,
    /// What the recorder found, unless it was cut off.
    pub hash: Option<Hash>,
    file: Sections<File>,
    first_chunk: u64,
    chunk: Chunk,
}

impl Reader {
    /// Reads the stage and finds the last whole chunk. The chunks' contents are checked as they are played.
    pub fn open(path: &Path) -> Result<Self> {
        let part = unfinished(path);
        let path = if !path.exists() && part.is_file() { &part } else { path };
        if path.exists() && !path.is_file() {
            return Err(Error::new("this is not a file, so it cannot be a run").in_file(path));
        }
        let file = File::open(path).map_err(|error| Error::io("read", path, &error))?;
        Self::read(path, file).map_err(|fault| Error::from(fault).in_file(path))
    }

    fn read(path: &Path, file: File) -> Result<Self, Fault> {
        let mut file = Sections::open(file)?;
        let version = file.read(WRITER, 64)?;
        let stage = Arc::new(stored_stage::read(&mut file)?);
        let (path, first_chunk, chunk) = (path.into(), file.offset(), Chunk::default());
        let mut reader = Self { path, version, stage, frames: 0, hash: None, file, first_chunk, chunk };
        match reader.survey() {
            Ok(()) | Err(Fault::Cut) if reader.frames > 0 => reader.file.go_to(first_chunk).map(|()| reader),
            Ok(()) => Err(Fault::Cut),
            Err(fault) => Err(fault),
        }
    }

    fn survey(&mut self) -> Result<(), Fault> {
        while self.hash.is_none() {
            match Mark::read(&mut self.file, &self.stage, self.frames)? {
                Mark::Chunk(shape) => {
                    shape.skip(&mut self.file)?;
                    self.frames += shape.frames;
                }
                Mark::End { hash, .. } => self.hash = Some(hash),
            }
        }
        ensure(self.file.is_at_end(), "there is more after its end")
    }

    /// What the user should be told if the recording did not finish.
    pub fn warning(&self) -> Option<String> {
        let (path, frames, planned) = (self.path.display(), self.frames, self.stage.scene.frames());
        (self.hash.is_none() || frames < planned).then(|| {
            format!("{path}: the run was cut short; it opens up to its last whole chunk, {frames} of {planned} frames")
        })
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.chunk = Chunk::default();
        self.file.go_to(self.first_chunk).map_err(|fault| Error::from(fault).in_file(&self.path))
    }

    /// Fills `frame` with the one at `index`, which is not before the last that was read.
    pub fn fill(&mut self, index: u32, frame: &mut Frame) -> Result<()> {
        frame.index = index;
        self.reach(index).and_then(|()| self.chunk.fill(frame, &self.stage)).map_err(|fault| {
            let fault = match fault {
                Fault::Cut => Fault::Damaged(format!("it shrank while frame {index} was being read")),
                Fault::Damaged(how) => Fault::Damaged(format!("{how}, so frame {index} cannot be played")),
                other => other,
            };
            Error::from(fault).in_file(&self.path)
        })
    }

    fn reach(&mut self, index: u32) -> Result<(), Fault> {
        let mut end = self.chunk.end();
        while end <= index {
            let Mark::Chunk(shape) = Mark::read(&mut self.file, &self.stage, end)? else {
                return Err(Fault::Cut);
            };
            end += shape.frames;
            if end <= index {
                shape.skip(&mut self.file)?;
            } else {
                // Freed first, since a large crowd's chunk is most of the memory in use.
                self.chunk = Chunk::default();
                self.chunk = Chunk::read(&mut self.file, &self.stage, shape)?;
            }
        }
        Ok(())
    }
}
