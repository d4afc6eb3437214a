//! Putting files in place by renaming, so that a failure harms no old one and loses no finished one.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};

/// How the name of every temporary file and folder begins.
pub const TEMPORARY: &str = ".surefoot-";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The name that a write to `path` reaches, whether or not a file is there yet. A rename would replace the link itself.
pub fn through_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(1 + MAX_LINKS).last().unwrap_or_default()
}

/// A file that can be renamed to `path`, and is removed if it is dropped before that.
pub fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created as any other file, since `tempfile` on its own would make it private to its owner.
    tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |name| File::create_new(name))
}

pub(super) fn filled_beside(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let mut writer = BufWriter::new(temporary_beside(path)?);
    fill(&mut writer)?;
    Ok(writer.into_inner()?.into_temp_path())
}

/// Replaces a file of the program's own, as in its cache. What a user names goes through a `Destination`.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = filled_beside(path, fill).and_then(|finished| Ok(finished.persist(path)?));
    written.map_err(|error| Error::io("write", path, &error))
}

/// Gives a `finished` temporary file or folder, which `error` kept from its place, a visible name that ends in `name`.
pub fn keep(finished: &Path, name: &OsStr, error: Error) -> Error {
    let unique = finished.file_name().unwrap_or_default().to_string_lossy().replace(TEMPORARY, "kept-");
    let visible = finished.with_file_name(OsString::from_iter([unique.as_ref(), "-".as_ref(), name]));
    let kept = fs::rename(finished, &visible).map_or(finished, |()| &visible);
    error.mend(format!("the finished work is kept in {}", kept.display()))
}

/// Changes to several files, which are all taken back if it is dropped before it is finished.
#[derive(Default)]
pub struct Swap {
    /// From where to where.
    renames: Vec<[PathBuf; 2]>,
    /// Old files and copies, which are removed at the end.
    spares: Vec<TempPath>,
}

impl Swap {
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        let aside = self.spare_beside(path)?;
        self.rename(path, &aside)
    }

    pub fn put(&mut self, finished: &Path, path: &Path) -> io::Result<()> {
        let (target, mut finished) = (through_links(path), finished.to_owned());
        if target != path {
            // A link may lead to another disk, which no rename reaches.
            let copy = self.spare_beside(&target)?;
            fs::copy(&finished, &copy)?;
            finished = copy;
        }
        if target.exists() {
            self.remove(&target)?;
        }
        self.rename(&finished, &target)
    }

    pub fn finish(mut self) {
        self.renames.clear();
    }

    fn spare_beside(&mut self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.spares.push_mut(temporary_beside(path)?.into_temp_path()).to_path_buf())
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).map(|()| self.renames.push([from.into(), to.into()]))
    }
}

impl Drop for Swap {
    fn drop(&mut self) {
        if self.renames.iter().rev().try_for_each(|[from, to]| fs::rename(to, from)).is_err() {
            // An old file under a temporary name is better than none.
            self.spares.iter_mut().for_each(|spare| spare.disable_cleanup(true));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failure = write_atomically(&path, |out| {
            out.write_all(b"new")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failure.unwrap_err().to_string().contains("disk full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
