//! Draws walls and obstacles, and casts their shadows.

use super::gpu::{Gpu, Output, wgsl};
use super::obstacle_mesh::{MasonryVertex, triangles};
use crate::stage::Stage;

/// Vertices after which a new buffer is begun. Every adapter has room for many times as many.
const BATCH: usize = 1 << 20;

pub struct SceneryPainter {
    lit: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    /// Each with its count of vertices.
    batches: Vec<(wgpu::Buffer, u32)>,
}

impl SceneryPainter {
    /// `views` are the layouts of the first bind group in the camera's pass and in a shadow map's. None if there
    /// is nothing to draw.
    pub fn new(
        gpu: &Gpu,
        stage: &Stage,
        views: [&wgpu::BindGroupLayout; 2],
        output: &Output,
    ) -> Option<Self> {
        let (obstacles, mut batches, mut vertices) = (&stage.obstacles, Vec::new(), Vec::new());
        for (obstacle, left) in obstacles.built().iter().zip((0..obstacles.built().len()).rev()) {
            vertices.extend(triangles(obstacle, &stage.ground_of(obstacle)));
            if vertices.len() >= BATCH || (left == 0 && !vertices.is_empty()) {
                batches.push((gpu.buffer(wgpu::BufferUsages::VERTEX, &vertices), vertices.len() as u32));
                vertices.clear();
            }
        }
        batches.first()?;
        let shader = gpu.shader(wgsl!("common", "scenery"));
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<MasonryVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Uint32],
        })];
        let pipeline = |view, output| gpu.pipeline(&shader, &[Some(view)], &buffers, &output);
        Some(Self {
            lit: pipeline(views[0], Output { fades: true, ..output.clone() }),
            shadow: pipeline(views[1], Output::SHADOW),
            batches,
        })
    }

    /// Draws into the pass with this `index`: the camera's, and then the shadow maps'.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, index: usize) {
        pass.set_pipeline(if index == 0 { &self.lit } else { &self.shadow });
        for (vertices, count) in &self.batches {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..*count, 0..1);
        }
    }
}
