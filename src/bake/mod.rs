//! From captures to the actions that walkers play.

mod action;
pub mod builtin;
pub mod sets;
mod take;

pub use action::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, Key, LIFT_OFF};
pub use take::{ClipSet, Take};
