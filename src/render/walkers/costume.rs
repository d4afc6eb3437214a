//! What the walkers of an action set are drawn as: a mesh at each level, in parts of one fabric each.

use std::ops::Range;

use super::limits::LEVELS;
use crate::render::gpu::Gpu;

#[derive(Clone)]
pub struct Costume {
    /// Finest first.
    pub levels: [Level; LEVELS],
    pub fabrics: Vec<Fabric>,
    /// The rig's.
    pub joints: usize,
    pub height: f32,
    /// The farthest from the pelvis that any pose can take the mesh.
    pub reach: f32,
}

#[derive(Clone)]
pub struct Level {
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Part {
    /// Of vertices and of indices. Parts of one mesh share them.
    pub buffers: [wgpu::Buffer; 2],
    pub indices: Range<u32>,
    pub fabric: usize,
}

#[derive(Clone)]
pub struct Fabric {
    /// For the camera's pass, and for a shadow map's.
    pub pipelines: [wgpu::RenderPipeline; 2],
    pub material: Option<wgpu::BindGroup>,
}

impl Costume {
    /// With an `other` that is on the same rig.
    pub fn with(mut self, other: Self) -> Self {
        for (level, more) in self.levels.iter_mut().zip(other.levels) {
            level.parts.extend(
                more.parts.into_iter().map(|part| Part { fabric: self.fabrics.len() + part.fabric, ..part }),
            );
        }
        self.fabrics.extend(other.fabrics);
        Self { reach: self.reach.max(other.reach), ..self }
    }

    pub fn most_parts(&self) -> usize {
        self.levels.iter().map(|level| level.parts.len()).fold(1, usize::max)
    }
}

impl Level {
    /// Each of `parts` is a fabric and its triangles.
    pub fn new<'a>(
        gpu: &Gpu,
        vertices: &[impl bytemuck::Pod],
        parts: impl IntoIterator<Item = (usize, &'a [[u32; 3]])>,
    ) -> Self {
        let mut indices: Vec<u32> = Vec::new();
        let part = |(fabric, triangles): (usize, &[[u32; 3]])| {
            let first = indices.len() as u32;
            indices.extend(triangles.as_flattened());
            (first..indices.len() as u32, fabric)
        };
        let parts: Vec<_> = parts.into_iter().map(part).collect();
        let buffers = [
            gpu.buffer(wgpu::BufferUsages::VERTEX, vertices),
            gpu.buffer(wgpu::BufferUsages::INDEX, &indices),
        ];
        Self {
            parts: parts
                .into_iter()
                .map(|(indices, fabric)| Part { buffers: buffers.clone(), indices, fabric })
                .collect(),
        }
    }
}

impl Fabric {
    /// Readies the pass with this `index` to draw it.
    pub fn put_on(&self, pass: &mut wgpu::RenderPass, index: usize) {
        pass.set_pipeline(&self.pipelines[index.min(1)]);
        self.material.iter().for_each(|material| pass.set_bind_group(2, material, &[]));
    }
}
