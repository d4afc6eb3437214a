//! From a file's coordinates to the scene's.

use crate::math::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    Y,
    Z,
}

/// A point is scaled, turned so that Y is up, and then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Metres in the file's unit.
    pub scale: f64,
    pub up: Up,
    /// Metres along the scene's axes.
    pub offset: [f64; 3],
}

impl Placement {
    pub const AS_IT_IS: Self = Self { scale: 1.0, up: Up::Y, offset: [0.0; 3] };
    /// Metres: more than any map of the Earth needs.
    pub const MAX_OFFSET: f64 = 1e8;

    /// The file's point that comes to the scene's origin, unless that is its own.
    pub fn origin(&self) -> Option<[f64; 3]> {
        let [x, y, z] = self.offset.map(|metres| -metres / self.scale);
        (self.offset != [0.0; 3]).then_some(if self.up == Up::Y { [x, y, z] } else { [x, -z, y] })
    }

    /// Turns a direction as [`Placement::place`] does.
    pub fn turn(&self, direction: Vec3) -> Vec3 {
        Self { scale: 1.0, ..*self }.place(direction)
    }

    /// `point` is measured from [`Placement::origin`]. A quarter turn brings Z up, as a swap would mirror the ground.
    pub fn place(&self, point: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = point * self.scale as f32;
        if self.up == Up::Y { Vec3::new(x, y, z) } else { Vec3::new(x, z, -y) }
    }
}
