//! What a mannequin is made of.

use super::outfit::{Extra, Outfit};
use super::weights::Weights;
use crate::math::Vec3;

/// How finely the figure is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Fine,
    Medium,
    Coarse,
    /// For a walker a few pixels tall.
    Speck,
}

impl Detail {
    pub const ALL: [Self; 4] = [Self::Fine, Self::Medium, Self::Coarse, Self::Speck];
}

/// What a part of the surface is made of, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Skin,
    Hair,
    Top,
    Trousers,
    Shoes,
    /// Soles and laces.
    Trim,
    Eyes,
    Lips,
}

impl Region {
    pub const ALL: [Self; 8] =
        [Self::Skin, Self::Hair, Self::Top, Self::Trousers, Self::Shoes, Self::Trim, Self::Eyes, Self::Lips];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// On the rig as [`Rig::standing`] poses it.
    pub position: Vec3,
    pub normal: Vec3,
    pub weights: Weights,
    /// Which tube it is on, and how far round and along that, from 0 to 1.
    pub chart: (usize, [f32; 2]),
    pub region: Region,
    /// Only those who have this extra have the vertex.
    pub extra: Option<Extra>,
    /// Those who have this one lack it.
    pub unless: Option<Extra>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mannequin {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Outfit {
    /// Whether a vertex of the mannequin is part of this one.
    pub fn wears(&self, vertex: &Vertex) -> bool {
        vertex.extra.is_none_or(|extra| self.has(extra))
            && !vertex.unless.is_some_and(|extra| self.has(extra))
    }
}
