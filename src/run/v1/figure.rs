//! A character in format 1.

use std::io::{Read, Seek};

use serde::Deserialize;

use crate::anim::figure::{Figure, Material, Mesh, Primitive, SkinVertex, Wrap};
use crate::import::decode_texture;
use crate::math::Vec3;
use crate::run::container::{Fault, Sections, ensure};

const MAX_TEXTURES: usize = 64;
const MAX_IMAGE_BYTES: usize = 256 << 20;
/// Two million vertices and a million triangles.
const MAX_MESH_BYTES: usize = 2_000_000 * size_of::<VertexV1>() + 12_000_000;

#[derive(Deserialize)]
struct FigureV1 {
    name: String,
    credit: String,
    modelled_height: f32,
    materials: Vec<MaterialV1>,
    /// How each texture wraps across and down, and whether it is magnified with no blending.
    textures: Vec<([u8; 2], bool)>,
}

/// The name, colour, texture and cut-off, and whether it is double-sided and tinted.
type MaterialV1 = (String, [f32; 4], Option<usize>, Option<f32>, bool, bool);
/// The position, normal, place in the texture, colour, joints and weights.
type VertexV1 = ([f32; 3], [f32; 3], [f32; 2], [f32; 3], [u16; 4], [f32; 4]);
/// The vertices, and the triangles of each material.
type MeshV1 = (Vec<VertexV1>, Vec<(usize, Vec<[u32; 3]>)>);

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Figure, Fault> {
    let FigureV1 { name, credit, modelled_height, materials, textures: samplers } =
        file.read(*b"FIGR", 1 << 20)?;
    ensure(samplers.len() <= MAX_TEXTURES, "a character has too many textures")?;
    let (mut textures, mut room) = (Vec::new(), MAX_IMAGE_BYTES);
    for (wrap, nearest) in samplers {
        let image: Vec<u8> = file.read(*b"IMAG", room + 8)?;
        room = room.saturating_sub(image.len());
        let wrap = wrap.map(|wrap| [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][usize::from(wrap) % 3]);
        let texture = decode_texture(image, wrap, nearest, &textures);
        textures.push(texture.map_err(|_| Fault::Damaged("a texture cannot be read".into()))?);
    }
    let mut level = || file.read(*b"MESH", MAX_MESH_BYTES).map(mesh);
    let levels = [level()?, level()?, level()?];
    Ok(Figure {
        name,
        credit,
        modelled_height,
        levels,
        materials: materials.into_iter().map(material).collect(),
        textures,
    })
}

fn material((name, colour, texture, cut_off, double_sided, tinted): MaterialV1) -> Material {
    Material { name, colour, texture, cut_off, double_sided, tinted }
}

fn mesh((vertices, primitives): MeshV1) -> Mesh {
    let vertex = |(position, normal, uv, [red, green, blue], joints, weights): VertexV1| {
        let [position, normal] = [position, normal].map(Vec3::from_array);
        SkinVertex { position, normal, uv, colour: [red, green, blue, 1.0], joints, weights }
    };
    Mesh {
        vertices: vertices.into_iter().map(vertex).collect(),
        primitives: primitives
            .into_iter()
            .map(|(material, triangles)| Primitive { material, triangles })
            .collect(),
    }
}
