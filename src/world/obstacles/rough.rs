//! Ground that cannot be walked, outlined so that it is an obstacle like any other.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::math::{Vec2, Vec3};
use crate::world::field::Field;
use crate::world::ground::Terrain;
use crate::world::outline::straightened;

/// Of cells, over all outlines.
pub const MAX_SIDES: usize = 2_000_000;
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
    let beyond = |cell: usize, heading: usize| terrain.lattice().beside(cell, heading);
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
        (terrain.lattice().place(cell) + middle + terrain.lattice().towards_side(heading + 3)).at_height(0.0)
    };
    let (mut untraced, mut outlines) = (sides.collect::<BTreeSet<_>>(), Vec::new());
    while let Some(first) = untraced.pop_first() {
        let ring = std::iter::successors(Some(first), |&side| untraced.take(&next(side)));
        outlines.push(
            straightened(ring.map(point).collect(), 0.45 * terrain.spacing)
                .into_iter()
                .map(Vec3::flat)
                .collect(),
        );
    }
    Ok(outlines)
}
