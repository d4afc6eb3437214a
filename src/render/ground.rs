//! Draws the tiles of the terrain, and keeps those in view on the device.

use std::collections::HashMap;

use wgpu::ShaderStages;

use super::gpu::{Gpu, Output, UNIFORM, image_binding, wgsl};
use super::marks::Marks;
use super::tiles::{GroundVertex, Tile};
use crate::world::Terrain;

pub struct GroundPainter {
    pipeline: wgpu::RenderPipeline,
    marks: wgpu::BindGroup,
    indices: wgpu::Buffer,
    index_count: u32,
    in_view: Vec<(Tile, wgpu::Buffer)>,
}

impl GroundPainter {
    pub fn new(gpu: &Gpu, marks: &Marks, view: &wgpu::BindGroupLayout, output: &Output) -> Self {
        let (marks_layout, marks) = upload(gpu, marks);
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<GroundVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2],
        };
        let indices = Tile::indices();
        Self {
            pipeline: gpu.pipeline(
                &gpu.shader(wgsl!("common", "ground")),
                &[Some(view), Some(&marks_layout)],
                &[Some(vertices)],
                output,
            ),
            marks,
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, &indices),
            index_count: indices.len() as u32,
            in_view: Vec::new(),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, terrain: &Terrain, tiles: &[Tile]) {
        let mut kept: HashMap<_, _> = self.in_view.drain(..).collect();
        let upload = |tile: Tile| gpu.buffer(wgpu::BufferUsages::VERTEX, &tile.vertices(terrain));
        self.in_view
            .extend(tiles.iter().map(|&tile| (tile, kept.remove(&tile).unwrap_or_else(|| upload(tile)))));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.marks, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (_, vertices) in &self.in_view {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw_indexed(0..self.index_count, 0, 0..1);
        }
    }
}

fn upload(gpu: &Gpu, marks: &Marks) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let bindings =
        [UNIFORM, image_binding(true), wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
    let layout = gpu.layout(&bindings.map(|binding| (ShaderStages::FRAGMENT, binding)));
    let image = gpu.image(marks.size, wgpu::TextureFormat::Rgba8Unorm, 1, marks.texels.as_flattened());
    let (corner, size) = (marks.area.low(), marks.area.half_size * 2.0);
    // `Marks` in the shader.
    let extent = [corner.x, corner.z, size.x, size.z, marks.reach, 0.0, 0.0, 0.0];
    let extent = gpu.buffer(wgpu::BufferUsages::UNIFORM, &extent);
    let resources = [
        extent.as_entire_binding(),
        wgpu::BindingResource::TextureView(&image),
        wgpu::BindingResource::Sampler(&gpu.smooth_sampler(None)),
    ];
    let group = gpu.bind(&layout, &resources);
    (layout, group)
}
