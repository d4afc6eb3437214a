mod downloads;
mod manifests;

use std::time::Duration;

use tempfile::TempDir;

use super::load_from;
use crate::bake::source::{ClipSet, Downloader, Store};
use crate::error::Result;

/// A folder with a set's files in it, and a data folder and a cache below that. It downloads, for the sake of
/// servers on loopback.
struct Desk {
    folder: TempDir,
    store: Store,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store {
            data: Some(folder.path().join("data")),
            cache: Some(folder.path().join("cache")),
            downloader: Some(Downloader {
                proxy: None,
                patience: Duration::from_secs(60),
                ..Downloader::default()
            }),
        };
        Self { folder, store }
    }

    fn downloader(&mut self) -> &mut Downloader {
        self.store.downloader.as_mut().unwrap()
    }

    /// Returns the file's path.
    fn put(&self, name: &str, content: &str) -> String {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    fn load(&self, manifest: &str) -> Result<ClipSet> {
        load_from(&self.put("mine.toml", manifest), &self.store)
    }
}
