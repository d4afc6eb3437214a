//! What culling needs to know of the camera and the shadow maps.

use glam::{Mat4, Vec3, Vec4};

use super::limits::{LEVELS, PASSES};
use crate::camera::{Camera, Frustum, Size};
use crate::render::shadow::{MAPS, ShadowMap};

/// The heights in pixels about which a walker dissolves into the next level.
const COARSER_UNDER: [f32; LEVELS - 1] = [190.0, 60.0, 24.0];
/// Shadows are filtered, so a texel shows less than a pixel does.
const PIXELS_PER_TEXEL: f32 = 0.5;

/// `Culling` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Culling {
    passes: [Onlooker; PASSES],
    eye: Vec3,
    range: f32,
    to_sun: Vec3,
    pub(super) share: f32,
    pub(super) subject: Vec4,
    coarser_under: [f32; LEVELS - 1],
    shortcuts: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Onlooker {
    sides: [Vec4; 4],
    pixels_per_metre: f32,
    padding: [f32; 3],
}

impl Culling {
    /// Without `shortcuts`, every pass sees every walker at the finest level.
    pub fn new(
        camera: &Camera,
        size: Size,
        to_sun: Vec3,
        shadows: &[ShadowMap; MAPS],
        shortcuts: bool,
    ) -> Self {
        let onlooker = |world_to_clip: Mat4, pixels_per_metre: f32| Onlooker {
            sides: Frustum::new(world_to_clip).0,
            pixels_per_metre,
            padding: [0.0; 3],
        };
        Self {
            passes: std::array::from_fn(|pass| match pass.checked_sub(1).map(|map| shadows[map]) {
                None => onlooker(camera.world_to_clip(size), camera.pixels_per_metre(1.0, size)),
                Some(map) => onlooker(map.world_to_clip, PIXELS_PER_TEXEL / map.texel),
            }),
            eye: camera.eye,
            range: camera.range(),
            to_sun,
            share: 1.0,
            subject: Vec4::ZERO,
            coarser_under: COARSER_UNDER,
            shortcuts: shortcuts.into(),
        }
    }
}
