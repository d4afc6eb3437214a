//! Taking turns in a folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::rename::TEMPORARY;

/// While it lives, others who ask for the same folder wait. It is a file, since Windows cannot lock a folder.
pub struct FolderLock {
    path: PathBuf,
    _held: Handle,
}

impl FolderLock {
    pub fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(format!("{TEMPORARY}lock"));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            // Some file systems have no locks, which is no reason not to write.
            let is_locked = file.lock().is_ok();
            let held = Handle::from_file(file)?;
            // Whoever held it has removed it, and a third may have locked a new one since.
            match Handle::from_path(&path) {
                Ok(named) if named == held || !is_locked => return Ok(Self { path, _held: held }),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // One that stays behind is used by the next to come.
        let _ = fs::remove_file(&self.path);
    }
}
