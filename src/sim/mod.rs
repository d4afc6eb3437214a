//! The simulation: the passes of a tick, from tasks to planted feet.

mod direction;
mod kept;
mod locomotion;
mod perception;
mod planting;
mod prompter;
mod recasting;
mod rerouting;
mod root;
mod schedule;
mod stairs;
mod steering;
mod stopwatch;
mod tasks;
#[cfg(test)]
mod tests;
mod tick;
mod traffic;

pub use self::kept::{Kept, Path, Waypoint};
pub use self::locomotion::{Catalogue, Gait, can_resume};
pub use self::planting::{Physique, Planting, animations, plant, unplanted};
pub use self::recasting::Recasting;
pub use self::root::{Command, Root};
pub use self::schedule::THINK_PERIOD;
pub use self::stopwatch::{Pass, Stopwatch};
pub use self::tick::Crowd;
pub use self::traffic::Traffic;

/// A scene and a seed give the same bits within one revision. It goes up with any change that moves one.
pub const REVISION: u32 = 2;
