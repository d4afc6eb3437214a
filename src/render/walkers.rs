//! Draws the mannequin once for each walker, skinned on the device.

use glam::Vec3;

use super::draw_list::{DrawList, Instance, PASSES, SkinJoint};
use super::gpu::{Gpu, Output, buffer_binding, lit_shader};
use super::to_glam;
use crate::rig::Rig;
use crate::rig::mannequin::{Detail, Mannequin};

/// `Vertex` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct SkinVertex {
    position: Vec3,
    normal: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
    region: u16,
    /// The bit that an instance needs for this vertex to be drawn, or 0.
    extra: u16,
}

struct Mesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

pub struct WalkerPainter {
    /// The most walkers that one picture can hold.
    pub capacity: usize,
    lit: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    meshes: [Mesh; Detail::ALL.len()],
    joints: wgpu::Buffer,
    joints_group: wgpu::BindGroup,
    instances: wgpu::Buffer,
}

impl WalkerPainter {
    /// `views` are the layouts of the first bind group in the camera's pass and in a shadow map's.
    pub fn new(
        gpu: &Gpu,
        rig: &Rig,
        walkers: usize,
        views: [&wgpu::BindGroupLayout; 2],
        output: &Output,
    ) -> Self {
        let storage = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
        let joints_layout = gpu.layout(&[(wgpu::ShaderStages::VERTEX, storage)]);
        let shader = gpu.shader(lit_shader!("walker"));
        let buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<SkinVertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Uint16x4, 3 => Float32x4, 4 => Uint16x2
                ],
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![5 => Uint32x2, 6 => Uint32x4, 7 => Uint32x4],
            }),
        ];
        let pipeline =
            |view, output| gpu.pipeline(&shader, &[Some(view), Some(&joints_layout)], &buffers, &output);
        let cull = Some(wgpu::Face::Back);

        let limits = gpu.device.limits();
        let pose_bytes = rig.skeleton.joints.len() * size_of::<SkinJoint>();
        let room = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / pose_bytes as u64;
        let capacity = (walkers as u64).min(room).max(1) as usize;
        let joints = gpu.blank_buffer(wgpu::BufferUsages::STORAGE, capacity * pose_bytes);
        Self {
            capacity,
            lit: pipeline(views[0], Output { cull, fades: true, ..output.clone() }),
            shadow: pipeline(views[1], Output { cull, ..Output::SHADOW }),
            meshes: Detail::ALL.map(|detail| Mesh::new(gpu, &Mannequin::new(rig, detail))),
            joints_group: gpu.bind(&joints_layout, &[joints.as_entire_binding()]),
            joints,
            instances: gpu
                .blank_buffer(wgpu::BufferUsages::VERTEX, capacity * PASSES * size_of::<Instance>()),
        }
    }

    pub fn prepare(&self, gpu: &Gpu, list: &DrawList) {
        gpu.queue.write_buffer(&self.joints, 0, bytemuck::cast_slice(&list.joints));
        gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&list.instances));
    }

    /// Draws the walkers of the pass with this `index`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, list: &DrawList, index: usize) {
        pass.set_pipeline(if index == 0 { &self.lit } else { &self.shadow });
        pass.set_bind_group(1, &self.joints_group, &[]);
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for (mesh, batch) in
            self.meshes.iter().zip(&list.batches[index]).filter(|(_, batch)| !batch.is_empty())
        {
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.index_count, 0, batch.clone());
        }
    }
}

impl Mesh {
    fn new(gpu: &Gpu, mannequin: &Mannequin) -> Self {
        let vertices: Vec<_> = (mannequin.vertices.iter())
            .map(|vertex| SkinVertex {
                position: to_glam(vertex.position),
                normal: to_glam(vertex.normal),
                joints: vertex.weights.0.map(|(joint, _)| joint as u16),
                weights: vertex.weights.0.map(|(_, weight)| weight),
                region: vertex.region as u16,
                extra: vertex.extra.map_or(0, |extra| 1 << extra as u16),
            })
            .collect();
        Self {
            vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &vertices),
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, &mannequin.triangles),
            index_count: 3 * mannequin.triangles.len() as u32,
        }
    }
}
