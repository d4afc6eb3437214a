//! What goes into the bake.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::ClipKind;
use crate::capture::Capture;
use crate::error::{Error, Result};

/// Seconds.
const LONGEST_TAKE: f32 = 900.0;

/// Captures of one actor, Y up, and the parts of them that are to become actions.
#[derive(Clone, Debug)]
pub struct ClipSet {
    pub name: String,
    /// Authored rather than captured.
    pub synthetic: bool,
    pub credit: String,
    pub metres_per_unit: f32,
    pub takes: Vec<Take>,
}

/// One file and the actions in it.
#[derive(Clone, Debug)]
pub struct Take {
    /// The file's name, for messages.
    pub name: String,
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
    /// What brains call it. A gesture and an idle have one, and a stand may.
    pub name: Option<String>,
}

impl ClipSet {
    /// The take and the frames of each action of one kind, counted from the end of what the take skips.
    pub(super) fn ranges(&self, kind: ClipKind) -> impl Iterator<Item = (usize, RangeInclusive<usize>)> {
        self.takes.iter().enumerate().flat_map(move |(index, take)| {
            let own = take.actions.iter().filter(move |action| action.kind == kind);
            own.map(move |Part { frames, .. }| (index, frames.start() - take.skip..=frames.end() - take.skip))
        })
    }

    /// The names of the same actions.
    pub(super) fn names(&self, kind: ClipKind) -> impl Iterator<Item = Option<String>> {
        let actions = self.takes.iter().flat_map(|take| &take.actions);
        actions.filter(move |action| action.kind == kind).map(|action| action.name.clone())
    }

    /// Refuses what the bake could make nothing of.
    pub(super) fn check(&self) -> Result<()> {
        for take in &self.takes {
            take.check(&self.takes[0]).map_err(|error| error.in_file(&take.name))?;
        }
        match [ClipKind::Stand, ClipKind::Walk].into_iter().find(|&kind| self.ranges(kind).next().is_none()) {
            Some(kind) => Err(Error::new(format!("the clip set has no {}", kind.name()))
                .in_file(&self.name)
                .mend("a set needs a stand and a walk; starts, stops and turns are optional")),
            None => Ok(()),
        }
    }
}

impl Take {
    fn check(&self, first: &Self) -> Result<()> {
        let tree = |take: &Self| {
            take.capture.skeleton.joints.iter().map(|j| (j.name.clone(), j.parent)).collect::<Vec<_>>()
        };
        if tree(self) != tree(first) {
            return Err(Error::new(format!("its joints differ from those of {}", first.name))
                .mend("make a set from captures of one skeleton"));
        }
        let rate = 1.0 / self.capture.frame_time;
        if !(10.0..=1000.0).contains(&rate) {
            return Err(Error::new(format!(
                "it has {rate} frames a second, and steps can be found at 10 to 1000"
            )));
        }
        let usable = self.skip..self.capture.frames();
        if usable.len() as f32 / rate > LONGEST_TAKE {
            return Err(Error::new(format!("it is longer than the limit of {LONGEST_TAKE} s")));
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
