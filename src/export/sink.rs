//! What every format does with frames.

use crate::error::Result;
use crate::frame::Frame;

/// An export in progress. Dropping it leaves its folder as it was.
pub trait Export {
    fn walkers(&self) -> usize;

    /// Takes each frame of the shot in turn.
    fn push(&mut self, frame: &Frame) -> Result<()>;

    /// Puts the files in place. Returns how many walkers of an earlier export it removed.
    fn finish(self: Box<Self>) -> Result<usize>;
}
