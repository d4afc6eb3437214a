//! What can be chosen when a crowd is opened, and when it is exported.

use std::ops::RangeInclusive;

use clap::ValueEnum;

use crate::anim::feet::FeetMode;
use crate::camera::Size;
use crate::error::{Error, Result};
use crate::files::Overwrite;
use crate::math::TICK_RATE;
use crate::scene::Overrides;

/// Settings that replace a scene's own, as the flags of the same names do. A run takes only `characters` and `feet`.
///
/// ```
/// let mut options = surefoot::Options::default();
/// (options.seed, options.agents) = (Some(7), Some(20));
/// let crowd = surefoot::Crowd::open_with("plaza", &options)?;
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// It decides the terrain, the cast and all that they do.
    pub seed: Option<u64>,
    /// How many walkers in all. Groups keep their proportions.
    pub agents: Option<u32>,
    /// How long the run lasts: at most a day.
    pub seconds: Option<f32>,
    /// A built-in clip set, a capture, a folder of them, or a manifest.
    pub clips: Option<String>,
    /// Files, or `mannequin`. Walkers are shared evenly among them.
    pub characters: Vec<String>,
    /// An FLL file, for every group.
    pub brain: Option<String>,
    /// The mode, such as `plant` or `off`.
    pub feet: Option<String>,
}

impl Options {
    pub(super) fn overrides(&self) -> Result<Overrides> {
        let Self { seed, agents, seconds, clips, characters, brain, feet } = self.clone();
        let mode = |name: String| {
            let known = FeetMode::ALL.into_iter().find(|mode| mode.name() == name);
            known.ok_or_else(|| Error::unknown("feet mode", &name, FeetMode::ALL.map(FeetMode::name)))
        };
        Ok(Overrides { seed, agents, seconds, clips, characters, brain, feet: feet.map(mode).transpose()? })
    }
}

/// What to export, as the flags of `surefoot export` say it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// `usd`, `gltf`, `bvh`, `csv` or `pedpy`.
    pub format: String,
    /// Of the run, or all of them.
    pub frames: Option<RangeInclusive<u32>>,
    /// From 1 to 240. At first it is 60.
    pub fps: f64,
    /// The number of the first frame, or else it is counted from the start of the run.
    pub start_frame: Option<i32>,
    /// More frames before and after.
    pub handles: u32,
    /// The ids of the walkers, or all of them.
    pub only: Option<Vec<u32>>,
    /// Whether to leave out those whom the camera never sees.
    pub visible: bool,
    /// The width and height of the camera's picture. At first it is 1280 by 720.
    pub size: [u32; 2],
    /// How finely walkers are cut: `fine` at first, `medium` or `coarse`.
    pub level: String,
    /// Whether to replace files that no export wrote.
    pub force: bool,
}

impl Export {
    /// Of everyone, through the whole run.
    pub fn new(format: impl Into<String>) -> Self {
        let (frames, start_frame, handles, only, visible, force) = Default::default();
        let (fps, size) = (TICK_RATE.into(), [Size::USUAL.width, Size::USUAL.height]);
        Self {
            format: format.into(),
            frames,
            fps,
            start_frame,
            handles,
            only,
            visible,
            size,
            level: "fine".into(),
            force,
        }
    }
}

/// The `kind` of thing that has this `name` on the command line.
pub(super) fn named<T: ValueEnum>(kind: &str, name: &str) -> Result<T> {
    let known: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
    T::from_str(name, false).map_err(|_| Error::unknown(kind, name, known.iter().map(|own| own.get_name())))
}

pub(super) fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::AnyKind } else { Overwrite::SameKind }
}
