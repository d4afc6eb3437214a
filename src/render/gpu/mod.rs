//! The graphics device, and shorthands for making things on it.

mod memory;
mod pipeline;

use std::sync::{Arc, OnceLock};

pub(crate) use self::pipeline::wgsl;
pub use self::pipeline::{DEPTH, Output, READ, UNIFORM, WRITE, image_binding};
use crate::error::{Error, Result};

/// The most that one shader binds.
const STORAGE_BUFFERS: u32 = 6;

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
}

fn unusable(cause: String) -> Error {
    Error::new(cause).mend(
        "install a Vulkan, Metal or DirectX 12 driver; with no GPU, Mesa's software Vulkan will do \
         (mesa-vulkan-drivers on Debian and Ubuntu)",
    )
}
