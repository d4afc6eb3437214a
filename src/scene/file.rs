//! A scene as TOML text.

use super::Scene;
use super::table::{Quantity, Table};
use crate::brain::Brain;
use crate::error::Result;
use crate::feet::FeetMode;
use crate::world::Landform;

const SEED: Quantity<u64> = Quantity { key: "seed", meaning: "a whole number", range: 0..=u64::MAX };
pub const AGENTS: Quantity<u32> =
    Quantity { key: "agents", meaning: "a whole number of walkers", range: 1..=200_000 };
pub const SECONDS: Quantity<f32> =
    Quantity { key: "seconds", meaning: "a number of seconds", range: 0.05..=86_400.0 };
const DENSITY: Quantity<f32> =
    Quantity { key: "density", meaning: "a number of walkers per square metre", range: 0.001..=1.0 };
const SLOPE: Quantity<f32> = Quantity { key: "slope", meaning: "a number of degrees", range: 0.0..=30.0 };
const WAVELENGTH: Quantity<f32> =
    Quantity { key: "wavelength", meaning: "a number of metres", range: 4.0..=200.0 };

impl Scene {
    /// Reads a scene's text. Paths stay as they are written.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_as("scene", text)
    }

    /// `name` serves unless the text gives one.
    pub(super) fn parse_as(name: &str, text: &str) -> Result<Self> {
        let table = Table::parse(text)?;
        table
            .allow(&["name", "seed", "seconds", "agents", "density", "clips", "brain", "feet", "terrain"])?;
        let feet = table.choice("feet", &FeetMode::ALL.map(FeetMode::name))?;
        Self {
            name: table.text("name")?.unwrap_or_else(|| name.into()),
            seed: table.whole(&SEED)?.unwrap_or(1),
            seconds: table.real(&SECONDS)?.unwrap_or(60.0),
            agents: table.whole(&AGENTS)?.unwrap_or(200),
            density: table.real(&DENSITY)?.unwrap_or(0.1),
            clips: table.text("clips")?.unwrap_or_else(|| "builtin".into()),
            brain: table.text("brain")?.unwrap_or_else(|| Brain::DEFAULT.into()),
            feet: feet.map_or_else(FeetMode::default, |mode| FeetMode::ALL[mode]),
            terrain: table.table("terrain")?.map_or(Ok(Landform::Flat), |terrain| landform(&terrain))?,
        }
        .fitting()
    }

    /// Every setting, in text that [`Scene::parse`] reads back unchanged.
    pub fn to_toml(&self) -> String {
        let Self { name, seed, seconds, agents, density, clips, brain, feet, terrain } = self;
        let [name, clips, brain, feet] = [name, clips, brain, feet.name()].map(toml::Value::from);
        let mut text = format!(
            "name = {name}\nseed = {seed}\nseconds = {seconds}\nagents = {agents}\ndensity = {density}\n\
             clips = {clips}\nbrain = {brain}\nfeet = {feet}\n\n[terrain]\n"
        );
        text += &match terrain {
            Landform::Flat => "kind = \"flat\"\n".into(),
            Landform::Waves { slope, wavelength } => {
                format!("kind = \"waves\"\nslope = {slope}\nwavelength = {wavelength}\n")
            }
        };
        text
    }
}

fn landform(table: &Table) -> Result<Landform> {
    const KINDS: [&str; 2] = ["flat", "waves"];
    if table.choice("kind", &KINDS)?.is_some_and(|kind| KINDS[kind] == "flat") {
        table.allow(&["kind"])?;
        return Ok(Landform::Flat);
    }
    table.allow(&["kind", SLOPE.key, WAVELENGTH.key])?;
    Ok(Landform::Waves {
        slope: table.real(&SLOPE)?.unwrap_or(11.0),
        wavelength: table.real(&WAVELENGTH)?.unwrap_or(22.0),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn whole_and_real_numbers_stand_for_each_other() {
        let scene = Scene::parse("density = 1\nagents = 1e3\nseed = 0xff\nseconds = 1_0.5").unwrap();
        assert_eq!((scene.density, scene.agents, scene.seed, scene.seconds), (1.0, 1000, 255, 10.5));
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

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_scene_survives_being_written(seed: u64, name in "(?s).+", seconds in 1f32..1e4, slope in 0f32..30.0) {
            let terrain = Landform::Waves { slope, wavelength: 7.3 };
            let scene = Scene { seed, clips: name.clone(), name, seconds, terrain, ..Scene::parse("").unwrap() };
            prop_assert_eq!(Scene::parse(&scene.to_toml()), Ok(scene));
        }
    }
}
