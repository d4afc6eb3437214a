//! Ground from faces: the highest surface over each point of the grid.

use super::placement::Placement;
use crate::anim::Ground;
use crate::error::{Error, Result};
use crate::import::gltf::bounds;
use crate::import::ground::Faces;
use crate::math::series::mean;
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::ground::terrain::Terrain;
use crate::world::segment::Segment;

/// Metres by which a face may miss a point and still cover it.
pub const SEAM: f32 = 1e-3;
/// Of a grid point against a face's side. It bounds the time that a heap of huge faces can take.
const MAX_TESTS: u64 = 2_000_000_000;
/// Metres that an upright face must rise to be a fence rather than a kerb.
const FENCE: f32 = 0.15;

/// In the scene's coordinates.
pub struct Mesh(Faces);

impl Mesh {
    pub fn new(mut faces: Faces, placement: &Placement) -> Self {
        faces.corners.iter_mut().for_each(|corner| *corner = placement.place(*corner));
        Self(faces)
    }

    pub fn corners(&self) -> [Vec3; 2] {
        bounds(self.0.corners.iter().copied())
    }

    pub fn bounds(&self) -> Field {
        let [low, high] = self.corners();
        Field::between(low.flat(), high.flat())
    }

    /// Whether it is thinner along Z than it is tall, and shows far more of itself that way than upwards.
    pub fn seems_on_its_side(&self) -> bool {
        let seen = |[above, ahead]: [f64; 2], Vec3 { y, z, .. }| {
            [above + f64::from(y).abs(), ahead + f64::from(z).abs()]
        };
        let ([above, ahead], [low, high]) = (self.0.iter().map(normal).fold([0.0; 2], seen), self.corners());
        ahead > 2.0 * above && high.z - low.z < high.y - low.y
    }

    /// The first step, or floor under another, that was lost in sampling it on `terrain`.
    pub fn lost_feature(&self, terrain: &Terrain) -> Option<String> {
        let (mut floors, mut roofs) = (Vec::new(), Vec::new());
        for face in self.0.iter() {
            let ([low, high], normal) = (bounds(face.iter().copied()), normal(face));
            let (middle, out) =
                (mean(face.iter().copied()), normal.flat().normalized() * (2.0 * terrain.spacing));
            let at = |what: &str| format!("{what} at [{:.1}, {:.1}]", middle.x, middle.z);
            let [one, other] = [out, -out].map(|aside| terrain.height(middle.flat() + aside));
            let is_inside = terrain.lattice().nearest(middle.flat()).is_some();
            if is_inside
                && is_upright(face)
                && (high.y - other.at_most(one)).magnitude() < 0.5
                && (0.08..0.6).contains(&(one - other).magnitude())
            {
                return Some(at("steps"));
            }
            let is_large = is_inside && normal.y.magnitude() > 2.0;
            floors.extend((is_large && !is_upright(face)).then_some((low.y, face)));
            roofs.extend((is_large && low.y > terrain.height(middle.flat()) - 0.5).then_some(middle));
        }
        // Only a few are tried, since a town has very many of both.
        let is_over = |roof: &&Vec3| {
            let mut outline = Vec::new();
            let is_under = |&(height, face): &(f32, &[Vec3])| {
                flatten(face, &mut outline);
                height < roof.y - 2.0 && covers(&outline, roof.flat())
            };
            floors.iter().take(2000).any(is_under)
        };
        roofs.sort_by(|a, b| b.y.total_cmp(&a.y));
        let roof = roofs.iter().take(2000).find(is_over)?;
        Some(format!("an overhang at [{:.1}, {:.1}]", roof.x, roof.z))
    }

    /// Sets the points of `terrain` that have ground. The others must not be numbers.
    pub fn sample(&self, terrain: &mut Terrain) -> Result<()> {
        let (lattice, mut outline, mut tests) = (terrain.lattice(), Vec::new(), 0);
        for face in self.0.iter() {
            flatten(face, &mut outline);
            for (_, columns) in lattice.spans_near(&outline, SEAM) {
                tests += columns.len().max(1) as u64 * face.len() as u64;
                if tests > MAX_TESTS {
                    return Err(Error::new("the mesh has too many large faces over one another")
                        .mend("export only the ground, without what is under or over it"));
                }
            }
        }
        for face in self.0.iter() {
            flatten(face, &mut outline);
            for (index, at) in lattice.near(&outline, SEAM) {
                if let Some(height) = covers(&outline, at).then(|| height(face, at)).flatten() {
                    let old = terrain.heights[index];
                    terrain.heights.set(index, if old.is_nan() { height } else { height.at_least(old) });
                }
            }
        }
        self.0.iter().filter(|face| is_upright(face)).for_each(|face| raise_fence(face, terrain));
        Ok(())
    }
}

fn flatten(face: &[Vec3], outline: &mut Vec<Vec2>) {
    outline.clear();
    outline.extend(face.iter().map(|corner| corner.flat()));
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

/// As long as twice the face's area.
fn normal(face: &[Vec3]) -> Vec3 {
    fan(face).fold(Vec3::ZERO, |sum, [a, b, c]| sum + (b - a).cross(c - a))
}

fn is_upright(face: &[Vec3]) -> bool {
    let normal = normal(face);
    normal.y.magnitude() < 0.2 * normal.length()
}

/// A thin wall can stand between two rows of points, where sampling would miss it. So its edges lift the points
/// nearest to them.
fn raise_fence(face: &[Vec3], terrain: &mut Terrain) {
    let reach = 0.5 * terrain.spacing;
    for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
        let edge = Segment { from: from.flat(), to: to.flat(), radius: 0.0 };
        let length = (edge.to - edge.from).length().at_least(SEAM);
        for (index, at) in terrain.lattice().near(&[edge.from, edge.to], reach) {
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
