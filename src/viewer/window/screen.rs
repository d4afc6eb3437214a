//! The window's surface, through resizing, minimising and loss.

use std::sync::Arc;

use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::camera::Size;
use crate::error::{Error, Result};
use crate::render::Gpu;

/// The best first: egui's lettering is made to be blended without decoding.
const FORMATS: [wgpu::TextureFormat; 4] = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb];

pub struct Screen {
    pub window: Arc<Window>,
    /// As last reported, which spares a trip to the display server.
    pub pixels: PhysicalSize<u32>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// None once it is lost.
    surface: Option<wgpu::Surface<'static>>,
    settings: wgpu::SurfaceConfiguration,
    /// Whether the surface has these settings.
    configured: bool,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Surefoot")
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(160, 120));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let display = Box::new(events.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        // With no driver at all it is the surface that fails, but the want of an adapter is the cause.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.map_err(no_window)?;
        let mut settings = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| no_window("the adapter cannot draw to it"))?;
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let format = FORMATS.into_iter().find(|format| offered.contains(format));
        settings.format = format.ok_or_else(|| no_window("it has no 8-bit colour format"))?;
        settings.present_mode = wgpu::PresentMode::AutoVsync;
        let pixels = window.inner_size();
        Ok(Self { pixels, window, instance, gpu, surface: Some(surface), settings, configured: false })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.settings.format
    }

    /// None while the window is minimised.
    pub fn size(&self) -> Option<Size> {
        let (size, longest) = (self.pixels, self.gpu.longest_side());
        (size.width > 0 && size.height > 0 && self.window.is_minimized() != Some(true))
            .then(|| Size { width: size.width.min(longest), height: size.height.min(longest) })
    }

    pub fn present(&self, texture: wgpu::SurfaceTexture) -> Result<()> {
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.gpu.check()
    }

    /// What to draw on. If there is none, try again later.
    pub fn acquire(&mut self, size: Size) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture::{
            Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation,
        };
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(self.window.clone()).map_err(no_window)?,
        };
        if !self.configured || (self.settings.width, self.settings.height) != (size.width, size.height) {
            (self.settings.width, self.settings.height) = (size.width, size.height);
            surface.configure(&self.gpu.device, &self.settings);
        }
        let current = surface.get_current_texture();
        self.configured = !matches!(current, Suboptimal(_) | Outdated | Lost);
        self.surface = (!matches!(current, Lost)).then_some(surface);
        match current {
            Success(texture) | Suboptimal(texture) => Ok(Some(texture)),
            Timeout | Occluded | Outdated | Lost | Validation => self.gpu.check().map(|()| None),
        }
    }
}

fn no_window(why: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot open a window: {why}"))
}
