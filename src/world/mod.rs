//! The ground that walkers cross.

mod terrain;

pub use terrain::Terrain;

/// The rectangle, centred on the origin, that walkers stay in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub half_size: crate::math::Vec2,
}
