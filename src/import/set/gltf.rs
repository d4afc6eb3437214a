//! A set from a glTF or GLB file's scene.

use gltf::json::mesh::Semantic;

use super::mesh::{Part, SetMesh, SetVertex};
use crate::anim::figure::Material;
use crate::error::Result;
use crate::import::gltf::{Model, Placed};
use crate::import::ground::gltf::primitives;
use crate::import::palette::Palette;
use crate::math::Vec3;

/// Of the nodes above an object, so many name it too.
const MOST_ANCESTORS: usize = 8;

pub fn from_model(model: &Model, origin: Option<[f64; 3]>) -> Result<SetMesh> {
    let (mut mesh, mut palette, mut total) = (SetMesh::default(), Palette::new(SetMesh::MAX_MATERIALS), 0);
    primitives(model, origin, |placed, primitive, count, position| {
        mesh.check_room(total, count)?;
        let (material, paint) = palette.paint(model, primitive, count)?;
        let (normals, first) =
            (model.attribute(primitive, Semantic::Normals, 3, count)?, mesh.vertices.len());
        let normal = |vertex: usize| {
            let turned = placed.world.normal(Vec3::from_array(normals.as_ref()?.get(vertex)));
            turned.length().is_finite().then_some(turned)
        };
        mesh.vertices.extend(paint.into_iter().enumerate().map(|(vertex, (uv, colour))| SetVertex {
            position: position(vertex),
            normal: normal(vertex).unwrap_or_default(),
            uv,
            colour,
        }));
        let mut triangles = Vec::new();
        model.triangles(primitive, count, |triangle| {
            triangles.push(triangle.map(|corner| (first + corner) as u32));
            mesh.check_room(total + triangles.len(), 0)
        })?;
        total += triangles.len();
        mesh.parts.push(Part { names: names(model, placed), material, triangles });
        Ok(())
    })?;
    let materials =
        palette.materials.into_iter().map(|own| Material { tinted: false, double_sided: true, ..own });
    SetMesh { materials: materials.collect(), textures: palette.textures, ..mesh }.checked()
}

fn names(model: &Model, placed: &Placed) -> Vec<String> {
    let lineage = std::iter::successors(Some(placed), |node| Some(&model.nodes[node.parent?]));
    let shape = model.node(placed).mesh.and_then(|shape| model.root.get(shape)?.name.clone());
    lineage.take(1 + MOST_ANCESTORS).filter_map(|node| model.node(node).name.clone()).chain(shape).collect()
}
