//! A mesh as bare polygons.

use crate::error::{Error, Result};
use crate::math::Vec3;

/// Over all faces: five million triangles.
const MAX_CORNERS: usize = 15_000_000;

#[derive(Default)]
pub struct Faces {
    /// Face after face.
    pub corners: Vec<Vec3>,
    /// Where each face ends in `corners`.
    ends: Vec<u32>,
}

impl Faces {
    /// Each has at least three corners. It may be concave, and may be wound either way.
    pub fn iter(&self) -> impl Iterator<Item = &[Vec3]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.corners[start as usize..end as usize])
    }

    pub(super) fn add(&mut self, face: &[Vec3]) -> Result<()> {
        if self.corners.len() + face.len() > MAX_CORNERS {
            return Err(Error::new(format!("the mesh has more than {} triangles", MAX_CORNERS / 3))
                .mend("decimate it: the ground has four points to the metre"));
        }
        self.corners.extend(face);
        self.ends.push(self.corners.len() as u32);
        Ok(())
    }

    /// With at least one face, and only finite numbers.
    pub(super) fn checked(self) -> Result<Self> {
        if self.ends.is_empty() {
            return Err(Error::new("the mesh has no faces"));
        }
        if !self.corners.iter().flat_map(|corner| corner.to_array()).all(f32::is_finite) {
            return Err(Error::new("a vertex is at no finite place"));
        }
        Ok(self)
    }
}
