//! The scene file.

mod copy;
mod file;
mod group;
mod itinerary;
mod landscape;
mod places;
mod table;
mod traits;

use std::path::{Path, PathBuf};

pub use group::{Flow, Formation, Group, Layout, Role};
pub use itinerary::{End, Itinerary, Stop};
pub use landscape::Landscape;
pub use places::Area;
pub use table::Origin;
pub use traits::{Spread, Traits};

use crate::bake::sets;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::feet::FeetMode;
use crate::files::read_text;
use crate::math::{Real, Vec2};
use crate::world::{Field, Footprint, Obstacle};

/// The most bytes in a scene file.
const SIZE_LIMIT: u64 = 1 << 20;
/// Metres round all that a scene holds, if it does not give its field.
const FIELD_MARGIN: f32 = 2.0;
const BUILT_IN: [(&str, &str); 5] = [
    ("waves", include_str!("../../data/scenes/waves.toml")),
    ("flat", include_str!("../../data/scenes/flat.toml")),
    ("hills", include_str!("../../data/scenes/hills.toml")),
    ("plaza", include_str!("../../data/scenes/plaza.toml")),
    ("crossing", include_str!("../../data/scenes/crossing.toml")),
];

/// Everything that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub name: String,
    pub seed: u64,
    pub seconds: f32,
    /// Seconds that are simulated before frame 0.
    pub warm_up: f32,
    pub feet: FeetMode,
    /// Walkers per square metre, which sizes the field unless it is given.
    pub density: f32,
    pub given_field: Option<Field>,
    pub terrain: Landscape,
    pub obstacles: Vec<Obstacle>,
    /// At least one has walkers.
    pub groups: Vec<Group>,
    /// Every area that anyone walks to, once.
    pub goals: Vec<Area>,
    /// What it was read from, and the file that held that.
    pub text: String,
    file: Option<PathBuf>,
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
        let file = Some(path.into());
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| path.as_os_str() == *name) {
            return Ok(Self { file, ..Self::parse_as(name, text)? });
        }
        if is_bare_name(path) && !path.exists() {
            return Err(Error::unknown("scene", &path.to_string_lossy(), BUILT_IN.map(|(name, _)| name)));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut scene =
            Self::parse_as(&name, &read_text(path, SIZE_LIMIT)?).map_err(|error| error.in_file(path))?;
        let folder = path.with_file_name("");
        for Group { clips, brain, .. } in &mut scene.groups {
            (*clips, *brain) = (locate_clips(&folder, clips), locate_brain(&folder, brain));
        }
        Ok(Self { file, ..scene })
    }

    /// `agents` is shared among the groups as their written counts are. `clips` and `brain` go to every group.
    pub fn with(mut self, overrides: Overrides) -> Result<Self> {
        let Overrides { seed, agents, seconds, clips, brain, feet } = overrides;
        if let Some(agents) = agents {
            Group::share(&mut self.groups, file::AGENTS.check(agents)?);
        }
        for group in &mut self.groups {
            clips.iter().for_each(|clips| group.clips.clone_from(clips));
            brain.iter().for_each(|brain| group.brain.clone_from(brain));
        }
        let seconds = file::SECONDS.check(seconds.unwrap_or(self.seconds))?;
        Self { seed: seed.unwrap_or(self.seed), seconds, feet: feet.unwrap_or(self.feet), ..self }.fitting()
    }

    /// How many frames a run of this scene has.
    pub fn frames(&self) -> u32 {
        (self.seconds * crate::math::TICK_RATE as f32 + 0.5) as u32
    }

    /// How many walkers ever take part.
    pub fn agents(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// Each that a group names, once.
    pub fn clip_sets(&self) -> Vec<&str> {
        self.distinct(|group| &group.clips)
    }

    /// Each that a group names, once.
    pub fn brains(&self) -> Vec<&str> {
        self.distinct(|group| &group.brain)
    }

    fn distinct(&self, name: impl Fn(&Group) -> &str) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.groups.iter().filter(|group| group.count > 0).map(name) {
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        names
    }

    /// As it is given, or else round all that the scene holds, with room for those who start anywhere.
    pub fn field(&self) -> Field {
        self.given_field.unwrap_or_else(|| {
            let roamers = self.groups.iter().filter(|group| group.layout == Layout::Anywhere);
            let roamers: u32 = roamers.map(|group| group.count).sum();
            let open = Field::holding(roamers, self.density);
            let Some(held) = Field::around(self.landmarks()) else { return open };
            let (held, least) = (held.grown(FIELD_MARGIN), open.half_size);
            let roomy = Vec2::new(held.half_size.x.at_least(least.x), held.half_size.z.at_least(least.z));
            if roamers > 0 || self.goals.is_empty() { Field { half_size: roomy, ..held } } else { held }
        })
    }

    /// Points that bound everything which has a place.
    fn landmarks(&self) -> Vec<Vec2> {
        let mut points: Vec<Vec2> = self.goals.iter().flat_map(|goal| goal.bounds().corners()).collect();
        for obstacle in &self.obstacles {
            match &obstacle.footprint {
                Footprint::Wall(wall) => points.extend(&wall.points),
                Footprint::Solid(region) => points.extend(region.bounds().corners()),
            }
        }
        for group in &self.groups {
            points.extend(group.singles.values().filter_map(|role| Some(role.start?.0)));
            match &group.layout {
                Layout::Anywhere => {}
                Layout::Area(area) => points.extend(area.bounds().corners()),
                Layout::Formation(formation) => {
                    let reach = formation.offset(group.count.saturating_sub(1), group.count).length();
                    let width = formation.offset(0, group.count).length();
                    points.extend(Field::between(formation.at, formation.at).grown(reach + width).corners());
                }
            }
        }
        points
    }

    /// Names the place in the scene's file that `error` is due to.
    pub fn blame(&self, origin: Origin, error: Error) -> Error {
        let error = error.at_line(origin.line(&self.text));
        self.file.iter().fold(error, Error::in_file)
    }

    fn fitting(self) -> Result<Self> {
        let (half, limit) = (self.field().half_size, Field::MAX_SIDE);
        let side = 2.0 * half.x.at_least(half.z);
        if side <= limit {
            return Ok(self);
        }
        let agents = self.agents();
        Err(Error::new(format!(
            "the scene and its {agents} walkers need a field {side:.0} m wide, over the limit of {limit} m"
        ))
        .mend("use fewer walkers, raise `density`, or give a `[field]`"))
    }
}

/// What `name` stands for in a scene that lies in `folder`.
fn locate_clips(folder: &Path, name: &str) -> String {
    // A bare name that is nothing beside the scene stays as it is, to be reported as a misspelt set.
    let is_path = !is_bare_name(Path::new(name)) || folder.join(name).exists();
    if is_path && sets::names().all(|set| set != name) {
        folder.join(name).to_string_lossy().into()
    } else {
        name.into()
    }
}

fn locate_brain(folder: &Path, name: &str) -> String {
    if name == Brain::DEFAULT { name.into() } else { folder.join(name).to_string_lossy().into() }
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
            assert_eq!(scene.name, name);
        }
        let waves = Scene::load("waves").unwrap();
        assert_eq!((waves.agents(), waves.frames()), (200, 3600));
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
        assert_eq!(Path::new(&scene.groups[0].clips), folder.path().join("walk.bvh"));
        assert_eq!(Path::new(&scene.groups[0].brain), folder.path().join("shy.fll"));
        let scene = load("clips = 'cmu-16'");
        assert_eq!((scene.groups[0].clips.as_str(), scene.groups[0].brain.as_str()), ("cmu-16", "default"));
    }

    #[test]
    fn absurd_overrides_are_refused_and_large_crowds_are_not() {
        let with = |agents, seconds| {
            let overrides =
                Overrides { agents: Some(agents), seconds: Some(seconds), ..Overrides::default() };
            Scene::load("waves").unwrap().with(overrides)
        };
        assert_eq!(with(200_000, 1.0).unwrap().agents(), 200_000);
        for (agents, seconds) in [(0, 1.0), (u32::MAX, 1.0), (1, 0.0), (1, -1.0), (1, f32::NAN), (1, 1e30)] {
            assert!(with(agents, seconds).unwrap_err().to_string().contains("must be"));
        }
    }
}
