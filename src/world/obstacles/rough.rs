//! Ground that cannot be walked, outlined so that it is an obstacle like any other.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::world::field::Field;
use crate::world::ground::Terrain;
use crate::world::segment::Segment;

/// Of cells, over all outlines.
pub const MAX_SIDES: usize = 2_000_000;
/// The most sides that are straightened into one. It bounds the time and the depth of the recursion.
const STRETCH: usize = 256;
/// Each is a quarter turn on from the last, the way that an outline goes round a lone cell.
const HEADINGS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// Round the cells of the field that are steeper than `degrees` or touch one of the points that `holes` marks.
pub fn outlines(terrain: &Terrain, holes: &[bool], field: Field, degrees: f32) -> Result<Vec<Vec<Vec2>>> {
    let (columns, gradient) = (terrain.columns, libm::tanf(degrees.to_radians()));
    let middle = Vec2::new(0.5, 0.5) * terrain.spacing;
    let mut rough = vec![false; terrain.heights.count()];
    for (index, _) in terrain.lattice().within(Field { centre: field.centre - middle, ..field }) {
        let corners = [index, index + 1, index + columns, index + columns + 1];
        let [a, b, c, d] = corners.map(|corner| terrain.heights[corner]);
        let rise = Vec2::new((b - a) + (d - c), (c - a) + (d - b)).length() / 2.0;
        // A fence that runs across the cell's diagonal leaves it level on average.
        let twist = ((a - b) - (c - d)).abs() / 2.0;
        rough[index] = rise > gradient * terrain.spacing
            || twist > gradient * terrain.spacing
            || corners.iter().any(|&corner| holes.get(corner) == Some(&true));
    }
    let beyond = |cell: usize, heading: usize| {
        let [x, z] = HEADINGS[heading % 4];
        cell.wrapping_add_signed(z as isize * columns as isize + x as isize)
    };
    // A side is a rough cell and a heading, with walkable ground on the left. The terrain's margin is never rough.
    let sides =
        (0..rough.len()).filter(|&cell| rough[cell]).flat_map(|cell| [0, 1, 2, 3].map(|way| (cell, way)));
    let sides = sides.filter(|&(cell, heading)| !rough[beyond(cell, heading + 3)]);
    if sides.clone().count() > MAX_SIDES {
        return Err(Error::new("the ground is broken into too many steep patches")
            .mend("smooth it, or raise `steepest`"));
    }
    let next = |(cell, heading): (usize, usize)| {
        let ahead = beyond(cell, heading);
        match beyond(ahead, heading + 3) {
            left if rough[left] => (left, (heading + 3) % 4),
            _ if rough[ahead] => (ahead, heading),
            _ => (cell, (heading + 1) % 4),
        }
    };
    // The middles of the sides, which cut across the grid's stairs.
    let point = |(cell, heading): (usize, usize)| {
        let [x, z] = HEADINGS[heading].map(|part| part as f32 * 0.5 * terrain.spacing);
        terrain.point(cell % columns, cell / columns) + middle + Vec2::new(x, z).left()
    };
    let (mut untraced, mut outlines) = (sides.collect::<BTreeSet<_>>(), Vec::new());
    while let Some(first) = untraced.pop_first() {
        let ring = std::iter::successors(Some(first), |&side| untraced.take(&next(side)));
        outlines.push(straightened(ring.map(point).collect(), 0.45 * terrain.spacing));
    }
    Ok(outlines)
}

/// Without the points that lie within `tolerance` of a line through others.
fn straightened(mut ring: Vec<Vec2>, tolerance: f32) -> Vec<Vec2> {
    // Kept in quarters at least, so that a small patch does not collapse into a line.
    let stretch = (ring.len() / 4).min(STRETCH);
    ring.push(ring[0]);
    let mut kept = Vec::new();
    for first in (0..ring.len() - 1).step_by(stretch) {
        keep_bends(&ring[first..ring.len().min(first + stretch + 1)], tolerance, &mut kept);
    }
    kept
}

/// Douglas and Peucker's method. Keeps the first of `points`, and leaves the last to the next stretch.
fn keep_bends(points: &[Vec2], tolerance: f32, kept: &mut Vec<Vec2>) {
    let chord = Segment { from: points[0], to: points[points.len() - 1], radius: 0.0 };
    let offsets = points.iter().map(|&point| chord.gap(point).distance).enumerate();
    match offsets.max_by(|one, other| one.1.total_cmp(&other.1)) {
        Some((bend, offset)) if offset > tolerance => {
            keep_bends(&points[..=bend], tolerance, kept);
            keep_bends(&points[bend..], tolerance, kept);
        }
        _ => kept.push(chord.from),
    }
}
