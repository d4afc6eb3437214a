//! Clip sets by name or from a manifest.

mod download;
mod manifest;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::manifest::Manifest;
use self::store::Store;
use super::{ClipSet, builtin};
use crate::capture::{MAX_FILE_BYTES, read_asf, read_bvh};
use crate::error::{Error, Result, closest};
use crate::files::read_text;

const BUILTIN: &str = "builtin";
const NAMED: [(&str, &str); 2] = [
    ("cmu-104", include_str!("../../../data/sets/cmu-104.toml")),
    ("cmu-16", include_str!("../../../data/sets/cmu-16.toml")),
];
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// The sets that need no path.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    std::iter::once(BUILTIN).chain(NAMED.map(|(name, _)| name))
}

/// Reads one of the sets in [`names`], or a manifest. A file that is not at hand is downloaded.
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
        "bvh" => {
            let last = read_bvh(path)?.frames() - 1;
            Err(needs_manifest(path, "", &file_name(path), last))
        }
        "amc" => {
            read_text(path, MAX_FILE_BYTES)?;
            Err(needs_manifest(path, "actor.asf", &file_name(path), 300))
        }
        "asf" => {
            read_asf(path)?;
            Err(needs_manifest(path, &file_name(path), "walk.amc", 300))
        }
        _ if path.exists() => Err(needs_manifest(path, "", "walk.bvh", 300)),
        _ => Err(unknown(name_or_path)),
    }
}

/// In lower case, and empty if there is none.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn needs_manifest(path: &Path, skeleton: &str, capture: &str, last_frame: usize) -> Error {
    let text = |name: &str| toml::Value::from(name).to_string();
    let mut example = vec!["metres_per_unit = 0.01".to_owned()];
    if !skeleton.is_empty() {
        example.push(format!("skeleton = {{ name = {} }}", text(skeleton)));
    }
    example.push("[[file]]".into());
    example.push(format!("name = {}", text(capture)));
    example.push(format!("actions = [{{ kind = \"walk\", frames = [0, {last_frame}] }}]"));
    Error::new("a clip set is a .toml file that says where each action lies in the captures")
        .in_file(path)
        .mend(format!(
            "save this beside the capture as my-set.toml, correct the unit and the frames, add a \"stand\", \
             a \"start\" and a \"stop\", and use that file:\n    {}",
            example.join("\n    ")
        ))
}

fn unknown(name: &str) -> Error {
    let guess = closest(name, names()).map(|known| format!("did you mean `{known}`? ")).unwrap_or_default();
    let known = names().collect::<Vec<_>>().join(", ");
    Error::new(format!("there is no clip set named `{name}`"))
        .mend(format!("{guess}use {known}, or the path of a set's .toml file"))
}
