//! The window's contents: the pictures of the crowd, and over them what egui paints.
//!
//! A picture is kept until its view changes, so the panels stay quick however slowly the crowd is drawn.

use std::sync::Arc;

use egui::epaint::ClippedPrimitive;
use egui_wgpu::ScreenDescriptor;
use image::RgbaImage;
use wgpu::TextureUsages;

use crate::camera::Size;
use crate::error::Result;
use crate::render::{Gpu, Renderer, SUN};
use crate::stage::Stage;
use crate::viewer::view::View;

const PICTURE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub struct Compositor {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    crowd: Option<(Arc<Stage>, Renderer)>,
    pictures: Vec<Picture>,
    inset: wgpu::RenderPipeline,
    egui: egui_wgpu::Renderer,
    paint: Vec<ClippedPrimitive>,
    screen: ScreenDescriptor,
    /// Textures that the last pass was the last to use.
    spent: Vec<egui::TextureId>,
}

struct Picture {
    view: View,
    target: wgpu::TextureView,
    group: wgpu::BindGroup,
}

impl Compositor {
    /// `format` is that of the targets to come.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            crowd: None,
            pictures: Vec::new(),
            inset: inset(gpu, format),
            egui: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            paint: Vec::new(),
            screen: ScreenDescriptor { size_in_pixels: [1, 1], pixels_per_point: 1.0 },
            spent: Vec::new(),
        }
    }

    /// Takes the `output` of a pass.
    pub fn prepare(&mut self, ui: &egui::Context, mut output: egui::FullOutput, size: Size) {
        let Gpu { device, queue, .. } = &self.gpu;
        self.spent.drain(..).for_each(|id| self.egui.free_texture(&id));
        self.spent.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.egui.update_texture(device, queue, id, change));
        }
        let pixels_per_point = output.pixels_per_point;
        self.screen = ScreenDescriptor { size_in_pixels: [size.width, size.height], pixels_per_point };
        self.paint = ui.tessellate(output.shapes, pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.egui.update_buffers(device, queue, &mut encoder, &self.paint, &self.screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    /// Draws those of the `views` that have changed.
    pub fn draw_pictures(&mut self, stage: &Arc<Stage>, views: &[View]) {
        if self.crowd.take_if(|(drawn, _)| !Arc::ptr_eq(drawn, stage)).is_some() {
            self.pictures.clear();
        }
        let gpu = &self.gpu;
        let (_, renderer) =
            self.crowd.get_or_insert_with(|| (stage.clone(), Renderer::new(gpu, stage.clone(), PICTURE)));
        let mut old = std::mem::take(&mut self.pictures).into_iter();
        for view in views {
            let kept = old.next().filter(|old| old.view.place.size == view.place.size);
            let is_drawn = kept.as_ref().is_some_and(|kept| kept.view == *view);
            let picture = kept.unwrap_or_else(|| Picture::blank(gpu, &self.inset, view));
            if !is_drawn {
                renderer.cut = view.cut;
                renderer.draw(&picture.target, &view.camera, SUN, view.still.moment());
            }
            self.pictures.push(Picture { view: view.clone(), ..picture });
        }
    }

    /// Submits what was last prepared to `target`.
    pub fn draw(&self, target: &wgpu::TextureView) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&pass).forget_lifetime();
        pass.set_pipeline(&self.inset);
        for Picture { view, group, .. } in &self.pictures {
            let ([x, y], Size { width, height }) = (view.place.corner, view.place.size);
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
        self.egui.render(&mut pass, &self.paint, &self.screen);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// What was last prepared. Not every surface can be read, so it is drawn again.
    pub fn screenshot(&self) -> Result<RgbaImage> {
        let [width, height] = self.screen.size_in_pixels;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = self.gpu.texture(Size { width, height }.into(), self.format, 1, usage);
        self.draw(&texture.create_view(&Default::default()));
        let mut picture = self.gpu.read_picture(&texture)?;
        if self.format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
        }
        Ok(picture)
    }
}

impl Picture {
    fn blank(gpu: &Gpu, inset: &wgpu::RenderPipeline, view: &View) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let target = gpu.texture(view.place.size.into(), PICTURE, 1, usage).create_view(&Default::default());
        let group = gpu.bind(&inset.get_bind_group_layout(0), &[wgpu::BindingResource::TextureView(&target)]);
        Self { view: view.clone(), target, group }
    }
}

/// Copies a picture into the viewport, pixel for pixel.
fn inset(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../../shaders/inset.wgsl"));
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(if format.is_srgb() { "as_light" } else { "encoded" }),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
