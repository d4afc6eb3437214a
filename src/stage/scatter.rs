//! Points that look random and keep apart, from a few in a field to a packed room.
//!
//! They are shaken loose from the widest honeycomb that has cells enough. Dart-throwing would jam at about
//! half the density that this reaches.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::math::{Real, Vec2};
use crate::world::{Field, Region};

/// The least metres between walkers, and those that they keep where there is room.
pub const PACKED: f32 = 0.5;
const EASY: f32 = 0.7;
/// Between a honeycomb's rows, as a share of its spacing.
const ROW: f32 = 0.866_025_4;

/// `count` points in these `parts` that `suit`, or else how many there is room for. `suits` is also given the
/// metres that the point is to keep from other walkers.
pub fn scatter(
    count: usize,
    parts: &[Field],
    random: &mut Xoshiro256PlusPlus,
    suits: impl Fn(Vec2, f32) -> bool,
) -> Result<Vec<Vec2>, usize> {
    // Spare cells hide the pattern, where there is room for them.
    let wanted = |spacing: f32| if spacing > 2.0 * EASY { 2 * count } else { count };
    let mut spacing =
        (parts.iter().map(Field::area).sum::<f32>() / (ROW * (2 * count) as f32)).sqrt().at_least(PACKED);
    loop {
        let gap = spacing.at_most(EASY);
        // In a narrow place it matters which way the rows run, and where the first lies.
        let tries = if spacing > 2.0 * EASY { 1 } else { 6 };
        let comb = |attempt: u32| {
            honeycomb(parts, spacing, attempt).filter(|&at| suits(at, gap)).collect::<Vec<_>>()
        };
        let mut cells = (0..tries).map(comb).max_by_key(Vec::len).unwrap_or_default();
        if cells.len() >= wanted(spacing) {
            cells.shuffle(random);
            cells.truncate(count);
            let shake = Region::Circle { centre: Vec2::ZERO, radius: (spacing - gap) / 2.0 };
            let loosen = |cell: Vec2| {
                (0..4).map(|_| cell + shake.sample(random)).find(|&at| suits(at, gap)).unwrap_or(cell)
            };
            return Ok(cells.into_iter().map(loosen).collect());
        }
        if spacing <= PACKED {
            return Err(cells.len());
        }
        let shrink = (cells.len() as f32 / wanted(spacing) as f32).sqrt();
        spacing = (spacing * shrink.within(0.7, 0.96)).at_least(PACKED);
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
