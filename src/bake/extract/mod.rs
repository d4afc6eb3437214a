//! From performances to clips.

pub mod cut;
mod cutter;
mod cycle_limits;
mod find;
mod loops;
mod replay;
pub mod sitting;
pub mod standing;
mod strip;
mod upright;

pub use self::cutter::Cutter;
pub use self::find::find_actions;
