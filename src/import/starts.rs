//! Where and when walkers start, as CSV.

use csv::{ReaderBuilder, Trim};

use crate::error::{Error, Result};
use crate::math::Vec2;

/// `y` goes up the page of a plan, as it does in trajectories, and so is the scene's `z` reversed.
const COLUMNS: [&str; 6] = ["x", "y", "z", "floor", "time", "id"];
const MOST_ID: f32 = 1e9;
const LATEST: f32 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub at: Vec2,
    /// The height of its floor.
    pub floor: Option<f32>,
    /// Seconds after frame 0 at which it enters.
    pub time: Option<f32>,
}

/// At least one, in order of time. None may be further than `reach` from the origin along any axis.
pub fn parse_starts(text: &str, reach: f32) -> Result<Vec<Start>> {
    let mut reader = ReaderBuilder::new().trim(Trim::All).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let unreadable = |error: csv::Error| Error::new(format!("this is not valid CSV: {error}"));
    let names: Vec<String> = reader.headers().map_err(unreadable)?.iter().map(str::to_lowercase).collect();
    let [x, y, z, floor, time, id] = columns(&names).map_err(|error| error.at_line(1))?;
    for row in reader.records() {
        let row = row.map_err(unreadable)?;
        let line = row.position().map_or(1, |position| position.line() as usize);
        if row.iter().all(str::is_empty) {
            continue;
        }
        if row.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            return Err(Error::new("the row has more cells than there are columns")
                .at_line(line)
                .mend("write numbers with a decimal point"));
        }
        let number = |column: Option<usize>, [low, high]: [f32; 2]| {
            let read = |column: usize| {
                let (name, cell) = (&names[column], row.get(column).unwrap_or_default());
                let error = || {
                    Error::new(format!("`{name}` must be a number from {low} to {high}, not `{cell}`"))
                        .at_line(line)
                };
                cell.parse().ok().filter(|number| (low..=high).contains(number)).ok_or_else(error)
            };
            column.map(read).transpose()
        };
        // A row of totals has a word there.
        number(id, [0.0, MOST_ID])?;
        let [x, y, z, floor] = [x, y, z, floor].map(|column| number(column, [-reach, reach]));
        let at = Vec2::new(x?.unwrap_or_default(), z?.unwrap_or_default() - y?.unwrap_or_default());
        rows.push(Start { at, floor: floor?, time: number(time, [0.0, LATEST])? });
    }
    rows.sort_by(|one, other| one.time.unwrap_or_default().total_cmp(&other.time.unwrap_or_default()));
    if rows.is_empty() {
        Err(Error::new("there is no row of a walker under the names of the columns"))
    } else {
        Ok(rows)
    }
}

/// Where each of the [`COLUMNS`] is.
fn columns(names: &[String]) -> Result<[Option<usize>; COLUMNS.len()]> {
    let mut found = [None; COLUMNS.len()];
    for (place, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let Some(column) = COLUMNS.iter().position(|known| known == name) else {
            let error = Error::unknown("column", name, COLUMNS);
            return Err(if name.contains([';', '\t', ' ']) {
                error.mend("part the columns with commas")
            } else {
                error
            });
        };
        if found[column].replace(place).is_some() {
            return Err(Error::new(format!("there are two columns `{name}`")));
        }
    }
    let [x, y, z, ..] = found.map(|place| place.is_some());
    if !x || y == z {
        return Err(Error::new(
            "the columns must have `x`, and either `z` as in a scene or `y` as in a plan",
        )
        .mend("give a height as `floor`"));
    }
    Ok(found)
}
