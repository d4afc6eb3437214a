//! What walkers must go round, and the questions that they ask about it. No question allocates.

use super::tree::Tree;
use super::wall::Wall;
use crate::math::{Real, Vec2};
use crate::world::field::Field;
use crate::world::region::Region;
use crate::world::segment::{Gap, Segment, narrowest};

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub footprint: Footprint,
    /// Metres over the ground. It is only drawn: nobody steps over an obstacle, however low.
    pub height: f32,
    pub style: Style,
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
    surfaces: Tree,
    /// Circles, and the points of outlines that jut into the open.
    corners: Tree,
}

impl Obstacles {
    /// `rough` are the closed outlines of ground that cannot be walked, with walkable ground on their left.
    pub fn new(built: Vec<Obstacle>, rough: Vec<Vec<Vec2>>) -> Self {
        let (mut outlines, mut corners) = (rough.clone(), Vec::new());
        for obstacle in &built {
            match &obstacle.footprint {
                Footprint::Wall(wall) => outlines.extend(wall.outlines()),
                Footprint::Solid(Region::Rectangle(field)) => outlines.push(field.corners().to_vec()),
                Footprint::Solid(Region::Polygon(points)) => outlines.push(points.clone()),
                &Footprint::Solid(Region::Circle { centre, radius }) => {
                    corners.push(Segment { from: centre, to: centre, radius });
                }
            }
        }
        let mut surfaces = corners.clone();
        for sides in outlines.iter().map(|outline| Segment::ring(outline)) {
            surfaces.extend(sides.clone());
            let turns = sides.clone().zip(sides.cycle().skip(1));
            let jutting = turns.filter(|(side, next)| side.side(next.to) < -1e-4);
            corners.extend(jutting.map(|(side, _)| Segment { from: side.to, ..side }));
        }
        Self { built, rough, surfaces: Tree::new(surfaces), corners: Tree::new(corners) }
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

    /// The surfaces within `reach` that face `at`, and the gap to each. Each is convex, so a body that keeps
    /// its side of the line through the gap's point, square to `away`, cannot touch it.
    pub fn near(&self, at: Vec2, reach: f32) -> impl Iterator<Item = (&Segment, Gap)> {
        let facing = self.surfaces.search(square(at, reach)).filter(move |segment| segment.side(at) >= 0.0);
        facing.map(move |segment| (segment, segment.gap(at))).filter(move |(_, gap)| gap.distance <= reach)
    }

    /// The gap from open ground to the nearest surface within `reach`.
    pub fn nearest(&self, at: Vec2, reach: f32) -> Option<Gap> {
        narrowest(self.near(at, reach).map(|(_, gap)| gap))
    }

    /// Metres to the nearest surface, negative inside an obstacle, and no farther from zero than `reach`.
    pub fn clearance(&self, at: Vec2, reach: f32) -> f32 {
        let distances =
            self.surfaces.search(square(at, reach)).map(|segment| segment.gap(at).distance.magnitude());
        distances.fold(reach, Real::at_most) * if self.contains(at) { -1.0 } else { 1.0 }
    }

    pub fn contains(&self, at: Vec2) -> bool {
        self.bounds().filter(|bounds| bounds.clearance(at) >= 0.0).is_some_and(|bounds| {
            let ray = Field::between(at, Vec2::new(bounds.high().x, at.z));
            self.surfaces.search(ray).map(|segment| segment.winding(at)).sum::<i32>() != 0
        })
    }

    /// Metres from `at` along the unit `direction` to the first surface: at most `reach`.
    pub fn free_distance(&self, at: Vec2, direction: Vec2, reach: f32) -> f32 {
        reach * self.entries(at, at + direction * reach).fold(1.0, Real::at_most)
    }

    /// Whether a straight move goes into an obstacle, or through one.
    pub fn crosses(&self, from: Vec2, to: Vec2) -> bool {
        self.entries(from, to).next().is_some()
    }

    /// The circles and jutting corners that may be within `reach`.
    pub fn corners_near(&self, at: Vec2, reach: f32) -> impl Iterator<Item = &Segment> {
        self.corners.search(square(at, reach))
    }

    fn entries(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = f32> {
        self.surfaces
            .search(Field::between(from, to))
            .filter_map(move |segment| segment.entry(from, to - from))
    }
}

fn square(centre: Vec2, reach: f32) -> Field {
    Field { centre, half_size: Vec2::new(reach, reach) }
}
