//! What goes into the bake.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::ClipKind;
use crate::capture::Capture;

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
    /// Each action lies somewhere within its range of the file's frames; the bake cuts it at steps.
    pub actions: Vec<(ClipKind, RangeInclusive<usize>)>,
}
