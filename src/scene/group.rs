//! Groups of walkers, and the single walkers who differ from theirs.

use std::collections::BTreeMap;

use super::choices::{Choices, Named};
use super::inserts;
use super::itinerary::Itinerary;
use super::landmarks::Landmarks;
use super::places::{Area, Spot, facing, metres, spot};
use super::table::{Origin, Quantity, Table, Value};
use super::traits::{HEIGHT, Spread, Traits};
use crate::bake::character::MANNEQUIN;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::import::Start;
use crate::math::Vec2;

const COUNT: Quantity<u32> = Quantity { key: "count", range: 0..=*AGENTS.range.end(), ..AGENTS };
const COLUMNS: Quantity<u32> = Quantity { key: "columns", ..AGENTS };
const SPACING: Quantity<f32> = metres("spacing", 0.5, 100.0);
const SIZE: Quantity<u32> =
    Quantity { key: "party", meaning: "a whole number of people", range: 1..=Group::LARGEST_PARTY as u32 };
const CHILD_HEIGHT: Quantity<f32> = Quantity { key: "child_height", ..HEIGHT };
const RATE: Quantity<f32> = Quantity { key: "rate", meaning: "walkers per second", range: 0.001..=10_000.0 };
const BEGIN: Quantity<f32> =
    Quantity { key: "begin", meaning: "a number of seconds", range: -3600.0..=86_400.0 };
const MAX_GROUPS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub count: u32,
    /// The count before `--agents` changed it.
    pub written_count: u32,
    pub layout: Layout,
    /// Present if its walkers enter during the run.
    pub flow: Option<Flow>,
    pub clips: Choices<Named>,
    /// How many go together, if any do.
    pub parties: Option<Choices<u32>>,
    /// Of all but the first two of a party.
    pub child_height: Option<Spread>,
    /// A built-in brain's name, or a path.
    pub brain: String,
    pub role: Role,
    /// Those who differ, by their index in the group.
    pub singles: BTreeMap<u32, Role>,
    pub origin: Origin,
}

/// Where a group's walkers start.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Anywhere,
    Area(Area),
    Formation(Formation),
    /// By their index in the group.
    Listed(Vec<Start>, Origin),
    /// An index into the scene's seats.
    Seated(usize, Origin),
}

impl Layout {
    /// Whether it says just where each walker starts.
    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Formation(_) | Self::Listed(..) | Self::Seated(..))
    }
}

/// Rows, filled from the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formation {
    /// The middle of the front row.
    pub front: Spot,
    /// Without this it is about square.
    pub columns: Option<u32>,
    /// Metres between columns and between rows.
    pub spacing: [f32; 2],
    pub origin: Origin,
}

impl Formation {
    /// From `front` to the place of walker `index` of `count`, in the formation's own space.
    pub fn offset(&self, index: u32, count: u32) -> Vec2 {
        let columns = self.columns.unwrap_or(count.saturating_sub(1).isqrt() + 1).min(count).max(1);
        let ([aside, behind], middle) = (self.spacing, (columns - 1) as f32 / 2.0);
        Vec2::new((middle - (index % columns) as f32) * aside, (index / columns) as f32 * -behind)
    }
}

/// When a source emits its walkers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// Seconds after frame 0. Without this it is as the warm-up begins.
    pub begin: Option<f32>,
    /// Walkers per second at the written count. Without this all are due at once.
    pub rate: Option<f32>,
}

/// What a group gives each of its walkers, and a `[[walker]]` can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub characters: Choices<Named>,
    pub traits: Traits,
    pub itinerary: Itinerary,
    /// A yaw.
    pub facing: Option<f32>,
    pub start: Option<(Spot, Origin)>,
    pub hidden: bool,
    /// Whether it takes the shortest way, whatever the crowd.
    pub keeps_its_route: bool,
}

impl Role {
    fn with(&self, table: &Table, landmarks: &mut Landmarks) -> Result<Self> {
        Ok(Self {
            characters: table
                .read("character", Choices::read_names)?
                .unwrap_or_else(|| self.characters.clone()),
            traits: self.traits.with(table)?,
            itinerary: self.itinerary.with(table, landmarks)?,
            facing: facing(table)?.or(self.facing),
            start: table.read("start", |value| Ok((spot(value)?, value.origin())))?,
            hidden: table.flag("hide")?.unwrap_or(self.hidden),
            keeps_its_route: table.flag("reroute")?.map_or(self.keeps_its_route, |reroutes| !reroutes),
        })
    }

    /// Its keys, after these `others`.
    fn keys<'a>(others: &[&'a str]) -> Vec<&'a str> {
        [others, &Traits::KEYS, &Itinerary::KEYS, &["character", "facing", "hide", "reroute"]].concat()
    }
}

impl Group {
    pub const LARGEST_PARTY: usize = 8;

    /// Its own, and those of its single walkers.
    pub fn roles(&self) -> impl Iterator<Item = &Role> {
        [&self.role].into_iter().chain(self.singles.values())
    }

    pub(super) fn roles_mut(&mut self) -> impl Iterator<Item = &mut Role> {
        [&mut self.role].into_iter().chain(self.singles.values_mut())
    }

    /// Of the walker with this index in the group.
    pub fn role(&self, index: u32) -> &Role {
        self.singles.get(&index).unwrap_or(&self.role)
    }

    /// That walker's row, in a group that lists its starts.
    pub fn row(&self, index: u32) -> Option<&Start> {
        if let Layout::Listed(rows, _) = &self.layout { rows.get(index as usize) } else { None }
    }

    /// The scene's groups with their single walkers. `layout` is that of a group that gives none.
    pub(super) fn read_all(scene: &Table, layout: Layout, landmarks: &mut Landmarks) -> Result<Vec<Self>> {
        let count = scene.whole(&AGENTS)?.unwrap_or(200);
        // The top level describes the one group of a scene that lists none, and the defaults of any others.
        let crowd = Self {
            name: "crowd".into(),
            count,
            written_count: count,
            layout,
            flow: None,
            clips: scene.read("clips", Choices::read_names)?.unwrap_or_else(|| Choices::of(["builtin"])),
            parties: scene.read("party", sizes)?,
            child_height: None,
            brain: scene.text("brain")?.unwrap_or_else(|| Brain::DEFAULT.into()),
            role: Role {
                traits: Traits::default().with(scene)?,
                keeps_its_route: scene.flag("reroute")? == Some(false),
                characters: scene
                    .read("character", Choices::read_names)?
                    .unwrap_or_else(|| Choices::of([MANNEQUIN])),
                itinerary: Itinerary::default(),
                facing: None,
                start: None,
                hidden: false,
            },
            singles: BTreeMap::new(),
            origin: scene.get(AGENTS.key).map_or(scene.origin, |agents| agents.origin()),
        };
        scene.keep_apart(AGENTS.key, "group", "give each group a `count`")?;
        let mut groups: Vec<Self> = Vec::new();
        for table in scene.tables("group")? {
            let group = crowd.with(&table, landmarks)?;
            if groups.iter().any(|other| other.name == group.name) {
                let error = Error::new(format!("there is already a group named `{}`", group.name));
                return Err(table.blame(error.mend("give each group its own `name`")));
            }
            groups.push(group);
            let (walkers, most) = (groups.iter().map(|group| group.count).sum::<u32>(), *AGENTS.range.end());
            if groups.len() > MAX_GROUPS || walkers > most {
                return Err(table.blame(Error::new(format!(
                    "a scene has at most {MAX_GROUPS} groups and {most} walkers"
                ))));
            }
        }
        if groups.is_empty() {
            groups.push(crowd);
        }
        if groups.iter().all(|group| group.count == 0) {
            return Err(scene
                .need("group", "")?
                .blame(Error::new("no group has any walkers").mend("raise a `count`")));
        }
        for table in scene.tables("walker")? {
            table.allow(&Role::keys(&["id", "group", "index", "start"]))?;
            let (group, index) = single(&table, &mut groups)?;
            if group.singles.insert(index, group.role.with(&table, landmarks)?).is_some() {
                return Err(table
                    .blame(Error::new("this walker is already changed above").mend("merge the two tables")));
            }
        }
        Ok(groups)
    }

    fn with(&self, table: &Table, landmarks: &mut Landmarks) -> Result<Self> {
        table.allow(&Role::keys(&[
            "name",
            COUNT.key,
            "area",
            "formation",
            "starts",
            RATE.key,
            BEGIN.key,
            "clips",
            "party",
            CHILD_HEIGHT.key,
            "seated",
            "brain",
        ]))?;
        table.keep_apart("formation", "area", "a group starts in one or the other")?;
        for key in ["area", "formation", RATE.key, BEGIN.key] {
            table.keep_apart(key, "starts", "its rows say where and when each walker starts")?;
        }
        for key in ["area", "formation", "starts", RATE.key, BEGIN.key] {
            table.keep_apart(key, "seated", "those who begin seated are there from the first")?;
        }
        let seated = table
            .read("seated", |value| Ok(Layout::Seated(landmarks.seats_named(value)?, value.origin())))?;
        let starts = table.read("starts", |value| Ok((inserts::starts(value)?, value.origin())))?;
        let area = table.read("area", |value| landmarks.areas.area(value).map(Layout::Area))?;
        let formation = table.table("formation")?.map(|table| formation(&table)).transpose()?;
        let (begin, rate) = (table.real(&BEGIN)?, table.real(&RATE)?);
        let count = match &starts {
            Some((rows, _)) => table.whole(&COUNT)?.unwrap_or(rows.len() as u32),
            None => table.need(COUNT.key, "50")?.whole(&COUNT)?,
        };
        let is_timed = starts.as_ref().is_some_and(|(rows, _)| rows[0].time.is_some());
        let listed = starts.map(|(rows, origin)| Layout::Listed(rows, origin));
        Ok(Self {
            name: table.text("name")?.unwrap_or_else(|| self.name.clone()),
            count,
            written_count: count,
            layout: area
                .or(formation.map(Layout::Formation))
                .or(listed)
                .or(seated)
                .unwrap_or_else(|| self.layout.clone()),
            flow: (is_timed || begin.or(rate).is_some()).then_some(Flow { begin, rate }),
            clips: table.read("clips", Choices::read_names)?.unwrap_or_else(|| self.clips.clone()),
            parties: table.read("party", sizes)?.or_else(|| self.parties.clone()),
            child_height: table.read(CHILD_HEIGHT.key, |value| Spread::read(value, &CHILD_HEIGHT))?,
            brain: table.text("brain")?.unwrap_or_else(|| self.brain.clone()),
            role: self.role.with(table, landmarks)?,
            singles: BTreeMap::new(),
            origin: table.origin,
        })
    }

    /// Shares `walkers` among `groups` in the proportions that were written.
    pub(super) fn share(groups: &mut [Self], walkers: u32) {
        let total: u64 = groups.iter().map(|group| u64::from(group.written_count)).sum();
        let (mut written, mut given) = (0, 0);
        for group in groups {
            written += u64::from(group.written_count);
            group.count = ((written * u64::from(walkers) + total / 2) / total) as u32 - given;
            given += group.count;
        }
    }
}

fn sizes(value: Value) -> Result<Choices<u32>> {
    Choices::read(value, "size", |size| size.whole(&SIZE))
}

fn formation(table: &Table) -> Result<Formation> {
    table.allow(&["at", COLUMNS.key, SPACING.key])?;
    let spacing = table.read(SPACING.key, |value| {
        let [aside, behind] = value.as_pair().unwrap_or([value; 2]);
        Ok([aside.real(&SPACING)?, behind.real(&SPACING)?])
    })?;
    let at = spot(table.need("at", "[0, 0]")?)?;
    Ok(Formation {
        front: at,
        columns: table.whole(&COLUMNS)?,
        spacing: spacing.unwrap_or([1.0; 2]),
        origin: table.origin,
    })
}

/// The group and the index in it that a `[[walker]]` stands for.
fn single<'a>(table: &Table, groups: &'a mut [Group]) -> Result<(&'a mut Group, u32)> {
    let below = |key, count: u32| Quantity { key, meaning: "a whole number", range: 0..=count - 1 };
    let Some(name) = table.text("group")? else {
        table.keep_apart("index", "id", "give an `id`, or else a `group` and an `index`")?;
        let mut index =
            table.need("id", "0")?.whole(&below("id", groups.iter().map(|group| group.count).sum()))?;
        let holds =
            |group: &&mut Group| index.checked_sub(group.count).inspect(|&rest| index = rest).is_none();
        return Ok((groups.iter_mut().find(holds).expect("the id is below the total"), index));
    };
    table.keep_apart("id", "group", "give an `id`, or else a `group` and an `index`")?;
    let Some(known) = groups.iter().position(|group| group.name == name && group.count > 0) else {
        let names = groups.iter().filter(|group| group.count > 0).map(|group| group.name.as_str());
        return Err(table.need("group", "")?.blame(Error::unknown("group", &name, names)));
    };
    let index = table.need("index", "0")?.whole(&below("index", groups[known].count))?;
    Ok((&mut groups[known], index))
}

pub const AGENTS: Quantity<u32> =
    Quantity { key: "agents", meaning: "a whole number of walkers", range: 1..=200_000 };
