//! A modelled place, and what a body can do in it.

use super::surface::Surface;
use crate::error::{Error, Result};
use crate::import::gltf::bounds;
use crate::import::set::SetMesh;
use crate::math::{Vec2, Vec3};
use crate::world::field::Field;

/// Square metres of field, and metres from the lowest face to the highest.
const MAX_AREA: f32 = 160_000.0;
const MAX_HEIGHT: f32 = 300.0;

/// What makes a face a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Metres: the highest riser, and the lowest ceiling.
    pub step_height: f32,
    pub head_room: f32,
    /// Degrees.
    pub steepest: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Venue {
    /// In the scene's coordinates.
    pub mesh: SetMesh,
    pub limits: Limits,
    /// For each of its parts, whether that is walked round and never on.
    pub shunned: Vec<bool>,
    pub surface: Surface,
    /// See [`Venue::corners`].
    pub corners: [Vec3; 2],
}

impl Venue {
    /// See [`Surface::STEP_UP`].
    pub const STEP_UP: f32 = Surface::STEP_UP;

    /// Only what lies in the `field` is walked.
    pub fn new(mesh: SetMesh, limits: Limits, shunned: Vec<bool>, field: Field) -> Result<Self> {
        let corners = Self::corners(&mesh);
        Self::check_size(corners, field)?;
        Ok(Self { surface: Surface::new(mesh.triangles(), field)?, mesh, limits, shunned, corners })
    }

    /// Refuses a mesh that is too large, before any work is done on it.
    fn check_size([low, high]: [Vec3; 2], field: Field) -> Result<()> {
        let (Vec2 { x, z }, tall) = (field.half_size * 2.0, high.y - low.y);
        if field.area() > MAX_AREA || tall > MAX_HEIGHT {
            let cause = format!(
                "the set is {x:.0} by {z:.0} m and {tall:.0} m high, over the limit of {MAX_AREA} m² and {MAX_HEIGHT} m"
            );
            return Err(Error::new(cause)
                .mend("set `scale` to the metres in its unit, or give a `[field]` on part of it"));
        }
        Ok(())
    }

    /// The least and the greatest corner of a box round a `mesh`.
    pub fn corners(mesh: &SetMesh) -> [Vec3; 2] {
        bounds(mesh.triangles().flatten())
    }
}
