//! The shaders that every batch of walkers goes through, and what they bind.

use wgpu::ShaderStages;

use super::limits::{BLOCK, Entry, LEVELS, PASSES};
use crate::render::gpu::{Gpu, Output, READ, UNIFORM, WRITE, image_binding, wgsl};

pub struct Shaders {
    pub repertoire_layout: wgpu::BindGroupLayout,
    pub pose_layout: wgpu::BindGroupLayout,
    pub lists_layout: wgpu::BindGroupLayout,
    pub skin_layout: wgpu::BindGroupLayout,
    pub pose: wgpu::ComputePipeline,
    pub lists: wgpu::ComputePipeline,
    /// The layouts of the first bind group in the camera's pass and in a shadow map's.
    views: [wgpu::BindGroupLayout; 2],
    output: Output,
}

/// How a kind of vertex is drawn.
pub struct Style<'a> {
    pub shader: &'a wgpu::ShaderModule,
    pub vertex: wgpu::VertexBufferLayout<'a>,
    pub material: Option<&'a wgpu::BindGroupLayout>,
    pub double_sided: bool,
}

impl Shaders {
    /// `depth` is the most joints in a line from any rig's pelvis.
    pub fn new(gpu: &Gpu, depth: usize, views: [&wgpu::BindGroupLayout; 2], output: &Output) -> Self {
        let layout = |stage: ShaderStages, bindings: &[wgpu::BindingType]| {
            gpu.layout(&bindings.iter().map(|&binding| (stage, binding)).collect::<Vec<_>>())
        };
        let repertoire_layout = layout(ShaderStages::COMPUTE, &[UNIFORM, READ, image_binding(false)]);
        let pose_layout = layout(ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE, WRITE, WRITE]);
        let lists_layout = layout(ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE, WRITE]);
        let pose = module(gpu, &[("DEPTH", depth)], wgsl!("pose"));
        Self {
            pose: gpu.kernel(&pose, &[Some(&repertoire_layout), Some(&pose_layout)]),
            lists: gpu.kernel(&module(gpu, &[], wgsl!("lists")), &[Some(&lists_layout)]),
            repertoire_layout,
            pose_layout,
            lists_layout,
            skin_layout: layout(ShaderStages::VERTEX, &[UNIFORM, READ, READ, READ]),
            views: views.map(Clone::clone),
            output: output.clone(),
        }
    }

    /// For the camera's pass, and for a shadow map's.
    pub fn pipelines(&self, gpu: &Gpu, style: Style) -> [wgpu::RenderPipeline; 2] {
        let slots = wgpu::VertexBufferLayout {
            array_stride: size_of::<Entry>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32, 10 => Float32],
        };
        let buffers = [Some(slots), Some(style.vertex)];
        let cull = (!style.double_sided).then_some(wgpu::Face::Back);
        let pipeline = |view: usize, entries, output: Output| {
            let groups = [Some(&self.views[view]), Some(&self.skin_layout), style.material];
            let groups = &groups[..2 + usize::from(style.material.is_some())];
            gpu.pipeline_from(style.shader, entries, groups, &buffers, &Output { cull, ..output })
        };
        [
            pipeline(0, ("vertex", Some("fragment")), Output { fades: true, ..self.output.clone() }),
            pipeline(1, ("shadow_vertex", Some("shadow_fragment")), Output::SHADOW),
        ]
    }
}

/// A shader that works on a batch, after the constants that it shares with this side.
pub fn module(gpu: &Gpu, constants: &[(&str, usize)], source: &str) -> wgpu::ShaderModule {
    let shared = [("PASSES", PASSES), ("LEVELS", LEVELS), ("BLOCK", BLOCK)];
    let constants = shared.iter().chain(constants).map(|(name, value)| format!("const {name} = {value}u;\n"));
    gpu.shader(&(constants.collect::<String>() + wgsl!("batch") + source))
}
