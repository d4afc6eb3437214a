//! The faces of a venue, exactly as they were modelled, indexed by what they lie over.

use crate::error::{Error, Result};
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::lattice::Lattice;

/// Metres across a cell, and beyond the field.
const CELL: f32 = 0.3;
const MARGIN: f32 = 1.0;
/// Metres by which a face may miss a point and still cover it.
const SEAM: f32 = 1e-4;
/// Of faces in cells, at four bytes each.
const MAX_ENTRIES: usize = 1 << 26;
/// The rise per metre from which a face is a wall, and has nothing on it.
const UPRIGHT: f32 = 50.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// The middles of the cells.
    lattice: Lattice,
    faces: Vec<Face>,
    /// Where each cell's faces begin in `entries`, and then where the last one's end.
    starts: Vec<u32>,
    entries: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Face {
    corner: Vec3,
    slope: Vec2,
    /// The inward normals of the two sides that meet at `corner` and of the third, and how far it is from the third.
    inwards: [Vec2; 3],
    depth: f32,
}

impl Surface {
    /// A face that is less than so many metres above a point is the ground in which that point is sunk.
    pub const STEP_UP: f32 = 0.3;

    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>, field: Field) -> Result<Self> {
        let lattice = Lattice::spaced(field.grown(MARGIN), CELL);
        let (mut faces, mut placed) = (Vec::new(), Vec::<[u32; 2]>::new());
        for (face, corners) in
            triangles.filter_map(|corners| Some((Face::new(corners)?, corners.map(Vec3::flat))))
        {
            placed.extend(
                lattice.near(&corners, 0.5 * CELL + SEAM).map(|(cell, _)| [cell as u32, faces.len() as u32]),
            );
            faces.push(face);
            if placed.len() > MAX_ENTRIES {
                return Err(too_many_layers());
            }
        }
        let mut starts = vec![0; lattice.count() + 1];
        placed.iter().for_each(|&[cell, _]| starts[cell as usize] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut entries = vec![0; placed.len()];
        for [cell, face] in placed {
            starts[cell as usize] -= 1;
            entries[starts[cell as usize] as usize] = face;
        }
        Ok(Self { lattice, faces, starts, entries })
    }

    /// The height of the highest face under a `point` or less than [`Surface::STEP_UP`] above it, and its slope.
    pub fn under(&self, point: Vec3) -> Option<(f32, Vec2)> {
        let cell = self.lattice.nearest(point.flat())?;
        let mut best = (f32::NEG_INFINITY, Vec2::ZERO);
        for &index in &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize] {
            let face = &self.faces[index as usize];
            let way = point.flat() - face.corner.flat();
            let height = face.corner.y + way.dot(face.slope);
            if height > best.0 && height < point.y + Self::STEP_UP {
                let [a, b, c] = face.inwards.map(|inwards| way.dot(inwards));
                best =
                    if a.at_most(b).at_most(c + face.depth) >= -SEAM { (height, face.slope) } else { best };
            }
        }
        best.0.is_finite().then_some(best)
    }
}

impl Face {
    fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a);
        let [b, c] = if normal.y > 0.0 { [b, c] } else { [c, b] };
        let inwards = [b - a, a - c, c - b].map(|side| side.flat().left().normalized());
        let (slope, depth) = (-normal.flat() / normal.y, (a - b).flat().dot(inwards[2]));
        (slope.length() < UPRIGHT).then_some(Self { corner: a, slope, inwards, depth })
    }
}

pub fn too_many_layers() -> Error {
    Error::new("the set has too many large faces over one another")
        .mend("`leave_out` what nobody comes near, or give a `[field]` on part of it")
}
