//! The actions that follow the root: which clips play, how fast, and where the feet step.
//!
//! One clock, counted in steps, drives every clip, so any action can fade into any other at any moment and
//! be in step with it.

mod acting;
mod blend;
mod catalogue;
mod choice;
mod climbing;
mod dodging;
mod footsteps;
mod forecast;
mod gait;
mod gap;
mod gesture;
mod guide;
mod idling;
mod landing;
mod mixer;
mod player;
mod sitting;
mod upper_body;
mod walker;

pub use self::catalogue::Catalogue;
pub use self::gait::{Gait, RUN_UP, can_resume};
