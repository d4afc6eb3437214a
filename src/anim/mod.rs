//! Bodies and their motion at run time: rigs, clips, sampling, the leg IK, contacts and planted feet.
//!
//! Nothing here knows about files or crowds.

mod action_set;
mod carriage;
mod clip;
mod contacts;
pub mod feet;
pub mod figure;
mod foot_track;
mod ground;
mod leg_ik;
mod limb;
mod prop;
mod rig;
mod sampling;
mod stride;

pub use self::action_set::{ActionSet, STRETCH};
pub use self::carriage::{Carriage, Part};
pub use self::clip::{Clip, ClipKind, Footfall, KEYS_PER_STEP, Key, LIFT_OFF, locate};
pub use self::contacts::{find_contacts, find_stair_contacts, foot_angles, foot_pitch, recorded_sole};
pub use self::foot_track::{FootTrack, Footing, roll, rolled_ankle, toe_bend};
pub use self::ground::{Ground, Plane};
pub use self::leg_ik::{EASY_KNEE, headroom, reach, reach_askew};
pub use self::limb::{Limb, above};
pub use self::prop::{Grip, Prop};
pub use self::rig::{
    ArmJoints, FootShape, FoundArm, FoundLeg, Humanoid, Joint, LegJoints, LegPoints, LegPose, LegShape,
    MAX_JOINTS, Rig, Roles, STANDARD, Side, Skeleton,
};
pub use self::sampling::{LAYERS, Layer, Layers, track_ahead};
pub use self::stride::Step;
