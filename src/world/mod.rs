//! The ground that walkers cross, what stands in their way, and the routes round it.

mod edges;
mod field;
mod ground;
mod lattice;
mod nav;
pub mod obstacles;
mod outline;
mod region;
mod segment;
#[cfg(test)]
mod tests;
pub mod venue;

pub use self::field::Field;
pub use self::ground::{Heights, Landform, Placement, Site, Terrain, Up};
pub use self::nav::{Congestion, Flow, Lead, Passer, Route, Router};
pub use self::region::Region;
pub use self::segment::{Gap, Segment, narrowest};

pub use self::edges::Edges;
pub use self::lattice::Lattice;
pub use self::venue::{Blockage, Floors, Level, Limits, Venue, Zone};
