//! FBX's polygons, whose every corner has its own attributes, as triangles that share vertices.

use std::collections::HashMap;

use serde_json::{Value, json};
use ufbx::{Material, Matrix, Mesh, MeshPart, Node, SkinDeformer};

use super::document::{Document, vector};
use super::materials::picture;
use crate::error::Result;

/// Returns the index of the mesh as this `node` shows it, and that of its skin. It may have neither.
pub fn add(document: &mut Document, node: &Node, mesh: &Mesh) -> Result<[Option<usize>; 2]> {
    let skin = mesh.skin_deformers.first().map(|skin| &**skin).filter(|skin| !skin.clusters.is_empty());
    let mut primitives = Vec::new();
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let material = node.materials.get(part.index as usize).map(|material| &**material);
        primitives.push(primitive(document, mesh, part, material, skin)?);
    }
    if primitives.is_empty() {
        return Ok([None; 2]);
    }
    let shape = document.add("meshes", json!({ "name": &*mesh.element.name, "primitives": primitives }));
    Ok([Some(shape), skin.map(|skin| bind(document, skin)).transpose()?])
}

fn primitive(
    document: &mut Document,
    mesh: &Mesh,
    part: &MeshPart,
    material: Option<&Material>,
    skin: Option<&SkinDeformer>,
) -> Result<Value> {
    let texture = material.and_then(picture);
    let named = texture.and_then(|own| mesh.uv_sets.iter().find(|set| *set.name == *own.uv_set));
    let uvs = named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let uv = |corner: usize| {
        let (at, to) =
            (if uvs.exists { uvs[corner] } else { Default::default() }, texture.map(|own| own.uv_to_texture));
        let [u, v] = to.map_or([at.x, at.y], |to| {
            [to.m00 * at.x + to.m01 * at.y + to.m03, to.m10 * at.x + to.m11 * at.y + to.m13]
        });
        [u, 1.0 - v]
    };
    // Under a texture, vertex colours are masks for a shader, if they are anything.
    let is_painted =
        texture.is_none() && mesh.vertex_color.values.iter().any(|own| own.x + own.y + own.z > 0.0);
    let colour = |corner: usize| {
        let own = is_painted.then(|| mesh.vertex_color[corner]);
        own.map_or([1.0; 3], |own| [own.x, own.y, own.z])
    };
    let normal = |corner: usize| vector(mesh.vertex_normal[corner]);

    let (mut known, mut corners, mut indices) = (HashMap::new(), Vec::new(), Vec::new());
    let mut triangles = vec![0; 3 * mesh.max_face_triangles];
    for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]) {
        let count = ufbx::triangulate_face(&mut triangles, mesh, face) as usize;
        for corner in triangles[..3 * count].iter().map(|&corner| corner as usize) {
            let bits = |number: f64| (number as f32).to_bits();
            let look = (normal(corner).map(bits), uv(corner).map(bits), colour(corner).map(bits));
            indices.push([*known.entry((mesh.vertex_indices[corner], look)).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })]);
        }
    }

    let each = || corners.iter().copied();
    let mut attributes = json!({
        "POSITION": document.floats(each().map(|corner| vector(mesh.vertex_position[corner])))?,
        "NORMAL": document.floats(each().map(normal))?,
        "TEXCOORD_0": document.floats(each().map(uv))?,
    });
    if is_painted {
        attributes["COLOR_0"] = document.floats(each().map(colour))?.into();
    }
    if let Some(skin) = skin {
        let shares = || each().map(|corner| strongest(skin, mesh.vertex_indices[corner]));
        attributes["JOINTS_0"] = document.indices(shares().map(|own| own.map(|(joint, _)| joint)))?.into();
        attributes["WEIGHTS_0"] = document.floats(shares().map(|own| own.map(|(_, share)| share)))?.into();
    }
    let (indices, material) =
        (document.indices(indices.into_iter())?, material.map(|own| own.element.typed_id));
    Ok(json!({ "attributes": attributes, "indices": indices, "material": material }))
}

/// `ufbx` lists the weights of a `vertex` from the largest down.
fn strongest(skin: &SkinDeformer, vertex: u32) -> [(u32, f64); 4] {
    let span = skin
        .vertices
        .get(vertex as usize)
        .map_or(0..0, |own| own.weight_begin..own.weight_begin + own.num_weights);
    let mut weights = span.map(|at| &skin.weights[at as usize]);
    std::array::from_fn(|_| weights.next().map_or((0, 0.0), |own| (own.cluster_index, own.weight)))
}

fn bind(document: &mut Document, skin: &SkinDeformer) -> Result<usize> {
    let columns = |m: Matrix| {
        [
            m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13,
            m.m23, 1.0,
        ]
    };
    let binds = document.floats(skin.clusters.iter().map(|own| columns(own.geometry_to_bone)))?;
    let bones =
        skin.clusters.iter().map(|own| own.bone_node.as_ref().map_or(0, |bone| bone.element.typed_id));
    Ok(document.add("skins", json!({ "joints": bones.collect::<Vec<_>>(), "inverseBindMatrices": binds })))
}
