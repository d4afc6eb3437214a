//! The files that this process has read, by identity, so that no link or spelling disguises one.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use same_file::{Handle, is_same_file};

use crate::error::{Error, Result};

/// By the hash of a handle, since a handle itself would hold its file open. Each has the number of its last reading.
static INPUTS: Mutex<BTreeMap<u64, (PathBuf, u64)>> = Mutex::new(BTreeMap::new());
static READINGS: AtomicU64 = AtomicU64::new(0);

/// The files that were last read during some work. A program that lives on after that work lets go of them by
/// dropping this.
pub struct Inputs(Range<u64>);

impl Inputs {
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let first = READINGS.load(Relaxed);
        (work(), Self(first..READINGS.load(Relaxed)))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let all = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        all.values().filter(|(_, reading)| self.0.contains(reading)).map(|(path, _)| path.clone()).collect()
    }
}

impl Drop for Inputs {
    fn drop(&mut self) {
        INPUTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, (_, reading)| !self.0.contains(reading));
    }
}

/// Opens a file to read, and keeps outputs from replacing it.
pub fn open(path: &Path) -> Result<File> {
    protect(path);
    File::open(path).map_err(|error| Error::io("read", path, &error))
}

/// Counts a file as an input without reading it, as one that an input refers to.
pub fn protect(path: &Path) {
    if let (Some(identity), Ok(path)) = (identity(path), path::absolute(path)) {
        INPUTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(identity, (path, READINGS.fetch_add(1, Relaxed)));
    }
}

/// The name under which the file at `path` was read, if it was.
pub fn read_as(path: &Path) -> Option<PathBuf> {
    let identity = identity(path)?;
    let input = INPUTS.lock().unwrap_or_else(PoisonError::into_inner).get(&identity)?.0.clone();
    // A deleted file's identity passes to a new one.
    is_same_file(&input, path).is_ok_and(|is_same| is_same).then_some(input)
}

/// Only of a plain file: to open a named pipe would disturb it.
fn identity(path: &Path) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    path.is_file().then(|| Handle::from_path(path))?.ok()?.hash(&mut hasher);
    Some(hasher.finish())
}
