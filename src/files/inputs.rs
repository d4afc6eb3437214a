//! The files that this process has read, by identity, so that no link or spelling disguises one.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::{Handle, is_same_file};

use crate::error::{Error, Result};

/// By the hash of a handle, since a handle itself would hold its file open.
static INPUTS: Mutex<BTreeMap<u64, PathBuf>> = Mutex::new(BTreeMap::new());

/// Opens a file to read, and keeps outputs from replacing it.
pub fn open(path: &Path) -> Result<File> {
    protect(path);
    File::open(path).map_err(|error| Error::io("read", path, &error))
}

/// Counts a file as an input without reading it, as one that an input refers to.
pub fn protect(path: &Path) {
    if let (Some(identity), Ok(path)) = (identity(path), path::absolute(path)) {
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(identity, path);
    }
}

/// The name under which the file at `path` was read, if it was.
pub fn read_as(path: &Path) -> Option<PathBuf> {
    let identity = identity(path)?;
    let input = INPUTS.lock().unwrap_or_else(PoisonError::into_inner).get(&identity)?.clone();
    // A deleted file's identity passes to a new one.
    is_same_file(&input, path).is_ok_and(|is_same| is_same).then_some(input)
}

/// Only of a plain file: to open a named pipe would disturb it.
fn identity(path: &Path) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    path.is_file().then(|| Handle::from_path(path))?.ok()?.hash(&mut hasher);
    Some(hasher.finish())
}
