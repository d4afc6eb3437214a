//! The triangles of a glTF or GLB file's scene, where its nodes put them.

use gltf::json::mesh::{Primitive, Semantic};

use super::faces::Faces;
use crate::error::Result;
use crate::import::gltf::{Model, Placed, Precise};
use crate::math::Vec3;

pub fn read(model: &Model, origin: Option<[f64; 3]>) -> Result<Faces> {
    let mut faces = Faces::default();
    primitives(model, origin, |_, primitive, count, corner| {
        model.triangles(primitive, count, |triangle| faces.add(&triangle.map(corner)))
    })?;
    Ok(faces)
}

/// Hands `take` each primitive of the scene: its node, itself, how many vertices it has, and the place of each.
pub fn primitives(
    model: &Model,
    origin: Option<[f64; 3]>,
    mut take: impl FnMut(&Placed, &Primitive, usize, &dyn Fn(usize) -> Vec3) -> Result<()>,
) -> Result<()> {
    let mut worlds = Vec::<Precise>::new();
    for placed in &model.nodes {
        let top = Precise::moving(origin.unwrap_or_default().map(|part| -part));
        let world = placed.parent.map_or(top, |parent| worlds[parent]) * model.precise(placed);
        worlds.push(world);
        let Some(shape) = model.node(placed).mesh else { continue };
        for primitive in &model.get("mesh", shape)?.primitives {
            let Some(positions) = model.attribute(primitive, Semantic::Positions, 3, 0)? else { continue };
            let corner = |vertex: usize| match (origin, Vec3::from_array(positions.get(vertex))) {
                (Some(_), point) => world.place(point),
                (None, point) => placed.world * point,
            };
            take(placed, primitive, positions.count, &corner)?;
        }
    }
    Ok(())
}
