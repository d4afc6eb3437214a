//! The public API: a narrow front over types that stay free to change.

mod bones;
mod crowd;
mod directing;
mod frame;
mod options;
mod planter;
mod planting;
mod results;

use bytemuck::{Pod, Zeroable};

pub use self::bones::Bone;
pub use self::crowd::Crowd;
pub use self::frame::{Frame, Joint, Walker};
pub use self::options::{Export, Options};
pub use self::planter::FootPlanter;
pub use self::planting::plant_feet;

/// A rotation and then a move, in right-handed axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// x, y and z.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}
