//! The one rule for what an output may replace.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::inputs::read_as;
use super::kind::Kind;
use super::read::decode_text;
use super::rename::{filled_beside, keep, temporary_beside, through_links};
use crate::error::{Error, Result};

const OR_FORCE: &str = "choose another name, or give --force to replace it";

/// What an output may replace. That is never an input, except as [`Kind::editable_in_place`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    Nothing,
    /// A file of its own kind, or an empty one such as `mktemp` makes.
    SameKind,
    /// `--force`.
    AnyKind,
}

/// Where a file is to be put.
#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
    overwrite: Overwrite,
}

impl Destination {
    pub fn new(path: impl Into<PathBuf>, kind: Kind, overwrite: Overwrite) -> Self {
        Self { path: path.into(), kind, overwrite }
    }

    /// The same, once it is known that the file could be put there now. Call it after the inputs have been read and
    /// before the long work.
    pub fn claim(path: &Path, kind: Kind, overwrite: Overwrite) -> Result<Self> {
        let destination = Self::new(path, kind, overwrite);
        destination.check()?;
        temporary_beside(&through_links(path)).map_err(|error| Error::io("write", path, &error))?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses if what is there may not be replaced.
    pub fn check(&self) -> Result<()> {
        let Self { path, kind, overwrite } = self;
        let refuse = |cause: &str, advice: &str| Err(Error::new(cause).in_file(path).mend(advice));
        let is_folder_name = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        if path.file_name().is_none() || is_folder_name || (path.exists() && !path.is_file()) {
            return refuse("cannot write it: this is a folder or a device", "name a file");
        }
        match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            found => found.map_err(|error| Error::io("write", path, &error))?,
        };
        if let Some(input) = read_as(path) {
            let cause = format!("this would overwrite the input {}", input.display());
            return match (kind.is_editable_in_place && kind.begins(&self.old(Kind::HEAD)?), overwrite) {
                (true, Overwrite::AnyKind) => Ok(()),
                (true, _) => refuse(&cause, OR_FORCE),
                (false, _) => refuse(&cause, "write to another place; not even --force replaces it"),
            };
        }
        match overwrite {
            Overwrite::Nothing => refuse("another program has taken this name", "save again"),
            Overwrite::SameKind => match self.old(Kind::HEAD)? {
                head if head.trim_ascii().is_empty() || kind.begins(&head) => Ok(()),
                _ => refuse(&format!("this would overwrite a file that is not {}", kind.name), OR_FORCE),
            },
            Overwrite::AnyKind => Ok(()),
        }
    }

    /// For an output that is meant to be corrected: refuses if the text that is there, up to `limit` bytes, `is_edited`.
    pub fn spare_edits(&self, limit: u64, is_edited: impl Fn(&str) -> bool) -> Result<()> {
        if self.overwrite == Overwrite::AnyKind || !self.path.exists() {
            return Ok(());
        }
        match decode_text(&self.old(limit)?) {
            Ok(old) if is_edited(&old) => {
                Err(Error::new("this would overwrite a file that may have been edited since it was written")
                    .in_file(&self.path)
                    .mend(OR_FORCE))
            }
            _ => Ok(()),
        }
    }

    /// Writes the file under a temporary name, and gives it its own once `fill` has succeeded.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let finished = filled_beside(&through_links(&self.path), fill);
        self.settle(finished.map_err(|error| Error::io("write", &self.path, &error))?)
    }

    /// Puts a finished temporary file in place, or else keeps it and says where.
    pub fn settle(&self, mut finished: TempPath) -> Result<()> {
        finished.disable_cleanup(true);
        let name = self.path.file_name().unwrap_or_default();
        self.take(&finished).map_err(|error| keep(&finished, name, error))
    }

    /// Renames a `finished` file that is on the same disk. The work may have been long, so it checks again.
    pub fn take(&self, finished: &Path) -> Result<()> {
        self.check()?;
        fs::rename(finished, through_links(&self.path))
            .map_err(|error| Error::io("write", &self.path, &error))
    }

    /// The start of the file that is there. To look at it does not make it an input.
    fn old(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = File::open(&self.path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| Error::io("read", &self.path, &error).mend(OR_FORCE))
    }
}
