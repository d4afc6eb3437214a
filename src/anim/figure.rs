//! A character's skin: meshes bound to a rig, and what they are made of.

use crate::math::Vec3;

/// How many times over a figure is cut.
pub const LEVELS: usize = 3;
pub const MAX_VERTICES: usize = 1_000_000;
pub const MAX_TRIANGLES: usize = 1_000_000;
pub const MAX_MATERIALS: usize = 64;
/// Of all a figure's image files together.
pub const MAX_IMAGE_BYTES: usize = 256 << 20;

/// A skinned mesh in metres, bound to its rig as [`Rig::standing`](crate::anim::rig::Rig::standing) poses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// That of its file, with no folder or extension.
    pub name: String,
    /// Its file's copyright notice.
    pub credit: String,
    /// In its file's units, which should be metres.
    pub modelled_height: f32,
    /// Finest first. The first is the mesh as it was modelled.
    pub levels: [Mesh; LEVELS],
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<SkinVertex>,
    /// At most one for each material, and none is empty.
    pub primitives: Vec<Primitive>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkinVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// From the top left of the texture, as in glTF.
    pub uv: [f32; 2],
    /// Linear, with an opacity, and multiplied into the material's colour.
    pub colour: [f32; 4],
    pub joints: [u16; 4],
    /// They sum to 1, and the largest is first.
    pub weights: [f32; 4],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    /// An index into the figure's materials.
    pub material: usize,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// A surface's colour is the product of `colour`, the texture, the vertex's colour and the walker's tint.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// Linear red, green and blue, and an opacity.
    pub colour: [f32; 4],
    /// An index into the figure's textures.
    pub texture: Option<usize>,
    /// What is less opaque than this is not there. With none, opacity is ignored.
    pub cut_off: Option<f32>,
    pub double_sided: bool,
    /// Whether the walker's tint applies. Skin, eyes and hair are left alone where they can be told apart.
    pub tinted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// sRGB and opacity, four bytes a pixel, in rows from the top.
    pub pixels: Vec<u8>,
    /// The PNG or JPEG that the pixels came from, which runs and exports pass on.
    pub file: Vec<u8>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Magnified with no blending, as a palette must be.
    pub nearest: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl Texture {
    /// That of its `file`: `png` or `jpeg`.
    pub fn format(&self) -> &'static str {
        if self.file.starts_with(b"\x89PNG") { "png" } else { "jpeg" }
    }
}

impl Mesh {
    /// That of each vertex.
    pub fn materials(&self) -> Vec<usize> {
        let mut materials = vec![0; self.vertices.len()];
        for Primitive { material, triangles } in &self.primitives {
            triangles.as_flattened().iter().for_each(|&corner| materials[corner as usize] = *material);
        }
        materials
    }

    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.triangles.len()).sum()
    }
}
