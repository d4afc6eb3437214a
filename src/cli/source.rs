//! The arguments that say which crowd a command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console;
use super::ranges::Span;
use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};
use crate::run::{Source, is_run};
use crate::scene::{Overrides, Scene};
use crate::stage::Scenario;

const DEFAULT_SCENE: &str = "waves";
const MAX_THREADS: i64 = 512;

#[derive(Args, Clone, Debug)]
pub struct SourceArgs {
    /// A built-in scene (waves, flat, hills, plaza, station, crossing, corridor, bottleneck, ripple), a scene .toml, or a .run
    #[arg(default_value = DEFAULT_SCENE)]
    pub source: PathBuf,
    /// Decides the terrain, the cast and all that they do
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Source")]
    seed: Option<u64>,
    /// How many walkers in all; groups keep their proportions
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Source")]
    agents: Option<u32>,
    /// How long the run lasts
    #[arg(long, value_name = "S", allow_negative_numbers = true, help_heading = "Source")]
    pub seconds: Option<f32>,
    /// The motion: builtin (synthetic), cmu-104 or cmu-16 (real capture), a capture, a folder of them, or a set .toml
    #[arg(long, value_name = "SET", help_heading = "Source")]
    clips: Option<String>,
    /// A skinned .glb, .gltf or .fbx for every walker, or mannequin; give it several times for a mix. It recasts a run
    #[arg(long = "character", value_name = "F", help_heading = "Source")]
    characters: Vec<String>,
    /// A FuzzyLite .fll file that replaces every group's brain
    #[arg(long, value_name = "F", help_heading = "Source")]
    brain: Option<String>,
    /// How feet are held; on a run, planting is replayed in this mode
    #[arg(long, value_name = "MODE", value_parser = feet_mode(), help_heading = "Source")]
    feet: Option<FeetMode>,
    #[command(flatten)]
    pub threads: Threads,
}

fn feet_mode() -> impl TypedValueParser<Value = FeetMode> {
    PossibleValuesParser::new(FeetMode::ALL.map(FeetMode::name))
        .map(|name| FeetMode::ALL.into_iter().find(|mode| mode.name() == name).unwrap_or_default())
}

#[derive(Args, Clone, Debug)]
pub struct Threads {
    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Source")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))
    }
}

/// Opens a run file, and says so if it was cut short.
pub fn open_run(path: &Path) -> Result<Source> {
    let run = Source::open(path)?;
    run.warning().inspect(|warning| console::note(format_args!("warning: {warning}")));
    Ok(run)
}

fn reported(retake: Source) -> Source {
    retake.changes().iter().for_each(console::note);
    console::warn(&retake.warnings());
    retake
}

impl SourceArgs {
    /// Starts the threads and loads the source. Call it once, and [`Source::restart`] to go through it again.
    pub fn open(&self) -> Result<Source> {
        self.prepare()?()
    }

    /// Does the quick part of [`Self::open`], which may end the program, and returns the slow part, which never does.
    pub fn prepare(&self) -> Result<Box<dyn FnOnce() -> Result<Source> + Send>> {
        self.threads.start()?;
        if is_run(&self.source) {
            self.overrides().check_for_run(&self.source).unwrap_or_else(|error| console::refuse(&error));
            let (run, Self { source, characters, feet, .. }) = (open_run(&self.source)?, self.clone());
            return Ok(Box::new(move || {
                let mut run =
                    if characters.is_empty() { run } else { reported(Source::recast(&source, characters)?) };
                run.restart(feet).map(|()| run)
            }));
        }
        let scene = self.scene()?;
        Ok(Box::new(|| {
            let scenario = Scenario::load(scene)?;
            console::warn(&scenario.warnings);
            Ok(Source::live(Arc::new(scenario)))
        }))
    }

    /// Opens the scene as a retake of an `old` run.
    pub fn retake(&self, old: &Path, redo: &[Span]) -> Result<Source> {
        self.threads.start()?;
        if is_run(&self.source) {
            let error = Error::new("a retake is made from a scene, and this is a run").in_file(&self.source);
            console::refuse(&error.mend("give the edited scene first, and the run after --keep"));
        }
        let scene = self.scene()?;
        redo.iter().try_for_each(|span| span.among(scene.agents(), "walker").map(drop))?;
        Source::retake(Scenario::load(scene)?, old, |id| redo.iter().any(|span| span.contains(id)))
            .map(reported)
    }

    pub fn scene(&self) -> Result<Scene> {
        Ok(Scene::load(&self.source)?.with(self.overrides()).unwrap_or_else(|error| console::refuse(&error)))
    }

    pub fn overrides(&self) -> Overrides {
        let Self { seed, agents, seconds, clips, characters, brain, feet, .. } = self.clone();
        Overrides { seed, agents, seconds, clips, characters, brain, feet }
    }

    /// The same source as it would be typed into a shell.
    pub fn as_typed(&self) -> String {
        self.overrides().as_typed(&self.source)
    }
}
