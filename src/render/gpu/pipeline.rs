//! Shaders, what they bind, and the pipelines made of them.

use super::Gpu;

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

impl Gpu {
    /// The bindings are numbered in order.
    pub fn layout(&self, bindings: &[(wgpu::ShaderStages, wgpu::BindingType)]) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// A pipeline from a shader's `vertex` and, if there is a colour to draw, its `fragment`.
    pub fn pipeline(
        &self,
        shader: &wgpu::ShaderModule,
        groups: &[Option<&wgpu::BindGroupLayout>],
        buffers: &[Option<wgpu::VertexBufferLayout>],
        output: &Output,
    ) -> wgpu::RenderPipeline {
        let entries = ("vertex", output.colour.is_some().then_some("fragment"));
        self.pipeline_from(shader, entries, groups, buffers, output)
    }

    pub fn pipeline_from(
        &self,
        shader: &wgpu::ShaderModule,
        (vertex, fragment): (&str, Option<&str>),
        groups: &[Option<&wgpu::BindGroupLayout>],
        buffers: &[Option<wgpu::VertexBufferLayout>],
        output: &Output,
    ) -> wgpu::RenderPipeline {
        let targets = [output.colour.clone()];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.pipeline_layout(groups)),
            vertex: wgpu::VertexState {
                module: shader,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode: output.cull, ..Default::default() },
            depth_stencil: output.depth.map(|compare| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: output.samples,
                alpha_to_coverage_enabled: output.fades,
                ..Default::default()
            },
            fragment: fragment.map(|fragment| wgpu::FragmentState {
                module: shader,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &targets[..usize::from(output.colour.is_some())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// A pipeline from a shader's one compute entry.
    pub fn kernel(
        &self,
        shader: &wgpu::ShaderModule,
        groups: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.pipeline_layout(groups)),
            module: shader,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    fn pipeline_layout(&self, groups: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: groups, immediate_size: 0 };
        self.device.create_pipeline_layout(&layout)
    }
}

/// What a pipeline draws into.
#[derive(Clone)]
pub struct Output {
    pub colour: Option<wgpu::ColorTargetState>,
    pub depth: Option<wgpu::CompareFunction>,
    pub samples: u32,
    pub cull: Option<wgpu::Face>,
    /// Alpha decides how many of a pixel's samples are drawn, which needs no sorting.
    pub fades: bool,
}

impl Output {
    /// A shadow map.
    pub const SHADOW: Self =
        Self { colour: None, depth: Some(wgpu::CompareFunction::Less), samples: 1, cull: None, fades: false };
}

pub const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub const READ: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub const WRITE: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub const fn image_binding(filterable: bool) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

/// Files of `shaders/`, one after another.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;
