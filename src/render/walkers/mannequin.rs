//! The mannequin as a costume: one mesh that holds every build and outfit.

use glam::Vec3;

use super::costume::{Costume, Fabric, Level};
use super::repertoire::reach;
use super::shaders;
use super::shaders::{Shaders, Style};
use crate::anim::Rig;
use crate::bake::mannequin::{Build, Detail, Extra, Mannequin, Region, Vertex};
use crate::camera::to_glam;
use crate::render::gpu::{Gpu, wgsl};

/// `Vertex` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Morphing {
    position: Vec3,
    normal: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
    part: [u16; 4],
    shifts: [Vec3; 2],
    normal_shifts: [[i8; 4]; 2],
}

pub fn pipelines(gpu: &Gpu, shaders: &Shaders) -> [wgpu::RenderPipeline; 2] {
    let constants = [
        ("TOP", Region::Top as usize),
        ("JACKET", Extra::Jacket.bit().into()),
        ("STRIPES", Extra::Stripes.bit().into()),
    ];
    let shader = &shaders::module(gpu, &constants, wgsl!("common", "skin", "mannequin"));
    let vertex = wgpu::VertexBufferLayout {
        array_stride: size_of::<Morphing>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            1 => Float32x3, 2 => Float32x3, 3 => Uint16x4, 4 => Float32x4, 5 => Uint16x4,
            6 => Float32x3, 7 => Float32x3, 8 => Snorm8x4, 9 => Snorm8x4
        ],
    };
    shaders.pipelines(gpu, Style { shader, vertex, material: None, double_sided: false })
}

pub fn costume(gpu: &Gpu, rig: &Rig, pipelines: &[wgpu::RenderPipeline; 2]) -> Costume {
    let meshes = Detail::ALL.map(|detail| (detail, Mannequin::new(rig, detail)));
    let level = |(detail, mesh): &(Detail, Mannequin)| {
        let [stout, curved] = [Build { stout: 1.0, curved: 0.0 }, Build { stout: 0.0, curved: 1.0 }]
            .map(|build| Mannequin::built(rig, *detail, build).vertices);
        let vertices: Vec<_> =
            (0..stout.len()).map(|at| Morphing::new(&mesh.vertices[at], [&stout[at], &curved[at]])).collect();
        Level::new(gpu, &vertices, [(0, &mesh.triangles[..])])
    };
    let points = meshes[0].1.vertices.iter().map(|vertex| (vertex.position, vertex.weights.0));
    Costume {
        levels: meshes.each_ref().map(level),
        fabrics: vec![Fabric { pipelines: pipelines.clone(), material: None }],
        joints: rig.skeleton.joints.len(),
        height: rig.height(),
        reach: reach(rig, points),
    }
}

impl Morphing {
    /// `builds` are the same vertex with one unit of each measure of build.
    fn new(vertex: &Vertex, builds: [&Vertex; 2]) -> Self {
        let bit = |extra: Option<Extra>| extra.map_or(0, Extra::bit);
        let bytes = |shift: Vec3| (127.0 * shift).round().extend(0.0).to_array().map(|part| part as i8);
        Self {
            position: to_glam(vertex.position),
            normal: to_glam(vertex.normal),
            joints: vertex.weights.0.map(|(joint, _)| joint as u16),
            weights: vertex.weights.0.map(|(_, weight)| weight),
            part: [vertex.region as u16, bit(vertex.extra), bit(vertex.unless), 0],
            shifts: builds.map(|built| to_glam(built.position - vertex.position)),
            normal_shifts: builds.map(|built| bytes(to_glam(built.normal - vertex.normal))),
        }
    }
}
