//! Frames as files that other tools open.

mod bvh;
mod cast;
mod folder;
mod shot;
mod terrain;

pub use bvh::BvhExport;
pub use shot::Shot;
