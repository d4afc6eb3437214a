//! From senses to a command: the brain, the right of way, and avoidance.

pub mod attention;
mod avoid;
mod command_filter;
mod docking;
mod expression;
mod foresight;
mod mind;
mod passes;
mod right_of_way;
mod room;
mod shoulders;
mod sitter;
mod thought;

pub use self::passes::{SHARE, Steering};
pub use self::thought::{Impression, Thinker};
