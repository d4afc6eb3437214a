//! The ground that walkers cross, what stands in their way, and the routes round it.

mod field;
mod ground;
mod lattice;
mod nav;
pub mod obstacles;
mod region;
mod segment;
#[cfg(test)]
mod tests;

pub use self::field::Field;
pub use self::ground::{Heights, Landform, Placement, Site, Terrain, Up};
pub use self::nav::{Lead, Route, Router};
pub use self::region::Region;
pub use self::segment::{Gap, Segment, narrowest};
