//! Shadow maps fitted to the view: cascades from the sun, each wider than the last, and one from below that
//! darkens the ground where a sole is close to it.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use crate::camera::{Camera, Size};

/// The first maps are the sun's.
pub const CASCADES: usize = 3;
pub const MAPS: usize = CASCADES + 1;

/// Texels along a side of the maps for a picture of this `size`.
pub fn resolution(size: Size) -> u32 {
    size.width.max(size.height).next_power_of_two().clamp(1024, 4096)
}

#[derive(Clone, Copy, Debug)]
pub struct ShadowMap {
    pub world_to_clip: Mat4,
    /// The width of a texel, in metres.
    pub texel: f32,
}

impl ShadowMap {
    /// The first cascade is round the focus, with texels about the size of a pixel there. The others reach
    /// ahead, and the last also back to the eye.
    pub fn fitted(camera: &Camera, size: Size, to_sun: Vec3, resolution: u32) -> [Self; MAPS] {
        let half_side = camera.distance() * (0.5 * camera.field_of_view).tan() * size.aspect().max(1.0);
        let ahead = (camera.focus - camera.eye).normalize().with_y(0.0);
        let near = (1.4 * half_side).max(3.0);
        let middle = (2.8 * near).max(16.0);
        let far = (3.0 * middle).max(80.0).max(2.0 * camera.distance());
        let around = |radius: f32, lead: f32, towards: Vec3| {
            Self::around(camera.focus + ahead * lead * radius, radius, towards, resolution)
        };
        [
            around(near, 0.0, to_sun),
            around(middle, 0.6, to_sun),
            around(far, (0.9 - camera.distance() / far).min(0.7), to_sun),
            around(near.max(12.0), 0.3, Vec3::NEG_Y),
        ]
    }

    /// Sizes go in steps and places in whole texels, so that shadows hold still while the camera moves.
    fn around(centre: Vec3, radius: f32, to_sun: Vec3, resolution: u32) -> Self {
        let radius = ((radius.log2() * 4.0).ceil() / 4.0).exp2();
        let texel = 2.0 * radius / resolution as f32;
        let world_to_sun = view::look_to_mat4(Vec3::ZERO, -to_sun, to_sun.any_orthonormal_vector());
        let Vec3 { x, y, z } = (world_to_sun.transform_point3(centre) / texel).round() * texel;
        // A wall far towards the sun can shade a close-up.
        let depth = 3.0 * radius + 100.0;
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
    use crate::render::renderer::SUN;

    const SIZE: Size = Size { width: 1280, height: 720 };

    fn close_up(focus: Vec3) -> [ShadowMap; MAPS] {
        let camera = Camera { eye: focus + Vec3::new(0.0, 1.0, 4.0), focus, field_of_view: 0.6, roll: 0.0 };
        ShadowMap::fitted(&camera, SIZE, SUN, resolution(SIZE))
    }

    #[test]
    fn a_close_up_has_shadows_sharp_to_half_a_centimetre_wherever_it_is() {
        let focus = Vec3::new(-140.0, 3.0, 77.0);
        let [near, ..] = close_up(focus);
        assert!(near.texel < 0.005);
        assert!(near.world_to_clip.transform_point3(focus).abs_diff_eq(Vec3::Z * 0.5, 0.01));
    }

    #[test]
    fn a_long_lens_has_shadows_all_the_way_to_its_focus() {
        let camera =
            Camera { eye: Vec3::new(0.0, 2.0, 150.0), focus: Vec3::Y, field_of_view: 0.04, roll: 0.0 };
        let widest = ShadowMap::fitted(&camera, SIZE, SUN, 2048)[CASCADES - 1].world_to_clip;
        assert!(
            [camera.eye, camera.focus]
                .iter()
                .all(|&at| widest.transform_point3(at).abs().max_element() < 0.95)
        );
    }

    #[test]
    fn shadows_move_by_whole_texels_when_the_camera_does() {
        for (before, after) in close_up(Vec3::ZERO).iter().zip(close_up(Vec3::new(0.423, 0.045, -0.678))) {
            let clip = |map: &ShadowMap| map.world_to_clip.transform_point3(Vec3::ONE).truncate();
            let texels = (clip(before) - clip(&after)) * 0.5 * resolution(SIZE) as f32;
            assert!(texels.length() > 1.0 && texels.abs_diff_eq(texels.round(), 0.01), "{texels}");
        }
    }
}
