//! The single numbers that capture files build a joint's motion from.

use super::words::Words;
use crate::error::Result;
use crate::math::{Quat, Vec3};

/// Axes count from 0 for X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Position(usize),
    Rotation(usize),
}

impl Channel {
    /// Takes `count` channels, given a format's names for the three positions and the three rotations.
    pub fn parse_list(words: &mut Words, count: usize, names: [&str; 6]) -> Result<Vec<Self>> {
        if count > names.len() {
            let cause = format!("a joint has at most 6 channels, not {count}");
            return Err(words.error(cause).mend("export positions and rotations only, with no scale"));
        }
        let mut channels = Vec::new();
        for _ in 0..count {
            let Some(index) = names.iter().position(|name| words.accept(name)) else {
                return Err(words.refuse(&format!("a channel ({})", names.join(", "))));
            };
            let channel = if index < 3 { Self::Position(index) } else { Self::Rotation(index - 3) };
            // Euler angles such as ZXZ come back to an axis, but never at once.
            if channels.last() == Some(&channel) || (index < 3 && channels.contains(&channel)) {
                return Err(words.error(format!("this joint has `{}` twice", names[index])));
            }
            channels.push(channel);
        }
        Ok(channels)
    }
}

pub fn turn_about(axis: usize, degrees: f32) -> Quat {
    // Whole turns come off exactly in degrees, but not in radians.
    Quat::from_axis_angle([Vec3::X, Vec3::Y, Vec3::Z][axis], (degrees % 360.0).to_radians())
}
