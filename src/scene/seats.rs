//! The tables `[[seats]]`.

use super::places::{Area, Spot, Y, facing, line, metres};
use super::table::{Origin, Quantity, Table};
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::{Region, Zone};

const HEIGHT: Quantity<f32> = metres("height", 0.35, 0.6);
const SPACING: Quantity<f32> = metres("spacing", 0.5, 10.0);
const ROWS: Quantity<u32> = Quantity { key: "rows", meaning: "a whole number", range: 1..=1000 };
const ROW_DEPTH: Quantity<f32> = metres("row_depth", 0.8, 20.0);
const ROW_RISE: Quantity<f32> = metres("row_rise", -5.0, 5.0);
const MOST_SEATS: usize = 200_000;
/// The least and the most metres before a row's edge, of the ground from which it is reached.
const AISLE: [f32; 2] = [0.15, 0.55];
/// The sine of the least angle between a row and its `facing`.
const ACROSS: f32 = 0.3;

/// All the rows that have one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Seats {
    pub name: String,
    pub rows: Vec<Row>,
}

/// Seats side by side, in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// Of its front edge, on the right of those who sit there and on their left.
    pub ends: [Vec2; 2],
    /// About the height of its floor.
    pub y: Option<f32>,
    pub count: u32,
    /// Metres over that floor.
    pub height: Option<f32>,
    /// Whether a bench is built, unless the set has one.
    pub needs_a_bench: bool,
    pub origin: Origin,
}

impl Seats {
    pub(super) fn read_all(scene: &Table) -> Result<Vec<Self>> {
        let (mut all, mut room) = (Vec::<Self>::new(), MOST_SEATS);
        for table in scene.tables("seats")? {
            let (rows, name) = (Row::read_all(&table)?, table.name("name", "\"benches\"")?);
            room = room
                .checked_sub(rows.iter().map(|row| row.count as usize).sum())
                .ok_or_else(|| table.blame(Error::new(format!("a scene has at most {MOST_SEATS} seats"))))?;
            match all.iter_mut().find(|seats| seats.name == name) {
                Some(seats) => seats.rows.extend(rows),
                None => all.push(Self { name, rows }),
            }
        }
        Ok(all)
    }

    /// The ground before some of its `rows`.
    pub fn aisles(&self, rows: &[Row]) -> Area {
        let zones = rows.iter().map(|row| Zone { region: row.strip(AISLE), y: row.y }).collect();
        Area { name: format!("the seats `{}`", self.name), zones, origin: rows[0].origin }
    }
}

impl Row {
    /// Metres, of a seat that nothing gives a height, and of a bench from front to back.
    pub const USUAL_HEIGHT: f32 = 0.45;
    pub const DEPTH: f32 = 0.4;

    fn read_all(table: &Table) -> Result<Vec<Self>> {
        let keys = [HEIGHT.key, SPACING.key, ROWS.key, ROW_DEPTH.key, ROW_RISE.key, Y.key];
        table.allow(&[&["name", "points", "facing", "bench"], &keys[..]].concat())?;
        let (drawn, spacing) =
            (table.need("points", "[[0, 0], [2, 0]]")?, table.real(&SPACING)?.unwrap_or(0.6));
        let (mut points, ahead) = (line(drawn, table.real(&Y)?)?, facing(table)?.map(Vec2::from_yaw));
        if let [only] = points[..] {
            table.need("facing", "180")?;
            let half = ahead.unwrap_or_default().left() * (0.5 * spacing);
            points = [-half, half].map(|by| Spot { at: only.at + by, ..only }).into();
        }
        let side = ahead.map_or(1.0, |ahead| (points[1].at - points[0].at).normalized().dot(ahead.left()));
        if side.magnitude() < ACROSS {
            let error = Error::new("`facing` is along the row");
            return Err(table.need("facing", "")?.blame(error.mend("0 is towards +Z, and 90 towards +X")));
        }
        let (height, needs_a_bench) = (table.real(&HEIGHT)?, table.flag("bench")?.unwrap_or(true));
        let front = points.array_windows().map(|&[from, to]| Self {
            ends: if side > 0.0 { [from.at, to.at] } else { [to.at, from.at] },
            y: from.y,
            count: (((to.at - from.at).length() / spacing + 0.01) as u32).max(1),
            height,
            needs_a_bench,
            origin: drawn.origin(),
        });
        let (depth, rise) = (table.real(&ROW_DEPTH)?.unwrap_or(1.2), table.real(&ROW_RISE)?.unwrap_or(0.0));
        let behind = |rows: f32| {
            front.clone().map(move |row| Self {
                ends: row.ends.map(|end| end - row.ahead() * (rows * depth)),
                y: row.y.map(|y| y + rows * rise),
                ..row
            })
        };
        Ok((0..table.whole(&ROWS)?.unwrap_or(1))
            .flat_map(|rows| behind(rows as f32))
            .take(MOST_SEATS + 1)
            .collect())
    }

    /// The way that its seats face.
    pub fn ahead(&self) -> Vec2 {
        -(self.ends[1] - self.ends[0]).normalized().left()
    }

    /// Each seat, as a row of one.
    pub fn seats(&self) -> impl Iterator<Item = Self> {
        let end = |seat: u32| self.ends[0].mix(self.ends[1], seat as f32 / self.count as f32);
        (0..self.count).map(move |seat| Self { ends: [end(seat), end(seat + 1)], count: 1, ..*self })
    }

    /// The point that is so many metres `ahead` of the middle of its edge.
    pub fn middle(&self, ahead: f32) -> Spot {
        Spot { at: self.ends[0].mix(self.ends[1], 0.5) + self.ahead() * ahead, y: self.y }
    }

    /// The ground between two distances ahead of its edge, the lesser first.
    pub fn strip(&self, distances: [f32; 2]) -> Region {
        let ([right, left], [back, front]) = (self.ends, distances.map(|metres| self.ahead() * metres));
        Region::Polygon(vec![right + back, left + back, left + front, right + front])
    }
}
