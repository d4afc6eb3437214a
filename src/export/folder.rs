//! An export's folder, whose old contents stay as they are until all the new files are whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::cast;
use crate::error::{Error, Result};

pub struct Folder {
    path: PathBuf,
    staging: TempDir,
    /// Walkers of an earlier export whom this one does not overwrite.
    stale: Vec<String>,
}

impl Folder {
    /// Makes room for the files of some `walkers`. `is_walker` tells which names are those of walkers' files.
    pub fn prepare(path: &Path, walkers: &BTreeSet<String>, is_walker: fn(&str) -> bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::new("cannot export here: this is not a folder").in_file(path));
        }
        let failed = |error: io::Error| Error::io("write", path, &error);
        fs::create_dir_all(path).map_err(failed)?;
        let mut stale = names_in(path).map_err(failed)?;
        stale.retain(|name| is_walker(name) && !walkers.contains(name));
        let listed = cast::files_listed_in(path);
        // Only what an export wrote is ours to remove.
        if let Some(name) = stale.iter().find(|name| !listed.contains(*name)) {
            let cause =
                format!("this would pass for a walker of the new export, and no {} lists it", cast::FILE);
            return Err(Error::new(cause)
                .in_file(path.join(name))
                .mend("move it away, or choose another folder"));
        }
        let staging = tempfile::Builder::new().prefix(".surefoot-").tempdir_in(path).map_err(failed)?;
        Ok(Self { path: path.into(), staging, stale })
    }

    /// A new file that is open only while something is written to it, so that there can be any number.
    pub fn appender(&self, name: &str) -> Appender {
        Appender(self.staging.path().join(name))
    }

    /// A file with no name, on the same disk, which is gone once it is closed.
    pub fn scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.path)
    }

    pub fn write(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = || {
            let mut out = BufWriter::with_capacity(1 << 18, File::create(self.staging.path().join(name))?);
            fill(&mut out)?;
            out.flush()
        };
        write().map_err(|error| self.failure(name, &error))
    }

    pub fn failure(&self, name: &str, error: &io::Error) -> Error {
        Error::io("write", &self.path.join(name), error)
    }

    /// Puts the new files in place, and returns how many stale ones it removed.
    pub fn commit(self) -> Result<usize> {
        let names = names_in(self.staging.path()).map_err(|error| Error::io("read", &self.path, &error))?;
        if let Some(name) = names.iter().chain(&self.stale).find(|name| self.path.join(name).is_dir()) {
            return Err(self.failure(name, &io::ErrorKind::IsADirectory.into()));
        }
        for name in &self.stale {
            let path = self.path.join(name);
            fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))?;
        }
        for name in &names {
            fs::rename(self.staging.path().join(name), self.path.join(name))
                .map_err(|error| self.failure(name, &error))?;
        }
        Ok(self.stale.len())
    }
}

/// In order.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

pub struct Appender(PathBuf);

impl Write for Appender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        File::options().append(true).create(true).open(&self.0)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
