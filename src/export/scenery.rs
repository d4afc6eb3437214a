//! The ground and what stands on it, as triangles.

use std::f32::consts::TAU;

use crate::anim::Ground;
use crate::anim::figure::{Material, Texture};
use crate::import::set::{SetMesh, SetVertex};
use crate::math::{Real, Vec2, Vec3};
use crate::stage::Stage;
use crate::world::obstacles::{Footprint, Obstacle};
use crate::world::{Region, Terrain};

const SIDES_OF_A_CIRCLE: usize = 48;

/// A mesh that can be gone through without being held, since a terrain may have many millions of points.
pub trait Surface {
    /// An identifier.
    fn name(&self) -> String;
    /// Any texture is one of the set's.
    fn material(&self) -> Material;
    /// A point's place in that texture and its colour, if any point has either.
    fn paint(&self, _index: usize) -> Option<([f32; 2], [f32; 4])> {
        None
    }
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
        .for_each(|built| blocks.add(built, &stage.ground_of(built)));
    let mut surfaces: Vec<Box<dyn Surface>> = match &stage.venue {
        Some(venue) => Modelled::all(&venue.mesh).map(|own| Box::new(own) as _).collect(),
        None => vec![Box::new(Land { terrain, steps })],
    };
    if !blocks.corners.is_empty() {
        surfaces.push(Box::new(blocks));
    }
    surfaces
}

/// Those of the set, if there is one.
pub fn textures(stage: &Stage) -> &[Texture] {
    stage.venue.as_ref().map_or(&[], |venue| &venue.mesh.textures)
}

fn plain(name: String, colour: [f32; 4]) -> Material {
    Material { name, colour, texture: None, cut_off: None, double_sided: false, tinted: false }
}

/// All that a set has in one material, with three points to each triangle.
struct Modelled<'a> {
    mesh: &'a SetMesh,
    material: usize,
    triangles: Vec<[u32; 3]>,
}

impl<'a> Modelled<'a> {
    fn all(mesh: &'a SetMesh) -> impl Iterator<Item = Self> {
        mesh.by_material().into_iter().map(move |(material, triangles)| Self { mesh, material, triangles })
    }

    fn vertex(&self, index: usize) -> &SetVertex {
        &self.mesh.vertices[self.triangles.as_flattened()[index] as usize]
    }
}

impl Surface for Modelled<'_> {
    fn name(&self) -> String {
        format!("set_{}", self.material)
    }

    fn material(&self) -> Material {
        self.mesh.materials[self.material].clone()
    }

    fn paint(&self, index: usize) -> Option<([f32; 2], [f32; 4])> {
        Some((self.vertex(index).uv, self.vertex(index).colour))
    }

    fn counts(&self) -> [usize; 2] {
        [3 * self.triangles.len(), self.triangles.len()]
    }

    fn point(&self, index: usize) -> Vec3 {
        self.vertex(index).position
    }

    fn normal(&self, index: usize) -> Vec3 {
        let [a, b, c] = self.mesh.corners(self.triangles[index / 3]);
        let normals = [self.vertex(index).normal, (b - a).cross(c - a)].map(Vec3::normalized);
        normals.into_iter().find(|normal| normal.length() > 0.99).unwrap_or(Vec3::Y)
    }

    fn triangle(&self, index: usize) -> [usize; 3] {
        [0, 1, 2].map(|corner| 3 * index + corner)
    }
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
    fn name(&self) -> String {
        "terrain".into()
    }

    fn material(&self) -> Material {
        plain(self.name(), [0.32, 0.33, 0.3, 1.0])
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
    fn add(&mut self, obstacle: &Obstacle, terrain: &impl Ground) {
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

    fn prism(&mut self, mut outline: Vec<Vec2>, height: f32, terrain: &impl Ground) {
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
    fn name(&self) -> String {
        "obstacles".into()
    }

    fn material(&self) -> Material {
        plain(self.name(), [0.5, 0.46, 0.4, 1.0])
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
