//! The tables `[[queue]]`.

use super::places::{Area, Spot, Y, line, metres};
use super::table::{Origin, Quantity, Table, seconds};
use super::traits::Spread;
use crate::error::{Error, Result};

const SERVICE: Quantity<f32> = seconds("service", 0.0, 86_400.0);
const SPACING: Quantity<f32> = metres("spacing", 0.6, 5.0);
const SERVERS: Quantity<u32> = Quantity { key: "servers", meaning: "a whole number", range: 1..=64 };
const MOST: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub name: String,
    /// At least two, from its head backwards.
    pub points: Vec<Spot>,
    /// In seconds.
    pub service: Spread,
    pub servers: Servers,
    /// Metres from one who waits to the next.
    pub spacing: f32,
    pub origin: Origin,
}

/// Where people stand to be served.
#[derive(Clone, Debug, PartialEq)]
pub enum Servers {
    /// So many side by side, about the head.
    Abreast(u32),
    At(Vec<Spot>),
}

impl Queue {
    pub(super) fn read_all(scene: &Table) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for table in scene.tables("queue")? {
            let queue = Self::read(&table)?;
            if all.iter().any(|other| other.name == queue.name) {
                let error = Error::new(format!("there is already a queue named `{}`", queue.name));
                return Err(table.blame(error.mend("give each queue its own `name`")));
            } else if all.len() == MOST {
                return Err(table.blame(Error::new(format!("a scene has at most {MOST} queues"))));
            }
            all.push(queue);
        }
        Ok(all)
    }

    fn read(table: &Table) -> Result<Self> {
        table.allow(&["name", "points", SERVICE.key, SERVERS.key, SPACING.key, Y.key])?;
        let (drawn, y) = (table.need("points", "[[0, 0], [0, 6]]")?, table.real(&Y)?);
        let points = line(drawn, y)?;
        if points.len() < 2 {
            return Err(drawn.refuse("two or more different points, from its head backwards"));
        }
        let servers = table.read(SERVERS.key, |value| match value.as_list() {
            Some(list) => SERVERS
                .check(list.len() as u32)
                .map_err(|error| value.blame(error))
                .and_then(|_| line(value, y.or(points[0].y)).map(Servers::At)),
            None => value.whole(&SERVERS).map(Servers::Abreast),
        })?;
        let service = table.read(SERVICE.key, |value| Spread::read(value, &SERVICE))?;
        Ok(Self {
            name: table.name("name", "\"tickets\"")?,
            points,
            service: service.unwrap_or(Spread::Even { min: 4.0, max: 8.0 }),
            servers: servers.unwrap_or(Servers::Abreast(1)),
            spacing: table.real(&SPACING)?.unwrap_or(0.8),
            origin: drawn.origin(),
        })
    }

    /// Where those go who cannot yet see its back.
    pub(super) fn end(&self) -> Area {
        let zones = self.points.last().map(|end| end.zone(self.spacing)).into_iter().collect();
        Area { name: format!("the queue `{}`", self.name), zones, origin: self.origin }
    }
}
