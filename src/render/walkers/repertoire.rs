//! An action set on the device: its bones, and every rotation of its clips.

use glam::Vec3;

use crate::anim::{ActionSet, Rig};
use crate::camera::{Size, to_glam};
use crate::frame::adjusted_joints;
use crate::render::gpu::Gpu;

/// `Bone` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Bone {
    offset: Vec3,
    depth: u32,
    standing: Vec3,
    role: u32,
}

#[derive(Clone)]
pub struct Repertoire {
    /// The first bind group of the pose pass.
    pub group: wgpu::BindGroup,
    /// Where each clip's rotations begin.
    pub clip_starts: Vec<u32>,
}

impl Repertoire {
    pub fn new(gpu: &Gpu, set: &ActionSet, layout: &wgpu::BindGroupLayout, culling: &wgpu::Buffer) -> Self {
        // The actor's carriage comes first.
        let mut rotations: Vec<_> =
            set.carriage.rotations.iter().map(|rotation| rotation.to_array()).collect();
        let mut clip_starts = Vec::new();
        for clip in &set.clips {
            clip_starts.push(rotations.len() as u32);
            rotations.extend(clip.upper.iter().map(|rotation| rotation.to_array()));
        }
        // A texture may be many times as large as a storage buffer, so this never has to be split.
        let width = (rotations.len() as u32).min(gpu.longest_side());
        let size = Size { width, height: (rotations.len() as u32).div_ceil(width) };
        rotations.resize(size.width as usize * size.height as usize, [0.0; 4]);
        let rotations =
            gpu.image(size, wgpu::TextureFormat::Rgba32Float, 1, bytemuck::cast_slice(&rotations));
        let bones = gpu.buffer(wgpu::BufferUsages::STORAGE, &bones(set));
        let resources = [
            culling.as_entire_binding(),
            bones.as_entire_binding(),
            wgpu::BindingResource::TextureView(&rotations),
        ];
        Self { group: gpu.bind(layout, &resources), clip_starts }
    }
}

fn bones(ActionSet { rig, carriage, .. }: &ActionSet) -> Vec<Bone> {
    let bone = |(joint, standing): (usize, &crate::math::Transform)| Bone {
        offset: to_glam(rig.skeleton.joints[joint].offset),
        depth: rig.skeleton.lineage(joint).count() as u32 - 1,
        standing: to_glam(standing.position),
        role: carriage.parts[joint].map_or(0, |part| (part as u32 + 1) << 4),
    };
    let mut bones: Vec<Bone> = rig.standing().iter().enumerate().map(bone).collect();
    // The roles are numbered in the shader.
    for (at, joint) in adjusted_joints(rig).into_iter().enumerate() {
        bones[joint].role |= 1 << (8 + at);
    }
    for (side, leg) in (0..).zip(&rig.roles.legs) {
        for (joint, role) in [(leg.hip, 4), (leg.knee, 6), (leg.ankle, 8), (leg.ball, 10)] {
            bones[joint].role = role + side;
        }
    }
    bones
}

/// The most joints in a line from the pelvis.
pub fn depth(rig: &Rig) -> usize {
    (0..rig.skeleton.joints.len()).map(|joint| rig.skeleton.lineage(joint).count()).max().unwrap_or(1)
}

/// The farthest from the pelvis that any pose can take some points, each with its joints and their weights.
pub fn reach(rig: &Rig, points: impl Iterator<Item = (crate::math::Vec3, [(usize, f32); 4])>) -> f32 {
    let (joints, standing) = (&rig.skeleton.joints, rig.standing());
    let stretched = |joint| rig.skeleton.lineage(joint).map(|bone| joints[bone].offset.length()).sum();
    let stretched: Vec<f32> = (0..joints.len()).map(stretched).collect();
    let farthest = points.map(|(point, weights)| {
        let alone = |joint: usize| stretched[joint] + (point - standing[joint].position).length();
        weights.iter().map(|&(joint, weight)| weight * alone(joint)).sum()
    });
    farthest.fold(0.0, f32::max)
}
