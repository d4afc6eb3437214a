//! A character as a costume: its own meshes, materials and textures.

use std::collections::HashMap;

use glam::Vec3;

use super::costume::{Costume, Fabric, Level};
use super::repertoire::reach;
use super::shaders;
use super::shaders::{Shaders, Style};
use crate::anim::Rig;
use crate::anim::figure::{Figure, Material, Mesh, SkinVertex};
use crate::camera::to_glam;
use crate::render::gpu::{Gpu, wgsl};
use crate::render::materials;

/// `Vertex` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Textured {
    position: Vec3,
    normal: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
    uv: [f32; 2],
    colour: [f32; 4],
}

/// Makes costumes of figures, with as few pipelines as they need.
pub struct Tailor<'a> {
    gpu: &'a Gpu,
    shaders: &'a Shaders,
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    /// By whether they are double-sided.
    pipelines: HashMap<bool, [wgpu::RenderPipeline; 2]>,
}

impl<'a> Tailor<'a> {
    pub fn new(gpu: &'a Gpu, shaders: &'a Shaders) -> Self {
        let layout = materials::layout(gpu);
        let shader = shaders::module(gpu, &[], wgsl!("common", "skin", "figure"));
        Self { gpu, shaders, shader, layout, pipelines: HashMap::new() }
    }

    pub fn costume(&mut self, rig: &Rig, figure: &Figure) -> Costume {
        let gpu = self.gpu;
        let level = |mesh: &Mesh| {
            let vertices: Vec<_> = mesh.vertices.iter().map(Textured::new).collect();
            Level::new(
                gpu,
                &vertices,
                mesh.primitives.iter().map(|part| (part.material, &part.triangles[..])),
            )
        };
        let levels = figure.levels.each_ref().map(level);
        let groups = materials::bind(gpu, &self.layout, &figure.materials, &figure.textures);
        let points = figure.levels[0].vertices.iter().map(|vertex| {
            (vertex.position, [0, 1, 2, 3].map(|nth| (vertex.joints[nth].into(), vertex.weights[nth])))
        });
        Costume {
            levels: std::array::from_fn(|level| levels[level.min(levels.len() - 1)].clone()),
            fabrics: figure
                .materials
                .iter()
                .zip(groups)
                .map(|(material, group)| self.fabric(material, group))
                .collect(),
            joints: rig.skeleton.joints.len(),
            height: rig.height(),
            reach: reach(rig, points),
        }
    }

    fn fabric(&mut self, material: &Material, group: wgpu::BindGroup) -> Fabric {
        let double_sided = material.double_sided;
        let pipelines = self.pipelines.entry(double_sided).or_insert_with(|| {
            let vertex = wgpu::VertexBufferLayout {
                array_stride: size_of::<Textured>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    1 => Float32x3, 2 => Float32x3, 3 => Uint16x4, 4 => Float32x4, 5 => Float32x2, 6 => Float32x4
                ],
            };
            let style = Style { shader: &self.shader, vertex, material: Some(&self.layout), double_sided };
            self.shaders.pipelines(self.gpu, style)
        });
        Fabric { pipelines: pipelines.clone(), material: Some(group) }
    }
}

impl Textured {
    fn new(&SkinVertex { position, normal, uv, colour, joints, weights }: &SkinVertex) -> Self {
        Self { position: to_glam(position), normal: to_glam(normal), joints, weights, uv, colour }
    }
}
