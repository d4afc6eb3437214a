//! A clothed, smooth-skinned figure, generated to fit any rig.
//!
//! Each part is a loft through a table of cross-sections. The tables are in metres on the standard rig, and
//! [`fit::Fit`] carries them to another.

mod arm;
mod assemble;
mod fit;
mod hair;
mod head;
mod legs;
mod loft;
mod mesh;
mod outfit;
mod shoe;
#[cfg(test)]
mod tests;
mod trunk;
mod weights;

pub use self::mesh::{Detail, Mannequin, Region, Vertex};
pub use self::outfit::{Build, Extra, Outfit};
