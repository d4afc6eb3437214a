//! From captures to the actions that walkers play.
//!
//! Each take is read as the standard joints, repaired, put in standard form, levelled, searched for steps and
//! given planted feet. The actions are then cut from it at steps, and mirrored.

pub mod analyse;
pub mod builtin;
pub mod character;
pub mod cleanup;
pub mod extract;
pub mod mannequin;
mod pipeline;
pub mod sets;
pub mod source;
#[cfg(test)]
mod tests;

pub use self::pipeline::bake;
