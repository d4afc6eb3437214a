//! A scene's field, ground and obstacles.

use std::path::Path;
use std::sync::Arc;

use super::choices::Named;
use super::landscape::Source;
use super::places::REACH;
use super::seats::Row;
use super::{Scene, set};
use crate::error::{Error, Result};
use crate::import::set::{SetMesh, parse_obj, read_set};
use crate::math::{Real, Vec2, Vec3};
use crate::world::obstacles::{Obstacles, rough};
use crate::world::{Edges, Field, Floors, Landform, Limits, Site, Terrain, Up, Venue};

/// Metres from the origin for any vertex of a mesh, even where the field is on another part of it.
const MESH_REACH: f32 = 1e5;
/// Metres to which a suggested `offset` is rounded.
const ROUND_OFFSET: f64 = 10.0;

/// Metres by which the land round a set lies under its lowest face.
const BACKDROP: f32 = 0.02;

pub struct World {
    pub field: Field,
    pub terrain: Terrain,
    pub obstacles: Obstacles,
    pub venue: Option<Arc<Venue>>,
    pub floors: Floors,
    pub edges: Option<Edges>,
    pub warnings: Vec<Error>,
    /// Set if the mesh seems to lie on its side. It is then the likely cause of any failure to place the walkers.
    pub doubt: Option<Error>,
}

impl Scene {
    /// Reads or raises the ground. The field is all of the user's own ground, unless the scene gives one.
    pub fn world(&self) -> Result<World> {
        let blame = |error: Error| self.blame(self.terrain.origin, error);
        let beside = |file: &Path| self.folder().join(file);
        let placement = &self.terrain.placement;
        let site = match self.terrain.source {
            Source::Landform(landform) => {
                return self
                    .furnish(self.field(), landform.terrain(self.field(), self.seed), &[])
                    .map_err(blame);
            }
            Source::Heightmap { ref file, extent, heights } => {
                Site::heightmap(&beside(file), extent, heights, placement)?
            }
            Source::Mesh { ref file } => Site::mesh(&beside(file), placement)?,
            Source::Set { ref file, limits, ref leave_out, ref walk_round } => {
                let mut warnings = Vec::new();
                let mesh = match self.built_in_set() {
                    Some(text) => parse_obj(text, None, None, &mut warnings)?,
                    None => read_set(&beside(file), placement.origin(), &mut warnings)?,
                };
                return Ok(World {
                    warnings,
                    ..self.venue(mesh, limits, [leave_out, walk_round]).map_err(blame)?
                });
            }
        };
        let world = self.over(&site).map_err(blame);
        if !site.seems_on_its_side() {
            return world;
        }
        // A street between tall fronts looks the same, so ground that can be walked is never refused for it.
        let doubt = blame(self.other_way_up());
        match world {
            Ok(world) if !world.has_room() => Err(doubt),
            world if self.terrain.states_up => world,
            Ok(world) => Ok(World { doubt: Some(doubt), ..world }),
            Err(_) => Err(doubt),
        }
    }

    fn venue(
        &self,
        mut mesh: SetMesh,
        limits: Limits,
        [leave_out, walk_round]: [&[Named]; 2],
    ) -> Result<World> {
        set::place(&mut mesh, &self.terrain.placement);
        let mut is_left_out = set::named(self, &mesh, leave_out)?.into_iter();
        mesh.parts.retain(|_| is_left_out.next() == Some(false));
        if mesh.parts.is_empty() {
            return Err(Error::new("`leave_out` leaves nothing of the set"));
        }
        let (corners @ [low, high], shunned) = (Venue::corners(&mesh), set::named(self, &mesh, walk_round)?);
        self.check_reach(corners, if self.given_field.is_some() { MESH_REACH } else { REACH })?;
        let field = self.given_field.unwrap_or(Field::between(low.flat(), high.flat()));
        check_size(field)?;
        let venue = Venue::new(mesh, limits, shunned, field)?;
        let floors = Floors::of(&venue, field)?;
        let bench = |row: &Row| {
            let floor = row.floor(&floors)?.y;
            row.modelled(&venue, floor).is_none().then(|| row.bench(floor))
        };
        let built = self.obstacles.iter().map(|obstacle| set::stand(&floors, obstacle));
        let built = built.chain(self.unfurnished().filter_map(bench)).collect();
        // Nobody walks on it. It gives the picture a horizon.
        let mut terrain = Terrain::level(field);
        terrain.heights.update(|_, _| low.y - BACKDROP);
        let (obstacles, edges) =
            (Obstacles::with_brinks(built, Vec::new(), floors.brinks()), Some(floors.edges()));
        Ok(World {
            field,
            terrain,
            obstacles,
            venue: Some(Arc::new(venue)),
            floors,
            edges,
            warnings: Vec::new(),
            doubt: None,
        })
    }

    fn over(&self, site: &Site) -> Result<World> {
        site.corners().map_or(Ok(()), |corners| self.check_reach(corners, MESH_REACH))?;
        let field = self.given_field.unwrap_or(site.extent());
        check_size(field)?;
        let (terrain, holes) = site.sample(field)?;
        let low = terrain.heights.iter().fold(f32::MAX, Real::at_most);
        let high = terrain.heights.iter().fold(f32::MIN, Real::at_least);
        self.check_reach([low, high].map(|height| field.centre.at_height(height)), REACH)?;
        let advice = "a terrain has one height at each point: use `[set]` to walk on the mesh as it is";
        let lost =
            site.lost_feature(&terrain).map(|what| Error::new(format!("the mesh has {what}")).mend(advice));
        let warnings = lost.into_iter().map(|warning| self.blame(self.terrain.origin, warning)).collect();
        let edges = Edges::of(&terrain, field);
        Ok(World { edges, warnings, ..self.furnish(field, terrain, &holes)? })
    }

    fn furnish(&self, field: Field, terrain: Terrain, holes: &[bool]) -> Result<World> {
        let mut outlines = Vec::new();
        if self.terrain.may_be_rough() {
            outlines = rough::outlines(&terrain, holes, field, self.terrain.steepest)?;
        }
        let mut built: Vec<_> = self.obstacles.iter().map(|(obstacle, _)| obstacle.clone()).collect();
        if self.terrain.source == Source::Landform(Landform::Flat) {
            built.extend(self.unfurnished().map(|row| row.bench(0.0)));
        } else {
            // A bench is level, so on a slope each seat has its own.
            built.extend(self.unfurnished().flat_map(Row::seats).map(|seat| seat.bench(0.0)));
        }
        let obstacles = Obstacles::new(built, outlines);
        let (venue, edges, warnings, doubt) = Default::default();
        Ok(World { field, terrain, obstacles, venue, floors: Floors::single(field), edges, warnings, doubt })
    }

    fn unfurnished(&self) -> impl Iterator<Item = &Row> {
        self.seats.iter().flat_map(|seats| &seats.rows).filter(|row| row.needs_a_bench)
    }

    /// Refuses a box that goes past `limit`, with the `offset` that would bring it back.
    fn check_reach(&self, corners: [Vec3; 2], limit: f32) -> Result<()> {
        let [low, high] = corners.map(Vec3::to_array);
        let far = |axis: usize| low[axis].magnitude().at_least(high[axis].magnitude());
        let farthest = far(0).at_least(far(1)).at_least(far(2));
        if farthest <= limit {
            return Ok(());
        }
        let error = Error::new(format!(
            "the ground lies {farthest:.0} m from the origin, over the limit of {limit} m"
        ));
        let unit = match self.terrain.source {
            Source::Heightmap { heights: Some(_), .. } => "leave out `heights` if its samples are metres",
            _ => "set `scale` to the metres in its unit",
        };
        if !(0..3).all(|axis| high[axis] - low[axis] < 2.0 * limit) {
            return Err(error.mend(unit));
        }
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (now, middle) = (self.terrain.placement.offset[axis], low[axis].midpoint(high[axis]));
            // Adding zero takes the sign from a negative one.
            let centred = ((now - f64::from(middle)) / ROUND_OFFSET).round() * ROUND_OFFSET + 0.0;
            if far(axis) > REACH { centred } else { now }
        });
        let table = self.terrain.table();
        Err(error.mend(format!("set `offset = [{x}, {y}, {z}]` in `{table}`, which exports undo; or {unit}")))
    }

    fn other_way_up(&self) -> Error {
        let up = self.terrain.placement.up;
        let other = if up == Up::Y { Up::Z } else { Up::Y };
        let or = if self.terrain.states_up { "" } else { ", or `up = \"Y\"` if it is right as it is" };
        Error::new(format!("the mesh seems to have {other:?} as its up axis, and is read with {up:?} up"))
            .mend(format!("set `up = \"{other:?}\"` in `[terrain]`{or}"))
    }
}

impl World {
    /// Whether anyone could stand anywhere.
    fn has_room(&self) -> bool {
        let mut points = self.terrain.lattice().within(self.field.grown(-Terrain::SPACING));
        points.any(|(_, at)| !self.obstacles.on(0.0).contains(at))
    }
}

fn check_size(field: Field) -> Result<()> {
    let (Vec2 { x, z }, limit) = (field.half_size * 2.0, Field::MAX_SIDE);
    if x.at_most(z) < 1.0 || x.at_least(z) > limit {
        return Err(Error::new(format!(
            "the ground is {x} by {z} m, and a field's sides must be 1 to {limit} m"
        ))
        .mend("set `scale` to the metres in its unit and `up` to its up axis, or give a `[field]` on part of it"));
    }
    Ok(())
}
