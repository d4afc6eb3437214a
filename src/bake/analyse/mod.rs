//! From a take to a performance: repaired, in standard form, levelled, and with its steps found.

pub mod cycle;
mod flat_foot;
mod footage;
mod performance;
mod posture;
mod repair;
mod retarget;
mod running;
mod steps;
pub mod travel;

pub use self::flat_foot::{flat_axes, flat_frames};
pub use self::footage::{Footage, resampled, upsampling};
pub use self::performance::{Performance, Swing};
pub use self::posture::{Pose, Posture};
pub use self::repair::{pelvis_jumps, repaired};
pub use self::retarget::Retarget;
pub use self::steps::Step;
