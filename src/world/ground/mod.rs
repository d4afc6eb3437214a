//! The ground: a grid of heights, raised from a formula or sampled from a file.

mod heights;
mod landform;
mod site;
mod terrain;

pub use self::heights::Heights;
pub use self::landform::Landform;
pub use self::site::{Placement, Site, Up};
pub use self::terrain::Terrain;
