//! What the walkers of an action set are drawn as: a mesh at each level, in parts of one fabric each.

use std::ops::Range;

use super::limits::LEVELS;
use crate::render::gpu::Gpu;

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
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Part {
    pub indices: Range<u32>,
    pub fabric: usize,
}

pub struct Fabric {
    /// For the camera's pass, and for a shadow map's.
    pub pipelines: [wgpu::RenderPipeline; 2],
    pub material: Option<wgpu::BindGroup>,
}

impl Costume {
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
            Part { indices: first..indices.len() as u32, fabric }
        };
        Self {
            parts: parts.into_iter().map(part).collect(),
            vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, vertices),
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, &indices),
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
