//! From performances to clips.

pub mod cut;
mod cutter;
mod cycle_limits;
mod find;
pub mod gesture;
mod strip;
mod upright;

pub use self::cutter::Cutter;
pub use self::find::find_actions;
pub use self::upright::Upright;
