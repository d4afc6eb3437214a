//! What the device made of the last picture's walkers, read back for tests and benchmarks.

use glam::{Mat4, Vec4};
use wgpu::util::DrawIndexedIndirectArgs as Draw;

use super::WalkerPainter;
use super::batch::Joint;
use super::limits::{LEVELS, PASSES};
use crate::error::Result;
use crate::render::gpu::Gpu;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census {
    /// How many were drawn at each level, in the camera's pass and then in each shadow map's.
    pub walkers: [[u32; LEVELS]; PASSES],
    /// In all passes.
    pub triangles: u64,
    pub batches: usize,
}

impl WalkerPainter {
    pub fn census(&self, gpu: &Gpu) -> Result<Census> {
        let mut census = Census::default();
        for (troupe, batch) in self.batches().filter(|(_, batch)| !batch.present.is_empty()) {
            let draws: Vec<Draw> = gpu.read(&batch.draws)?;
            let lists = draws.chunks(troupe.costume.most_parts());
            for (count, draws) in census.walkers.as_flattened_mut().iter_mut().zip(lists) {
                *count += draws[0].instance_count;
            }
            let triangles = |draw: &Draw| u64::from(draw.instance_count) * u64::from(draw.index_count / 3);
            census.triangles += draws.iter().map(triangles).sum::<u64>();
            census.batches += 1;
        }
        Ok(census)
    }

    /// For each record, the matrices that carry the standing rig into the world. Those of a walker whom no pass
    /// saw are stale.
    pub fn skinning(&self, gpu: &Gpu) -> Result<Vec<Vec<Mat4>>> {
        let mut all = vec![Vec::new(); self.batches().map(|(_, batch)| batch.present.len()).sum()];
        let matrix = |&[x, y, z]: &Joint| Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose();
        for (troupe, batch) in self.batches() {
            let Some(room) = &batch.room else { continue };
            let joints: Vec<Joint> = gpu.read(&room.joints)?;
            for (&index, joints) in batch.present.iter().zip(joints.chunks(troupe.costume.joints)) {
                all[index] = joints.iter().map(matrix).collect();
            }
        }
        Ok(all)
    }
}
