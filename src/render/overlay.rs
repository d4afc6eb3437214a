//! Labels over a finished picture.

use image::RgbaImage;

use super::Size;
use super::gpu::{Gpu, Output};

pub struct Overlay {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

/// A label on the device.
pub struct Panel {
    pub size: Size,
    group: wgpu::BindGroup,
}

impl Overlay {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = gpu.layout(&[(wgpu::ShaderStages::FRAGMENT, texture)]);
        let colour =
            wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..format.into() };
        let output = Output { colour: Some(colour), depth: None, samples: 1, cull: None, fades: false };
        let shader = gpu.shader(include_str!("../../shaders/overlay.wgsl"));
        Self { gpu: gpu.clone(), pipeline: gpu.pipeline(&shader, &[Some(&layout)], &[], &output), layout }
    }

    /// Takes as much of `label`, from its top left, as fits in `room`.
    pub fn panel(&self, label: &RgbaImage, room: Size) -> Panel {
        let size = Size { width: label.width().min(room.width), height: label.height().min(room.height) };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = self.gpu.texture(size.into(), wgpu::TextureFormat::Rgba8UnormSrgb, 1, usage);
        let rows =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * label.width()), ..Default::default() };
        self.gpu.queue.write_texture(texture.as_image_copy(), label, rows, size.into());
        let view = texture.create_view(&Default::default());
        Panel { size, group: self.gpu.bind(&self.layout, &[wgpu::BindingResource::TextureView(&view)]) }
    }

    /// Draws each panel with its top left at a pixel.
    pub fn draw(&self, target: &wgpu::TextureView, panels: &[(&Panel, [u32; 2])]) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        for &(Panel { size, group }, [x, y]) in panels {
            pass.set_viewport(x as f32, y as f32, size.width as f32, size.height as f32, 0.0, 1.0);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }
}
