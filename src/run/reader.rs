//! Playing a run file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checks::check_stage;
use super::container::chunk::{Chunk, Mark};
use super::container::{Fault, Hash, Hasher, Layout, SIGNATURE, Sections, ensure};
use super::contents::Contents;
use super::{v1, v2};
use crate::anim::ActionSet;
use crate::error::{Error, Result};
use crate::files::{open, through_links};
use crate::frame::{Frame, Record};
use crate::stage::Stage;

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
    /// Of the simulation that made its frames.
    pub revision: u32,
    pub stage: Arc<Stage>,
    /// In whole chunks.
    pub frames: u32,
    /// What the recorder found, unless it was cut off.
    pub hash: Option<Hash>,
    file: Sections<File>,
    /// Each chunk's first frame, and where in the file it begins.
    starts: Vec<(u32, u64)>,
    chunk: Chunk,
    layout: Layout,
    /// The last frame that was read, as it is stored.
    rows: Vec<i32>,
    /// The last that a single record was taken from.
    consulted: Option<Frame>,
}

impl Reader {
    /// Reads the stage and finds the last whole chunk. The chunks' contents are checked as they are played.
    pub fn open(path: &Path) -> Result<Self> {
        let part = unfinished(path);
        let path = if !path.exists() && part.is_file() { &part } else { path };
        if path.exists() && !path.is_file() {
            return Err(Error::new("this is not a file, so it cannot be a run").in_file(path));
        }
        Self::read(path, open(path)?).map_err(|fault| Error::from(fault).in_file(path))
    }

    fn read(path: &Path, file: File) -> Result<Self, Fault> {
        let mut file = Sections::open(file)?;
        let Contents { version, revision, mut stage, layout } =
            if file.format == 1 { v1::read(&mut file) } else { v2::read(&mut file) }?;
        check_stage(&stage)?;
        stage.sets.iter_mut().for_each(ActionSet::prepare);
        let (path, stage, (starts, chunk, rows)) = (path.into(), Arc::new(stage), Default::default());
        let mut reader = Self {
            path,
            version,
            revision,
            stage,
            frames: 0,
            hash: None,
            file,
            starts,
            chunk,
            layout,
            rows,
            consulted: None,
        };
        match reader.survey() {
            Ok(()) | Err(Fault::Cut) if reader.frames > 0 => Ok(reader),
            Ok(()) => Err(Fault::Cut),
            Err(fault) => Err(fault),
        }
    }

    fn survey(&mut self) -> Result<(), Fault> {
        while self.hash.is_none() {
            let start = (self.frames, self.file.offset());
            match Mark::read(&mut self.file, &self.stage, self.frames)? {
                Mark::Chunk(shape) => {
                    shape.skip(&mut self.file, &self.layout)?;
                    self.starts.push(start);
                    self.frames += shape.frames;
                }
                Mark::End { hash, .. } => self.hash = Some(hash),
            }
        }
        ensure(self.file.is_at_end(), "there is more after its end")
    }

    /// What the user should be told if the recording did not finish.
    pub fn warning(&self) -> Option<String> {
        let (path, frames, planned) = (self.path.display(), self.frames, self.stage.frames());
        (self.hash.is_none() || frames < planned).then(|| {
            format!("{path}: the run was cut short; it opens up to its last whole chunk, {frames} of {planned} frames")
        })
    }

    /// Fills `frame` with the one at `index`, which is one of its frames. This reads one chunk at most.
    pub fn fill(&mut self, index: u32, frame: &mut Frame) -> Result<()> {
        frame.index = index;
        let filled = self.reach(index, usize::MAX).and_then(|()| {
            self.chunk.frame(index, self.layout.channels(), &mut self.rows);
            self.layout.convert(&self.rows, &self.stage, frame)
        });
        filled.map_err(|fault| self.failure(index, fault))
    }

    /// The one that was read last, if its channels are today's.
    pub fn chunk(&self) -> Option<&Chunk> {
        self.layout.is_current().then_some(&self.chunk)
    }

    /// A walker's record in the frame at `index`, if it is there.
    pub fn record(&mut self, index: u32, id: u32) -> Result<Option<Record>> {
        let mut frame = self.consulted.take().unwrap_or_default();
        if frame.index != index || frame.records.is_empty() {
            self.fill(index, &mut frame)?;
        }
        Ok(self.consulted.insert(frame).find(id).copied())
    }

    /// Goes quickly through the records of some `frames`, of which only the [`Record::PATH`] is filled in.
    pub fn skim(
        &mut self,
        mut frames: impl Iterator<Item = u32>,
        mut take: impl FnMut(u32, &Record),
    ) -> Result<()> {
        self.chunk = Chunk::default();
        let skimmed = frames.try_for_each(|index| {
            self.reach(index, self.layout.holding(Record::PATH))
                .map_err(|fault| self.failure(index, fault))?;
            self.chunk.frame(index, self.layout.channels(), &mut self.rows);
            self.rows
                .chunks(1 + self.layout.channels())
                .for_each(|row| take(index, &self.layout.record(row)));
            Ok(())
        });
        self.chunk = Chunk::default();
        skimmed
    }

    fn failure(&self, index: u32, fault: Fault) -> Error {
        let fault = match fault {
            Fault::Cut => Fault::Damaged(format!("it shrank while frame {index} was being read")),
            Fault::Damaged(how) => Fault::Damaged(format!("{how}, so frame {index} cannot be played")),
            other => other,
        };
        Error::from(fault).in_file(&self.path)
    }

    /// Adds the last frame that was filled, whose `index` this is, in the channels that it was stored with.
    pub fn add_to(&self, hasher: &mut Hasher, index: u32) {
        hasher.add_rows(index, &self.rows, self.layout.channels());
    }

    fn reach(&mut self, index: u32, channels: usize) -> Result<(), Fault> {
        if self.chunk.holds(index) {
            return Ok(());
        }
        let (first, offset) = self.starts[self.starts.partition_point(|&(first, _)| first <= index) - 1];
        self.file.go_to(offset)?;
        let Mark::Chunk(shape) = Mark::read(&mut self.file, &self.stage, first)? else {
            return Err(Fault::Cut);
        };
        // Freed first, since a large crowd's chunk is most of the memory in use.
        self.chunk = Chunk::default();
        self.chunk = Chunk::read(&mut self.file, &self.stage, &self.layout, shape, channels)?;
        if self.chunk.holds(index) { Ok(()) } else { Err(Fault::Cut) }
    }
}

/// Where the run that is to be `path` grows. The name is not hidden, since a kill leaves it behind.
pub(super) fn unfinished(path: &Path) -> PathBuf {
    through_links(path).with_added_extension("part")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::files::Overwrite;
    use crate::run::recorder::Recorder;
    use crate::run::source::Source;
    use crate::testing::scenario;

    #[test]
    fn a_seek_anywhere_in_a_ten_minute_run_reads_one_chunk() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut live) = (folder.path().join("long.run"), Source::live(scenario(1, 600.0)));
        let (mut recorder, mut frames) =
            (Recorder::create(&path, Overwrite::Nothing, &live).unwrap(), Vec::new());
        while let Some(frame) = live.next_frame().unwrap() {
            recorder.push(frame).unwrap();
            frames.push(frame.clone());
        }
        recorder.finish().unwrap();
        let (whole, mut run) = (fs::read(&path).unwrap(), Source::open(&path).unwrap());
        let starts = run.reader().unwrap().starts.clone();
        for index in [35_999, 0, 18_030, 17_999, 18_000, 61] {
            // Every other chunk is wiped, headers and all.
            let offset = |chunk: usize| starts.get(chunk).map_or(whole.len(), |start| start.1 as usize);
            let kept = offset(index / 60)..offset(index / 60 + 1);
            let mut wiped = vec![0; whole.len()];
            wiped[kept.clone()].copy_from_slice(&whole[kept]);
            fs::write(&path, wiped).unwrap();
            run.skip_to(index as u32).unwrap();
            assert_eq!(run.next_frame().unwrap(), Some(&frames[index]));
        }
    }
}
