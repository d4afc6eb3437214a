//! An export's folder, whose old contents stay as they are until all the new files are whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::cast;
use super::kinds::kind_of;
use crate::error::{Error, Result};
use crate::files::{Destination, FolderLock, Overwrite, Swap, TEMPORARY, keep};

/// Where an export goes, and what it may replace there.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub overwrite: Overwrite,
}

impl Target {
    /// Refuses if a file with one of these `names` may not be replaced.
    pub(super) fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(Error::new("cannot export here: this is not a folder").in_file(&self.path));
        }
        let check =
            |name: &str| Destination::new(self.path.join(name), kind_of(name), self.overwrite).check();
        names.into_iter().try_for_each(|name| check(name.as_ref()))
    }
}

pub struct Folder {
    pub target: Target,
    staging: TempDir,
    is_walker: fn(&str) -> bool,
}

impl Folder {
    /// Makes room for the files of some `walkers`. `is_walker` tells which names are those of walkers' files.
    pub fn prepare(target: Target, walkers: &[String], is_walker: fn(&str) -> bool) -> Result<Self> {
        let failed = |error: io::Error| Error::io("write", &target.path, &error);
        fs::create_dir_all(&target.path).map_err(failed)?;
        let staging = tempfile::Builder::new().prefix(TEMPORARY).tempdir_in(&target.path).map_err(failed)?;
        let folder = Self { target, staging, is_walker };
        folder.survey(walkers)?;
        Ok(folder)
    }

    /// Waits for any other export to put its files in place, and checks that those with these `names` could follow.
    /// Returns the walkers of an earlier export whom they would not overwrite.
    fn survey(&self, names: &[String]) -> Result<(FolderLock, Vec<String>)> {
        let (path, new) = (&self.target.path, BTreeSet::from_iter(names));
        let failed = |error: io::Error| Error::io("write", path, &error);
        let lock = FolderLock::wait_for(path).map_err(failed)?;
        let mut stale = names_in(path).map_err(failed)?;
        stale.retain(|name| (self.is_walker)(name) && !new.contains(name));
        let listed = cast::files_listed_in(path);
        // Only what an export wrote is ours to remove.
        if let Some(name) = stale.iter().find(|name| !listed.contains(*name)) {
            let cause =
                format!("this would pass for a walker of the new export, and no {} lists it", cast::FILE);
            return Err(Error::new(cause)
                .in_file(path.join(name))
                .mend("move it away, or choose another folder"));
        }
        self.target.check(names.iter().chain(&stale))?;
        Ok((lock, stale))
    }

    /// A new file that is open only while something is written to it, so that there can be any number.
    pub fn appender(&self, name: &str) -> Appender {
        Appender(self.staging.path().join(name))
    }

    /// A file with no name, on the same disk, which is gone once it is closed.
    pub fn scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.target.path)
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
        Error::io("write", &self.target.path.join(name), error)
    }

    /// Puts all the new files in place, and returns how many stale ones it removed. If it cannot, the old files stay
    /// as they were and the new ones are kept in a folder of their own.
    pub fn commit(self) -> Result<usize> {
        self.swap().map_err(|error| keep(&self.staging.keep(), "export".as_ref(), error))
    }

    fn swap(&self) -> Result<usize> {
        let (path, staging) = (&self.target.path, self.staging.path());
        let names = names_in(staging).map_err(|error| Error::io("read", path, &error))?;
        let (_lock, stale) = self.survey(&names)?;
        let mut swap = Swap::default();
        for path in stale.iter().map(|name| path.join(name)) {
            swap.remove(&path).map_err(|error| Error::io("remove", &path, &error))?;
        }
        for name in &names {
            swap.put(&staging.join(name), &path.join(name)).map_err(|error| self.failure(name, &error))?;
        }
        swap.finish();
        Ok(stale.len())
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
