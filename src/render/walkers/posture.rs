//! What the device is told of a walker: its part of the cast once, and its record in each picture.

use glam::Vec3;

use crate::anim::{ActionSet, LAYERS};
use crate::bake::mannequin::{Outfit, Region};
use crate::camera::to_glam;
use crate::frame::{Adjustment, Record};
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
    turns: [[f32; 4]; 8],
    overlay_weights: [f32; 3],
    overlay_key: u32,
    gains: [f32; 2],
    overlay_share: f32,
    top: [u8; 4],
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
        let locate = |clip: usize, time: f32| {
            let (key, share) = set.clips[clip].locate(time);
            (clip_starts[clip] + (key * set.rig.skeleton.joints.len()) as u32, share)
        };
        let layers = motion.layers.map(|layer| {
            let (start, share) = locate(layer.clip, layer.time);
            (start, layer.weight * (1.0 - share), layer.weight * share)
        });
        let (bearing, overlay) = (Record::bearings(&[record]), record.overlay().unwrap_or_default());
        let Adjustment { gains, turns } =
            Adjustment::new(&set.carriage, &member.manner, &motion.lean, &bearing);
        let (overlay_key, overlay_share) = locate(overlay.clip, overlay.time);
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
            turns: turns.map(|turn| turn.to_array()),
            overlay_weights: overlay.weights,
            overlay_key,
            gains,
            overlay_share,
            top: padded(record.tint().over(member.look).top),
        }
    }
}

fn padded([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 0]
}
