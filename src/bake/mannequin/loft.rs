//! Smooth tubes through tables of cross-sections.

use std::f32::consts::{PI, TAU};

use super::mesh::{Detail, Mannequin, Region, Vertex};
use super::outfit::Extra;
use super::weights::Weights;
use crate::math::{Real, Vec2, Vec3};

pub struct Loft {
    pub detail: Detail,
    pub mesh: Mannequin,
    /// So far, with those that are left out.
    tubes: usize,
}

/// Points round a cross-section at each [`Detail`]. A part with none is left out.
pub type Sides = [usize; Detail::ALL.len()];

impl Loft {
    pub fn new(detail: Detail) -> Self {
        Self { detail, mesh: Mannequin::default(), tubes: 0 }
    }

    /// A tube through the rows of `table`. `place` gets a row and a direction on the unit circle.
    ///
    /// The fine mesh adds rows between those given, and the coarser ones skip rows but keep the last.
    pub fn tube<const N: usize>(
        &mut self,
        region: Region,
        sides: Sides,
        table: &[[f32; N]],
        place: impl Fn([f32; N], Vec2) -> (Vec3, Weights),
    ) {
        let sides = sides[self.detail as usize];
        self.tubes += 1;
        if sides == 0 {
            return;
        }
        let (last, step) = ((table.len() - 1) as f32, [0.5, 1.0, 2.0, 4.0][self.detail as usize]);
        let rings = (last / step).ceil() as usize + 1;
        // From afar, a tube of few sides must be as wide on average as the round one, or a crowd would thin out.
        let half_side = PI / sides as f32;
        let swell = if self.detail < Detail::Coarse { 1.0 } else { half_side / half_side.sine_cosine().0 };
        let mut vertices = Vec::with_capacity(rings * sides);
        for ring in 0..rings {
            let row = between(table, ring as f32 * step);
            vertices.extend((0..sides).map(|side| {
                let (position, weights) =
                    place(row, Vec2::from_yaw(TAU * side as f32 / sides as f32) * swell);
                let chart = (self.tubes - 1, [side as f32 / sides as f32, ring as f32 / (rings - 1) as f32]);
                Vertex { position, normal: Vec3::ZERO, weights, chart, region, extra: None, unless: None }
            }));
        }
        let triangles = stitch(&vertices, sides);
        smooth(&mut vertices, &triangles, sides);
        let first = self.mesh.vertices.len();
        self.mesh.vertices.extend(vertices);
        self.mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|at| (first + at) as u32)));
    }

    /// Marks all that `build` adds as part of `extra`.
    pub fn extra(&mut self, extra: Extra, build: impl FnOnce(&mut Self)) {
        let first = self.mesh.vertices.len();
        build(self);
        self.mesh.vertices[first..].iter_mut().for_each(|vertex| vertex.extra = Some(extra));
    }

    /// Marks all that `build` adds as left off by those who have `extra`.
    pub fn unless(&mut self, extra: Extra, build: impl FnOnce(&mut Self)) {
        let first = self.mesh.vertices.len();
        build(self);
        self.mesh.vertices[first..].iter_mut().for_each(|vertex| vertex.unless = Some(extra));
    }

    /// A unit sphere, put in its place by `place`.
    pub fn ball(&mut self, region: Region, sides: Sides, place: impl Fn(Vec3) -> (Vec3, Weights)) {
        let meridian = [[-1.0, 0.0], [-0.71, 0.71], [0.0, 1.0], [0.71, 0.71], [1.0, 0.0]];
        self.tube(region, sides, &meridian, |[y, radius], round| place((round * radius).at_height(y)));
    }
}

/// The row at a fractional `index`, on a cubic that never overshoots the rows beside it.
pub fn between<const N: usize>(table: &[[f32; N]], index: f32) -> [f32; N] {
    let last = table.len() - 1;
    let row = (index as usize).min(last - 1);
    let t = (index - row as f32).within(0.0, 1.0);
    std::array::from_fn(|column| {
        let rise = |row: usize| table[row + 1][column] - table[row][column];
        let slope = |row: usize| {
            let (before, after) = (rise(row.saturating_sub(1)), rise(row.min(last - 1)));
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let bend = (slope(row) - rise(row)) * (1.0 - t) - (slope(row + 1) - rise(row)) * t;
        table[row][column] + rise(row) * t + bend * t * (1.0 - t)
    })
}

/// A point of an oval that reaches `front` ahead and `back` behind. `square` runs from 0, an ellipse, to
/// about 0.3, a box with round corners.
pub fn oval(round: Vec2, [half_width, front, back]: [f32; 3], square: f32) -> Vec2 {
    let corner = 2.0 * round.x * round.z;
    let depth = if round.z > 0.0 { front } else { back };
    Vec2::new(round.x * half_width, round.z * depth) * (1.0 + square * corner * corner)
}

/// Joins rings of `sides` points with triangles that face outwards, whichever way the rings run.
fn stitch(vertices: &[Vertex], sides: usize) -> Vec<[usize; 3]> {
    let mut triangles: Vec<[usize; 3]> = (0..vertices.len() - sides)
        .flat_map(|here| {
            let next = here - here % sides + (here + 1) % sides;
            [[here, next, next + sides], [here, next + sides, here + sides]]
        })
        .filter(|&corners| area(vertices, corners).length() > 1e-10)
        .collect();
    let centre =
        vertices.iter().fold(Vec3::ZERO, |sum, vertex| sum + vertex.position) / vertices.len() as f32;
    let volume: f32 = triangles
        .iter()
        .map(|&corners| area(vertices, corners).dot(vertices[corners[0]].position - centre))
        .sum();
    if volume < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    triangles
}

/// Gives each vertex the mean normal of the faces that meet at its place in its ring.
fn smooth(vertices: &mut [Vertex], triangles: &[[usize; 3]], sides: usize) {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for &corners in triangles {
        let normal = area(vertices, corners).normalized();
        for (turn, &corner) in corners.iter().enumerate() {
            let edge = |to: usize| vertices[corners[(turn + to) % 3]].position - vertices[corner].position;
            sums[corner] += normal * edge(1).angle_to(edge(2));
        }
    }
    for (ring, sums) in vertices.chunks_mut(sides).zip(sums.chunks(sides)) {
        let places: Vec<Vec3> = ring.iter().map(|vertex| vertex.position).collect();
        for vertex in ring {
            let shared =
                places.iter().zip(sums).filter(|(place, _)| (**place - vertex.position).length() < 1e-6);
            // The bias gives a direction to a vertex that no face uses.
            vertex.normal = shared.fold(Vec3::Y * 1e-6, |sum, (_, &normal)| sum + normal).normalized();
        }
    }
}

fn area(vertices: &[Vertex], corners: [usize; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|corner| vertices[corner].position);
    (b - a).cross(c - a)
}
