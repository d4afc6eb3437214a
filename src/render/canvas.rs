//! All that depends on the size of a picture: its samples, and shadow maps to match.

use wgpu::TextureUsages;

use super::gpu::{DEPTH, Gpu};
use super::shadow::{MAPS, resolution};
use crate::camera::Size;

/// Every adapter supports this much anti-aliasing.
pub const SAMPLES: u32 = 4;

pub struct Canvas {
    pub size: Size,
    /// Texels along a side of a shadow map.
    pub resolution: u32,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
    shadow_maps: [wgpu::TextureView; MAPS],
    /// The camera's view, and the shadow maps.
    lit: wgpu::BindGroup,
}

impl Canvas {
    /// `layout` is that of the first bind group in the camera's pass, and `view` is its first entry.
    pub fn new(
        gpu: &Gpu,
        size: Size,
        format: wgpu::TextureFormat,
        layout: &wgpu::BindGroupLayout,
        view: &wgpu::Buffer,
    ) -> Self {
        let [colour, depth] = [format, DEPTH].map(|format| {
            gpu.texture(size.into(), format, SAMPLES, TextureUsages::RENDER_ATTACHMENT)
                .create_view(&Default::default())
        });
        let resolution = resolution(size).min(gpu.longest_side());
        let maps =
            wgpu::Extent3d { width: resolution, height: resolution, depth_or_array_layers: MAPS as u32 };
        let maps =
            gpu.texture(maps, DEPTH, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
        let layer = |map: usize| {
            maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: map as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let resources = [
            view.as_entire_binding(),
            wgpu::BindingResource::TextureView(&maps.create_view(&Default::default())),
            wgpu::BindingResource::Sampler(&gpu.smooth_sampler(Some(wgpu::CompareFunction::LessEqual))),
        ];
        let lit = gpu.bind(layout, &resources);
        Self { size, resolution, colour, depth, shadow_maps: std::array::from_fn(layer), lit }
    }

    pub fn shadow_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, map: usize) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: cleared(&self.shadow_maps[map], 1.0, wgpu::StoreOp::Store),
            ..Default::default()
        })
    }

    /// The camera's pass, with its first bind group set. Its samples are averaged into `target`.
    pub fn lit_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colour,
                depth_slice: None,
                resolve_target: Some(target),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: cleared(&self.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.lit, &[]);
        pass
    }
}

fn cleared(
    view: &wgpu::TextureView,
    depth: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
