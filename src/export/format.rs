//! The formats, and which writer each has.

use std::sync::Arc;

use super::bvh::BvhExport;
use super::folder::Target;
use super::picture::Picture;
use super::shot::Shot;
use super::sink::Export;
use super::spool::Spool;
use super::trajectories::{Dialect, TrajectoryExport};
use super::{cast, gltf, terrain, usd, walkable};
use crate::error::Result;
use crate::run::Lifetime;
use crate::stage::Stage;

/// The command line and the window both offer every one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A BVH file for each walker, terrain.obj and cast.json
    Bvh,
    /// crowd.glb, with meshes, skeletons, animation and ground
    Gltf,
    /// crowd.usda and its layers: the same as UsdSkel
    Usd,
    /// crowd.csv, with a row for each pelvis in each frame
    Csv,
    /// crowd.txt, the same paths as PedPy reads them
    Pedpy,
}

impl Format {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Refuses a `target` at once, as far as that can be done without knowing who is in the export.
    pub(super) fn check(self, target: &Target) -> Result<()> {
        match self {
            Self::Bvh => target.check([cast::FILE, terrain::FILE]),
            Self::Gltf => target.check([gltf::GLTF.file]),
            Self::Usd => target.check(usd::LAYERS),
            Self::Csv => target.check([Dialect::Csv.file_name()]),
            Self::Pedpy => target.check([Dialect::Pedpy.file_name(), walkable::FILE]),
        }
    }

    /// Begins an export of the walkers who have these `lifetimes`.
    pub fn create(
        self,
        target: Target,
        stage: Arc<Stage>,
        (shot, picture): (Shot, Picture),
        lifetimes: &[Lifetime],
    ) -> Result<Box<dyn Export>> {
        Ok(match self {
            Self::Bvh => Box::new(BvhExport::create(target, stage, shot, lifetimes)?),
            Self::Gltf => Box::new(Spool::create(target, stage, (shot, picture), lifetimes, gltf::GLTF)?),
            Self::Usd => Box::new(Spool::create(target, stage, (shot, picture), lifetimes, usd::USD)?),
            Self::Csv => Box::new(TrajectoryExport::create(target, stage, shot, lifetimes, Dialect::Csv)?),
            Self::Pedpy => {
                Box::new(TrajectoryExport::create(target, stage, shot, lifetimes, Dialect::Pedpy)?)
            }
        })
    }
}
