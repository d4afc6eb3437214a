//! Coarser cuts of a mesh, for walkers who are far away.

use std::collections::BTreeMap;

use meshopt::{SimplifyOptions, SimplifyVertex};

use crate::anim::Rig;
use crate::anim::figure::{LEVELS, Mesh, Primitive, SkinVertex};
use crate::math::Vec3;

/// For each level after the first: the most triangles, and the most as a share of the modelled mesh's.
const BUDGETS: [(usize, f32); LEVELS - 1] = [(2000, 0.5), (360, 0.2)];
/// Fewer triangles than this no longer look like a person.
const FEWEST: usize = 160;
/// What a difference in each attribute costs: the normal, the colour and opacity, the place in the texture, and the joints.
const COSTS: [f32; 12] = [0.02, 0.02, 0.02, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.15, 0.15, 0.15];

pub fn cut(modelled: Mesh, rig: &Rig) -> [Mesh; LEVELS] {
    let modelled = compacted(&modelled);
    let (vertices, materials, indices) = welded(&modelled);
    let positions: Vec<[f32; 3]> = vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let standing = rig.standing();
    // Vertices that move differently must not merge, or knees and elbows would lose their rings.
    let attributes = |vertex: &SkinVertex| {
        let joints = vertex.joints.iter().zip(vertex.weights);
        let pivot =
            joints.fold(Vec3::ZERO, |sum, (&joint, w)| sum + standing[usize::from(joint)].position * w);
        [&vertex.normal.to_array()[..], &vertex.colour, &vertex.uv, &pivot.to_array()].concat()
    };
    let attributes: Vec<f32> = vertices.iter().flat_map(attributes).collect();
    let free = vec![SimplifyVertex::None; vertices.len()];
    let level = |(most, share): (usize, f32)| {
        let triangles = most.min((share * modelled.triangle_count() as f32) as usize).max(FEWEST);
        let (target, stride) = (indices.len().min(3 * triangles), size_of_val(&COSTS));
        let simplified = |options| {
            meshopt::simplify_with_attributes_and_locks_decoder(
                &indices,
                &positions,
                &attributes,
                &COSTS,
                stride,
                &free,
                target,
                0.2,
                options,
                None,
            )
        };
        // Seams are kept for as long as they leave room to reach the target.
        let fits = |kept: &Vec<u32>| (1..=target + target / 4).contains(&kept.len());
        let careful =
            [SimplifyOptions::None, SimplifyOptions::Permissive].into_iter().map(simplified).find(fits);
        let kept = careful
            .unwrap_or_else(|| meshopt::simplify_sloppy_decoder(&indices, &positions, target, 1.0, None));
        let mut groups = BTreeMap::<usize, Vec<[u32; 3]>>::new();
        for &triangle in if kept.is_empty() { &indices } else { &kept }.as_chunks::<3>().0 {
            groups.entry(materials[triangle[0] as usize]).or_default().push(triangle);
        }
        let primitives = groups.into_iter().map(|(material, triangles)| Primitive { material, triangles });
        compacted(&Mesh { vertices: vertices.clone(), primitives: primitives.collect() })
    };
    let [medium, coarse] = BUDGETS.map(level);
    [modelled, medium, coarse]
}

/// One vertex for all that differ only in their normals, since hard edges would keep a faceted mesh from
/// collapsing. Also returns each one's material, and all the triangles.
fn welded(mesh: &Mesh) -> (Vec<SkinVertex>, Vec<usize>, Vec<u32>) {
    let (mut vertices, mut materials, mut indices) = (Vec::<SkinVertex>::new(), Vec::new(), Vec::new());
    for Primitive { material, triangles } in &mesh.primitives {
        let (mut known, mut merged) = (BTreeMap::new(), vec![None; mesh.vertices.len()]);
        for &corner in triangles.as_flattened() {
            indices.push(*merged[corner as usize].get_or_insert_with(|| {
                let vertex = mesh.vertices[corner as usize];
                let (place, colour) =
                    (vertex.position.to_array().map(f32::to_bits), vertex.colour.map(f32::to_bits));
                let key = (place, colour, vertex.uv.map(f32::to_bits), vertex.joints[0]);
                let index = *known.entry(key).or_insert_with(|| {
                    // The head start keeps the two sides of a sheet from cancelling out.
                    vertices.push(SkinVertex { normal: vertex.normal * 0.01, ..vertex });
                    materials.push(*material);
                    vertices.len() as u32 - 1
                });
                vertices[index as usize].normal += vertex.normal;
                index
            }));
        }
    }
    vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalized());
    (vertices, materials, indices)
}

/// Without empty primitives and unused vertices.
pub fn compacted(mesh: &Mesh) -> Mesh {
    let (mut vertices, mut renumbered) = (Vec::new(), vec![None; mesh.vertices.len()]);
    let mut primitives: Vec<_> =
        mesh.primitives.iter().filter(|own| !own.triangles.is_empty()).cloned().collect();
    for corner in primitives.iter_mut().flat_map(|primitive| primitive.triangles.as_flattened_mut()) {
        *corner = *renumbered[*corner as usize].get_or_insert_with(|| {
            vertices.push(mesh.vertices[*corner as usize]);
            vertices.len() as u32 - 1
        });
    }
    Mesh { vertices, primitives }
}
