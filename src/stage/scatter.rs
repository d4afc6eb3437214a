//! Points that look random and keep apart, from a few in a field to a packed room.
//!
//! They are shaken loose from the widest honeycomb that has cells enough. Dart-throwing would jam at about
//! half the density that this reaches.

use rand::RngExt;

use super::member::Draw;
use crate::math::{Real, Vec2, Vec3};
use crate::world::{Field, Region};

/// The least metres between walkers, and those that they keep where there is room.
pub const PACKED: f32 = 0.4;
const EASY: f32 = 0.7;
/// Cells for each walker, where there is room. Spare ones hide the pattern.
const SPARE: usize = 3;
/// Between a honeycomb's rows, as a share of its spacing.
const ROW: f32 = 0.866_025_4;

/// A point in these `parts` for each of the `seeds`, or else how many there is room for. `suits` is given a point and the
/// metres that it is to keep from other walkers, and puts it on its floor if it will do.
///
/// The honeycombs that are tried depend on the parts alone, and each seed chooses among all of their cells in an order of
/// its own. So a change to what suits moves only those whom it touches, unless the parts are nearly full.
pub fn scatter(
    seeds: &[u64],
    parts: &[Field],
    suits: impl Fn(Vec2, f32) -> Option<Vec3>,
) -> Result<Vec<Vec3>, usize> {
    let mut spacing = (parts.iter().map(Field::area).sum::<f32>() / (ROW * (SPARE * seeds.len()) as f32))
        .sqrt()
        .at_least(PACKED);
    loop {
        let (gap, mut room) = (spacing.at_most(EASY), 0);
        // In a narrow place it matters which way the rows run, and where the first lies.
        for attempt in 0..if spacing > 2.0 * EASY { 1 } else { 6 } {
            let mut cells: Vec<_> = honeycomb(parts, spacing, attempt).map(|at| suits(at, gap)).collect();
            room = cells.iter().flatten().count().max(room);
            if room >= seeds.len() {
                let shake = Region::Circle { centre: Vec2::ZERO, radius: (spacing - gap) / 2.0 };
                let choose = |&seed: &u64| {
                    let (mut random, count) = (Draw::Layout.stream(seed), cells.len() as u32);
                    let cell = std::iter::repeat_with(|| random.random_range(0..count))
                        .find_map(|at| cells[at as usize].take());
                    let cell = cell.expect("it goes on until it finds one");
                    (0..4).find_map(|_| suits(cell.flat() + shake.sample(&mut random), gap)).unwrap_or(cell)
                };
                return Ok(seeds.iter().map(choose).collect());
            }
        }
        if spacing <= PACKED {
            return Err(room);
        }
        spacing = (spacing * if spacing > 2.0 * EASY { 0.7 } else { 0.94 }).at_least(PACKED);
    }
}

/// Its cells that lie in any of the `parts`. Each `attempt` lies another way.
fn honeycomb(parts: &[Field], spacing: f32, attempt: u32) -> impl Iterator<Item = Vec2> {
    let turned = move |at: Vec2| if attempt.is_multiple_of(2) { at } else { Vec2::new(at.z, at.x) };
    let (anchor, shift) = (parts[0].centre, (attempt / 2) as f32 / 3.0);
    let cell = move |column: i32, row: i32| {
        let along = column as f32 + 0.5 * (row & 1) as f32 + shift;
        anchor + turned(Vec2::new(along, (row as f32 + shift) * ROW) * spacing)
    };
    parts.iter().enumerate().flat_map(move |(index, part)| {
        let [low, high] = [part.low(), part.high()].map(|corner| turned(corner - anchor) / spacing);
        let span = |low: f32, high: f32| low as i32 - 2..=high as i32 + 1;
        let rows = span(low.z / ROW, high.z / ROW);
        let cells = rows.flat_map(move |row| span(low.x, high.x).map(move |column| cell(column, row)));
        cells.filter(move |&at| parts.iter().position(|part| part.clearance(at) >= 0.0) == Some(index))
    })
}
