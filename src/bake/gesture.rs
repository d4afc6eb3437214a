//! The clips that a brain asks for by name.

use std::ops::RangeInclusive;

use super::cut::{self, Cut, GESTURE_CADENCE};
use super::performance::Performance;
use super::strip::Pose;
use super::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, builtin};
use crate::error::{Error, Result};
use crate::rig::Rig;

/// Seconds. Fading in and out would leave nothing of a shorter one.
const SHORTEST: f32 = 0.8;

impl ActionSet {
    /// The clips that can be asked for by name, with their indices.
    pub fn gestures(&self) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.clips_of(ClipKind::Gesture).chain(self.clips_of(ClipKind::Idle))
    }
}

/// Adds each built-in gesture whose name the set does not use.
pub fn add_builtin(rig: &Rig, clips: &mut Vec<Clip>) {
    let stand = clips.iter().find(|clip| clip.kind == ClipKind::Stand).expect("the bake requires a stand");
    let is_missing = |new: &Clip| clips.iter().all(|own| !own.name.eq_ignore_ascii_case(&new.name));
    let missing: Vec<Clip> = builtin::gestures(rig, stand).filter(is_missing).collect();
    clips.extend(missing);
}

/// All of `frames`, once through.
pub fn once(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let (root, spots) = cut::stance(take, frames)?;
    let length = (frames.end() - frames.start()) as f32;
    if length * take.dt < SHORTEST {
        return Err(Error::new(format!("it is shorter than {SHORTEST} s")));
    }
    let last = (length * take.dt * GESTURE_CADENCE * KEYS_PER_STEP as f32 + 0.5) as usize;
    let pose_at = |key: usize| {
        let mut pose = take.pose(*frames.start() as f32 + length * key as f32 / last as f32, root);
        pose.key.cadence = GESTURE_CADENCE;
        pose
    };
    Ok(Cut::standing((0..=last).map(pose_at).collect(), spots))
}

/// The same, bent evenly until it ends where it begins.
pub fn looped(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let Cut { poses, spots, .. } = once(take, frames)?;
    let last = poses.len() - 1;
    let bend = |key: usize| {
        let late = key as f32 / last as f32 - 0.5;
        Pose::blend([(key, 1.0), (0, late), (last, -late)].map(|(key, weight)| (poses[key].clone(), weight)))
    };
    Ok(Cut::standing((0..last).chain([0]).map(bend).collect(), spots))
}
