//! A clothed, smooth-skinned figure, generated to fit any rig.
//!
//! Each part is a loft through a table of cross-sections. The tables are in metres on the standard rig, and
//! [`fit::Fit`] carries them to another.

mod arm;
mod fit;
mod head;
mod loft;
mod shoe;
#[cfg(test)]
mod tests;
mod trunk;
mod weights;

pub use weights::Weights;

use super::{Rig, Side};
use crate::math::Vec3;

/// How finely the figure is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Fine,
    Medium,
    Coarse,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Fine, Self::Medium, Self::Coarse];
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

/// Parts that only some walkers have, so that a crowd is not all one person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    LongSleeves,
    Ponytail,
    Bob,
}

impl Extra {
    /// What the walker with this id has. The periods share no factor, so every mix turns up.
    pub fn of(id: u32) -> impl Iterator<Item = Self> {
        let hair = [None, Some(Self::Ponytail), None, None, Some(Self::Bob)][id as usize % 5];
        (id % 3 == 2).then_some(Self::LongSleeves).into_iter().chain(hair)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// On the rig as [`Rig::standing`] poses it.
    pub position: Vec3,
    pub normal: Vec3,
    pub weights: Weights,
    pub region: Region,
    pub extra: Option<Extra>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mannequin {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Mannequin {
    pub fn new(rig: &Rig, detail: Detail) -> Self {
        let fit = fit::Fit::new(rig);
        let mut loft = loft::Loft::new(detail);
        trunk::shirt(&mut loft, &fit);
        head::head(&mut loft, &fit);
        for side in Side::BOTH {
            trunk::leg(&mut loft, &fit, side);
            arm::arm(&mut loft, &fit, side);
            shoe::shoe(&mut loft, &fit, side);
        }
        loft.mesh
    }
}
