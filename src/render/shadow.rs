//! Shadow maps fitted to the view: a sharp one round the focus, a wide one for the rest, and one from below
//! that darkens the ground where a sole is close to it.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use super::Camera;

pub const MAPS: usize = 3;
/// The first maps are the sun's.
pub const SUN_MAPS: usize = 2;
/// Texels along a side of a map.
pub const RESOLUTION: u32 = 2048;

#[derive(Clone, Copy, Debug)]
pub struct ShadowMap {
    pub world_to_clip: Mat4,
    /// The width of a texel, in metres.
    pub texel: f32,
}

impl ShadowMap {
    pub fn fitted(camera: &Camera, to_sun: Vec3) -> [Self; MAPS] {
        let half_height = camera.distance() * (0.5 * camera.field_of_view).tan();
        let ahead = (camera.focus - camera.eye).normalize().with_y(0.0);
        let (near, far) = ((2.6 * half_height).max(4.0), (5.0 * half_height).max(30.0));
        [
            Self::around(camera.focus, near, to_sun),
            Self::around(camera.focus + ahead * 0.6 * far, far, to_sun),
            Self::around(camera.focus, near.max(16.0), Vec3::NEG_Y),
        ]
    }

    /// Sizes go in steps and places in whole texels, so that shadows hold still while the camera moves.
    fn around(centre: Vec3, radius: f32, to_sun: Vec3) -> Self {
        let radius = ((radius.log2() * 4.0).ceil() / 4.0).exp2();
        let texel = 2.0 * radius / RESOLUTION as f32;
        let world_to_sun = view::look_to_mat4(Vec3::ZERO, -to_sun, to_sun.any_orthonormal_vector());
        let Vec3 { x, y, z } = (world_to_sun.transform_point3(centre) / texel).round() * texel;
        let depth = 3.0 * radius;
        let sun_to_clip = proj::directx::orthographic(
            x - radius,
            x + radius,
            y - radius,
            y + radius,
            -z - depth,
            -z + depth,
        );
        Self { world_to_clip: sun_to_clip * world_to_sun, texel }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::SUN;

    fn close_up(focus: Vec3) -> [ShadowMap; MAPS] {
        ShadowMap::fitted(&Camera { eye: focus + Vec3::new(0.0, 1.0, 4.0), focus, field_of_view: 0.6 }, SUN)
    }

    #[test]
    fn a_close_up_has_shadows_sharp_to_half_a_centimetre_wherever_it_is() {
        let focus = Vec3::new(-140.0, 3.0, 77.0);
        let [near, ..] = close_up(focus);
        assert!(near.texel < 0.005);
        assert!(near.world_to_clip.transform_point3(focus).abs_diff_eq(Vec3::Z * 0.5, 0.01));
    }

    #[test]
    fn shadows_move_by_whole_texels_when_the_camera_does() {
        for (before, after) in close_up(Vec3::ZERO).iter().zip(close_up(Vec3::new(0.123, 0.045, -0.678))) {
            let clip = |map: &ShadowMap| map.world_to_clip.transform_point3(Vec3::ONE).truncate();
            let texels = (clip(before) - clip(&after)) * 0.5 * RESOLUTION as f32;
            assert!(texels.length() > 1.0 && texels.abs_diff_eq(texels.round(), 0.01), "{texels}");
        }
    }
}
