//! The ground that walkers cross, what stands in their way, and the routes round it.

mod field;
mod heights;
mod landform;
mod lattice;
mod march;
mod obstacles;
mod region;
pub mod rough;
mod route;
mod segment;
mod site;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod wall;

pub use field::Field;
pub use heights::Heights;
pub use landform::Landform;
pub use obstacles::{Footprint, Obstacle, Obstacles, Style};
pub use region::Region;
pub use route::{Lead, Route, Router};
pub use segment::{Gap, Segment, narrowest};
pub use site::Site;
pub use terrain::Terrain;
pub use wall::Wall;
