//! The mannequin as plain meshes that look as `shaders/mannequin.wgsl` draws it: its builds as blend shapes, and its
//! stripes and open jacket cut into the triangles.

use std::collections::HashMap;

use crate::anim::Rig;
use crate::anim::figure::{Figure, LEVELS, Material, Mesh, Primitive, SkinVertex};
use crate::bake::character::MANNEQUIN;
use crate::bake::mannequin::{Build, Detail, Extra, Mannequin, Region, Vertex};
use crate::math::{Real, Vec3, from_srgb, ramp};
use crate::stage::Member;

/// Some programs keep a blend shape's weight above 0, so one that is slight has its own.
pub const BLEND_SHAPES: [&str; 3] = ["stout", "slight", "curved"];
/// Materials after those of the regions: the top under a stripe, under the opening of a jacket, and under both.
const PATTERNS: usize = 3;
/// From one stripe to the next, and across one, as shares of the body's height.
const STRIPES: (f32, f32) = (0.04, 0.013);
const UNDERSHIRT: [f32; 3] = [0.74, 0.72, 0.68];

/// What each blend shape adds to a vertex's position and to its normal.
pub type Shifts = [[Vec3; 2]; BLEND_SHAPES.len()];

/// All that the mannequin on one rig can wear, at each level.
pub struct Wardrobe {
    triangles: [Vec<[Corner; 3]>; LEVELS],
    height: f32,
    /// Charts to a side of the texture.
    atlas: usize,
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: Vertex,
    shifts: Shifts,
}

impl Wardrobe {
    pub fn new(rig: &Rig) -> Self {
        let triangles = [Detail::Fine, Detail::Medium, Detail::Coarse].map(|detail| {
            let [plain, stout, curved] = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]
                .map(|(stout, curved)| Mannequin::built(rig, detail, Build { stout, curved }));
            let corner = |at: u32| {
                let [vertex, stout, curved] =
                    [&plain, &stout, &curved].map(|mesh| mesh.vertices[at as usize]);
                let [stout, curved] =
                    [stout, curved].map(|own| [own.position - vertex.position, own.normal - vertex.normal]);
                Corner { vertex, shifts: [stout, stout.map(|shift| -shift), curved] }
            };
            let whole = plain.triangles.iter().map(|corners| unwrapped(corners.map(corner)));
            whole.flat_map(|corners| patterned(corners, rig.height())).collect::<Vec<_>>()
        });
        let charts = triangles.iter().flatten().map(|corners| corners[0].vertex.chart.0).max().unwrap_or(0);
        Self { triangles, height: rig.height(), atlas: charts.isqrt() + 1 }
    }

    /// The triangles whose vertices are `chosen`, and the shifts of those at each level.
    pub fn garment(&self, chosen: impl Fn(&Vertex) -> bool) -> (Figure, [Vec<Shifts>; LEVELS]) {
        let levels =
            self.triangles.each_ref().map(|all| self.mesh(all.iter().filter(|own| chosen(&own[0].vertex))));
        let material = |index: usize| Material {
            name: format!("{:?}", Region::ALL[region_of(index)]).to_lowercase(),
            colour: [1.0; 4],
            texture: None,
            cut_off: None,
            double_sided: false,
            tinted: true,
        };
        let figure = Figure {
            name: MANNEQUIN.into(),
            credit: String::new(),
            modelled_height: self.height,
            levels: levels.each_ref().map(|(mesh, _)| mesh.clone()),
            materials: (0..Region::ALL.len() + PATTERNS).map(material).collect(),
            textures: Vec::new(),
        };
        (figure, levels.map(|(_, shifts)| shifts))
    }

    fn mesh<'a>(&self, triangles: impl Iterator<Item = &'a [Corner; 3]>) -> (Mesh, Vec<Shifts>) {
        let (mut vertices, mut shifts, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        let empty = |material| Primitive { material, triangles: Vec::new() };
        let mut primitives: Vec<Primitive> = (0..Region::ALL.len() + PATTERNS).map(empty).collect();
        for corners in triangles {
            let material = self.material(corners);
            primitives[material].triangles.push(corners.map(|corner| {
                let (chart, at) = corner.vertex.chart;
                *known.entry((material, chart, at.map(|share| (share * 1e5).round() as i32))).or_insert_with(
                    || {
                        vertices.push(self.skin_vertex(&corner.vertex));
                        shifts.push(corner.shifts);
                        vertices.len() as u32 - 1
                    },
                )
            }));
        }
        primitives.retain(|primitive| !primitive.triangles.is_empty());
        (Mesh { vertices, primitives }, shifts)
    }

    fn material(&self, corners: &[Corner; 3]) -> usize {
        let [a, b, c] = corners.map(|corner| corner.vertex.position);
        let (at, region) = ((a + b + c) / (3.0 * self.height), corners[0].vertex.region);
        let is_stripe = (at.y + 0.5 * STRIPES.1).rem_euclid(STRIPES.0) < STRIPES.1;
        match usize::from(is_stripe) + 2 * usize::from(at.z > 0.0 && at.x.abs() < lapel(at)) {
            pattern @ 1.. if region == Region::Top => Region::ALL.len() + pattern - 1,
            _ => region as usize,
        }
    }

    /// Each tube has a square of the texture to itself, with a margin.
    fn skin_vertex(
        &self,
        &Vertex { position, normal, weights, chart: (chart, at), .. }: &Vertex,
    ) -> SkinVertex {
        let square = [chart % self.atlas, chart / self.atlas];
        SkinVertex {
            position,
            normal,
            uv: [0, 1].map(|axis| (square[axis] as f32 + 0.03.mix(0.97, at[axis])) / self.atlas as f32),
            colour: [1.0; 4],
            joints: weights.0.map(|(joint, weight)| if weight > 0.0 { joint as u16 } else { 0 }),
            weights: weights.0.map(|(_, weight)| weight),
        }
    }
}

/// The material of the region that a `material` is in.
pub fn region_of(material: usize) -> usize {
    if material < Region::ALL.len() { material } else { Region::Top as usize }
}

/// Linear.
pub fn colour(member: &Member, material: usize) -> [f32; 3] {
    let (own, outfit) =
        (member.look.colour(Region::ALL[region_of(material)]).map(from_srgb), member.outfit());
    let pattern = (material + 1).saturating_sub(Region::ALL.len());
    let is_striped = pattern & 1 != 0 && outfit.has(Extra::Stripes);
    if is_striped && own.iter().sum::<f32>() > 1.4 {
        own.map(|band| 0.12 * band)
    } else if is_striped || pattern & 2 != 0 && outfit.has(Extra::Jacket) {
        UNDERSHIRT
    } else {
        own
    }
}

/// For each of the [`BLEND_SHAPES`].
pub fn weights(member: &Member) -> [f32; 3] {
    let Build { stout, curved } = member.outfit().build;
    [stout.at_least(0.0), (-stout).at_least(0.0), curved]
}

/// How far to the side a jacket is open. Both are in the body's own heights.
fn lapel(at: Vec3) -> f32 {
    0.018 + 0.016 * ramp(at.y, 0.68, 0.85)
}

/// The last triangles round a tube end at 1, and not back at 0.
fn unwrapped(corners: [Corner; 3]) -> [Corner; 3] {
    let is_last = corners.iter().any(|corner| corner.vertex.chart.1[0] > 0.55);
    corners.map(|mut corner| {
        corner.vertex.chart.1[0] += f32::from(is_last && corner.vertex.chart.1[0] == 0.0);
        corner
    })
}

/// A triangle in pieces that are each of one colour, on a body of this `height`.
fn patterned(corners: [Corner; 3], height: f32) -> Vec<[Corner; 3]> {
    let mut pieces = vec![corners];
    if corners[0].vertex.region == Region::Top {
        let mut cut_where = |side: &dyn Fn(Vec3) -> f32| {
            pieces = pieces
                .iter()
                .flat_map(|&piece| cut(piece, |own| side(own.vertex.position / height)))
                .collect();
        };
        for middle in (0..=(1.0 / STRIPES.0) as u8).map(|stripe| f32::from(stripe) * STRIPES.0) {
            [-0.5, 0.5].iter().for_each(|edge| cut_where(&|at| at.y - middle - edge * STRIPES.1));
        }
        if corners.iter().any(|corner| corner.vertex.position.z > 0.0) {
            [-1.0, 1.0].iter().for_each(|sign| cut_where(&|at| sign * at.x - lapel(at)));
        }
    }
    pieces
}

/// A triangle as it is, or as three if `side` changes its sign within it.
fn cut(mut corners: [Corner; 3], side: impl Fn(&Corner) -> f32) -> Vec<[Corner; 3]> {
    let sides = corners.each_ref().map(|corner| side(corner) > 0.0);
    let Some(lone) = (0..3).find(|&at| sides.iter().filter(|&&own| own == sides[at]).count() == 1) else {
        return vec![corners];
    };
    corners.rotate_left(lone);
    let [a, b, c] = corners;
    let [ab, ac] = [b, c].map(|far| a.mix(far, side(&a) / (side(&a) - side(&far))));
    vec![[a, ab, ac], [ab, b, c], [ab, c, ac]]
}

impl Corner {
    fn mix(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.vertex, other.vertex);
        let vertex = Vertex {
            position: from.position.mix(to.position, share),
            normal: from.normal.mix(to.normal, share).normalized(),
            weights: from.weights.mix(to.weights, share),
            chart: (from.chart.0, [0, 1].map(|axis| from.chart.1[axis].mix(to.chart.1[axis], share))),
            ..from
        };
        let shift =
            |shape: usize| [0, 1].map(|part| self.shifts[shape][part].mix(other.shifts[shape][part], share));
        Self { vertex, shifts: std::array::from_fn(shift) }
    }
}
