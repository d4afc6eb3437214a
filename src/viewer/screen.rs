//! The window's surface, through resizing, minimising and loss.

use std::sync::Arc;

use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::hud::{self, Hud};
use crate::crowd::Stage;
use crate::error::{Error, Result};
use crate::render::{Camera, Gpu, Moment, Renderer, SUN, Size};

pub struct Screen {
    pub window: Arc<Window>,
    /// As last reported. Asking again would cost a trip to the display server, and panic if the window is gone.
    pub pixels: PhysicalSize<u32>,
    pub hud: Hud,
    instance: wgpu::Instance,
    gpu: Gpu,
    /// None once it is lost.
    surface: Option<wgpu::Surface<'static>>,
    settings: wgpu::SurfaceConfiguration,
    /// Whether the surface has these settings.
    configured: bool,
    renderer: Renderer,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, stage: &Arc<Stage>) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title(hud::title(stage, ""))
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
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let srgb = formats.iter().find(|format| format.is_srgb());
        let viewed_as_srgb = || formats.iter().find(|format| format.add_srgb_suffix().is_srgb());
        settings.format = *srgb.or_else(viewed_as_srgb).ok_or_else(|| no_window("it has no sRGB format"))?;
        let format = settings.format.add_srgb_suffix();
        settings.view_formats.extend(srgb.is_none().then_some(format));
        settings.present_mode = wgpu::PresentMode::AutoVsync;
        let (renderer, hud) = (Renderer::new(&gpu, stage.clone(), format), Hud::new(&gpu, format));
        gpu.check()?;
        Ok(Self {
            pixels: window.inner_size(),
            window,
            hud,
            instance,
            gpu,
            surface: Some(surface),
            settings,
            configured: false,
            renderer,
        })
    }

    /// None while the window is minimised.
    pub fn size(&self) -> Option<Size> {
        let (size, longest) = (self.pixels, self.gpu.longest_side());
        (size.width > 0 && size.height > 0 && self.window.is_minimized() != Some(true))
            .then(|| Size { width: size.width.min(longest), height: size.height.min(longest) })
    }

    /// Returns whether the picture is on the screen. If it is not, try again.
    pub fn present(&mut self, size: Size, camera: &Camera, moment: Moment, status: &str) -> Result<bool> {
        let texture = self.acquire(size)?;
        let Some(texture) = texture else { return self.gpu.check().map(|()| false) };
        let format = Some(self.settings.format.add_srgb_suffix());
        let target =
            texture.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        self.renderer.draw(&target, camera, SUN, moment);
        self.hud.draw(&target, size, self.window.scale_factor() as f32, status);
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.gpu.check().map(|()| true)
    }

    fn acquire(&mut self, size: Size) -> Result<Option<wgpu::SurfaceTexture>> {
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
        Ok(match current {
            Success(texture) | Suboptimal(texture) => Some(texture),
            Timeout | Occluded | Outdated | Lost | Validation => None,
        })
    }
}

fn no_window(why: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot open a window: {why}"))
}
