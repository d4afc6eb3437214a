//! Ground from faces: the highest surface over each point of the grid.

use crate::anim::Ground;
use crate::error::{Error, Result};
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::ground::terrain::Terrain;
use crate::world::segment::Segment;

/// Metres by which a face may miss a point and still cover it.
pub const SEAM: f32 = 1e-3;
/// Over all faces: five million triangles.
const MAX_CORNERS: usize = 15_000_000;
/// Of a grid point against a face's side. It bounds the time that a heap of huge faces can take.
const MAX_TESTS: f64 = 2e9;
/// Metres that an upright face must rise to be a fence rather than a kerb.
const FENCE: f32 = 0.15;

#[derive(Default)]
pub struct Mesh {
    /// Face after face.
    corners: Vec<Vec3>,
    /// Where each face ends in `corners`.
    ends: Vec<u32>,
}

impl Mesh {
    /// The face may be concave, and may look up or down.
    pub fn add(&mut self, face: &[Vec3]) -> Result<()> {
        if self.corners.len() + face.len() > MAX_CORNERS {
            return Err(Error::new(format!("the mesh has more than {} triangles", MAX_CORNERS / 3))
                .mend("decimate it: the ground has four points to the metre"));
        }
        self.corners.extend(face);
        self.ends.push(self.corners.len() as u32);
        Ok(())
    }

    /// In metres, with at least one face and only finite numbers.
    pub fn scaled(mut self, scale: f32) -> Result<Self> {
        self.corners.iter_mut().for_each(|corner| *corner = *corner * scale);
        if self.ends.is_empty() {
            return Err(Error::new("the mesh has no faces"));
        }
        match self.corners.iter().flat_map(|corner| corner.to_array()).find(|x| !(-1e5..1e5).contains(x)) {
            Some(wild) => Err(Error::new(format!("a vertex lies {wild} m from the origin"))
                .mend("move the ground near the origin, or set `scale` to the metres in its unit")),
            None => Ok(self),
        }
    }

    pub fn bounds(&self) -> Field {
        bounds(&self.corners)
    }

    /// Sets the points of `terrain` that have ground. The others must not be numbers.
    pub fn sample(&self, terrain: &mut Terrain) -> Result<()> {
        let tests = |face: &[Vec3]| {
            let covered = terrain.lattice().spans(bounds(face).grown(Terrain::SPACING));
            (covered[0].len() * covered[1].len()) as f64 * face.len() as f64
        };
        if self.faces().map(tests).sum::<f64>() > MAX_TESTS {
            return Err(Error::new("the mesh has too many large faces over one another")
                .mend("export only the ground, without what is under or over it"));
        }
        let mut outline = Vec::new();
        for face in self.faces() {
            outline.clear();
            outline.extend(face.iter().map(|corner| corner.flat()));
            for (index, at) in terrain.lattice().within(bounds(face).grown(SEAM)) {
                if let Some(height) = covers(&outline, at).then(|| height(face, at)).flatten() {
                    let old = terrain.heights[index];
                    terrain.heights.set(index, if old.is_nan() { height } else { height.at_least(old) });
                }
            }
        }
        self.faces().filter(|face| is_upright(face)).for_each(|face| raise_fence(face, terrain));
        Ok(())
    }

    fn faces(&self) -> impl Iterator<Item = &[Vec3]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.corners[start as usize..end as usize])
    }
}

fn bounds(corners: &[Vec3]) -> Field {
    Field::around(corners.iter().map(|corner| corner.flat())).expect("faces have corners")
}

fn fan(face: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
    face[1..].array_windows().map(|&[b, c]| [face[0], b, c])
}

fn covers(outline: &[Vec2], at: Vec2) -> bool {
    Segment::ring(outline).map(|side| side.winding(at)).sum::<i32>() != 0
        || Segment::ring(outline).any(|side| side.gap(at).distance <= SEAM)
}

/// On the triangle of the face's fan that `at` is deepest in. None if the face is seen edge on.
fn height(face: &[Vec3], at: Vec2) -> Option<f32> {
    let on_triangle = |[a, b, c]: [Vec3; 3]| {
        let area = |from: Vec3, to: Vec3| (from.flat() - at).dot((to.flat() - at).left());
        let areas = [area(b, c), area(c, a), area(a, b)];
        let whole: f32 = areas.iter().sum();
        let [u, v, w] = areas.map(|area| area / whole);
        let (low, high) = (a.y.at_most(b.y).at_most(c.y), a.y.at_least(b.y).at_least(c.y));
        let height = (a.y + v * (b.y - a.y) + w * (c.y - a.y)).within(low, high);
        (whole.magnitude() > 1e-9).then_some((u.at_most(v).at_most(w), height))
    };
    fan(face).filter_map(on_triangle).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, height)| height)
}

fn is_upright(face: &[Vec3]) -> bool {
    let normal = fan(face).fold(Vec3::ZERO, |sum, [a, b, c]| sum + (b - a).cross(c - a));
    normal.y.magnitude() < 0.2 * normal.length()
}

/// A thin wall can stand between two rows of points, where sampling would miss it. So its edges lift the points
/// nearest to them.
fn raise_fence(face: &[Vec3], terrain: &mut Terrain) {
    let reach = 0.5 * terrain.spacing;
    for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
        let edge = Segment { from: from.flat(), to: to.flat(), radius: 0.0 };
        let length = (edge.to - edge.from).length().at_least(SEAM);
        for (index, at) in terrain.lattice().within(edge.bounds().grown(reach)) {
            let gap = edge.gap(at);
            let top = from.y.mix(to.y, (gap.point - edge.from).length() / length);
            // Sampling has found the side of a solid already, and lifting more would only narrow the way past.
            let is_solid = terrain.height(gap.point - gap.away * (1.5 * terrain.spacing)) + FENCE >= top;
            if gap.distance <= reach && top > terrain.heights[index] + FENCE && !is_solid {
                terrain.heights.set(index, top);
            }
        }
    }
}
