//! The base colours and textures of an OBJ file's materials.

use std::path::{Path, PathBuf};

use super::mesh::SetMesh;
use crate::anim::figure::{MAX_IMAGE_BYTES, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::files::{read_bytes, read_text};
use crate::import::ground::obj::statements;
use crate::import::image::decode_texture;
use crate::math::Real;

const MAX_BYTES: u64 = 16 << 20;

/// The materials of a set, as its OBJ file names them and its MTL files describe them.
#[derive(Default)]
pub struct Library {
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// The file of each of `textures`.
    images: Vec<PathBuf>,
}

impl Library {
    /// The index of a material, which is plain until it is described.
    pub fn named(&mut self, name: &str) -> Result<usize> {
        let index =
            self.materials.iter().position(|known| known.name == name).unwrap_or(self.materials.len());
        if index == SetMesh::MAX_MATERIALS {
            return Err(Error::new(format!("the set has more than {index} materials")).mend("merge some"));
        }
        if index == self.materials.len() {
            let colour = [0.5, 0.48, 0.44, 1.0];
            self.materials.push(Material {
                name: name.into(),
                colour,
                texture: None,
                cut_off: None,
                double_sided: true,
                tinted: false,
            });
        }
        Ok(index)
    }

    /// Describes those that are in use from an MTL file. An image that cannot be read is left out, with a warning.
    pub fn read(&mut self, path: &Path, warnings: &mut Vec<Error>) -> Result<()> {
        let (mut current, mut has_colour) = (None, false);
        let outcome = statements(&read_text(path, MAX_BYTES)?, |keyword, words| {
            if keyword == "newmtl" {
                let name = words.join(" ");
                (current, has_colour) = (self.materials.iter().position(|known| known.name == name), false);
            }
            let Some(index) = current else { return Ok(()) };
            match keyword {
                "Kd" => {
                    let [red, green, blue] = shares(words)
                        .ok_or_else(|| Error::new("a colour needs three numbers, as in `Kd 0.8 0.2 0.1`"))?;
                    (self.materials[index].colour, has_colour) = ([red, green, blue, 1.0], true);
                }
                "map_Kd" => match self.texture(&path.with_file_name("").join(image_name(words))) {
                    Ok(texture) => {
                        let (material, pixels) = (&mut self.materials[index], &self.textures[texture].pixels);
                        let has_holes = pixels.iter().skip(3).step_by(4).any(|&opacity| opacity < 128);
                        (material.texture, material.cut_off) = (Some(texture), has_holes.then_some(0.5));
                        material.colour = if has_colour { material.colour } else { [1.0; 4] };
                    }
                    Err(error) => warnings.push(error),
                },
                _ => {}
            }
            Ok(())
        });
        outcome.map_err(|error| error.in_file(path))
    }

    fn texture(&mut self, path: &Path) -> Result<usize> {
        if let Some(known) = self.images.iter().position(|known| known == path) {
            return Ok(known);
        }
        let room = MAX_IMAGE_BYTES - self.textures.iter().map(|known| known.file.len()).sum::<usize>();
        let texture =
            decode_texture(read_bytes(path, room as u64)?, [Wrap::Repeat; 2], false, &self.textures);
        self.textures.push(texture.map_err(|error| error.in_file(path))?);
        self.images.push(path.into());
        Ok(self.images.len() - 1)
    }
}

/// The first three `words` as numbers from 0 to 1.
pub fn shares(words: &[&str]) -> Option<[f32; 3]> {
    let [red, green, blue] =
        words.first_chunk()?.map(|word| word.parse::<f32>().ok().map(|share| share.within(0.0, 1.0)));
    Some([red?, green?, blue?])
}

/// What follows the options of a map. It may hold spaces, and backslashes from Windows.
fn image_name(words: &[&str]) -> String {
    let is_option =
        |word: &&&str| word.starts_with('-') || ["on", "off"].contains(*word) || word.parse::<f32>().is_ok();
    words[words.iter().take_while(is_option).count()..].join(" ").replace('\\', "/")
}
