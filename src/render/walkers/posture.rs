//! What the device is told of a walker: its part of the cast once, and its record in each picture.

use glam::Vec3;

use crate::anim::{ActionSet, LAYERS};
use crate::bake::mannequin::{Outfit, Region};
use crate::frame::Record;
use crate::render::camera::to_glam;
use crate::stage::Member;

/// `Actor` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Actor {
    colours: [[u8; 4]; Region::ALL.len()],
    build: [f32; 2],
    scale: f32,
    extras: u32,
}

/// `Posture` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Posture {
    pelvis: Vec3,
    actor: u32,
    rotation: [f32; 4],
    hips: [[f32; 4]; 2],
    ankles: [[f32; 4]; 2],
    knees: [f32; 2],
    toes: [f32; 2],
    keys: [u32; LAYERS],
    before: [f32; LAYERS],
    after: [f32; LAYERS],
    waist: [f32; 4],
    head: [f32; 4],
    top: [u8; 4],
    padding: [u32; 3],
}

impl Actor {
    pub fn new(member: &Member) -> Self {
        let Outfit { build, extras } = member.outfit();
        Self {
            colours: Region::ALL.map(|region| padded(member.look.colour(region))),
            build: [build.stout, build.curved],
            scale: member.scale,
            extras: extras.into(),
        }
    }
}

impl Posture {
    /// `actor` is the walker's place in its batch's cast, and `clip_starts` say where each clip's rotations begin.
    pub fn new(record: &Record, member: &Member, actor: u32, set: &ActionSet, clip_starts: &[u32]) -> Self {
        let (motion, body) = (record.motion(), record.body());
        let pelvis = motion.root.at_height(0.0) * body.pelvis;
        let layers = motion.layers.map(|layer| {
            if layer.weight <= 0.0 {
                return (0, 0.0, 0.0);
            }
            let (key, share) = set.clips[layer.clip].locate(layer.time);
            let start = clip_starts[layer.clip] + (key * set.rig.skeleton.joints.len()) as u32;
            (start, layer.weight * (1.0 - share), layer.weight * share)
        });
        Self {
            pelvis: to_glam(pelvis.position),
            actor,
            rotation: pelvis.rotation.to_array(),
            hips: body.legs.map(|leg| leg.hip.to_array()),
            ankles: body.legs.map(|leg| leg.ankle.to_array()),
            knees: body.legs.map(|leg| leg.knee),
            toes: body.legs.map(|leg| leg.toes),
            keys: layers.map(|layer| layer.0),
            before: layers.map(|layer| layer.1),
            after: layers.map(|layer| layer.2),
            waist: motion.lean.waist().to_array(),
            head: motion.lean.head().to_array(),
            top: padded(record.tint().over(member.look).top),
            padding: [0; 3],
        }
    }
}

fn padded([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 0]
}
