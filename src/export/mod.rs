//! Frames as files that other tools open.

mod bvh;
mod cast;
mod folder;
mod gltf;
mod sampler;
mod scenery;
mod shot;
mod spool;
mod terrain;
mod trajectories;
mod troupe;
mod usd;

use std::path::Path;
use std::sync::Arc;

pub use bvh::BvhExport;
pub use shot::Shot;
use spool::Spool;
pub use trajectories::{Dialect, TrajectoryExport, text_cell};

use crate::crowd::{Frame, Stage};
use crate::error::Result;
use crate::run::Lifetime;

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

    /// Begins an export of the walkers who have these `lifetimes`.
    pub fn create(
        self,
        folder: &Path,
        stage: Arc<Stage>,
        shot: Shot,
        lifetimes: &[Lifetime],
    ) -> Result<Box<dyn Export>> {
        Ok(match self {
            Self::Bvh => Box::new(BvhExport::create(folder, stage, shot, lifetimes)?),
            Self::Gltf => Box::new(Spool::create(folder, stage, shot, lifetimes, gltf::GLTF)?),
            Self::Usd => Box::new(Spool::create(folder, stage, shot, lifetimes, usd::USD)?),
            Self::Csv => Box::new(TrajectoryExport::create(folder, stage, shot, lifetimes, Dialect::Csv)?),
            Self::Pedpy => {
                Box::new(TrajectoryExport::create(folder, stage, shot, lifetimes, Dialect::Pedpy)?)
            }
        })
    }
}

/// The bytes that each of so many `walkers` may keep waiting: 64 MiB over all, unless that leaves each too little.
fn buffer_for_each(walkers: usize) -> usize {
    ((64 << 20) / walkers.max(1)).clamp(4 << 10, 64 << 10)
}

/// An export in progress. Dropping it leaves its folder as it was.
pub trait Export {
    fn walkers(&self) -> usize;

    /// Takes each frame of the shot in turn.
    fn push(&mut self, frame: &Frame) -> Result<()>;

    /// Puts the files in place. Returns how many walkers of an earlier export it removed.
    fn finish(self: Box<Self>) -> Result<usize>;
}
