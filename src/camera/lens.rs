//! A perspective camera, and the volume that it sees.

use std::str::FromStr;

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec2, Vec3, Vec4};

/// Metres from the eye to the nearest thing drawn. Depth is reversed, so there is no farthest.
const NEAR: f32 = 0.05;
const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// A picture of 7680x4320 takes over a gigabyte to draw.
const MAX_PIXELS: u32 = 7680 * 4320;

/// A picture's, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// Of `render`, and of an exported camera, unless another is asked for.
    pub const USUAL: Self = Self { width: 1280, height: 720 };

    pub fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }

    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
        let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
        let size = sides
            .filter(|(width, height)| width * height <= MAX_PIXELS)
            .map(|(width, height)| Self { width, height });
        size.ok_or_else(|| {
            format!(
                "write a size such as 1920x1080, with sides of {} to {} and no more pixels than 7680x4320",
                SIDES.start(),
                SIDES.end()
            )
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    /// The middle of the picture, where shadows are sharpest. Never straight above or below the eye.
    pub focus: Vec3,
    /// From the top of the picture to the bottom, in radians.
    pub field_of_view: f32,
    /// Radians by which it is turned clockwise about its view.
    pub roll: f32,
}

impl Camera {
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.focus)
    }

    /// Metres at which the haze is half thick. It draws back with the camera, so a whole field can be seen.
    pub fn haze_distance(&self) -> f32 {
        (100.0 + 4.0 * self.distance()).max(9.0 * self.distance())
    }

    /// Metres beyond which the haze hides everything.
    pub fn range(&self) -> f32 {
        3.2 * self.haze_distance()
    }

    pub fn world_to_view(&self) -> Mat4 {
        Mat4::from_rotation_z(self.roll) * view::look_at_mat4(self.eye, self.focus, Vec3::Y)
    }

    pub fn world_to_clip(&self, size: Size) -> Mat4 {
        proj::directx::perspective_infinite_reverse(self.field_of_view, size.aspect(), NEAR)
            * self.world_to_view()
    }

    /// From a clip-space point at depth 1 to the direction in which it lies.
    pub fn clip_to_ray(&self, size: Size) -> Mat4 {
        Self { eye: Vec3::ZERO, focus: self.focus - self.eye, ..*self }.world_to_clip(size).inverse()
    }

    /// The pixel, from the top left, at which `point` appears. None if it is behind the camera.
    pub fn project(&self, point: Vec3, size: Size) -> Option<Vec2> {
        let clip = self.world_to_clip(size) * point.extend(1.0);
        (clip.w > NEAR).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size.as_vec2())
    }

    /// The direction in which a `pixel` lies.
    pub fn ray(&self, pixel: Vec2, size: Size) -> Vec3 {
        let clip = (2.0 * pixel / size.as_vec2() - 1.0) * Vec2::new(1.0, -1.0);
        self.clip_to_ray(size).transform_point3(clip.extend(1.0)).normalize()
    }

    /// How many pixels a metre spans at `distance`.
    pub fn pixels_per_metre(&self, distance: f32, size: Size) -> f32 {
        size.height as f32 / (2.0 * (0.5 * self.field_of_view).tan() * distance)
    }
}

/// The four sides of what a camera or a shadow map sees, as planes that face inwards.
#[derive(Clone, Copy, Debug)]
pub struct Frustum(pub [Vec4; 4]);

impl Frustum {
    pub fn new(world_to_clip: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| world_to_clip.row(row));
        Self([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()))
    }

    /// False only if the box is wholly outside.
    pub fn meets(&self, centre: Vec3, half_size: Vec3) -> bool {
        self.0
            .iter()
            .all(|plane| plane.dot(centre.extend(1.0)) + plane.truncate().abs().dot(half_size) >= 0.0)
    }
}

pub fn to_glam(v: crate::math::Vec3) -> glam::Vec3 {
    v.to_array().into()
}

pub const FIELD_OF_VIEW: f32 = 0.6;

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { width: 800, height: 400 };
    const CAMERA: Camera = Camera {
        eye: Vec3::new(3.0, 1.0, 10.0),
        focus: Vec3::new(3.0, 1.0, 0.0),
        field_of_view: 0.6,
        roll: 0.0,
    };

    #[test]
    fn a_metre_up_and_right_of_the_focus_is_up_and_right_of_the_middle() {
        let metre = CAMERA.pixels_per_metre(CAMERA.distance(), SIZE);
        let pixel = CAMERA.project(CAMERA.focus + Vec3::new(1.0, 1.0, 0.0), SIZE).unwrap();
        assert!(pixel.abs_diff_eq(Vec2::new(400.0 + metre, 200.0 - metre), 1e-2), "{pixel}");
        assert_eq!(CAMERA.project(Vec3::new(3.0, 1.0, 11.0), SIZE), None);
    }

    #[test]
    fn a_camera_that_is_rolled_clockwise_has_the_right_of_the_horizon_up() {
        let (camera, right) = (Camera { roll: 0.3, ..CAMERA }, CAMERA.focus + Vec3::X);
        let pixel = camera.project(right, SIZE).unwrap();
        assert!(((200.0 - pixel.y).atan2(pixel.x - 400.0) - 0.3).abs() < 1e-3, "{pixel}");
        assert!(camera.ray(pixel, SIZE).abs_diff_eq((right - camera.eye).normalize(), 1e-4));
    }

    #[test]
    fn the_ray_through_a_corner_projects_to_that_corner() {
        let ray = CAMERA.clip_to_ray(SIZE).transform_point3(Vec3::ONE).normalize();
        assert!(
            CAMERA.project(CAMERA.eye + ray * 7.0, SIZE).unwrap().abs_diff_eq(Vec2::new(800.0, 0.0), 0.1)
        );
    }

    #[test]
    fn a_box_is_culled_only_when_all_of_it_is_out_of_the_picture() {
        let frustum = Frustum::new(CAMERA.world_to_clip(SIZE));
        let edge = CAMERA.focus + Vec3::X * 400.0 / CAMERA.pixels_per_metre(10.0, SIZE);
        assert!(frustum.meets(edge + Vec3::X * 0.9, Vec3::X));
        assert!(!frustum.meets(edge + Vec3::X * 1.1, Vec3::X));
        assert!(!frustum.meets(CAMERA.eye + Vec3::Z * 5.0, Vec3::ONE));
    }
}
