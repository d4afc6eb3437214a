//! A scene as TOML text.

use std::path::Path;

use super::camera::Shooting;
use super::events::Event;
use super::group::{Group, Layout};
use super::landmarks::Landmarks;
use super::landscape::Landscape;
use super::props::PropSource;
use super::table::{Quantity, Table};
use super::traits::Traits;
use super::{SECONDS, Scene, inserts, places, table};
use crate::anim::Side;
use crate::anim::feet::FeetMode;
use crate::error::Result;

const KEYS: [&str; 27] = [
    "name",
    "seed",
    "seconds",
    "warm_up",
    "feet",
    "agents",
    "density",
    "clips",
    "character",
    "brain",
    "keep_to",
    "reroute",
    "field",
    "terrain",
    "set",
    "plan",
    "wall",
    "obstacle",
    "areas",
    "group",
    "walker",
    "camera",
    "party",
    "queue",
    "seats",
    "event",
    "prop",
];
const SEED: Quantity<u64> = Quantity { key: "seed", meaning: "a whole number", range: 0..=u64::MAX };
const WARM_UP: Quantity<f32> = Quantity { key: "warm_up", range: 0.0..=3600.0, ..SECONDS };
const DENSITY: Quantity<f32> =
    Quantity { key: "density", meaning: "a number of walkers per square metre", range: 0.001..=3.0 };

impl Scene {
    /// Reads a scene's text. Paths stay as they are written.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in("".as_ref(), "scene", text)
    }

    /// The same with the files of its plan and its starts, which lie in a `folder`.
    pub fn parse_in(folder: &Path, name: &str, text: &str) -> Result<Self> {
        let (text, inserts) = inserts::insert_files(text, folder)?;
        Ok(Self { inserts, ..Self::parse_as(name, &text)? })
    }

    /// It reads no file. `name` serves unless the text gives one.
    pub fn parse_as(name: &str, text: &str) -> Result<Self> {
        let entries = table::parse(text)?;
        let table = Table::root(text, entries.get_ref());
        table.allow(&[&KEYS[..], &Traits::KEYS].concat())?;
        table.keep_apart(DENSITY.key, "field", "it only sizes a field that is not given")?;
        table.keep_apart("set", "terrain", "a set brings its own ground")?;
        let feet = table.choice("feet", &FeetMode::ALL.map(FeetMode::name))?;
        let (mut landmarks, mut obstacles, mut layout) =
            (Landmarks::read(&table)?, places::obstacles(&table)?, Layout::Anywhere);
        if let Some((ground, walls)) = table.read("plan", inserts::plan)? {
            obstacles.extend(walls.into_iter().map(|wall| (wall, None)));
            layout = Layout::Area(ground);
        }
        let groups = Group::read_all(&table, layout, &mut landmarks)?;
        let events = Event::read_all(&table, &groups, &mut landmarks)?;
        let Landmarks { queues, seats, goals, .. } = landmarks;
        Self {
            name: table.text("name")?.unwrap_or_else(|| name.into()),
            seed: table.whole(&SEED)?.unwrap_or(1),
            seconds: table.real(&SECONDS)?.unwrap_or(60.0),
            // Groups are staged, and frame 0 shows them so. A plain crowd is shown under way.
            warm_up: table.real(&WARM_UP)?.unwrap_or(if table.get("group").is_some() { 0.0 } else { 3.0 }),
            feet: feet.map_or_else(FeetMode::default, |mode| FeetMode::ALL[mode]),
            density: table.real(&DENSITY)?.unwrap_or(0.1),
            keep_to: table
                .choice("keep_to", &Side::BOTH.map(Side::name))?
                .map_or(Side::Right, |side| Side::BOTH[side]),
            given_field: table.table("field")?.map(|field| places::field(&field)).transpose()?,
            terrain: match (table.table("terrain")?, table.table("set")?) {
                (Some(terrain), _) => Landscape::read(&terrain)?,
                (None, Some(set)) => Landscape::read_set(&set)?,
                (None, None) => Landscape::default(),
            },
            obstacles,
            props: PropSource::read_all(&table, &groups)?,
            groups,
            queues,
            seats,
            events,
            goals,
            camera: Shooting::read(&table)?,
            text: text.into(),
            file: None,
            inserts: Vec::new(),
        }
        .fitting()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_and_real_numbers_stand_for_each_other() {
        let scene = Scene::parse("density = 1\nagents = 1e3\nseed = 0xff\nseconds = 1_0.5").unwrap();
        assert_eq!((scene.density, scene.agents(), scene.seed, scene.seconds), (1.0, 1000, 255, 10.5));
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_mend() {
        for (text, expected) in [
            ("seed = 1\nagnets = 5", "line 2: unknown key `agnets`\n  help: did you mean `agents`?"),
            ("[terrain]\n\nslop = 5", "line 3: unknown key `slop`\n  help: did you mean `slope`?"),
            ("[terrain]\nkind = 'flat'\nslope = 5", "line 3: unknown key `slope`"),
            ("[terrain]\nslope = 45", "line 2: `slope` must be a number of degrees from 0 to 30, not 45"),
            ("agents = -3", "line 1: `agents` must be a whole number of walkers from 1 to 200000, not -3"),
            ("agents = 2.5", "not 2.5"),
            ("agents = '5'", "not '5'"),
            ("seconds = nan", "not nan"),
            ("feet = 'plnat'", "did you mean `plant`?"),
            ("clips = 104", "line 1: `clips` must be a name in quotes"),
            ("terrain = 'flat'", "line 1: `terrain` must be a table"),
            ("seed = 1\nseed = 2", "line 2: this is not valid TOML"),
            ("agents = 100000\ndensity = 0.001", "limit of 1500 m"),
        ] {
            let error = Scene::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
