//! Draws the tiles of the terrain, and keeps those in view on the device.

use std::collections::HashMap;

use super::gpu::{Gpu, Output, lit_shader};
use super::tiles::{GroundVertex, Tile};
use crate::world::Terrain;

pub struct GroundPainter {
    pipeline: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    index_count: u32,
    in_view: Vec<(Tile, wgpu::Buffer)>,
}

impl GroundPainter {
    pub fn new(gpu: &Gpu, view: &wgpu::BindGroupLayout, output: &Output) -> Self {
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<GroundVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2],
        };
        let indices = Tile::indices();
        Self {
            pipeline: gpu.pipeline(
                &gpu.shader(lit_shader!("ground")),
                &[Some(view)],
                &[Some(vertices)],
                output,
            ),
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
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (_, vertices) in &self.in_view {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw_indexed(0..self.index_count, 0, 0..1);
        }
    }
}
