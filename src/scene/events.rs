//! The tables `[[event]]`.

use super::group::Group;
use super::itinerary::Itinerary;
use super::landmarks::Landmarks;
use super::places::{Spot, metres, spot};
use super::table::{Origin, Quantity, Table, Value, seconds};
use super::traits::{SPEED, Spread};
use crate::error::{Error, Result};

const AT: Quantity<f32> = seconds("at", 0.0, 86_400.0);
const LOOK: Quantity<f32> = seconds("look", 0.0, 86_400.0);
const LASTS: Quantity<f32> = seconds("lasts", 0.0, 86_400.0);
const REACTION: Quantity<f32> = seconds("reaction", 0.0, 600.0);
const RADIUS: Quantity<f32> = metres("radius", 0.1, 5000.0);
const SPREAD: Quantity<f32> = Quantity { key: "spread", range: 0.1..=1000.0, ..SPEED };

/// Something that happens at one place and second, and what people do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What a program raises it by.
    pub name: Option<String>,
    /// Seconds from frame 0, or infinity if it waits to be raised; and those for which it goes on reaching whoever comes.
    pub at: f32,
    pub lasts: f32,
    /// A point with no height is at eye level.
    pub place: Spot,
    /// Metres that it carries, and metres per second at which it does.
    pub radius: f32,
    pub spread: f32,
    /// The names of those that it is for, or none if it is for all.
    pub groups: Vec<String>,
    /// Seconds from its reaching a walker to the turn of the head, and from that to what follows.
    pub reaction: Spread,
    pub look: f32,
    pub speed: Option<Spread>,
    pub itinerary: Option<Itinerary>,
    pub origin: Origin,
}

impl Event {
    /// In one scene. A walker has a bit for each.
    pub const MOST: usize = u64::BITS as usize;

    /// In order of time.
    pub(super) fn read_all(scene: &Table, groups: &[Group], landmarks: &mut Landmarks) -> Result<Vec<Self>> {
        let tables = scene.tables("event")?;
        if let Some(extra) = tables.get(Self::MOST) {
            return Err(extra.blame(Error::new(format!("a scene has at most {} events", Self::MOST))));
        }
        let mut all =
            tables.iter().map(|table| Self::read(table, groups, landmarks)).collect::<Result<Vec<_>>>()?;
        all.sort_by(|one, other| one.at.total_cmp(&other.at));
        Ok(all)
    }

    fn read(table: &Table, groups: &[Group], landmarks: &mut Landmarks) -> Result<Self> {
        let keys = [AT.key, LASTS.key, RADIUS.key, SPREAD.key, REACTION.key, LOOK.key, SPEED.key];
        table.allow(&[&["name", "place", "groups"], &keys[..], &Itinerary::KEYS].concat())?;
        let names = groups.iter().map(|group| group.name.as_str());
        let group =
            |value: Value| value.among("group", names.clone()).map(|index| groups[index].name.clone());
        let chosen = table.read("groups", |value| match value.one_or_more() {
            none if none.is_empty() => Err(value.refuse("one or more names of groups")),
            some => some.into_iter().map(group).collect(),
        })?;
        let spread = |of: &Quantity<f32>| table.read(of.key, |value| Spread::read(value, of));
        let redirects = Itinerary::KEYS.iter().any(|key| table.get(key).is_some());
        let name = table.text("name")?;
        if name.is_none() {
            table.need(AT.key, "20")?;
        }
        Ok(Self {
            name,
            at: table.real(&AT)?.unwrap_or(f32::INFINITY),
            lasts: table.real(&LASTS)?.unwrap_or(0.0),
            place: spot(table.need("place", "[0, 0]")?)?,
            radius: table.real(&RADIUS)?.unwrap_or(f32::INFINITY),
            spread: table.real(&SPREAD)?.unwrap_or(40.0),
            groups: chosen.unwrap_or_default(),
            reaction: spread(&REACTION)?.unwrap_or(Spread::Even { min: 0.15, max: 0.7 }),
            look: table.real(&LOOK)?.unwrap_or(1.0),
            speed: spread(&SPEED)?,
            itinerary: redirects.then(|| Itinerary::default().with(table, landmarks)).transpose()?,
            origin: table.origin,
        })
    }

    pub fn is_for(&self, group: &Group) -> bool {
        self.groups.is_empty() || self.groups.contains(&group.name)
    }
}
