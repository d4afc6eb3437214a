//! Noticing that a file has been saved.
//!
//! A few files are polled. That works on any file system, and whether an editor writes in place or by rename.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use crate::viewer::backstage::locked;

const PERIOD: Duration = Duration::from_millis(150);

/// A file as it was at some time.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub path: PathBuf,
    /// None if it was not there.
    state: Option<(Option<SystemTime>, u64)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self { path: path.into(), state: path.metadata().ok().map(|file| (file.modified().ok(), file.len())) }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }
}

/// Its thread ends when it is dropped.
pub struct Watch(Arc<Mutex<Files>>);

#[derive(Default)]
struct Files {
    watched: Vec<Stamp>,
    saved: Vec<PathBuf>,
}

impl Watch {
    pub fn start(ui: &egui::Context) -> Self {
        let files = Arc::<Mutex<Files>>::default();
        let (theirs, ui) = (Arc::downgrade(&files), ui.clone());
        thread::spawn(move || {
            let mut before = Vec::new();
            while let Some(files) = theirs.upgrade() {
                let watched = locked(&files).watched.clone();
                let now: Vec<Stamp> = watched.iter().map(|old| Stamp::of(&old.path)).collect();
                // A file counts as saved once it has stopped changing.
                for (old, new) in
                    watched.iter().zip(&now).filter(|(old, new)| old != new && before.contains(*new))
                {
                    let Files { watched, saved } = &mut *locked(&files);
                    for stamp in watched.iter_mut().filter(|stamp| *stamp == old) {
                        stamp.clone_from(new);
                        saved.push(new.path.clone());
                        ui.request_repaint();
                    }
                }
                before = now;
                thread::sleep(PERIOD);
            }
        });
        Self(files)
    }

    /// Watches these files for changes since their stamps, and of the others only those that it should `keep`.
    pub fn renew(&self, stamps: &[Stamp], keep: &[PathBuf]) {
        let watched = &mut locked(&self.0).watched;
        watched.retain(|old| keep.contains(&old.path) && stamps.iter().all(|new| new.path != old.path));
        watched.extend_from_slice(stamps);
    }

    /// The files that have been saved since this was last asked.
    pub fn take_saved(&self) -> Vec<PathBuf> {
        std::mem::take(&mut locked(&self.0).saved)
    }
}
