//! A character as a costume: its own meshes, materials and textures.

use std::collections::HashMap;

use glam::Vec3;
use wgpu::ShaderStages;

use super::costume::{Costume, Fabric, Level};
use super::repertoire::reach;
use super::shaders;
use super::shaders::{Shaders, Style};
use crate::anim::Rig;
use crate::anim::figure::{Figure, Material, Mesh, SkinVertex, Texture, Wrap};
use crate::render::camera::{Size, to_glam};
use crate::render::gpu::{Gpu, UNIFORM, image_binding, wgsl};
use crate::render::mipmaps::Mipmaps;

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
    /// By whether they are double-sided, and cut out.
    pipelines: HashMap<(bool, bool), [wgpu::RenderPipeline; 2]>,
}

impl<'a> Tailor<'a> {
    pub fn new(gpu: &'a Gpu, shaders: &'a Shaders) -> Self {
        let layout = gpu.layout(&[
            (ShaderStages::VERTEX_FRAGMENT, UNIFORM),
            (ShaderStages::FRAGMENT, image_binding(true)),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        ]);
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
        let textures: Vec<_> = figure.textures.iter().map(|texture| upload(gpu, texture)).collect();
        let white = gpu.image(Size { width: 1, height: 1 }, SRGB, 1, &[255; 4]);
        let plain = (white, gpu.smooth_sampler(None));
        let fabric =
            |material: &Material| self.fabric(material, material.texture.map_or(&plain, |at| &textures[at]));
        let points = figure.levels[0].vertices.iter().map(|vertex| {
            (vertex.position, [0, 1, 2, 3].map(|nth| (vertex.joints[nth].into(), vertex.weights[nth])))
        });
        Costume {
            levels: std::array::from_fn(|level| levels[level.min(levels.len() - 1)].clone()),
            fabrics: figure.materials.iter().map(fabric).collect(),
            joints: rig.skeleton.joints.len(),
            height: rig.height(),
            reach: reach(rig, points),
        }
    }

    fn fabric(
        &mut self,
        material: &Material,
        (texture, sampler): &(wgpu::TextureView, wgpu::Sampler),
    ) -> Fabric {
        let (double_sided, cut_out) = (material.double_sided, material.cut_off.is_some());
        let pipelines = self.pipelines.entry((double_sided, cut_out)).or_insert_with(|| {
            let vertex = wgpu::VertexBufferLayout {
                array_stride: size_of::<Textured>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    1 => Float32x3, 2 => Float32x3, 3 => Uint16x4, 4 => Float32x4, 5 => Float32x2, 6 => Float32x4
                ],
            };
            let style = Style { shader: &self.shader, vertex, material: Some(&self.layout), double_sided, cut_out };
            self.shaders.pipelines(self.gpu, style)
        });
        // `Material` in the shader.
        let settings = [material.colour, [material.cut_off.unwrap_or(0.0), material.tinted.into(), 0.0, 0.0]];
        let settings = self.gpu.buffer(wgpu::BufferUsages::UNIFORM, &settings);
        let resources = [
            settings.as_entire_binding(),
            wgpu::BindingResource::TextureView(texture),
            wgpu::BindingResource::Sampler(sampler),
        ];
        Fabric { pipelines: pipelines.clone(), material: Some(self.gpu.bind(&self.layout, &resources)) }
    }
}

const SRGB: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn upload(gpu: &Gpu, texture: &Texture) -> (wgpu::TextureView, wgpu::Sampler) {
    let size = Size { width: texture.width, height: texture.height };
    let Mipmaps { size, levels, pixels } = Mipmaps::of(size, &texture.pixels, gpu.longest_side());
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    (gpu.image(size, SRGB, levels, &pixels), sampler)
}

impl Textured {
    fn new(&SkinVertex { position, normal, uv, colour, joints, weights }: &SkinVertex) -> Self {
        Self { position: to_glam(position), normal: to_glam(normal), joints, weights, uv, colour }
    }
}
