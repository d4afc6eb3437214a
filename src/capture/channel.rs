//! The single numbers that capture files build a joint's motion from.

use crate::math::{Quat, Vec3};

/// Axes count from 0 for X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Position(usize),
    Rotation(usize),
}

impl Channel {
    /// Finds `word`, in any case, among a format's names for the three positions and the three rotations.
    pub fn named(word: &str, names: [&str; 6]) -> Option<Self> {
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(word))?;
        Some(if index < 3 { Self::Position(index) } else { Self::Rotation(index - 3) })
    }
}

pub fn turn_about(axis: usize, degrees: f32) -> Quat {
    // Whole turns come off exactly in degrees, but not in radians.
    Quat::from_axis_angle([Vec3::X, Vec3::Y, Vec3::Z][axis], (degrees % 360.0).to_radians())
}
