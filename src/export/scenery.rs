//! The ground and what stands on it, as triangles.

use std::f32::consts::TAU;

use crate::anim::Ground;
use crate::math::{Real, Vec2, Vec3};
use crate::stage::Stage;
use crate::world::obstacles::{Footprint, Obstacle};
use crate::world::{Region, Terrain};

const SIDES_OF_A_CIRCLE: usize = 48;

/// A mesh that can be gone through without being held, since a terrain may have many millions of points.
pub trait Surface {
    fn name(&self) -> &'static str;
    /// Linear.
    fn colour(&self) -> [f32; 3];
    /// Of points and of triangles.
    fn counts(&self) -> [usize; 2];
    fn point(&self, index: usize) -> Vec3;
    fn normal(&self, index: usize) -> Vec3;
    /// Anticlockwise from outside.
    fn triangle(&self, index: usize) -> [usize; 3];
}

pub fn surfaces(stage: &Stage) -> Vec<Box<dyn Surface + '_>> {
    let terrain = &stage.terrain;
    let is_level = terrain.heights.iter().all(|height| height == terrain.heights[0]);
    let steps = if is_level { [terrain.columns - 1, terrain.rows - 1] } else { [1; 2] };
    let mut blocks = Blocks::default();
    stage
        .obstacles
        .built()
        .iter()
        .filter(|built| built.height > 0.0)
        .for_each(|built| blocks.add(built, terrain));
    let mut surfaces: Vec<Box<dyn Surface>> = vec![Box::new(Land { terrain, steps })];
    if !blocks.corners.is_empty() {
        surfaces.push(Box::new(blocks));
    }
    surfaces
}

/// The terrain's own grid, or its corners if it is level.
struct Land<'a> {
    terrain: &'a Terrain,
    /// Columns and rows of the grid from one point to the next.
    steps: [usize; 2],
}

impl Land<'_> {
    fn cells(&self) -> [usize; 2] {
        [(self.terrain.columns - 1) / self.steps[0], (self.terrain.rows - 1) / self.steps[1]]
    }
}

impl Surface for Land<'_> {
    fn name(&self) -> &'static str {
        "terrain"
    }

    fn colour(&self) -> [f32; 3] {
        [0.32, 0.33, 0.3]
    }

    fn counts(&self) -> [usize; 2] {
        let [across, along] = self.cells();
        [(across + 1) * (along + 1), 2 * across * along]
    }

    fn point(&self, index: usize) -> Vec3 {
        let across = self.cells()[0] + 1;
        let (column, row) = (index % across * self.steps[0], index / across * self.steps[1]);
        self.terrain.point(column, row).at_height(self.terrain.heights[row * self.terrain.columns + column])
    }

    fn normal(&self, index: usize) -> Vec3 {
        (-self.terrain.slope(self.point(index).flat())).at_height(1.0).normalized()
    }

    fn triangle(&self, index: usize) -> [usize; 3] {
        let (across, cell) = (self.cells()[0], index / 2);
        let near = cell / across * (across + 1) + cell % across;
        let far = near + across + 1;
        [[near, far, far + 1], [near, far + 1, near + 1]][index % 2]
    }
}

/// Walls and obstacles as plain prisms: stand-ins for the user's own set.
#[derive(Default)]
struct Blocks {
    corners: Vec<[Vec3; 3]>,
}

impl Blocks {
    fn add(&mut self, obstacle: &Obstacle, terrain: &Terrain) {
        let outlines: Vec<Vec<Vec2>> = match &obstacle.footprint {
            Footprint::Wall(wall) => {
                wall.faces().array_windows().map(|&[[a, b], [c, d]]| vec![a, b, d, c]).collect()
            }
            Footprint::Solid(Region::Rectangle(field)) => vec![field.corners().to_vec()],
            Footprint::Solid(Region::Polygon(points)) => vec![points.clone()],
            &Footprint::Solid(Region::Circle { centre, radius }) => {
                let point =
                    |side| centre + Vec2::from_yaw(TAU * side as f32 / SIDES_OF_A_CIRCLE as f32) * radius;
                vec![(0..SIDES_OF_A_CIRCLE).map(point).collect()]
            }
        };
        outlines.into_iter().for_each(|outline| self.prism(outline, obstacle.height, terrain));
    }

    fn prism(&mut self, mut outline: Vec<Vec2>, height: f32, terrain: &Terrain) {
        let sides = |outline: &[Vec2]| -> Vec<[Vec2; 2]> {
            outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
        };
        if sides(&outline).iter().map(|[from, to]| from.left().dot(*to)).sum::<f32>() < 0.0 {
            outline.reverse();
        }
        let base = outline.iter().map(|&at| terrain.height(at)).fold(f32::MAX, Real::at_most) - 0.5;
        let top = |at: Vec2| at.at_height(terrain.height(at) + height);
        for [from, to] in sides(&outline) {
            let [a, b, c, d] = [from.at_height(base), to.at_height(base), top(to), top(from)];
            self.corners.extend([[a, b, c], [a, c, d]]);
        }
        let mut lid: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(outline.iter().map(|at| [at.x, at.z]), &[], &mut lid);
        for corners in lid.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| top(outline[corner as usize]));
            self.corners.push(if (b - a).cross(c - a).y > 0.0 { [a, b, c] } else { [a, c, b] });
        }
    }
}

impl Surface for Blocks {
    fn name(&self) -> &'static str {
        "obstacles"
    }

    fn colour(&self) -> [f32; 3] {
        [0.5, 0.46, 0.4]
    }

    fn counts(&self) -> [usize; 2] {
        [3 * self.corners.len(), self.corners.len()]
    }

    fn point(&self, index: usize) -> Vec3 {
        self.corners.as_flattened()[index]
    }

    fn normal(&self, index: usize) -> Vec3 {
        let [a, b, c] = self.corners[index / 3];
        Some((b - a).cross(c - a).normalized()).filter(|normal| normal.length() > 0.99).unwrap_or(Vec3::Y)
    }

    fn triangle(&self, index: usize) -> [usize; 3] {
        [0, 1, 2].map(|corner| 3 * index + corner)
    }
}
