//! Skeletons, and the standard form that every baked body is put in.

mod humanoid;
mod identify;
mod leg;
pub mod mannequin;
mod skeleton;
mod standard;

pub use humanoid::{ArmJoints, LegJoints, Rig, Roles, Side};
pub use leg::{FootShape, LegPoints, LegPose, LegShape};
pub use skeleton::{Joint, MAX_JOINTS, Skeleton};
