//! The graphics device, and shorthands for making things on it.

use std::sync::{Arc, OnceLock, mpsc};

use wgpu::util::DeviceExt;

use super::Size;
use crate::error::{Error, Result};

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The most that one shader binds.
const STORAGE_BUFFERS: u32 = 8;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing to go wrong on the device, which wgpu would otherwise panic over.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// A device that needs no display.
    pub fn headless() -> Result<Self> {
        Self::new(&Self::instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
    }

    /// Validation layers are slow, so they are on only if `WGPU_VALIDATION` asks, even in a debug build.
    pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env(),
        )
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| unusable("no graphics adapter was found".into()))?;
        let descriptor = Self::needs(&adapter);
        Self::open(adapter, &descriptor)
    }

    /// The features and limits to open a device with. Buffers are cut to fit whatever the adapter allows.
    pub fn needs(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
    }

    pub fn open(adapter: wgpu::Adapter, descriptor: &wgpu::DeviceDescriptor) -> Result<Self> {
        let name = adapter.get_info().name;
        let (device, queue) = pollster::block_on(adapter.request_device(descriptor))
            .map_err(|error| unusable(format!("cannot open the graphics adapter {name}: {error}")))?;
        Self::adopt(adapter, device, queue)
    }

    /// Takes a device that was opened elsewhere, as [`Gpu::needs`] describes.
    pub fn adopt(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        use wgpu::DownlevelFlags as Can;
        let needed = Can::COMPUTE_SHADERS | Can::INDIRECT_EXECUTION | Can::VERTEX_STORAGE;
        if !adapter.get_downlevel_capabilities().flags.contains(needed)
            || device.limits().max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
        {
            return Err(unusable(format!(
                "the graphics adapter {} lacks the compute shaders, indirect draws or storage buffers for a crowd",
                adapter.get_info().name
            )));
        }
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the device was lost: {why}")));
        Ok(Self { adapter, device, queue, failure })
    }

    /// Whether all has gone well so far.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |why| Err(Error::new(format!("drawing failed: {why}"))))
    }

    /// The most pixels along a side of a picture.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(super) fn buffer(&self, usage: wgpu::BufferUsages, contents: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A buffer to be written or copied into.
    pub(super) fn blank_buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn texture(
        &self,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&descriptor(size, format, samples, usage))
    }

    /// A texture to be read by shaders. `texels` are those of each of its `levels` in turn.
    pub(super) fn image(
        &self,
        size: Size,
        format: wgpu::TextureFormat,
        levels: u32,
        texels: &[u8],
    ) -> wgpu::TextureView {
        let plain = descriptor(size.into(), format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let descriptor = wgpu::TextureDescriptor { mip_level_count: levels, ..plain };
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), texels);
        texture.create_view(&Default::default())
    }

    /// A buffer's contents, once all that was submitted is done.
    pub(super) fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let copy = self.blank_buffer(wgpu::BufferUsages::MAP_READ, buffer.size() as usize);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        self.mapped(&copy, |bytes| {
            bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
        })
    }

    /// Waits for all that was submitted, and shows `look` a buffer that can be mapped.
    pub(super) fn mapped<T>(&self, buffer: &wgpu::Buffer, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.check()?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(unreadable)?;
        mapped.recv().map_err(unreadable)?.map_err(unreadable)?;
        let seen = look(&buffer.get_mapped_range(..).map_err(unreadable)?);
        buffer.unmap();
        Ok(seen)
    }

    pub(super) fn smooth_sampler(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare,
            ..Default::default()
        })
    }

    /// The bindings are numbered in order.
    pub(super) fn layout(
        &self,
        bindings: &[(wgpu::ShaderStages, wgpu::BindingType)],
    ) -> wgpu::BindGroupLayout {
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

    pub(super) fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// A pipeline from a shader's `vertex` and, if there is a colour to draw, its `fragment`.
    pub(super) fn pipeline(
        &self,
        shader: &wgpu::ShaderModule,
        groups: &[Option<&wgpu::BindGroupLayout>],
        buffers: &[Option<wgpu::VertexBufferLayout>],
        output: &Output,
    ) -> wgpu::RenderPipeline {
        let entries = ("vertex", output.colour.is_some().then_some("fragment"));
        self.pipeline_from(shader, entries, groups, buffers, output)
    }

    pub(super) fn pipeline_from(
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
    pub(super) fn kernel(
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

fn descriptor(
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read back from the graphics adapter: {error}"))
}

fn unusable(cause: String) -> Error {
    Error::new(cause).mend(
        "install a Vulkan, Metal or DirectX 12 driver; with no GPU, Mesa's software Vulkan will do \
         (mesa-vulkan-drivers on Debian and Ubuntu)",
    )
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

impl From<Size> for wgpu::Extent3d {
    fn from(size: Size) -> Self {
        Self { width: size.width, height: size.height, depth_or_array_layers: 1 }
    }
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
pub(super) use wgsl;
