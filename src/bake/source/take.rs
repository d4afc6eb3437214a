//! What goes into the bake.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::actor::{Actor, Known, lead_in};
use crate::anim::ClipKind;
use crate::error::{Error, Result};
use crate::import::{Capture, Recording};

/// Seconds.
const LONGEST_TAKE: f32 = 900.0;

/// Captures of one actor, and the parts of them that are to become actions.
#[derive(Clone, Debug, Default)]
pub struct ClipSet {
    pub name: String,
    /// Authored rather than captured, and so on the standard rig already.
    pub synthetic: bool,
    pub credit: String,
    pub known: Known,
    /// Whether left and right are to be alike. By default strides are as recorded, and the rest is also played
    /// mirrored unless the walk is lopsided.
    pub mirror: Option<bool>,
    pub takes: Vec<Take>,
    /// What was wrong with its files and could be got round.
    pub warnings: Vec<String>,
}

/// One file and the actions in it.
#[derive(Clone, Debug)]
pub struct Take {
    /// The file's name, for messages.
    pub name: String,
    /// Which of the file's motions it is, in a format that can hold several.
    pub animation: Option<String>,
    pub capture: Arc<Capture>,
    /// Leading frames that are no part of the motion, such as an added T-pose.
    pub skip: usize,
    pub actions: Vec<Part>,
}

/// An action, and where it is in a take.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: ClipKind,
    /// It lies somewhere within these frames of the file; the bake cuts it at steps.
    pub frames: RangeInclusive<usize>,
    /// Whether the frames are exactly one cycle, in which the first follows the last.
    pub cycle: bool,
    /// What brains call it. A gesture and an idle have one, and a stand may.
    pub name: Option<String>,
}

impl ClipSet {
    /// Who performs it, and in what axes and units.
    pub fn actor(&self) -> Result<Actor> {
        let takes: Vec<_> = self.takes.iter().map(|take| (&*take.capture, take.skip)).collect();
        Actor::measure(&takes, &self.known).map_err(|error| error.in_file(&self.takes[0].name))
    }

    pub fn has(&self, kind: ClipKind) -> bool {
        self.takes.iter().flat_map(|take| &take.actions).any(|action| action.kind == kind)
    }

    /// Refuses what the bake could make nothing of.
    pub fn check(&self) -> Result<()> {
        for take in &self.takes {
            take.check(&self.takes[0])?;
        }
        if !self.has(ClipKind::Walk) {
            let error = Error::new("the clip set has no walk").in_file(&self.name);
            return Err(error.mend("a set needs a walk; all other actions are optional"));
        }
        Ok(())
    }
}

impl Take {
    /// A file's motion, with no actions yet.
    pub fn new(name: String, Recording { animation, capture, .. }: Recording) -> Self {
        Self { name, animation, skip: lead_in(&capture), capture: Arc::new(capture), actions: Vec::new() }
    }

    /// Its file, and its animation if it has a name.
    pub fn label(&self) -> String {
        self.animation.iter().fold(self.name.clone(), |file, animation| format!("{file} ({animation})"))
    }

    /// Seconds of motion.
    pub fn seconds(&self) -> f32 {
        self.capture.frames().saturating_sub(self.skip) as f32 * self.capture.frame_time
    }

    pub fn has_tree_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|take| take.capture.skeleton.joints.iter());
        own.map(|joint| (&joint.name, joint.parent)).eq(other.map(|joint| (&joint.name, joint.parent)))
    }

    /// Refuses a take that steps cannot be found in, or that does not go with the `first` of its set.
    pub fn check(&self, first: &Self) -> Result<()> {
        self.fault(first).map_err(|error| error.in_file(&self.name))
    }

    fn fault(&self, first: &Self) -> Result<()> {
        if !self.has_tree_of(first) {
            return Err(Error::new(format!("its joints differ from those of {}", first.name))
                .mend("make a set from captures of one skeleton"));
        }
        let rate = 1.0 / self.capture.frame_time;
        if !(9.9..=1001.0).contains(&rate) {
            return Err(Error::new(format!(
                "it has {rate} frames a second, and steps can be found at 10 to 1000"
            )));
        }
        let usable = self.skip..self.capture.frames();
        if self.seconds() > LONGEST_TAKE {
            return Err(Error::new(format!("it is longer than the limit of {LONGEST_TAKE} s")));
        }
        let is_too_long =
            |part: &Part| part.cycle && part.frames.clone().count() as f32 / rate > *PERIODS.end();
        if self.actions.iter().any(is_too_long) {
            return Err(Error::new(format!("a `cycle` lasts at most {} s", PERIODS.end())));
        }
        let fits = |range: &RangeInclusive<usize>| {
            range.start() < range.end() && usable.contains(range.start()) && usable.contains(range.end())
        };
        if usable.is_empty() || !self.actions.iter().all(|action| fits(&action.frames)) {
            return Err(Error::new(format!(
                "each action needs two or more of its {} frames of motion",
                usable.len()
            )));
        }
        Ok(())
    }
}

/// Over all of a set's files, which are in memory together.
pub const MAX_FRAMES: usize = 1_000_000;

/// Seconds that two steps can take.
pub const PERIODS: RangeInclusive<f32> = 0.6..=6.0;
