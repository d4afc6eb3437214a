//! A scene's `[set]`: a modelled place, with stairs and storeys. In the code, a set is one of clips.

mod blockage;
mod brinks;
mod floors;
mod model;
mod surface;
mod voxels;

pub use self::blockage::Blockage;
pub use self::floors::{Floors, Level, Zone};
pub use self::model::{Limits, Venue};
