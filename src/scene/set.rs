//! From the mesh of a `[set]` to a venue: placing it, and picking out the objects that the scene names.

use std::collections::BTreeSet;

use super::Scene;
use super::choices::Named;
use crate::error::{Error, Result, closest};
use crate::import::set::{Part, SetMesh};
use crate::math::Real;
use crate::world::obstacles::{Footprint, Obstacle};
use crate::world::{Field, Floors, Placement, Region, Zone};

pub fn place(mesh: &mut SetMesh, placement: &Placement) {
    for vertex in &mut mesh.vertices {
        (vertex.position, vertex.normal) = (placement.place(vertex.position), placement.turn(vertex.normal));
    }
}

/// For each part of a `mesh`, whether it has one of the `names`. A name that ends in `*` stands for all that begin so.
pub fn named(scene: &Scene, mesh: &SetMesh, names: &[Named]) -> Result<Vec<bool>> {
    let has = |part: &Part, Named { name, .. }: &Named| {
        part.names
            .iter()
            .any(|own| own == name || name.strip_suffix('*').is_some_and(|start| own.starts_with(start)))
    };
    if let Some(Named { name, origin }) =
        names.iter().find(|name| !mesh.parts.iter().any(|part| has(part, name)))
    {
        let known: BTreeSet<&str> =
            mesh.parts.iter().flat_map(|part| &part.names).map(String::as_str).collect();
        let choices = closest(name, known.iter().copied()).into_iter().chain(known.iter().copied().take(20));
        return Err(scene.blame(origin.unwrap_or_default(), Error::unknown("object", name, choices)));
    }
    Ok(mesh.parts.iter().map(|part| names.iter().any(|name| has(part, name))).collect())
}

/// An `obstacle` on the floor that is nearest `y`, or else on the lowest.
pub fn stand(floors: &Floors, (obstacle, y): &(Obstacle, Option<f32>)) -> Obstacle {
    /// Metres round a corner within which its floor is looked for. It may be in a wall of the set.
    const AROUND: f32 = 0.3;
    let corners = match &obstacle.footprint {
        Footprint::Wall(wall) => wall.points.clone(),
        Footprint::Solid(region) => vec![region.bounds().centre],
    };
    let height = |centre| {
        let level = floors.level(&Zone { region: Region::Circle { centre, radius: AROUND }, y: *y });
        let mut around =
            [centre].into_iter().chain(Field::between(centre, centre).grown(0.5 * AROUND).corners());
        around.find_map(|at| floors.on(at, level)).map(|floor| floor.y)
    };
    let range = corners.into_iter().filter_map(height).map(|height| [height; 2]);
    let floor = range.reduce(|[low, high], [height, _]| [low.at_most(height), high.at_least(height)]);
    Obstacle { floor: floor.unwrap_or([y.unwrap_or(0.0); 2]), ..obstacle.clone() }
}
