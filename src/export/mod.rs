//! Frames as files that other tools open.

mod bvh;
mod cast;
mod folder;
mod format;
mod gltf;
mod kinds;
mod order;
mod picture;
mod prototypes;
mod sampler;
mod scenery;
mod shot;
mod sink;
mod spool;
mod terrain;
mod trajectories;
mod usd;
mod viewing;
mod walkable;
mod wardrobe;

pub use self::folder::Target;
pub use self::format::Format;
pub use self::order::{Exported, Order};
pub use self::picture::{Level, Picture};
pub use self::shot::Shot;
pub use self::trajectories::text_cell;
