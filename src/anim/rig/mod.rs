//! Skeletons, and the standard form that every baked body is put in.

mod humanoid;
mod identify;
mod leg;
mod side;
mod skeleton;
mod standard;

pub use self::humanoid::{ArmJoints, LegJoints, Rig, Roles};
pub use self::identify::{FoundArm, FoundLeg, Humanoid};
pub use self::leg::{FootShape, LegPoints, LegPose, LegShape};
pub use self::side::Side;
pub use self::skeleton::{Joint, MAX_JOINTS, Skeleton};
pub use self::standard::STANDARD;
