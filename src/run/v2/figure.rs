//! A character's meshes, materials and textures as a run stores them.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use crate::anim::figure::{
    Figure, MAX_IMAGE_BYTES, MAX_MATERIALS, MAX_TRIANGLES, MAX_VERTICES, Material, Mesh, Primitive,
    SkinVertex, Texture, Wrap,
};
use crate::import::decode_texture;
use crate::math::Vec3;
use crate::run::container::{Fault, Sections, Tag, encode, encode_named, ensure};

const FIGURE: Tag = *b"FIGR";
const IMAGE: Tag = *b"IMAG";
const MESH: Tag = *b"MESH";

const MAX_FIGURE_BYTES: usize = 1 << 20;
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];

#[derive(Serialize, Deserialize)]
struct StoredFigure {
    name: String,
    credit: String,
    modelled_height: f32,
    finishes: Finishes,
}

/// Materials and their textures. An image for each texture follows the section that holds them.
#[derive(Serialize, Deserialize)]
pub struct Finishes {
    materials: Vec<StoredMaterial>,
    /// How each texture wraps across and down, and whether it is magnified with no blending.
    textures: Vec<([u8; 2], bool)>,
}

#[derive(Serialize, Deserialize)]
struct StoredMaterial {
    name: String,
    colour: [f32; 4],
    texture: Option<usize>,
    cut_off: Option<f32>,
    double_sided: bool,
    tinted: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredMesh {
    vertices: Vec<StoredVertex>,
    /// Each a material and its triangles.
    primitives: Vec<(usize, Vec<[u32; 3]>)>,
}

/// The position, normal, place in the texture, colour, joints and weights.
type StoredVertex = ([f32; 3], [f32; 3], [f32; 2], [f32; 4], [u16; 4], [f32; 4]);

pub fn write(figure: &Figure, out: &mut impl Write) -> io::Result<()> {
    let Figure { name, credit, modelled_height, levels, materials, textures } = figure;
    let finishes = Finishes::of(materials, textures);
    let stored = StoredFigure {
        name: name.clone(),
        credit: credit.clone(),
        modelled_height: *modelled_height,
        finishes,
    };
    out.write_all(&encode_named(FIGURE, &stored)?)?;
    Finishes::write_images(textures, out)?;
    levels.iter().try_for_each(|Mesh { vertices, primitives }| {
        let vertex = |&SkinVertex { position, normal, uv, colour, joints, weights }| {
            (position.to_array(), normal.to_array(), uv, colour, joints, weights)
        };
        let primitives = primitives.iter().map(|own| (own.material, own.triangles.clone())).collect();
        out.write_all(&encode(
            MESH,
            &StoredMesh { vertices: vertices.iter().map(vertex).collect(), primitives },
        )?)
    })
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Figure, Fault> {
    let StoredFigure { name, credit, modelled_height, finishes } =
        file.read_named(FIGURE, MAX_FIGURE_BYTES)?;
    let (materials, textures) = finishes.read(file, MAX_MATERIALS)?;
    let levels = [read_mesh(file)?, read_mesh(file)?, read_mesh(file)?];
    Ok(Figure { name, credit, modelled_height, levels, materials, textures })
}

impl Finishes {
    pub fn of(materials: &[Material], textures: &[Texture]) -> Self {
        let material = |Material { name, colour, texture, cut_off, double_sided, tinted }| StoredMaterial {
            name,
            colour,
            texture,
            cut_off,
            double_sided,
            tinted,
        };
        Self {
            materials: materials.iter().cloned().map(material).collect(),
            textures: textures
                .iter()
                .map(|texture| (texture.wrap.map(|wrap| wrap as u8), texture.nearest))
                .collect(),
        }
    }

    pub fn write_images(textures: &[Texture], out: &mut impl Write) -> io::Result<()> {
        textures.iter().try_for_each(|texture| out.write_all(&encode(IMAGE, &texture.file)?))
    }

    /// There are at `most` so many of each.
    pub fn read(
        self,
        file: &mut Sections<impl Read + Seek>,
        most: usize,
    ) -> Result<(Vec<Material>, Vec<Texture>), Fault> {
        ensure(
            self.textures.len().max(self.materials.len()) <= most,
            "a model has too many materials or textures",
        )?;
        let (mut textures, mut room) = (Vec::new(), MAX_IMAGE_BYTES);
        for (wrap, nearest) in self.textures {
            let image: Vec<u8> = file.read(IMAGE, room + 8)?;
            room = room.saturating_sub(image.len());
            let wrap = wrap.map(|wrap| WRAPS.get(usize::from(wrap)).copied().unwrap_or_default());
            let texture = decode_texture(image, wrap, nearest, &textures);
            textures.push(texture.map_err(|_| Fault::Damaged("a texture cannot be read".into()))?);
        }
        let material = |StoredMaterial { name, colour, texture, cut_off, double_sided, tinted }| Material {
            name,
            colour,
            texture,
            cut_off,
            double_sided,
            tinted,
        };
        Ok((self.materials.into_iter().map(material).collect(), textures))
    }
}

fn read_mesh(file: &mut Sections<impl Read + Seek>) -> Result<Mesh, Fault> {
    // A level's vertices may be doubled where materials meet.
    let limit = 2 * MAX_VERTICES * size_of::<StoredVertex>() + MAX_TRIANGLES * size_of::<[u32; 3]>();
    let StoredMesh { vertices, primitives } = file.read(MESH, limit)?;
    let vertex = |(position, normal, uv, colour, joints, weights): StoredVertex| {
        let [position, normal] = [position, normal].map(Vec3::from_array);
        SkinVertex { position, normal, uv, colour, joints, weights }
    };
    Ok(Mesh {
        vertices: vertices.into_iter().map(vertex).collect(),
        primitives: primitives
            .into_iter()
            .map(|(material, triangles)| Primitive { material, triangles })
            .collect(),
    })
}
