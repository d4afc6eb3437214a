//! A set's triangles, by object and material.

use std::collections::BTreeMap;

use crate::anim::figure::{Figure, MAX_MATERIALS, Material, Mesh, Primitive, SkinVertex, Texture};
use crate::error::{Error, Result};
use crate::math::Vec3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetMesh {
    pub vertices: Vec<SetVertex>,
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct SetVertex {
    pub position: Vec3,
    /// Zero where each face has its own.
    pub normal: Vec3,
    /// From the top left of the texture.
    pub uv: [f32; 2],
    /// Linear, with an opacity.
    pub colour: [f32; 4],
}

/// What one object has in one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The object's own, and those of the groups that it is in.
    pub names: Vec<String>,
    pub material: usize,
    /// Wound either way.
    pub triangles: Vec<[u32; 3]>,
}

impl SetMesh {
    pub const MAX_TRIANGLES: usize = 4_000_000;
    pub const MAX_VERTICES: usize = 6_000_000;
    pub const MAX_PARTS: usize = 200_000;
    pub const MAX_MATERIALS: usize = 1024;

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.vertices[corner as usize].position)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone {
        self.parts.iter().flat_map(|part| &part.triangles).map(|&triangle| self.corners(triangle))
    }

    /// All the triangles of each material that has any.
    pub fn by_material(&self) -> BTreeMap<usize, Vec<[u32; 3]>> {
        let mut triangles = BTreeMap::<usize, Vec<[u32; 3]>>::new();
        self.parts
            .iter()
            .for_each(|part| triangles.entry(part.material).or_default().extend(&part.triangles));
        triangles
    }

    /// As one rigid piece on joint 0, if it has at `most` so many triangles.
    pub fn into_figure(self, name: &str, most: usize) -> Result<Figure> {
        if self.triangles().count() > most || self.materials.len().max(self.textures.len()) > MAX_MATERIALS {
            let error =
                Error::new(format!("`{name}` has over {most} triangles or {MAX_MATERIALS} materials"));
            return Err(error.mend("decimate it"));
        }
        let mut mesh = Mesh::default();
        for (material, own) in self.by_material() {
            let first = mesh.vertices.len() as u32;
            for &triangle in &own {
                let [a, b, c] = self.corners(triangle);
                mesh.vertices.extend(triangle.map(|corner| {
                    let SetVertex { position, normal, uv, colour } = self.vertices[corner as usize];
                    let normals =
                        [normal, (b - a).normalized().cross((c - a).normalized())].map(Vec3::normalized);
                    let normal = normals.into_iter().find(|normal| normal.length() > 0.99).unwrap_or(Vec3::Y);
                    SkinVertex { position, normal, uv, colour, joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }
                }));
            }
            let triangles = (0..own.len() as u32).map(|at| [0, 1, 2].map(|corner| first + 3 * at + corner));
            mesh.primitives.push(Primitive { material, triangles: triangles.collect() });
        }
        Ok(Figure {
            name: name.into(),
            credit: String::new(),
            modelled_height: 0.0,
            levels: std::array::from_fn(|_| mesh.clone()),
            materials: self.materials,
            textures: self.textures,
        })
    }

    /// Refuses to grow to so many triangles, or by so many `more` vertices.
    pub(super) fn check_room(&self, triangles: usize, more: usize) -> Result<()> {
        let counts = [
            (triangles, Self::MAX_TRIANGLES, "triangles"),
            (self.vertices.len().saturating_add(more), Self::MAX_VERTICES, "vertices"),
            (self.parts.len(), Self::MAX_PARTS, "objects"),
        ];
        counts.into_iter().find(|(count, most, _)| count > most).map_or(Ok(()), |(_, most, what)| {
            Err(Error::new(format!("the set has more than {most} {what}"))
                .mend("decimate it, or export only the part that is walked"))
        })
    }

    /// With only finite numbers, and without the triangles that have no area. At least one is left.
    pub(super) fn checked(mut self) -> Result<Self> {
        let is_sound = |vertex: &SetVertex| {
            bytemuck::must_cast_ref::<_, [f32; 12]>(vertex).iter().all(|number| number.is_finite())
        };
        if let Some(first) = self.vertices.iter().position(|vertex| !is_sound(vertex)) {
            let owner =
                self.parts.iter().find(|part| part.triangles.as_flattened().contains(&(first as u32)));
            let of = owner
                .and_then(|part| part.names.first())
                .map(|name| format!(" of `{name}`"))
                .unwrap_or_default();
            return Err(Error::new(format!("a vertex{of} has a number that is not finite"))
                .mend("delete or repair it"));
        }
        let had_faces = self.triangles().next().is_some();
        let mut parts = std::mem::take(&mut self.parts);
        for part in &mut parts {
            part.triangles.retain(|&triangle| {
                let [a, b, c] = self.corners(triangle);
                !(b - a).cross(c - a).is_zero()
            });
        }
        parts.retain(|part| !part.triangles.is_empty());
        if parts.is_empty() {
            return Err(Error::new(if had_faces {
                "none of the set's faces has any area"
            } else {
                "the set has no faces"
            }));
        }
        Ok(Self { parts, ..self })
    }
}
