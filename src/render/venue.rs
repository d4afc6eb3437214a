//! Draws a set as it was modelled, and casts its shadows.

use std::ops::Range;

use super::gpu::{Gpu, Output, wgsl};
use super::materials;
use crate::import::set::{SetMesh, SetVertex};

/// Triangles after which new buffers are begun. Every adapter has room for several times as many.
const BATCH: usize = 1 << 18;

pub struct VenuePainter {
    /// For the camera's pass, and for a shadow map's.
    pipelines: [wgpu::RenderPipeline; 2],
    materials: Vec<wgpu::BindGroup>,
    batches: Vec<Batch>,
}

/// Triangles of one material, three vertices to each.
struct Batch {
    material: usize,
    vertices: wgpu::Buffer,
    range: Range<u32>,
}

impl VenuePainter {
    /// `views` are the layouts of the first bind group in the camera's pass and in a shadow map's.
    pub fn new(gpu: &Gpu, mesh: &SetMesh, views: [&wgpu::BindGroupLayout; 2], output: &Output) -> Self {
        let triangles = mesh.by_material();
        let batch = |material: usize, triangles: &[[u32; 3]]| {
            let vertices: Vec<_> =
                triangles.as_flattened().iter().map(|&corner| mesh.vertices[corner as usize]).collect();
            Batch {
                material,
                vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &vertices),
                range: 0..vertices.len() as u32,
            }
        };
        let batches = triangles
            .iter()
            .flat_map(|(&material, own)| own.chunks(BATCH).map(move |own| batch(material, own)));
        let (shader, layout) = (gpu.shader(wgsl!("common", "venue")), materials::layout(gpu));
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<SetVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
        })];
        let pipeline = |view, fragment, output| {
            gpu.pipeline_from(
                &shader,
                ("vertex", Some(fragment)),
                &[Some(view), Some(&layout)],
                &buffers,
                &output,
            )
        };
        Self {
            pipelines: [
                pipeline(views[0], "fragment", Output { fades: true, ..output.clone() }),
                pipeline(views[1], "shadow_fragment", Output::SHADOW),
            ],
            materials: materials::bind(gpu, &layout, &mesh.materials, &mesh.textures),
            batches: batches.collect(),
        }
    }

    /// Draws into the pass with this `index`: the camera's, and then the shadow maps'.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, index: usize) {
        pass.set_pipeline(&self.pipelines[index.min(1)]);
        for Batch { material, vertices, range } in &self.batches {
            pass.set_bind_group(1, &self.materials[*material], &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(range.clone(), 0..1);
        }
    }
}
