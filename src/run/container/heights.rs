//! A terrain's heights, so that the heightmap or mesh that they came from is not needed again.

use std::io::{self, Read, Seek, Write};

use super::section::{Fault, Sections, Tag, encode, ensure};
use super::table::Table;
use crate::world::{Heights, Terrain};

const HEIGHTS: Tag = *b"HGTS";
/// Along either side of the terrain. The largest field needs about 6,000.
const MAX_POINTS: usize = 8192;
const ROWS_PER_SECTION: usize = 256;

pub fn write_heights(Terrain { rows, heights, .. }: &Terrain, out: &mut impl Write) -> io::Result<()> {
    (0..*rows).step_by(ROWS_PER_SECTION).try_for_each(|first| {
        let mut table = Table::default();
        (first..*rows).take(ROWS_PER_SECTION).for_each(|row| table.push_floats(heights.row(row)));
        out.write_all(&encode(HEIGHTS, &table)?)
    })
}

pub fn read_heights(
    file: &mut Sections<impl Read + Seek>,
    columns: usize,
    rows: usize,
) -> Result<Heights, Fault> {
    ensure(
        [columns, rows].iter().all(|points| (2..=MAX_POINTS).contains(points)),
        "its terrain is out of range",
    )?;
    let mut heights = Vec::new();
    for first in (0..rows).step_by(ROWS_PER_SECTION) {
        let count = ROWS_PER_SECTION.min(rows - first);
        heights.extend(file.read::<Table>(HEIGHTS, Table::limit(count, columns))?.floats(count, columns)?);
    }
    Ok(Heights::new(columns, rows, heights))
}
