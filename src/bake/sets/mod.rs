//! Clip sets by name, from a manifest, or from bare captures.

pub mod bare;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use self::write::MAX_MANIFEST_BYTES;
pub use self::write::{claim_manifest, save_manifest};
use super::builtin;
use super::source::{ClipSet, Manifest, Store};
use crate::error::{Error, Result, closest};
use crate::files::read_text;
use crate::import::extension;

const BUILTIN: &str = "builtin";
const NAMED: [(&str, &str); 2] = [
    ("cmu-104", include_str!("../../../data/sets/cmu-104.toml")),
    ("cmu-16", include_str!("../../../data/sets/cmu-16.toml")),
];

/// The sets that need no path.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    std::iter::once(BUILTIN).chain(NAMED.map(|(name, _)| name))
}

/// Reads one of the sets in [`names`], a manifest, or a capture or a folder of them.
///
/// A named file that is not at hand is downloaded.
pub fn load(name_or_path: &str) -> Result<ClipSet> {
    load_from(name_or_path, &Store::from_environment())
}

fn load_from(name_or_path: &str, store: &Store) -> Result<ClipSet> {
    if name_or_path == BUILTIN {
        return Ok(builtin::clip_set());
    }
    if let Some((name, text)) = NAMED.iter().find(|(name, _)| *name == name_or_path) {
        let set = Manifest::parse(text).and_then(|manifest| manifest.load(name, None, store));
        return set.map_err(|error| error.in_file(name));
    }
    let path = Path::new(name_or_path);
    match extension(path).as_str() {
        "toml" => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let text = read_text(path, MAX_MANIFEST_BYTES)?;
            let set = Manifest::parse(&text).and_then(|manifest| manifest.load(&name, path.parent(), store));
            set.map_err(|error| error.in_file(path))
        }
        _ if path.exists() || !extension(path).is_empty() => {
            bare::read(&[path.to_owned()]).map(|found| found.set)
        }
        _ => Err(unknown(name_or_path)),
    }
}

fn unknown(name: &str) -> Error {
    let guess = closest(name, names()).map(|known| format!("did you mean `{known}`? ")).unwrap_or_default();
    let known = names().collect::<Vec<_>>().join(", ");
    Error::new(format!("there is no clip set named `{name}`")).mend(format!(
        "{guess}use {known}, or the path of a capture, a folder of captures or a set's .toml file"
    ))
}
