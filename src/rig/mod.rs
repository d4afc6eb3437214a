//! Skeletons, and the standard form that every baked body is put in.

pub mod figure;
mod humanoid;
mod identify;
mod leg;
pub mod mannequin;
mod skeleton;
mod standard;

pub use figure::Figure;
pub use humanoid::{ArmJoints, LegJoints, Rig, Roles, Side};
pub use identify::{FoundArm, FoundLeg, Humanoid};
pub use leg::{FootShape, LegPoints, LegPose, LegShape};
pub use skeleton::{Joint, MAX_JOINTS, Skeleton};
