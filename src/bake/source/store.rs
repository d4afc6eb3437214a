//! Where a set's files are found: beside its manifest, in the data folder, in the cache, or on the web.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::download::Downloader;
use crate::error::{Error, Result};
use crate::files::{decode_text, read_text, write_atomically};
use crate::import::MAX_FILE_BYTES;

/// A file that a set needs. One with addresses has a checksum.
pub struct Source<'a> {
    pub name: &'a str,
    pub sha256: Option<&'a str>,
    pub addresses: Vec<&'a str>,
}

pub struct Store {
    /// The user's own folder of captures, which is never written to.
    pub data: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    /// None where downloads are forbidden.
    pub downloader: Option<Downloader>,
}

impl Store {
    pub fn from_environment() -> Self {
        let setting = |variable| std::env::var_os(variable).filter(|value| !value.is_empty());
        let folder = |variable| setting(variable).map(PathBuf::from);
        let usual_cache = || Some(directories::ProjectDirs::from("", "", "surefoot")?.cache_dir().to_owned());
        Self {
            data: folder("SUREFOOT_DATA"),
            cache: folder("SUREFOOT_CACHE").or_else(usual_cache),
            downloader: setting("SUREFOOT_OFFLINE")
                .is_none_or(|value| value == "0")
                .then(Downloader::default),
        }
    }

    /// The path of a sound copy of each source. `folder` is that of a user's manifest.
    pub fn gather(&self, sources: &[Source], folder: Option<&Path>) -> Result<Vec<PathBuf>> {
        // Looking for all of them first lets a failed download name everything that is missing.
        let mut found = sources.iter().map(|source| self.find(source, folder)).collect::<Result<Vec<_>>>()?;
        for (index, source) in sources.iter().enumerate() {
            if found[index].is_none() {
                let missing = sources.iter().zip(&found).filter(|(_, path)| path.is_none());
                let advice = self.how_to_supply(missing.map(|(source, _)| source), folder);
                found[index] = Some(self.download(source).map_err(|error| error.mend(advice))?);
            }
        }
        Ok(found.into_iter().flatten().collect())
    }

    fn find(&self, source: &Source, folder: Option<&Path>) -> Result<Option<PathBuf>> {
        let beside = folder.map(|folder| folder.join(source.name));
        let in_data = self.data.as_ref().map(|data| data.join(source.file_name()));
        // A file that cannot be downloaded is beside its manifest or nowhere.
        let own = beside.into_iter().chain(in_data).find(|path| source.addresses.is_empty() || path.exists());
        if let Some(path) = own {
            let advice =
                "replace it with a whole, unedited copy; if the edit was meant, change the set's `sha256`";
            if source.sha256.is_some() {
                let text = read_text(&path, MAX_FILE_BYTES)?;
                source.check(&text).map_err(|error| error.in_file(&path).mend(advice))?;
            }
            return Ok(Some(path));
        }
        let is_sound =
            |path: &PathBuf| read_text(path, MAX_FILE_BYTES).is_ok_and(|text| source.check(&text).is_ok());
        Ok(self.cached(source).filter(is_sound))
    }

    fn cached(&self, source: &Source) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join(source.file_name()))
    }

    fn download(&self, source: &Source) -> Result<PathBuf> {
        let name = source.file_name();
        let (Some(cache), Some(path)) = (&self.cache, self.cached(source)) else {
            return Err(Error::new(format!("there is no cache folder to download {name} to")));
        };
        let damaged = if path.exists() { "is damaged in the cache" } else { "is not on this computer" };
        let mut cause = format!("{name} {damaged} and could not be downloaded");
        let Some(downloader) = &self.downloader else {
            return Err(Error::new(format!("{cause}: SUREFOOT_OFFLINE is set")));
        };
        std::fs::create_dir_all(cache).map_err(|error| Error::io("create", cache, &error))?;
        for address in &source.addresses {
            let sound = |bytes: Vec<u8>| source.check(&decode_text(&bytes)?).map(|()| bytes);
            match downloader.get(address).and_then(sound) {
                Ok(bytes) => return write_atomically(&path, |out| out.write_all(&bytes)).map(|()| path),
                Err(error) => cause += &format!("\n  {address}: {error}"),
            }
        }
        Err(Error::new(cause))
    }

    fn how_to_supply<'a>(
        &self,
        missing: impl Iterator<Item = &'a Source<'a>>,
        folder: Option<&Path>,
    ) -> String {
        let place = match self.data.as_deref().or(self.cache.as_deref()).or(folder) {
            Some(place) => format!("{}, or in another", place.display()),
            None => "a".to_owned(),
        };
        let files: String = missing
            .map(|source| format!("\n    {}  from {}", source.file_name(), source.addresses.join(" or ")))
            .collect();
        format!("fetch these by other means and put them in {place} folder that SUREFOOT_DATA names:{files}")
    }
}

impl Source<'_> {
    /// Whether downloading one would overwrite the other, on any file system.
    pub fn clashes_with(&self, other: &Self) -> bool {
        [self, other].iter().all(|source| !source.addresses.is_empty())
            && self.file_name().to_lowercase() == other.file_name().to_lowercase()
            && self.sha256 != other.sha256
    }

    /// Without its folders, so that no manifest can have a download written outside the cache.
    fn file_name(&self) -> String {
        file_name(Path::new(self.name))
    }

    fn check(&self, text: &str) -> Result<()> {
        let Some(wanted) = self.sha256 else { return Ok(()) };
        let found = checksum(text);
        if found.eq_ignore_ascii_case(wanted) {
            return Ok(());
        }
        Err(Error::new(format!("its checksum is {found}, but the set expects {wanted}")))
    }
}

/// Of decoded text, since copies of one capture often differ in their line ends.
pub fn checksum(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
