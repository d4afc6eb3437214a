//! The scene file.

mod benches;
mod camera;
mod choices;
mod copy;
mod events;
mod extent;
mod file;
mod group;
mod inserts;
mod itinerary;
mod landmarks;
mod landscape;
mod overrides;
mod places;
mod plan;
mod props;
mod queues;
mod seats;
mod set;
mod table;
#[cfg(test)]
mod tests;
mod traits;
mod world;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::camera::Shooting;
pub use self::camera::Viewpoint;
use self::choices::Choices;
pub use self::choices::Named;
pub use self::events::Event;
use self::group::AGENTS;
pub use self::group::{Flow, Formation, Group, Layout, Role};
pub use self::inserts::SIZE_LIMIT;
pub use self::itinerary::{End, Itinerary, Stop};
pub use self::landmarks::Facility;
use self::landscape::Landscape;
pub use self::overrides::{Overrides, quoted};
pub use self::places::{Area, Spot};
pub use self::plan::Plan;
use self::props::PropSource;
pub use self::queues::{Queue, Servers};
pub use self::seats::{Row, Seats};
pub use self::table::Origin;
use self::table::Quantity;
pub use self::traits::{Spread, Traits};
pub use self::world::World;
use crate::anim::feet::FeetMode;
use crate::anim::{Prop, Side};
use crate::bake::character::MANNEQUIN;
use crate::bake::sets;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::import::gltf::Model;
use crate::import::read_camera;
use crate::math::{Real, TICK_RATE, Vec3};
use crate::world::Field;
use crate::world::obstacles::Obstacle;

pub const MAX_WALKERS: u32 = *AGENTS.range.end();
/// The most pairs of a clip set and a character.
pub const MAX_BODIES: usize = 256;
const BUILT_IN: [(&str, &str); 9] = [
    ("waves", include_str!("../../data/scenes/waves.toml")),
    ("flat", include_str!("../../data/scenes/flat.toml")),
    ("hills", include_str!("../../data/scenes/hills.toml")),
    ("plaza", include_str!("../../data/scenes/plaza.toml")),
    ("station", include_str!("../../data/scenes/station.toml")),
    ("crossing", include_str!("../../data/scenes/crossing.toml")),
    ("corridor", include_str!("../../data/scenes/corridor.toml")),
    ("bottleneck", include_str!("../../data/scenes/bottleneck.toml")),
    ("ripple", include_str!("../../data/scenes/ripple.toml")),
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
    /// The side that walkers keep to when they meet.
    pub keep_to: Side,
    pub given_field: Option<Field>,
    pub terrain: Landscape,
    /// Each with its `y`.
    pub obstacles: Vec<(Obstacle, Option<f32>)>,
    /// At least one has walkers.
    pub groups: Vec<Group>,
    /// Every area that anyone walks to, once.
    pub goals: Vec<Area>,
    pub queues: Vec<Queue>,
    pub seats: Vec<Seats>,
    /// In order of time.
    pub events: Vec<Event>,
    /// Those that anyone may carry.
    pub props: Vec<PropSource>,
    /// It changes nothing in a run.
    camera: Shooting,
    /// What it was read from, and the file that held that.
    pub text: String,
    file: Option<PathBuf>,
    /// The files that were put into that text.
    pub inserts: Vec<PathBuf>,
}

impl Scene {
    /// Of those that are built in.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// The text of one.
    pub fn built_in(source: &Path) -> Option<&'static str> {
        BUILT_IN.into_iter().find(|(name, _)| source.as_os_str() == *name).map(|(_, text)| text)
    }

    pub fn is_built_in(source: &Path) -> bool {
        Self::built_in(source).is_some()
    }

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
        let folder = path.with_file_name("");
        let mut scene = Self::parse_in(&folder, &name, &read_text(path, SIZE_LIMIT)?)
            .map_err(|error| error.in_file(path))?;
        for group in &mut scene.groups {
            group.clips.iter_mut().for_each(|clips| clips.name = locate_clips(&folder, &clips.name));
            let characters = group.roles_mut().flat_map(|role| role.characters.iter_mut());
            characters.for_each(|own| own.name = locate_character(&folder, &own.name));
            group.brain = locate_brain(&folder, &group.brain);
        }
        Ok(Self { file, ..scene })
    }

    /// `agents` is shared among the groups as their written counts are. Clips, characters and the brain go to every group.
    pub fn with(mut self, overrides: Overrides) -> Result<Self> {
        let Overrides { seed, agents, seconds, clips, characters, brain, feet } = overrides;
        if let Some(agents) = agents {
            Group::share(&mut self.groups, AGENTS.check(agents)?);
        }
        for group in &mut self.groups {
            if let Some(clips) = &clips {
                group.clips = Choices::of([clips.as_str()]);
            }
            for role in group.roles_mut().filter(|_| !characters.is_empty()) {
                role.characters = Choices::of(characters.iter().map(String::as_str));
            }
            brain.iter().for_each(|brain| group.brain.clone_from(brain));
        }
        let seconds = SECONDS.check(seconds.unwrap_or(self.seconds))?;
        Self { seed: seed.unwrap_or(self.seed), seconds, feet: feet.unwrap_or(self.feet), ..self }.fitting()
    }

    /// How many frames a run of this scene has.
    pub fn frames(&self) -> u32 {
        frames_in(self.seconds)
    }

    pub fn warm_up_ticks(&self) -> u32 {
        frames_in(self.warm_up)
    }

    /// How many walkers ever take part.
    pub fn agents(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// Each pair of a clip set and a character that a walker may draw, once. It stops just past the limit.
    pub fn bodies(&self) -> Vec<[&Named; 2]> {
        let pairs = self.groups.iter().filter(|group| group.count > 0).flat_map(|group| {
            let characters = || group.roles().flat_map(|role| role.characters.iter());
            group.clips.iter().flat_map(move |clips| characters().map(move |character| [clips, character]))
        });
        let mut seen = BTreeSet::new();
        pairs.filter(|pair| seen.insert(pair.map(|named| &named.name))).take(MAX_BODIES + 1).collect()
    }

    /// Each that a group names, once.
    pub fn brains(&self) -> Vec<&str> {
        let names = self.groups.iter().filter(|group| group.count > 0).map(|group| group.brain.as_str());
        let mut seen = BTreeSet::new();
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// Each itinerary that a walker of a `group` may come to follow.
    pub fn itineraries<'a>(&'a self, group: &'a Group, index: u32) -> impl Iterator<Item = &'a Itinerary> {
        let events = self.events.iter().filter(|event| event.is_for(group));
        [&group.role(index).itinerary].into_iter().chain(events.flat_map(|event| &event.itinerary))
    }

    /// Its camera, in order of time, or none. This reads the camera's file, if it has one.
    pub fn viewpoints(&self) -> Result<Vec<Viewpoint>> {
        match &self.camera {
            Shooting::Keys(keys) => Ok(keys.clone()),
            Shooting::File { file, name, begin, origin } => {
                let keys = read_camera(&Model::open(&self.folder().join(file))?, name.as_deref());
                let offset = Vec3::from_array(self.terrain.placement.offset.map(|metres| metres as f32));
                Ok(Viewpoint::filmed(&keys.map_err(|error| self.blame(*origin, error))?, *begin, offset))
            }
        }
    }

    /// Reads its props.
    pub fn load_props(&self, warnings: &mut Vec<Error>) -> Result<Vec<Prop>> {
        let load = |prop: &PropSource| {
            prop.load(self.folder(), warnings).map_err(|error| self.blame(prop.origin, error))
        };
        self.props.iter().map(load).collect()
    }

    /// Where its paths start from.
    fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The text of a set that comes with the scene, as that of a built-in one does.
    pub fn built_in_set(&self) -> Option<&'static str> {
        let is_station = self.file.as_deref() == Some(Path::new("station"));
        is_station.then_some(include_str!("../../data/scenes/station.obj"))
    }

    /// Names the place in the scene's file that `error` is due to, unless it names another file.
    pub fn blame(&self, origin: Origin, error: Error) -> Error {
        if error.has_file() {
            return error;
        }
        let error = error.at_line(origin.line(&self.text));
        self.file.iter().fold(error, Error::in_file)
    }

    fn fitting(self) -> Result<Self> {
        if self.bodies().len() > MAX_BODIES {
            return Err(Error::new(format!("it has over {MAX_BODIES} pairs of a clip set and a character"))
                .mend("shorten the lists of `clips` or `character`"));
        }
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

/// To the nearest.
pub fn frames_in(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32 + 0.5) as u32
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

fn locate_character(folder: &Path, name: &str) -> String {
    if name == MANNEQUIN { name.into() } else { folder.join(name).to_string_lossy().into() }
}

fn locate_brain(folder: &Path, name: &str) -> String {
    if Brain::is_built_in(name) { name.into() } else { folder.join(name).to_string_lossy().into() }
}

fn is_bare_name(path: &Path) -> bool {
    path.extension().is_none() && path.file_name() == Some(path.as_os_str())
}

pub const SECONDS: Quantity<f32> =
    Quantity { key: "seconds", meaning: "a number of seconds", range: 0.05..=86_400.0 };
