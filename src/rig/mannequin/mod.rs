//! A clothed, smooth-skinned figure, generated to fit any rig.
//!
//! Each part is a loft through a table of cross-sections. The tables are in metres on the standard rig, and
//! [`fit::Fit`] carries them to another.

mod arm;
mod fit;
mod hair;
mod head;
mod legs;
mod loft;
mod outfit;
mod shoe;
#[cfg(test)]
mod tests;
mod trunk;
mod weights;

pub use outfit::{Build, Extra, Outfit};
pub use weights::Weights;

use super::{Rig, Side};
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

impl Mannequin {
    /// Of the standard build, with every extra.
    pub fn new(rig: &Rig, detail: Detail) -> Self {
        Self::built(rig, detail, Build::default())
    }

    /// Every build has the same vertices, in other places.
    pub fn built(rig: &Rig, detail: Detail, build: Build) -> Self {
        let fit = fit::Fit::new(rig, build);
        let mut loft = loft::Loft::new(detail);
        trunk::shirt(&mut loft, &fit);
        trunk::rucksack(&mut loft, &fit);
        legs::skirt(&mut loft, &fit);
        head::head(&mut loft, &fit);
        hair::hair(&mut loft, &fit);
        for side in Side::BOTH {
            legs::leg(&mut loft, &fit, side);
            arm::arm(&mut loft, &fit, side);
            shoe::shoe(&mut loft, &fit, side);
        }
        loft.mesh
    }
}
