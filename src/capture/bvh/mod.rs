//! Biovision's BVH: a tree of joints, then a row of numbers for each frame.

mod euler;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{parse_bvh, read_bvh};
pub use write::BvhWriter;
