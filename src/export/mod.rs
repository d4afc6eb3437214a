//! Frames as files that other tools open.

mod bvh;
mod cast;
mod folder;
mod shot;
mod terrain;
mod trajectories;

pub use bvh::BvhExport;
pub use shot::Shot;
pub use trajectories::{Dialect, TrajectoryExport, text_cell};

use crate::crowd::Frame;
use crate::error::Result;

/// An export in progress. Dropping it leaves its folder as it was.
pub trait Export {
    fn walkers(&self) -> usize;

    /// Takes each frame of the shot in turn.
    fn push(&mut self, frame: &Frame) -> Result<()>;

    /// Puts the files in place. Returns how many walkers of an earlier export it removed.
    fn finish(self: Box<Self>) -> Result<usize>;
}
