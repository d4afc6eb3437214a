//! The triangles of a glTF or GLB file's scene, where its nodes put them.

use gltf::json::mesh::Semantic;

use super::mesh::Mesh;
use crate::error::Result;
use crate::import::gltf::Model;
use crate::math::Vec3;

pub fn read(model: &Model) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    for placed in &model.nodes {
        let Some(shape) = model.node(placed).mesh else { continue };
        for primitive in &model.get("mesh", shape)?.primitives {
            let Some(positions) = model.attribute(primitive, Semantic::Positions, 3, 0)? else { continue };
            let corner = |vertex: usize| placed.world * Vec3::from_array(positions.get(vertex));
            model.triangles(primitive, positions.count, |triangle| mesh.add(&triangle.map(corner)))?;
        }
    }
    Ok(mesh)
}
