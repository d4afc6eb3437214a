//! Walkers: their state, the passes of a tick, and the frames that come out.

mod cast;
mod frame;
mod pose;
mod record;
mod root;
mod stage;

pub use cast::{Look, Member};
pub use frame::{Action, Body, Frame, LAYERS, Layer, Lean, Motion};
pub use pose::{local_pose, world_pose};
pub use record::{CHANNELS, Record};
pub use root::{Command, Root};
pub use stage::Stage;

/// How many numbers a walker senses.
pub const SENSES: usize = 12;
/// Ticks from one thought of a walker to its next.
pub const THINK_PERIOD: u32 = 6;
