//! Biovision's BVH: a tree of joints, then a row of numbers for each frame.

mod euler;
mod read;
mod rewrite;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::{Bvh, parse_bvh, read_bvh};
pub use self::write::BvhWriter;
