//! The ground that walkers cross.

mod field;
mod landform;
mod terrain;

pub use field::Field;
pub use landform::Landform;
pub use terrain::Terrain;
