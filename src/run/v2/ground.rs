//! The field, the terrain, the obstacles and the goals as a run stores them.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use crate::math::{Vec2, Vec3};
use crate::run::checks::checked_obstacles;
use crate::run::container::{Fault, Sections, Tag, encode_named, read_heights, write_heights};
use crate::stage::{Goal, Stage};
use crate::world::obstacles::{Footprint, Obstacle, Obstacles, Style, Wall};
use crate::world::{Field, Region, Terrain};

const GROUND: Tag = *b"GRND";
const MAX_GROUND_BYTES: usize = 64 << 20;
const STYLES: [(&str, Style); 3] =
    [("stone", Style::Stone), ("planter", Style::Planter), ("fountain", Style::Fountain)];

/// x and z.
type Point = [f32; 2];

#[derive(Serialize, Deserialize)]
struct StoredGround {
    centre: Point,
    half_field: Point,
    origin: Point,
    spacing: f32,
    columns: usize,
    rows: usize,
    obstacles: Vec<StoredObstacle>,
    /// The outlines of holes and steep ground.
    rough: Vec<Vec<Point>>,
    /// Those of a set's floors.
    brinks: Vec<Vec<[f32; 3]>>,
    goals: Vec<StoredGoal>,
}

#[derive(Serialize, Deserialize)]
struct StoredObstacle {
    footprint: StoredFootprint,
    height: f32,
    style: String,
    floor: [f32; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredFootprint {
    Wall { points: Vec<Point>, thickness: f32 },
    Solid(StoredRegion),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRegion {
    Box { centre: Point, half_size: Point },
    Circle { centre: Point, radius: f32 },
    Polygon(Vec<Point>),
}

#[derive(Serialize, Deserialize)]
struct StoredGoal {
    name: String,
    regions: Vec<StoredRegion>,
    storeys: Vec<f32>,
    is_exit: bool,
}

pub fn write(Stage { field, terrain, obstacles, goals, .. }: &Stage, out: &mut impl Write) -> io::Result<()> {
    let obstacle = |Obstacle { footprint, height, style, floor }: &Obstacle| StoredObstacle {
        floor: *floor,
        footprint: match footprint {
            Footprint::Wall(wall) => {
                StoredFootprint::Wall { points: pairs(&wall.points), thickness: wall.thickness }
            }
            Footprint::Solid(region) => StoredFootprint::Solid(region.into()),
        },
        height: *height,
        style: STYLES.iter().filter(|(_, known)| known == style).map(|(name, _)| *name).collect(),
    };
    let goal = |Goal { name, regions, storeys, is_exit }: &Goal| StoredGoal {
        storeys: storeys.clone(),
        name: name.clone(),
        regions: regions.iter().map(Into::into).collect(),
        is_exit: *is_exit,
    };
    let stored = StoredGround {
        centre: pair(field.centre),
        half_field: pair(field.half_size),
        origin: pair(terrain.origin),
        spacing: terrain.spacing,
        columns: terrain.columns,
        rows: terrain.rows,
        obstacles: obstacles.built().iter().map(obstacle).collect(),
        rough: obstacles.rough().iter().map(|outline| pairs(outline)).collect(),
        brinks: obstacles
            .brinks()
            .iter()
            .map(|brink| brink.iter().map(|at| at.to_array()).collect())
            .collect(),
        goals: goals.iter().map(goal).collect(),
    };
    out.write_all(&encode_named(GROUND, &stored)?)?;
    write_heights(terrain, out)
}

pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<(Field, Terrain, Obstacles, Vec<Goal>), Fault> {
    let StoredGround { centre, half_field, origin, spacing, columns, rows, obstacles, rough, brinks, goals } =
        file.read_named(GROUND, MAX_GROUND_BYTES)?;
    let obstacle = |StoredObstacle { footprint, height, style, floor }| Obstacle {
        floor,
        footprint: match footprint {
            StoredFootprint::Wall { points: line, thickness } => {
                Footprint::Wall(Wall { points: points(line), thickness })
            }
            StoredFootprint::Solid(region) => Footprint::Solid(region.into()),
        },
        height,
        style: STYLES.iter().find(|(name, _)| *name == style).map_or(Style::Stone, |&(_, style)| style),
    };
    let goal = |StoredGoal { name, regions, storeys, is_exit }| Goal {
        storeys,
        name,
        regions: regions.into_iter().map(Into::into).collect(),
        is_exit,
    };
    Ok((
        Field { centre: point(centre), half_size: point(half_field) },
        Terrain {
            origin: point(origin),
            spacing,
            columns,
            rows,
            heights: read_heights(file, columns, rows)?,
        },
        checked_obstacles(
            obstacles.into_iter().map(obstacle).collect(),
            rough.into_iter().map(points).collect(),
            brinks.into_iter().map(|brink| brink.into_iter().map(Vec3::from_array).collect()).collect(),
        )?,
        goals.into_iter().map(goal).collect(),
    ))
}

impl From<&Region> for StoredRegion {
    fn from(region: &Region) -> Self {
        match region {
            Region::Rectangle(field) => {
                Self::Box { centre: pair(field.centre), half_size: pair(field.half_size) }
            }
            &Region::Circle { centre, radius } => Self::Circle { centre: pair(centre), radius },
            Region::Polygon(corners) => Self::Polygon(pairs(corners)),
        }
    }
}

impl From<StoredRegion> for Region {
    fn from(region: StoredRegion) -> Self {
        match region {
            StoredRegion::Box { centre, half_size } => {
                Self::Rectangle(Field { centre: point(centre), half_size: point(half_size) })
            }
            StoredRegion::Circle { centre, radius } => Self::Circle { centre: point(centre), radius },
            StoredRegion::Polygon(corners) => Self::Polygon(points(corners)),
        }
    }
}

fn pair(Vec2 { x, z }: Vec2) -> Point {
    [x, z]
}

fn pairs(points: &[Vec2]) -> Vec<Point> {
    points.iter().copied().map(pair).collect()
}

fn point([x, z]: Point) -> Vec2 {
    Vec2::new(x, z)
}

fn points(pairs: Vec<Point>) -> Vec<Vec2> {
    pairs.into_iter().map(point).collect()
}
