//! Opening a crowd, and going through its frames.

use std::path::Path;
use std::sync::Arc;

use super::frame::Frame;
use super::options::Options;
use crate::error::{Error, Result};
use crate::files::Inputs;
use crate::run::{Source, is_run};
use crate::scene::{Overrides, Scene};
use crate::stage::{Scenario, Stage};

/// A crowd, simulated or played from a run, one frame after another.
///
/// It works on the current `rayon` pool, and gives the same bits on any number of threads.
pub struct Crowd {
    pub(super) source: Source,
    /// That of the last frame. It is let go of before the crowd is directed, which would otherwise copy it.
    pub(super) stage: Option<Arc<Stage>>,
    /// As a command line would name it.
    pub(super) typed: String,
    inputs: Inputs,
    is_interrupted: Box<dyn Fn() -> bool + Send + Sync>,
}

impl Crowd {
    /// Opens a built-in scene by its name, a scene file, or a run file.
    ///
    /// # Errors
    /// If it, or a brain or capture that it names, is missing or malformed.
    pub fn open(source: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(source, &Options::default())
    }

    /// The same with some of its settings replaced.
    ///
    /// # Errors
    /// Also if an option is out of range, or cannot apply to a run.
    pub fn open_with(source: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = source.as_ref();
        Self::load(path, options, |overrides| {
            if is_run(path) { run(path, overrides) } else { live(Scene::load(path)?, overrides) }
        })
    }

    /// Simulates the scene that this TOML describes. Paths in it start from the current folder.
    ///
    /// # Errors
    /// As for [`Crowd::open`].
    pub fn from_toml(scene: &str) -> Result<Self> {
        Self::from_toml_with(scene, &Options::default())
    }

    /// The same with some of its settings replaced.
    ///
    /// # Errors
    /// As for [`Crowd::open_with`].
    pub fn from_toml_with(scene: &str, options: &Options) -> Result<Self> {
        Self::load(Path::new("SCENE"), options, |overrides| live(Scene::parse(scene)?, overrides))
    }

    fn load(name: &Path, options: &Options, open: impl FnOnce(Overrides) -> Result<Source>) -> Result<Self> {
        let overrides = options.overrides()?;
        let (typed, (source, inputs)) = (overrides.as_typed(name), Inputs::of(|| open(overrides)));
        Ok(Self { source: source?, stage: None, typed, inputs, is_interrupted: Box::new(|| false) })
    }

    /// Whether this is a run whose recording was stopped before the end of its scene.
    pub fn is_cut_short(&self) -> bool {
        self.source.warning().is_some()
    }

    /// What the program would warn of, such as a texture that is missing.
    pub fn warnings(&self) -> Vec<String> {
        self.source.warnings()
    }

    /// How many frames it has in all.
    pub fn frame_count(&self) -> u32 {
        self.source.frame_count().unwrap_or(u32::MAX)
    }

    /// Moves on by a sixtieth of a second. Gives frame 0 at first, and `None` after the last.
    ///
    /// # Errors
    /// If a run is damaged at this frame.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        let stage = self.stage.insert(self.source.stage().clone());
        Ok(self.source.next_frame()?.map(|frame| Frame { stage, frame }))
    }

    /// Makes this `frame` come next. A run goes straight there. A scene is simulated up to it, from the start if that
    /// is behind, and is told again all that it was told on the way.
    ///
    /// # Errors
    /// If there is no such frame.
    pub fn seek(&mut self, frame: u32) -> Result<()> {
        self.check_frame(frame)?;
        let (source, go_on) = (&mut self.source, |_| !(self.is_interrupted)());
        if source.can_jump() || frame == 0 {
            return source.skip_to(frame);
        }
        source.each([frame, frame - 1], go_on, |_| Ok(()))?.then_some(()).ok_or_else(interrupted)
    }

    /// Has all that takes many frames ask this at each, on the thread that called it, and end with an error on a yes.
    pub fn interrupt_when(&mut self, is_interrupted: impl Fn() -> bool + Send + Sync + 'static) {
        self.is_interrupted = Box::new(is_interrupted);
    }

    pub(super) fn go_on(&self) -> impl Fn(u32) -> bool {
        |_| !(self.is_interrupted)()
    }

    pub(super) fn check_frame(&self, frame: u32) -> Result<()> {
        let last = self.frame_count() - 1;
        (frame <= last).then_some(()).ok_or_else(|| {
            Error::new(format!("there is no frame {frame}"))
                .mend(format!("the frames are 0..{last}, with both ends included"))
        })
    }

    /// For the Python package. It may change at any time.
    #[doc(hidden)]
    pub fn internals(&self) -> (&Stage, &Inputs) {
        (self.source.stage(), &self.inputs)
    }
}

fn live(scene: Scene, overrides: Overrides) -> Result<Source> {
    Ok(Source::live(Arc::new(Scenario::load(scene.with(overrides)?)?)))
}

fn run(path: &Path, overrides: Overrides) -> Result<Source> {
    overrides.check_for_run(path)?;
    let Overrides { characters, feet, .. } = overrides;
    let mut run = if characters.is_empty() { Source::open(path) } else { Source::recast(path, characters) }?;
    run.restart(feet).map(|()| run)
}

pub(super) fn interrupted() -> Error {
    Error::new("interrupted")
}
