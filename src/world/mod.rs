//! The ground that walkers cross, what stands in their way, and the routes round it.

mod field;
mod landform;
mod lattice;
mod march;
mod obstacles;
mod region;
mod route;
mod segment;
mod terrain;
mod tree;
mod wall;

pub use field::Field;
pub use landform::Landform;
pub use obstacles::{Footprint, Obstacle, Obstacles};
pub use region::Region;
pub use route::{Lead, Route, Router};
pub use segment::{Gap, Segment};
pub use terrain::Terrain;
pub use wall::Wall;
