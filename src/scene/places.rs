//! The geometry of a scene: points, areas, walls, obstacles and the field.

use super::table::{Origin, Quantity, Table, Value};
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::obstacles::{Footprint, Obstacle, Style, Wall};
use crate::world::{Field, Region, Zone};

/// Metres from the origin along either axis. Further out, `f32` is too coarse to hold a foot still.
pub const REACH: f32 = 2000.0;
/// Metres within which a walker has reached a point.
pub const POINT_RADIUS: f32 = 0.75;
const RADIUS: Quantity<f32> = metres("radius", 0.05, 750.0);
const THICKNESS: Quantity<f32> = metres("thickness", 0.02, 20.0);
const HEIGHT: Quantity<f32> = metres("height", 0.0, 100.0);
const SIZE: Quantity<f32> = metres("size", 1.0, Field::MAX_SIDE);
pub const Y: Quantity<f32> = metres("y", -REACH, REACH);
const FACING: Quantity<f32> =
    Quantity { key: "facing", meaning: "a number of degrees", range: -360.0..=360.0 };
pub const SHAPES: [&str; 3] = ["box", "circle", "polygon"];
const STYLES: [(&str, Style); 3] =
    [("stone", Style::Stone), ("planter", Style::Planter), ("fountain", Style::Fountain)];

pub const fn metres(key: &'static str, least: f32, most: f32) -> Quantity<f32> {
    Quantity { key, meaning: "a number of metres", range: least..=most }
}

/// Some ground, in one piece or several, and the place in the text that asks for it.
#[derive(Clone, Debug)]
pub struct Area {
    /// For messages.
    pub name: String,
    pub zones: Vec<Zone>,
    pub origin: Origin,
}

impl PartialEq for Area {
    fn eq(&self, other: &Self) -> bool {
        self.zones == other.zones
    }
}

impl Area {
    pub fn bounds(&self) -> Field {
        let corners = self.regions().flat_map(|region| region.bounds().corners());
        Field::around(corners).expect("an area has a region")
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.zones.iter().map(|zone| &zone.region)
    }
}

/// The table `[areas]`.
pub struct Areas<'a>(Vec<(&'a str, Zone)>);

impl<'a> Areas<'a> {
    pub fn read(scene: &Table<'a>) -> Result<Self> {
        let values = scene.table("areas")?.into_iter().flat_map(|areas| areas.values());
        values.map(|value| Ok((value.key, Self(Vec::new()).zone(value)?))).collect::<Result<_>>().map(Self)
    }

    /// A name, a shape or a point, or a list of those.
    pub fn area(&self, value: Value) -> Result<Area> {
        const MOST: usize = 64;
        let parts = if is_point(value) { vec![value] } else { value.one_or_more() };
        if !(1..=MOST).contains(&parts.len()) {
            return Err(value.refuse(&format!("1 to {MOST} areas")));
        }
        let zones = parts.iter().map(|&part| self.zone(part)).collect::<Result<Vec<_>>>()?;
        let name = |(part, Zone { region, .. }): (&Value, &Zone)| {
            let Vec2 { x, z } = region.bounds().centre;
            part.as_text().map_or_else(|| format!("the area at [{x:.1}, {z:.1}]"), |name| format!("`{name}`"))
        };
        let names: Vec<String> = parts.iter().zip(&zones).map(name).collect();
        Ok(Area { name: names.join(" or "), zones, origin: value.origin() })
    }

    fn zone(&self, value: Value) -> Result<Zone> {
        if let Some(name) = value.as_text() {
            let known = self.0.iter().find(|(known, _)| *known == name).map(|(_, zone)| zone.clone());
            return known.ok_or_else(|| {
                let error = Error::unknown("area", name, self.0.iter().map(|(name, _)| *name));
                value.blame(if self.0.is_empty() {
                    error.mend("give its shape under `[areas]`")
                } else {
                    error
                })
            });
        }
        match value.as_table() {
            Some(table) => Ok(Zone { region: shape(&table, &[Y.key])?, y: table.real(&Y)? }),
            None if is_point(value) => spot(value).map(|spot| spot.zone(POINT_RADIUS)),
            None => Err(value
                .refuse("an area's name, a point `[x, z]` or a shape such as `{ box = [[0, 0], [4, 2]] }`")),
        }
    }
}

fn is_point(value: Value) -> bool {
    value.as_list().is_some_and(|items| items.first().is_some_and(|first| first.as_number().is_some()))
}

pub fn point(value: Value) -> Result<Vec2> {
    let metres = |part: Value| part.as_number().map(|x| x as f32).filter(|x| (-REACH..=REACH).contains(x));
    let point = value.as_pair().and_then(|[x, z]| Some(Vec2::new(metres(x)?, metres(z)?)));
    point.ok_or_else(|| value.refuse(&format!("given as `[x, z]` in metres from -{REACH} to {REACH}")))
}

/// A point, on the floor that is nearest a height or else on the lowest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub at: Vec2,
    pub y: Option<f32>,
}

impl Spot {
    pub fn zone(self, radius: f32) -> Zone {
        Zone { region: Region::Circle { centre: self.at, radius }, y: self.y }
    }
}

pub fn spot(value: Value) -> Result<Spot> {
    let metres = |part: &Value| part.as_number().map(|x| x as f32).filter(|x| x.abs() <= REACH);
    match value.one_or_more().iter().map(metres).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, z]) => Ok(Spot { at: Vec2::new(x, z), y: None }),
        Some(&[x, y, z]) => Ok(Spot { at: Vec2::new(x, z), y: Some(y) }),
        _ => {
            Err(value.refuse(&format!("given as `[x, z]` or `[x, y, z]` in metres from -{REACH} to {REACH}")))
        }
    }
}

/// The key `facing`, as a yaw.
pub fn facing(table: &Table) -> Result<Option<f32>> {
    Ok(table.real(&FACING)?.map(|degrees| degrees.to_radians().wrapped()))
}

/// A line of points, of which no two in a row are the same. Those that give no height have `y`.
pub fn line(value: Value, y: Option<f32>) -> Result<Vec<Spot>> {
    let list =
        value.as_list().filter(|list| !is_point(value) && (1..=Region::MAX_POINTS).contains(&list.len()));
    let list = list.ok_or_else(|| {
        value.refuse(&format!("a list of 1 to {} points, `[[x, z], ...]`", Region::MAX_POINTS))
    })?;
    let mut spots: Vec<Spot> = list.into_iter().map(spot).collect::<Result<_>>()?;
    spots.iter_mut().for_each(|spot| spot.y = spot.y.or(y));
    spots.dedup_by(|one, other| (one.at - other.at).length() < 0.01);
    Ok(spots)
}

fn points(value: Value) -> Result<Vec<Vec2>> {
    let list = value.as_list().filter(|_| !is_point(value));
    list.ok_or_else(|| value.refuse("a list of points, `[[x, z], [x, z], ...]`"))?
        .into_iter()
        .map(point)
        .collect()
}

fn rectangle(value: Value) -> Result<Field> {
    match points(value)?[..] {
        [one, other] if one.x != other.x && one.z != other.z => Ok(Field::between(one, other)),
        _ => Err(value.refuse("two opposite corners, `[[x, z], [x, z]]`, that differ in both x and z")),
    }
}

/// The shape in a table that may have these `others` keys too.
fn shape(table: &Table, others: &[&str]) -> Result<Region> {
    table.allow(&[&SHAPES[..], &[RADIUS.key], others].concat())?;
    let given: Vec<Value> = SHAPES.iter().filter_map(|key| table.get(key)).collect();
    let [value] = given[..] else {
        return Err(table.blame(Error::new("a shape has exactly one of `box`, `circle` and `polygon`")));
    };
    if value.key == "circle" {
        return Ok(Region::Circle {
            centre: point(value)?,
            radius: table.need(RADIUS.key, "2")?.real(&RADIUS)?,
        });
    }
    table.keep_apart(RADIUS.key, value.key, "only a `circle` has one")?;
    if value.key == "box" {
        return rectangle(value).map(Region::Rectangle);
    }
    Region::polygon(points(value)?).map_err(|error| value.blame(error))
}

/// Each `[[wall]]`, then each `[[obstacle]]`, with its `y`.
pub fn obstacles(scene: &Table) -> Result<Vec<(Obstacle, Option<f32>)>> {
    let wall = |table: Table| {
        table.allow(&["points", THICKNESS.key, HEIGHT.key, Y.key])?;
        let line = table.need("points", "[[0, 0], [10, 0]]")?;
        let wall = Wall::new(points(line)?, table.real(&THICKNESS)?.unwrap_or(0.2));
        let footprint = Footprint::Wall(wall.map_err(|error| line.blame(error))?);
        let height = table.real(&HEIGHT)?.unwrap_or(2.0);
        Ok((Obstacle { footprint, height, style: Style::Stone, floor: [0.0; 2] }, table.real(&Y)?))
    };
    let solid = |table: Table| {
        let footprint = Footprint::Solid(shape(&table, &[HEIGHT.key, "style", Y.key])?);
        let style = table
            .choice("style", &STYLES.map(|(name, _)| name))?
            .map_or(Style::Stone, |style| STYLES[style].1);
        let height = table.real(&HEIGHT)?.unwrap_or(1.0);
        Ok((Obstacle { footprint, height, style, floor: [0.0; 2] }, table.real(&Y)?))
    };
    scene
        .tables("wall")?
        .into_iter()
        .map(wall)
        .chain(scene.tables("obstacle")?.into_iter().map(solid))
        .collect()
}

/// The table `[field]`.
pub fn field(table: &Table) -> Result<Field> {
    table.allow(&[SIZE.key, "centre", "box"])?;
    rectangle_by_corners_or_size(table)
}

pub fn rectangle_by_corners_or_size(table: &Table) -> Result<Field> {
    for key in [SIZE.key, "centre"] {
        table.keep_apart(key, "box", "give the corners, or else the size and the centre")?;
    }
    if let Some(corners) = table.get("box") {
        let field = rectangle(corners)?;
        let fits =
            [field.half_size.x, field.half_size.z].iter().all(|half| SIZE.range.contains(&(2.0 * half)));
        let (least, most) = SIZE.range.into_inner();
        let wanted = format!("two corners that are {least} to {most} m apart in both x and z");
        return if fits { Ok(field) } else { Err(corners.refuse(&wanted)) };
    }
    let size = table.need(SIZE.key, "[40, 30]")?;
    let [x, z] = size.as_pair().unwrap_or([size; 2]);
    let half_size = Vec2::new(x.real(&SIZE)?, z.real(&SIZE)?) * 0.5;
    Ok(Field { centre: table.read("centre", point)?.unwrap_or_default(), half_size })
}
