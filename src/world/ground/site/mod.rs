//! The user's own ground, read from a heightmap or a mesh and sampled on the terrain's grid.

mod heightmap;
mod mesh;
mod placement;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::Path;

use self::heightmap::Heightmap;
use self::mesh::Mesh;
pub use self::placement::{Placement, Up};
use super::terrain::Terrain;
use crate::error::{Error, Result};
use crate::import::ground::{read_heightmap, read_mesh};
use crate::math::{Vec2, Vec3};
use crate::world::field::Field;

pub enum Site {
    Heightmap(Heightmap),
    Mesh(Mesh),
}

impl Site {
    /// An image that covers `extent`, with black and white at the two `heights` if its samples are not heights.
    pub fn heightmap(
        path: &Path,
        extent: Field,
        heights: Option<[f32; 2]>,
        placement: &Placement,
    ) -> Result<Self> {
        Ok(Self::Heightmap(Heightmap::new(read_heightmap(path)?, extent, heights, placement)))
    }

    pub fn mesh(path: &Path, placement: &Placement) -> Result<Self> {
        Ok(Self::Mesh(Mesh::new(read_mesh(path, placement.origin())?, placement)))
    }

    /// The least and the greatest corner of a box round a mesh.
    pub fn corners(&self) -> Option<[Vec3; 2]> {
        if let Self::Mesh(mesh) = self { Some(mesh.corners()) } else { None }
    }

    pub fn seems_on_its_side(&self) -> bool {
        matches!(self, Self::Mesh(mesh) if mesh.seems_on_its_side())
    }

    /// What a mesh has that its `terrain` cannot show, and where.
    pub fn lost_feature(&self, terrain: &Terrain) -> Option<String> {
        if let Self::Mesh(mesh) = self { mesh.lost_feature(terrain) } else { None }
    }

    /// The whole cells of the terrain's grid within the site's bounds.
    pub fn extent(&self) -> Field {
        let bounds = match self {
            Self::Heightmap(image) => image.extent,
            Self::Mesh(mesh) => mesh.bounds(),
        };
        let bounds = bounds.grown(mesh::SEAM / 2.0);
        let snap = |corner: Vec2, round: fn(f32) -> f32| {
            Vec2::new(round(corner.x / Terrain::SPACING), round(corner.z / Terrain::SPACING))
                * Terrain::SPACING
        };
        Field::between(snap(bounds.low(), libm::ceilf), snap(bounds.high(), libm::floorf))
    }

    /// The ground under `field`, and which of its points are over a hole. Those take the height of the nearest
    /// ground, so a foot that swings over the brink meets no cliff.
    pub fn sample(&self, field: Field) -> Result<(Terrain, Vec<bool>)> {
        let mut terrain = Terrain::level(field);
        terrain.heights.update(|_, _| f32::NAN);
        match self {
            Self::Heightmap(image) => image.sample(&mut terrain),
            Self::Mesh(mesh) => mesh.sample(&mut terrain)?,
        }
        let holes: Vec<bool> = terrain.heights.iter().map(|height| height.is_nan()).collect();
        if holes.iter().all(|&hole| hole) {
            let [low, high] = [self.extent().low(), self.extent().high()].map(|at| [at.x, at.z]);
            return Err(Error::new(format!("no ground lies under the field; it spans {low:?} to {high:?}"))
                .mend("put the field over it, or move it with `scale`, `up` and `offset`"));
        }
        fill(&mut terrain, &holes);
        Ok((terrain, holes))
    }
}

fn fill(terrain: &mut Terrain, holes: &[bool]) {
    let (columns, count) = (terrain.columns, holes.len());
    let beside = |index: usize| {
        let (left, right) = (!index.is_multiple_of(columns), index % columns + 1 < columns);
        let steps = [(left, -1), (right, 1), (true, -(columns as isize)), (true, columns as isize)];
        let others =
            steps.into_iter().filter_map(move |(open, step)| index.checked_add_signed(step).filter(|_| open));
        others.filter(move |&other| other < count)
    };
    let is_brink = |&index: &usize| !holes[index] && beside(index).any(|other| holes[other]);
    let mut front: VecDeque<usize> = (0..count).filter(is_brink).collect();
    while let Some(index) = front.pop_front() {
        for other in beside(index) {
            if terrain.heights[other].is_nan() {
                terrain.heights.set(other, terrain.heights[index]);
                front.push_back(other);
            }
        }
    }
}
