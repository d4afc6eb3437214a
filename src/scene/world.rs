//! A scene's field, ground and obstacles.

use std::path::Path;

use super::Scene;
use super::landscape::Source;
use super::places::REACH;
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::obstacles::{Obstacles, rough};
use crate::world::{Field, Site, Terrain};

impl Scene {
    /// Reads or raises the ground. The field is all of the user's own ground, unless the scene gives one.
    pub fn world(&self) -> Result<(Field, Terrain, Obstacles)> {
        let blame = |error: Error| self.blame(self.terrain.origin, error);
        let beside =
            |file: &Path| self.file.as_ref().map_or(file.into(), |scene| scene.with_file_name("").join(file));
        let over = |site: Site| {
            let field = self.given_field.unwrap_or(site.extent());
            check_size(field).and_then(|()| site.sample(field)).map(|ground| (field, ground)).map_err(blame)
        };
        let (field, (terrain, holes)) = match self.terrain.source {
            Source::Landform(landform) => {
                (self.field(), (landform.terrain(self.field(), self.seed), Vec::new()))
            }
            Source::Heightmap { ref file, extent, heights } => {
                over(Site::heightmap(&beside(file), extent, heights)?)?
            }
            Source::Mesh { ref file, scale } => over(Site::mesh(&beside(file), scale)?)?,
        };
        let mut outlines = Vec::new();
        if self.terrain.may_be_rough() {
            check_reach(terrain.heights.iter()).map_err(blame)?;
            outlines = rough::outlines(&terrain, &holes, field, self.terrain.steepest).map_err(blame)?;
        }
        Ok((field, terrain, Obstacles::new(self.obstacles.clone(), outlines)))
    }
}

pub fn check_size(field: Field) -> Result<()> {
    let (Vec2 { x, z }, limit) = (field.half_size * 2.0, Field::MAX_SIDE);
    if x.at_most(z) < 1.0 || x.at_least(z) > limit {
        return Err(Error::new(format!(
            "the ground is {x} by {z} m, and a field's sides must be 1 to {limit} m"
        ))
        .mend(
            "it must have Y up; set `scale` to the metres in its unit, or give a `[field]` on part of it",
        ));
    }
    check_reach([field.centre.x, field.centre.z])
}

pub fn check_reach(coordinates: impl IntoIterator<Item = f32>) -> Result<()> {
    coordinates.into_iter().find(|metres| metres.magnitude() > REACH).map_or(Ok(()), |metres| {
        Err(Error::new(format!("the ground lies {metres:.0} m from the origin, over the limit of {REACH} m"))
            .mend("move it nearer, or set `scale` to the metres in its unit"))
    })
}
