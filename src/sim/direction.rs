//! What a walker's mind asks of its body, beyond following the root.

use crate::math::{Vec2, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub struct Direction {
    /// A clip of its action set, and whether that is played at once, on the upper body, and not only when it stands.
    pub gesture: Option<(usize, bool)>,
    /// The edge of a seat to be on.
    pub seat: Option<Vec3>,
    /// Radians to the left and down.
    pub gaze: [f32; 2],
    /// Radians that the shoulders turn to the left, and how far the arms are tucked in, from 0 to 1.
    pub twist: f32,
    pub tuck: f32,
    /// How far to move the aim of the swinging foot.
    pub dodge: Vec2,
    /// The share by which each arm is to swing further than usual.
    pub swings: [f32; 2],
}
