//! Walkers: their state, the passes of a tick, and the frames that come out.

mod avoid;
mod cast;
mod caution;
mod channels;
mod company;
mod emitter;
mod errand;
mod expression;
mod fan;
mod frame;
mod gait;
mod manners;
mod mind;
mod neighbours;
mod occupancy;
mod opening;
mod planting;
mod pose;
mod presence;
mod record;
mod relay;
mod repertoire;
mod roll;
mod root;
mod sample;
mod scatter;
mod sense;
mod sound;
mod spawn;
mod stage;
mod steering;
mod stopwatch;
#[cfg(test)]
mod tests;
mod thought;
mod tick;
mod traffic;
mod turns;
mod view;

pub use crate::feet::Body;
pub use cast::{Look, Member};
pub use errand::{Aim, Errand, Purpose};
pub use expression::Tint;
pub use frame::{Action, Frame, LAYERS, Layer, Lean, Motion, Step};
pub use gait::{Catalogue, Gait};
pub use planting::{Physique, Planting, plant, unplanted};
pub use pose::{local_pose, world_pose, world_poses};
pub use record::{CHANNELS, Record};
pub use roll::Roll;
pub use root::{Command, Root};
pub use stage::Stage;
pub use stopwatch::{Pass, Stopwatch};
pub use tick::Crowd;
pub use traffic::Traffic;

/// How many numbers a walker senses.
pub const SENSES: usize = crate::brain::Senses::COUNT;
/// Ticks from one thought of a walker to its next.
pub const THINK_PERIOD: u32 = 6;
/// Walkers that a thread takes at a time. All that they touch in a tick fits in its own cache.
const BLOCK: usize = 64;
