//! Putting a mannequin's parts together.

use super::mesh::{Detail, Mannequin};
use super::outfit::Build;
use super::{arm, fit, hair, head, legs, loft, shoe, trunk};
use crate::anim::{Rig, Side};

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
