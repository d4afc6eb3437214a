//! What a model's surfaces are made of: base colours, and their textures.

use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use serde::Deserialize;

use super::gltf::Model;
use super::image::decode_texture;
use crate::anim::figure::{MAX_IMAGE_BYTES, Material, Texture, Wrap};
use crate::error::{Error, Result};

use crate::math::Real;

/// In the name of a material that is no garment.
const BODY_PARTS: [&str; 11] =
    ["skin", "face", "head", "hair", "beard", "eye", "brow", "lash", "teeth", "mouth", "tongue"];
/// Linear light that cannot be told from none.
const BLACK: f32 = 0.01;

/// The materials and textures that are in use, in the order in which they were met.
pub struct Palette {
    most_materials: usize,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// The index in the file of each of `materials`.
    origins: Vec<Option<usize>>,
    /// The image and the sampler of each of `textures`.
    sources: Vec<(usize, Option<usize>)>,
}

/// The older way to give a base colour.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// A vertex's place in its texture, and its colour.
type Paint = ([f32; 2], [f32; 4]);

impl Palette {
    pub fn new(most_materials: usize) -> Self {
        let (materials, textures, origins, sources) = Default::default();
        Self { most_materials, materials, textures, origins, sources }
    }

    /// The index of a primitive's material, and the paint of each of its `count` vertices.
    pub fn paint(
        &mut self,
        model: &Model,
        primitive: &Primitive,
        count: usize,
    ) -> Result<(usize, Vec<Paint>)> {
        let plain = json::Material::default();
        let given =
            primitive.material.map(|index| model.get("material", index)).transpose()?.unwrap_or(&plain);
        let glow = glow(given);
        let glows = glow.is_some();
        let (colour, info) = glow.unwrap_or_else(|| base_colour(given));
        let cut_off = match given.alpha_mode {
            Valid(AlphaMode::Mask) => Some(given.alpha_cutoff.unwrap_or_default().0.within(0.0, 1.0)),
            Valid(AlphaMode::Blend) => Some(0.5),
            _ => None,
        };
        let transform = info.as_ref().and_then(|info| info.extensions.as_ref());
        let transform = transform.and_then(|all| all.others.get("KHR_texture_transform"));
        let transform =
            transform.and_then(|json| TextureTransform::deserialize(json).ok()).unwrap_or_default();
        let set = transform.tex_coord.or(info.as_ref().map(|info| info.tex_coord)).unwrap_or(0);
        let uvs = model.attribute(primitive, Semantic::TexCoords(set), 2, count)?.filter(|_| info.is_some());
        let colours = model.attribute(primitive, Semantic::Colors(0), 3, count)?;
        let paint = |vertex: usize| {
            let uv = uvs.as_ref().map_or([0.0; 2], |uvs| transform.apply(uvs.get(vertex)));
            let [red, green, blue, opacity] =
                colours.as_ref().map_or([1.0; 4], |all| all.get(vertex).map(|band| band.within(0.0, 1.0)));
            // In glTF, vertex colours do not dim what a surface gives off.
            let [red, green, blue] = if glows { [1.0; 3] } else { [red, green, blue] };
            (uv, [red, green, blue, cut_off.map_or(1.0, |_| opacity)])
        };
        let origin = primitive.material.map(|index| index.value());
        let index = self.origins.iter().position(|known| *known == origin).unwrap_or(self.origins.len());
        if index == self.most_materials {
            return Err(Error::new(format!("it has more than {index} materials")).mend("merge some"));
        }
        if index == self.origins.len() {
            let texture = info.map(|info| self.texture(model, info.index)).transpose()?;
            let name = given.name.clone().unwrap_or_else(|| format!("material_{index}"));
            let (colour, double_sided) = (colour.map(|band| band.within(0.0, 1.0)), given.double_sided);
            self.materials.push(Material { name, colour, texture, cut_off, double_sided, tinted: true });
            self.origins.push(origin);
        }
        Ok((index, (0..count).map(paint).collect()))
    }

    /// Leaves skin, hair and eyes untinted, if anything else is there to tint.
    pub fn spare_the_skin(&mut self) {
        let is_body = |material: &Material| {
            let name = material.name.to_lowercase().replace("surface", "").replace("brown", "");
            BODY_PARTS.iter().any(|part| name.contains(part))
        };
        if !self.materials.iter().all(is_body) {
            self.materials.iter_mut().for_each(|material| material.tinted = !is_body(material));
        }
    }

    fn texture(&mut self, model: &Model, index: Index<json::Texture>) -> Result<usize> {
        let texture = model.get("texture", index)?;
        let webp =
            texture.extensions.as_ref().and_then(|all| all.others.get("EXT_texture_webp")?.get("source"));
        let webp = webp.and_then(|json| Index::deserialize(json).ok());
        let image = webp.filter(|_| model.root.get(texture.source).is_none()).unwrap_or(texture.source);
        let source = (image.value(), texture.sampler.map(|sampler| sampler.value()));
        if let Some(known) = self.sources.iter().position(|known| *known == source) {
            return Ok(known);
        }
        let image = model.root.get(image).ok_or_else(|| {
            Error::new(format!("texture {index} has no PNG, JPEG or WebP"))
                .mend("export it with images in those formats")
        })?;
        let room = MAX_IMAGE_BYTES - self.textures.iter().map(|known| known.file.len()).sum::<usize>();
        let file = match (image.buffer_view, &image.uri) {
            (Some(view), _) => model.view(view)?.to_vec(),
            (None, uri) => uri.as_ref().map(|uri| model.fetch(uri, room)).transpose()?.unwrap_or_default(),
        };
        let sampler = texture.sampler.map(|index| model.get("sampler", index)).transpose()?;
        let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap));
        let nearest = sampler.is_some_and(|sampler| sampler.mag_filter == Some(Valid(MagFilter::Nearest)));
        let texture = decode_texture(file, wrap, nearest, &self.textures)?;
        if texture.file.len() > room {
            return Err(Error::new(format!(
                "its images are over the limit of {} MiB",
                MAX_IMAGE_BYTES >> 20
            )));
        }
        self.textures.push(texture);
        self.sources.push(source);
        Ok(self.sources.len() - 1)
    }
}

fn base_colour(material: &json::Material) -> ([f32; 4], Option<Info>) {
    let older =
        material.extensions.as_ref().and_then(|all| all.others.get("KHR_materials_pbrSpecularGlossiness"));
    let usual = &material.pbr_metallic_roughness;
    match older.and_then(|json| SpecularGlossiness::deserialize(json).ok()) {
        Some(older) => (older.diffuse_factor.unwrap_or([1.0; 4]), older.diffuse_texture),
        None => (usual.base_color_factor.0, usual.base_color_texture.clone()),
    }
}

/// The emissive colour of a material that has no other. Scans and toons are often saved so, to be shown unlit.
fn glow(material: &json::Material) -> Option<([f32; 4], Option<Info>)> {
    let is_black = |colour: &[f32]| colour.iter().all(|&band| band < BLACK);
    let (([base @ .., opacity], _), emissive @ [red, green, blue]) =
        (base_colour(material), material.emissive_factor.0);
    (is_black(&base) && !is_black(&emissive))
        .then(|| ([red, green, blue, opacity], material.emissive_texture.clone()))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

impl TextureTransform {
    fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let ([wide, tall], (sine, cosine)) = (self.scale.unwrap_or([1.0; 2]), self.rotation.sine_cosine());
        let (u, v) = (u * wide, v * tall);
        [self.offset[0] + u * cosine + v * sine, self.offset[1] - u * sine + v * cosine]
    }
}
