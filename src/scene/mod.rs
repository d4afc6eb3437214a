//! The scene file.

mod file;
mod table;

use std::path::Path;

use crate::bake::sets;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::feet::FeetMode;
use crate::files::read_text;
use crate::world::{Field, Landform};

/// The most bytes in a scene file.
const SIZE_LIMIT: u64 = 1 << 20;
const BUILT_IN: [(&str, &str); 3] = [
    ("waves", include_str!("../../data/scenes/waves.toml")),
    ("flat", include_str!("../../data/scenes/flat.toml")),
    ("hills", include_str!("../../data/scenes/hills.toml")),
];

/// Everything that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub name: String,
    pub seed: u64,
    pub seconds: f32,
    pub agents: u32,
    /// Walkers per square metre.
    pub density: f32,
    /// A clip set's name, or a path.
    pub clips: String,
    /// [`Brain::DEFAULT`], or a path.
    pub brain: String,
    pub feet: FeetMode,
    pub terrain: Landform,
}

/// Settings that replace a scene's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub agents: Option<u32>,
    pub seconds: Option<f32>,
    pub clips: Option<String>,
    pub brain: Option<String>,
    pub feet: Option<FeetMode>,
}

impl Scene {
    /// A built-in scene by its name, or else a scene file.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        let path = source.as_ref();
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| path.as_os_str() == *name) {
            return Self::parse_as(name, text);
        }
        if is_bare_name(path) && !path.exists() {
            return Err(Error::unknown("scene", &path.to_string_lossy(), BUILT_IN.map(|(name, _)| name)));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut scene =
            Self::parse_as(&name, &read_text(path, SIZE_LIMIT)?).map_err(|error| error.in_file(path))?;
        let beside = |name: &str| path.with_file_name("").join(name);
        // A bare name that is nothing beside the scene stays as it is, to be reported as a misspelt set.
        let is_path = !is_bare_name(Path::new(&scene.clips)) || beside(&scene.clips).exists();
        if is_path && sets::names().all(|name| name != scene.clips) {
            scene.clips = beside(&scene.clips).to_string_lossy().into();
        }
        if scene.brain != Brain::DEFAULT {
            scene.brain = beside(&scene.brain).to_string_lossy().into();
        }
        Ok(scene)
    }

    pub fn with(self, overrides: Overrides) -> Result<Self> {
        Self {
            seed: overrides.seed.unwrap_or(self.seed),
            agents: file::AGENTS.check(overrides.agents.unwrap_or(self.agents))?,
            seconds: file::SECONDS.check(overrides.seconds.unwrap_or(self.seconds))?,
            clips: overrides.clips.unwrap_or(self.clips),
            brain: overrides.brain.unwrap_or(self.brain),
            feet: overrides.feet.unwrap_or(self.feet),
            ..self
        }
        .fitting()
    }

    /// How many frames a run of this scene has.
    pub fn frames(&self) -> u32 {
        (self.seconds * crate::math::TICK_RATE as f32 + 0.5) as u32
    }

    pub fn field(&self) -> Field {
        Field::holding(self.agents, self.density)
    }

    fn fitting(self) -> Result<Self> {
        let (side, limit) = (2.0 * self.field().half_size.x, Field::MAX_SIDE);
        if side <= limit {
            return Ok(self);
        }
        let Self { agents, density, .. } = self;
        Err(Error::new(format!(
            "{agents} walkers at {density} per square metre need a field {side:.0} m wide, over the limit of {limit} m"
        ))
        .mend("lower `agents` or raise `density`"))
    }
}

fn is_bare_name(path: &Path) -> bool {
    path.extension().is_none() && path.file_name() == Some(path.as_os_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_scenes_load_by_name_and_a_misspelt_one_gets_a_suggestion() {
        for (name, _) in BUILT_IN {
            let scene = Scene::load(name).unwrap();
            assert_eq!((scene.name.as_str(), scene.agents, scene.frames()), (name, 200, 3600));
        }
        assert!(Scene::load("wavs").unwrap_err().to_string().contains("did you mean `waves`?"));
    }

    #[test]
    fn paths_in_a_scene_start_from_its_own_folder() {
        let folder = tempfile::tempdir().unwrap();
        let load = |text: &str| {
            std::fs::write(folder.path().join("park.toml"), text).unwrap();
            Scene::load(folder.path().join("park.toml")).unwrap()
        };
        let scene = load("clips = 'walk.bvh'\nbrain = 'shy.fll'");
        assert_eq!(scene.name, "park");
        assert_eq!(Path::new(&scene.clips), folder.path().join("walk.bvh"));
        assert_eq!(Path::new(&scene.brain), folder.path().join("shy.fll"));
        let scene = load("clips = 'cmu-16'");
        assert_eq!((scene.clips.as_str(), scene.brain.as_str()), ("cmu-16", "default"));
    }

    #[test]
    fn absurd_overrides_are_refused_and_large_crowds_are_not() {
        let with = |agents, seconds| {
            let overrides =
                Overrides { agents: Some(agents), seconds: Some(seconds), ..Overrides::default() };
            Scene::load("waves").unwrap().with(overrides)
        };
        assert_eq!(with(200_000, 1.0).unwrap().agents, 200_000);
        for (agents, seconds) in [(0, 1.0), (u32::MAX, 1.0), (1, 0.0), (1, -1.0), (1, f32::NAN), (1, 1e30)] {
            assert!(with(agents, seconds).unwrap_err().to_string().contains("must be"));
        }
    }
}
