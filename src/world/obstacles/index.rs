//! What walkers must go round, and the questions that they ask about it. No question allocates.

use super::tree::{Side, Tree};
use super::wall::Wall;
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::region::Region;
use crate::world::segment::{Gap, Segment, narrowest};

/// Metres up or down from which someone or something is on another storey. It is less than any head room.
pub const STOREY: f32 = 1.3;
/// The most metres that one side of a brink rises.
const MOST_RISE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub footprint: Footprint,
    /// Metres over the ground. It is only drawn: nobody steps over an obstacle, however low.
    pub height: f32,
    pub style: Style,
    /// In a venue, the lowest and the highest of the floor that it stands on.
    pub floor: [f32; 2],
}

/// How a solid is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Stone,
    Planter,
    Fountain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Footprint {
    Wall(Wall),
    Solid(Region),
}

/// Everything in the way. Obstacles may overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacles {
    built: Vec<Obstacle>,
    rough: Vec<Vec<Vec2>>,
    brinks: Vec<Vec<Vec3>>,
    surfaces: Tree,
    /// Circles, and the points of outlines that jut into the open.
    corners: Tree,
}

impl Obstacles {
    /// `rough` are the closed outlines of ground that cannot be walked, with walkable ground on their left.
    pub fn new(built: Vec<Obstacle>, rough: Vec<Vec<Vec2>>) -> Self {
        Self::with_brinks(built, rough, Vec::new())
    }

    /// `brinks` are the like of a venue's floors.
    pub fn with_brinks(built: Vec<Obstacle>, rough: Vec<Vec<Vec2>>, brinks: Vec<Vec<Vec3>>) -> Self {
        let closed = |outline: &[Vec2], heights| {
            Segment::ring(outline)
                .map(|segment| Side { segment, heights, encloses: true })
                .collect::<Vec<_>>()
        };
        let (mut outlines, mut corners) =
            (Vec::from_iter(rough.iter().map(|outline| closed(outline, [0.0; 2]))), Vec::new());
        for &Obstacle { ref footprint, floor, .. } in &built {
            match footprint {
                Footprint::Wall(wall) => {
                    outlines.extend(wall.outlines().iter().map(|outline| closed(outline, floor)))
                }
                Footprint::Solid(Region::Rectangle(field)) => outlines.push(closed(&field.corners(), floor)),
                Footprint::Solid(Region::Polygon(points)) => outlines.push(closed(points, floor)),
                &Footprint::Solid(Region::Circle { centre, radius }) => {
                    corners.push(Side {
                        segment: Segment { from: centre, to: centre, radius },
                        heights: floor,
                        encloses: true,
                    });
                }
            }
        }
        outlines.extend(brinks.iter().map(|brink| rising_sides(brink)));
        let mut surfaces = corners.clone();
        for sides in &outlines {
            surfaces.extend(sides);
            let turns = sides.iter().zip(sides.iter().cycle().skip(1));
            let jutting = turns.filter(|(side, next)| side.segment.side(next.segment.to) < -1e-4);
            corners.extend(jutting.map(|(&side, _)| Side {
                segment: Segment { from: side.segment.to, ..side.segment },
                ..side
            }));
        }
        Self { built, rough, brinks, surfaces: Tree::new(surfaces), corners: Tree::new(corners) }
    }

    pub fn brinks(&self) -> &[Vec<Vec3>] {
        &self.brinks
    }

    /// Walls and solids, as they were given.
    pub fn built(&self) -> &[Obstacle] {
        &self.built
    }

    /// The outlines of ground that cannot be walked.
    pub fn rough(&self) -> &[Vec<Vec2>] {
        &self.rough
    }

    /// None if nothing is in the way.
    pub fn bounds(&self) -> Option<Field> {
        self.surfaces.bounds()
    }

    pub fn is_empty(&self) -> bool {
        self.bounds().is_none()
    }

    /// Those that matter to someone whose floor is at this `height`. On a terrain that is 0.
    #[inline]
    pub fn on(&self, height: f32) -> Storey<'_> {
        Storey { obstacles: self, height }
    }
}

#[derive(Clone, Copy)]
pub struct Storey<'a> {
    obstacles: &'a Obstacles,
    height: f32,
}

impl<'a> Storey<'a> {
    fn sides(self, tree: &'a Tree, area: Field) -> impl Iterator<Item = &'a Side> {
        tree.search(area).filter(move |side| {
            side.heights[0] - STOREY < self.height && self.height < side.heights[1] + STOREY
        })
    }

    fn surfaces(self, area: Field) -> impl Iterator<Item = &'a Segment> {
        self.sides(&self.obstacles.surfaces, area).map(|side| &side.segment)
    }

    /// The surfaces within `reach` that face `at`, and the gap to each. Each is convex, so a body that keeps
    /// its side of the line through the gap's point, square to `away`, cannot touch it.
    pub fn near(self, at: Vec2, reach: f32) -> impl Iterator<Item = (&'a Segment, Gap)> {
        let facing = self.surfaces(square(at, reach)).filter(move |segment| segment.side(at) >= 0.0);
        facing.map(move |segment| (segment, segment.gap(at))).filter(move |(_, gap)| gap.distance <= reach)
    }

    /// The gap from open ground to the nearest surface within `reach`.
    pub fn nearest(self, at: Vec2, reach: f32) -> Option<Gap> {
        narrowest(self.near(at, reach).map(|(_, gap)| gap))
    }

    /// Metres to the nearest surface, negative inside an obstacle, and no farther from zero than `reach`.
    pub fn clearance(self, at: Vec2, reach: f32) -> f32 {
        let distances = self.surfaces(square(at, reach)).map(|segment| segment.gap(at).distance.magnitude());
        distances.fold(reach, Real::at_most) * if self.contains(at) { -1.0 } else { 1.0 }
    }

    /// Whether `at` is in a wall, a solid or rough ground. What lies beyond a brink is for the floors to say.
    pub fn contains(self, at: Vec2) -> bool {
        self.obstacles.bounds().filter(|bounds| bounds.clearance(at) >= 0.0).is_some_and(|bounds| {
            let ray = Field::between(at, Vec2::new(bounds.high().x, at.z));
            self.sides(&self.obstacles.surfaces, ray)
                .filter(|side| side.encloses)
                .map(|side| side.segment.winding(at))
                .sum::<i32>()
                != 0
        })
    }

    /// Metres from `at` along the unit `direction` to the first surface: at most `reach`.
    pub fn free_distance(self, at: Vec2, direction: Vec2, reach: f32) -> f32 {
        reach * self.entries(at, at + direction * reach).fold(1.0, Real::at_most)
    }

    /// Whether a straight move goes into an obstacle, or through one.
    pub fn crosses(self, from: Vec2, to: Vec2) -> bool {
        self.entries(from, to).next().is_some()
    }

    /// The circles and jutting corners that may be within `reach`.
    pub fn corners_near(self, at: Vec2, reach: f32) -> impl Iterator<Item = &'a Segment> {
        self.sides(&self.obstacles.corners, square(at, reach)).map(|side| &side.segment)
    }

    fn entries(self, from: Vec2, to: Vec2) -> impl Iterator<Item = f32> {
        self.surfaces(Field::between(from, to)).filter_map(move |segment| segment.entry(from, to - from))
    }
}

fn square(centre: Vec2, reach: f32) -> Field {
    Field { centre, half_size: Vec2::new(reach, reach) }
}

fn rising_sides(brink: &[Vec3]) -> Vec<Side> {
    let pieces = |(&from, &to): (&Vec3, &Vec3)| {
        let count = ((to.y - from.y).magnitude() / MOST_RISE).at_most(1e3) as u32 + 1;
        let point =
            move |piece: u32| if piece == count { to } else { from.mix(to, piece as f32 / count as f32) };
        (0..count).map(move |piece| {
            let (from, to) = (point(piece), point(piece + 1));
            let segment = Segment { from: from.flat(), to: to.flat(), radius: 0.0 };
            Side { segment, heights: [from.y.at_most(to.y), from.y.at_least(to.y)], encloses: false }
        })
    };
    brink.iter().zip(brink.iter().cycle().skip(1)).flat_map(pieces).collect()
}
