//! One picture: the poses, the shadow maps, and then walkers, scenery, ground and sky.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use wgpu::ShaderStages;

use super::canvas::{Canvas, SAMPLES};
use super::gpu::{Gpu, Output, UNIFORM, wgsl};
use super::ground::GroundPainter;
use super::marks::Marks;
use super::moment::Moment;
use super::scenery::SceneryPainter;
use super::shadow::{CASCADES, MAPS, ShadowMap};
use super::tiles::{Relief, Tile};
use super::venue::VenuePainter;
use super::walkers::{Census, Culling, PASSES, WalkerPainter};
use crate::camera::{Camera, Size};
use crate::error::Result;
use crate::stage::Stage;

/// The direction of the afternoon sun, to the left of the opening view.
pub const SUN: Vec3 = Vec3::new(-0.7, 0.54, 0.467_333);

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
    field_half_size: [f32; 2],
    field_centre: [f32; 2],
    subject: Vec4,
    mean_height: f32,
    cut: f32,
    layer: u32,
    padding: f32,
}

/// What is drawn. The shaders know them by their numbers.
#[derive(Clone, Copy)]
pub enum Layer {
    Picture,
    /// The walkers, with all else black.
    Crowd,
    /// The light on all else, with the walkers black.
    Matte,
}

pub struct Renderer {
    /// Whether to leave out the walkers who cannot be seen, and draw far ones coarsely. Only a measure of what
    /// that saves has a reason to turn it off.
    pub shortcuts: bool,
    /// The height above which a set is cut away, with those who stand there.
    pub cut: Option<f32>,
    pub(super) layer: Layer,
    gpu: Gpu,
    stage: Arc<Stage>,
    format: wgpu::TextureFormat,
    relief: Relief,
    views: [wgpu::Buffer; PASSES],
    lit_layout: wgpu::BindGroupLayout,
    shadow_groups: [wgpu::BindGroup; MAPS],
    /// The last used is last.
    canvases: Vec<Canvas>,
    walkers: WalkerPainter,
    scenery: Option<SceneryPainter>,
    venue: Option<VenuePainter>,
    ground: GroundPainter,
    sky: wgpu::RenderPipeline,
}

impl Renderer {
    /// `format` is that of the targets to come, and is sRGB.
    pub fn new(gpu: &Gpu, stage: Arc<Stage>, format: wgpu::TextureFormat) -> Self {
        let maps = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let bindings = [
            (ShaderStages::VERTEX_FRAGMENT, UNIFORM),
            (ShaderStages::FRAGMENT, maps),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
        ];
        let (lit, unlit) = (gpu.layout(&bindings), gpu.layout(&bindings[..1]));
        let views: [_; PASSES] =
            std::array::from_fn(|_| gpu.blank_buffer(wgpu::BufferUsages::UNIFORM, size_of::<View>()));
        let depth = Some(wgpu::CompareFunction::GreaterEqual);
        // The picture stays opaque whatever fades in it.
        let colour = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::COLOR, ..format.into() };
        let output = Output { colour: Some(colour), depth, samples: SAMPLES, cull: None, fades: false };
        Self {
            shortcuts: true,
            cut: None,
            layer: Layer::Picture,
            gpu: gpu.clone(),
            format,
            relief: Relief::of(&stage.terrain),
            shadow_groups: std::array::from_fn(|map| gpu.bind(&unlit, &[views[1 + map].as_entire_binding()])),
            views,
            canvases: Vec::new(),
            walkers: WalkerPainter::new(gpu, &stage, [&lit, &unlit], &output),
            scenery: SceneryPainter::new(gpu, &stage, [&lit, &unlit], &output),
            venue: stage
                .venue
                .as_ref()
                .map(|venue| VenuePainter::new(gpu, &venue.mesh, [&lit, &unlit], &output)),
            ground: GroundPainter::new(gpu, &Marks::of(&stage), &lit, &output),
            sky: gpu.pipeline(&gpu.shader(wgsl!("common", "sky")), &[Some(&lit)], &[], &output),
            lit_layout: lit,
            stage,
        }
    }

    /// Submits a picture to `target`. It depends on nothing that was drawn before.
    pub fn draw(&mut self, target: &wgpu::TextureView, camera: &Camera, to_sun: Vec3, moment: Moment) {
        let canvas = self.canvas(Size { width: target.texture().width(), height: target.texture().height() });
        self.upload(&canvas, camera, to_sun, moment);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.walkers.compute(&mut encoder);
        for (map, group) in self.shadow_groups.iter().enumerate() {
            let mut pass = canvas.shadow_pass(&mut encoder, map);
            pass.set_bind_group(0, group, &[]);
            self.walkers.draw(&mut pass, 1 + map);
            if map < CASCADES {
                self.draw_fixtures(&mut pass, 1 + map);
            }
        }
        let mut pass = canvas.lit_pass(&mut encoder, target);
        self.walkers.draw(&mut pass, 0);
        self.draw_fixtures(&mut pass, 0);
        self.ground.draw(&mut pass);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.canvases.push(canvas);
    }

    fn draw_fixtures(&self, pass: &mut wgpu::RenderPass, index: usize) {
        self.scenery.iter().for_each(|scenery| scenery.draw(pass, index));
        self.venue.iter().for_each(|venue| venue.draw(pass, index));
    }

    /// How many walkers the last picture had, and how finely they were drawn.
    pub fn census(&self) -> Result<Census> {
        self.walkers.census(&self.gpu)
    }

    /// For each record of the last picture, the matrices that carried the standing rig into the world.
    pub fn skinning(&self) -> Result<Vec<Vec<Mat4>>> {
        self.walkers.skinning(&self.gpu)
    }

    /// One other is kept, since two views side by side need not be of one size.
    fn canvas(&mut self, size: Size) -> Canvas {
        if let Some(kept) = self.canvases.iter().position(|canvas| canvas.size == size) {
            return self.canvases.remove(kept);
        }
        self.canvases.drain(..self.canvases.len().saturating_sub(1));
        Canvas::new(&self.gpu, size, self.format, &self.lit_layout, &self.views[0])
    }

    fn upload(&mut self, canvas: &Canvas, camera: &Camera, to_sun: Vec3, moment: Moment) {
        let (gpu, stage, relief, size) = (&self.gpu, &self.stage, self.relief, canvas.size);
        let shadows = ShadowMap::fitted(camera, size, to_sun, canvas.resolution);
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
            field_centre: [stage.field.centre.x, stage.field.centre.z],
            subject: moment.subject_mark(stage),
            mean_height: relief.low.midpoint(relief.high),
            cut: self.cut.unwrap_or(f32::MAX),
            layer: self.layer as u32,
            padding: 0.0,
        };
        let passes = std::iter::once(view.world_to_clip).chain(view.world_to_shadow);
        for (buffer, world_to_clip) in self.views.iter().zip(passes) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&View { world_to_clip, ..view }));
        }
        let tiles = Tile::visible(&stage.terrain, relief, camera, size);
        self.ground.prepare(gpu, &stage.terrain, &tiles);
        self.walkers.upload(
            gpu,
            stage,
            (moment, self.cut),
            Culling::new(camera, size, to_sun, &shadows, self.shortcuts),
        );
    }
}
