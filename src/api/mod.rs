//! The public API: a narrow front over types that stay free to change.

mod crowd;
mod planting;

use bytemuck::{Pod, Zeroable};

pub use self::crowd::{Crowd, Frame, Joint, Walker};
pub use self::planting::{Bone, plant_feet};

/// A rotation and then a move, in right-handed axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// x, y and z.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}
