//! A modelled place: its objects, with their colours and textures.

mod gltf;
mod mesh;
mod mtl;
mod obj;

use std::path::Path;

pub use self::gltf::from_model;
pub use self::mesh::{Part, SetMesh, SetVertex};
pub use self::obj::parse_obj;
use super::gltf::Model;
use super::ground::MAX_FILE_BYTES;
use super::recordings::extension;
use crate::error::{Error, Result};
use crate::files::read_text;

/// An OBJ, glTF, GLB or FBX file, in its own axes and unit, measured from its point `origin`. What cannot be shown as it
/// was modelled is added to `warnings`.
pub fn read_set(path: &Path, origin: Option<[f64; 3]>, warnings: &mut Vec<Error>) -> Result<SetMesh> {
    let mesh = match extension(path).as_str() {
        "obj" => parse_obj(&read_text(path, MAX_FILE_BYTES)?, origin, path.parent(), warnings),
        _ if Model::is_named(path) => {
            let mut model = Model::open(path)?;
            warnings.append(&mut model.warnings);
            from_model(&model, origin)
        }
        _ => Err(Error::new("a set cannot be read from this kind of file")
            .mend("name a .obj, .gltf, .glb or .fbx file")),
    };
    mesh.map_err(|error| error.in_file(path))
}
