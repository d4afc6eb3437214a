//! The files that ground comes in: meshes as faces, and heightmaps as shades.

mod faces;
pub(super) mod gltf;
pub(super) mod obj;
mod shades;

use std::path::Path;

pub use self::faces::Faces;
pub use self::obj::parse_obj;
pub use self::shades::Shades;
use crate::error::{Error, Result};
use crate::files::{read_bytes, read_text};
use crate::import::gltf::Model;
use crate::import::recordings::extension;

pub const MESHES: [&str; 4] = ["obj", "gltf", "glb", "fbx"];
pub const TIFFS: [&str; 2] = ["tif", "tiff"];
pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;

/// An OBJ, glTF, GLB or FBX file's faces, in its own axes and unit, measured from its point `origin`.
///
/// Survey coordinates need 64 bits until `origin` is taken from them. With none, numbers are rounded to 32 bits at
/// each step instead, since the runs of scenes that have no offset depend on those bits.
pub fn read_mesh(path: &Path, origin: Option<[f64; 3]>) -> Result<Faces> {
    let faces = match extension(path).as_str() {
        "obj" => parse_obj(&read_text(path, MAX_FILE_BYTES)?, origin),
        _ if Model::is_named(path) => gltf::read(&Model::open(path)?, origin),
        _ => Err(Error::new("this is not a ground mesh").mend("name a .obj, .gltf, .glb or .fbx file")),
    };
    faces.and_then(Faces::checked).map_err(|error| error.in_file(path))
}

/// A PNG or a TIFF.
pub fn read_heightmap(path: &Path) -> Result<Shades> {
    Shades::decode(&read_bytes(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
}
