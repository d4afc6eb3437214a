//! From a path to the captures in it. Every format that motion can come in is told apart here.

use std::path::{Path, PathBuf};

use super::acclaim::{Asf, read_amc, read_asf};
use super::animation;
use super::bvh::Bvh;
use super::capture::Recording;
use super::gltf::Model;
use crate::error::{Error, Result};

/// Those of the files that are taken from a folder. A file that is named outright and has another is read as BVH.
const EXTENSIONS: [&str; 5] = ["bvh", "amc", "glb", "gltf", "fbx"];
/// The rate of most of the CMU database, since AMC states none.
const AMC_FPS: f32 = 120.0;

/// The one or more motions in a file. An AMC file is read on `asf`, or else on the skeleton beside it.
pub fn read_file(path: &Path, asf: Option<&Asf>) -> Result<Vec<Recording>> {
    let only = |capture, warnings| Ok(vec![Recording { animation: None, capture, warnings }]);
    match (extension(path).as_str(), asf) {
        ("amc", Some(asf)) => only(read_amc(path, asf, 1.0 / AMC_FPS)?, Vec::new()),
        ("amc", None) => read_file(path, Some(&read_asf(&asf_beside(path)?)?)),
        ("asf", _) => {
            Err(Error::new("it holds a skeleton but no motion").in_file(path).mend("name an AMC file"))
        }
        _ if Model::is_named(path) => {
            animation::read_animations(&Model::open(path)?).map_err(|error| error.in_file(path))
        }
        _ => Bvh::read(path).and_then(|bvh| only(bvh.capture, bvh.warnings)),
    }
}

/// A BVH file as it is, or the first motion of any other file as BVH would have it.
pub fn read_as_bvh(path: &Path) -> Result<Bvh> {
    if !EXTENSIONS[1..].contains(&extension(path).as_str()) {
        return Bvh::read(path);
    }
    Bvh::of(&read_file(path, None)?[0].capture).map_err(|error| error.in_file(path))
}

/// The captures directly in a `folder`, in order of name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = listing(folder, &EXTENSIONS)?;
    if files.is_empty() {
        let cause = format!("there is no .{} file in this folder", EXTENSIONS.join(" or ."));
        return Err(Error::new(cause).in_file(folder).mend("folders within it are not searched"));
    }
    Ok(files)
}

/// The skeleton of `16_15.amc` is `16_15.asf`, `16.asf`, or the only one in its folder.
pub fn asf_beside(amc: &Path) -> Result<PathBuf> {
    std::fs::metadata(amc).map_err(|error| Error::io("read", amc, &error))?;
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let folder = amc.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (skeletons, own) = (listing(folder, &["asf"])?, stem(amc));
    let begins = |asf: &&PathBuf| {
        own.strip_prefix(&stem(asf)).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let named = skeletons.iter().filter(begins).max_by_key(|asf| stem(asf).len());
    named.or(skeletons.first().filter(|_| skeletons.len() == 1)).cloned().ok_or_else(|| {
        Error::new("an AMC file needs its actor's skeleton, and no ASF file beside it is plainly that")
            .in_file(amc)
            .mend("put it in the same folder, named as the motion begins: 16.asf for 16_15.amc")
    })
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn listing(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut files: Vec<PathBuf> = (entries.map_err(|error| Error::io("read", folder, &error))?.into_iter())
        // macOS leaves a `._walk.bvh` beside each file on a foreign disk.
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .filter(|path| extensions.contains(&extension(path).as_str()) && path.is_file())
        .collect();
    files.sort();
    Ok(files)
}
