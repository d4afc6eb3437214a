//! One picture: the shadow maps, then walkers, scenery, ground and sky.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use wgpu::{ShaderStages, TextureUsages};

use super::camera::Frustum;
use super::draw_list::{DrawList, PASSES};
use super::gpu::{DEPTH, Gpu, Output, buffer_binding, lit_shader};
use super::ground::GroundPainter;
use super::marks::Marks;
use super::scenery::SceneryPainter;
use super::shadow::{MAPS, RESOLUTION, SUN_MAPS, ShadowMap};
use super::tiles::{Relief, Tile};
use super::walkers::WalkerPainter;
use super::{Camera, Moment, Size};
use crate::bake::ActionSet;
use crate::crowd::Stage;

/// The direction of the afternoon sun, to the left of the opening view.
pub const SUN: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
/// Every adapter supports this much anti-aliasing.
const SAMPLES: u32 = 4;

/// `View` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    world_to_clip: Mat4,
    clip_to_ray: Mat4,
    world_to_shadow: [Mat4; MAPS],
    eye: Vec3,
    haze_distance: f32,
    to_sun: Vec3,
    relief: f32,
    shadow_texel_metres: [f32; MAPS],
    mean_height: f32,
    field_half_size: [f32; 2],
    field_centre: [f32; 2],
    subject: Vec4,
}

/// The multisampled colour and depth that a picture is drawn in.
struct Canvas {
    size: Size,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
}

pub struct Renderer {
    gpu: Gpu,
    stage: Arc<Stage>,
    format: wgpu::TextureFormat,
    relief: Relief,
    views: [wgpu::Buffer; PASSES],
    view_groups: [wgpu::BindGroup; PASSES],
    shadow_maps: [wgpu::TextureView; MAPS],
    canvas: Option<Canvas>,
    /// For each action set, since each has its own rig.
    walkers: Vec<(WalkerPainter, DrawList)>,
    scenery: Option<SceneryPainter>,
    ground: GroundPainter,
    sky: wgpu::RenderPipeline,
}

impl Renderer {
    /// `format` is that of the targets to come, and is sRGB.
    pub fn new(gpu: &Gpu, stage: Arc<Stage>, format: wgpu::TextureFormat) -> Self {
        let bindings = [
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(wgpu::BufferBindingType::Uniform)),
            (
                ShaderStages::FRAGMENT,
                wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Depth,
                    view_dimension: wgpu::TextureViewDimension::D2Array,
                    multisampled: false,
                },
            ),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
        ];
        let (lit, unlit) = (gpu.layout(&bindings), gpu.layout(&bindings[..1]));
        let maps =
            wgpu::Extent3d { width: RESOLUTION, height: RESOLUTION, depth_or_array_layers: MAPS as u32 };
        let maps =
            gpu.texture(maps, DEPTH, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
        let all_maps = maps.create_view(&Default::default());
        let sampler = gpu.smooth_sampler(Some(wgpu::CompareFunction::LessEqual));
        let views: [_; PASSES] =
            std::array::from_fn(|_| gpu.blank_buffer(wgpu::BufferUsages::UNIFORM, size_of::<View>()));
        let view_groups = std::array::from_fn(|pass| {
            let resources = [
                views[pass].as_entire_binding(),
                wgpu::BindingResource::TextureView(&all_maps),
                wgpu::BindingResource::Sampler(&sampler),
            ];
            if pass == 0 { gpu.bind(&lit, &resources) } else { gpu.bind(&unlit, &resources[..1]) }
        });
        let depth = Some(wgpu::CompareFunction::GreaterEqual);
        // The picture stays opaque whatever fades in it.
        let colour = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::COLOR, ..format.into() };
        let output = Output { colour: Some(colour), depth, samples: SAMPLES, cull: None, fades: false };
        let painter = |(index, set): (usize, &ActionSet)| {
            let walkers = stage.cast.iter().filter(|member| member.set == index).count();
            (WalkerPainter::new(gpu, &set.rig, walkers, [&lit, &unlit], &output), DrawList::default())
        };
        Self {
            gpu: gpu.clone(),
            format,
            relief: Relief::of(&stage.terrain),
            views,
            view_groups,
            shadow_maps: std::array::from_fn(|map| {
                maps.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_array_layer: map as u32,
                    array_layer_count: Some(1),
                    ..Default::default()
                })
            }),
            canvas: None,
            walkers: stage.sets.iter().enumerate().map(painter).collect(),
            scenery: SceneryPainter::new(gpu, (&stage.obstacles, &stage.terrain), [&lit, &unlit], &output),
            ground: GroundPainter::new(gpu, &Marks::of(&stage), &lit, &output),
            sky: gpu.pipeline(&gpu.shader(lit_shader!("sky")), &[Some(&lit)], &[], &output),
            stage,
        }
    }

    /// Submits a picture to `target`.
    pub fn draw(&mut self, target: &wgpu::TextureView, camera: &Camera, to_sun: Vec3, moment: Moment) {
        let size = Size { width: target.texture().width(), height: target.texture().height() };
        self.prepare(camera, size, to_sun, moment);
        let canvas = self.canvas.take().filter(|canvas| canvas.size == size);
        let canvas = canvas.unwrap_or_else(|| Canvas::new(&self.gpu, size, self.format));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (index, map) in (1..).zip(&self.shadow_maps) {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                depth_stencil_attachment: cleared(map, 1.0, wgpu::StoreOp::Store),
                ..Default::default()
            });
            pass.set_bind_group(0, &self.view_groups[index], &[]);
            self.walkers.iter().for_each(|(painter, list)| painter.draw(&mut pass, list, index));
            self.scenery
                .iter()
                .filter(|_| index <= SUN_MAPS)
                .for_each(|scenery| scenery.draw(&mut pass, index));
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &canvas.colour,
                depth_slice: None,
                resolve_target: Some(target),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: cleared(&canvas.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.view_groups[0], &[]);
        self.walkers.iter().for_each(|(painter, list)| painter.draw(&mut pass, list, 0));
        self.scenery.iter().for_each(|scenery| scenery.draw(&mut pass, 0));
        self.ground.draw(&mut pass);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.canvas = Some(canvas);
    }

    fn prepare(&mut self, camera: &Camera, size: Size, to_sun: Vec3, moment: Moment) {
        let (gpu, stage, relief) = (&self.gpu, &self.stage, self.relief);
        let shadows = ShadowMap::fitted(camera, to_sun);
        let view = View {
            world_to_clip: camera.world_to_clip(size),
            clip_to_ray: camera.clip_to_ray(size),
            world_to_shadow: shadows.map(|map| map.world_to_clip),
            eye: camera.eye,
            haze_distance: camera.haze_distance(),
            to_sun,
            relief: (0.5 * (relief.high - relief.low)).max(0.1),
            shadow_texel_metres: shadows.map(|map| map.texel),
            field_half_size: [stage.field.half_size.x, stage.field.half_size.z],
            subject: moment.subject_centre(stage).map_or(Vec4::ZERO, |centre| centre.extend(1.0)),
            mean_height: relief.low.midpoint(relief.high),
            field_centre: [stage.field.centre.x, stage.field.centre.z],
        };
        let passes = std::iter::once(view.world_to_clip).chain(view.world_to_shadow);
        for (buffer, world_to_clip) in self.views.iter().zip(passes) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&View { world_to_clip, ..view }));
        }
        let frustum = Frustum::new(view.world_to_clip);
        let tiles = Tile::visible(&stage.terrain, relief, camera.eye, camera.range(), &frustum);
        self.ground.prepare(gpu, &stage.terrain, &tiles);
        for (set, (painter, list)) in self.walkers.iter_mut().enumerate() {
            list.fill((stage, set), moment, (camera, size), &shadows, painter.capacity);
            painter.prepare(gpu, list);
        }
    }
}

impl Canvas {
    fn new(gpu: &Gpu, size: Size, format: wgpu::TextureFormat) -> Self {
        let [colour, depth] = [format, DEPTH].map(|format| {
            gpu.texture(size.into(), format, SAMPLES, TextureUsages::RENDER_ATTACHMENT)
                .create_view(&Default::default())
        });
        Self { size, colour, depth }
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
