//! The built-in gait: takes authored from general gait figures, which are baked as any capture is.

mod body;
mod curve;
mod figures;
#[cfg(test)]
pub mod flaws;
mod gestures;
mod grips;
mod plan;
mod posture;
mod puppet;
mod run;
mod sitting;
mod stairs;
mod stand;
#[cfg(test)]
mod tests;
mod waits;
mod walk;
mod wander;

use std::ops::Range;
use std::sync::Arc;

use self::figures::{BRISK, NORMAL, RUNS, SLOW};
pub use self::gestures::add_builtin;
pub use self::grips::add_grips;
use self::posture::Posture;
use self::run::Run;
pub use self::sitting::add_sitting;
pub use self::stairs::add_stairs;
pub use self::walk::Stance;
use self::walk::Walk;
use super::source::{ClipSet, Part, Take};
use crate::anim::{ClipKind, Rig};
use crate::import::Capture;

/// Frames in a second.
const RATE: f32 = 120.0;

/// The steps up to a normal pace, and those down from it: each one's length in metres, and its seconds.
const STARTING: [(f32, f32); 2] = [(0.5, 0.56), (0.64, 0.57)];
const STOPPING: [(f32, f32); 3] = [(0.63, 0.55), (0.46, 0.57), (0.0, 0.58)];

/// The set `builtin`: a stand, a start, three walks, a stop and three runs.
pub fn clip_set() -> ClipSet {
    let rig = Rig::standard();
    // Every other take is a part of a whole walk. Starting and stopping leave no trace in its middle.
    let part = |name, kind, length| {
        let steps = steps(length, 20);
        let walk = Walk::new(rig.leg, &steps);
        let seconds = match kind {
            ClipKind::Start => 0.0..steps[5].at(0.6),
            ClipKind::Stop => {
                steps[steps.len() - 6].at(-0.4)..steps[steps.len() - 1].time + body::SETTLING + 0.3
            }
            _ => steps[7].at(-0.4)..steps[16].at(0.6),
        };
        take(name, kind, capture(&rig, frames(seconds).map(|time| walk.posture(time))))
    };
    let mut takes = vec![
        take("stand", ClipKind::Stand, standing(&rig)),
        part("start", ClipKind::Start, NORMAL),
        part("slow", ClipKind::Walk, SLOW),
        part("normal", ClipKind::Walk, NORMAL),
        part("brisk", ClipKind::Walk, BRISK),
        part("stop", ClipKind::Stop, NORMAL),
    ];
    takes.extend(RUNS.map(|(name, figures)| {
        let run = Run::new(rig.leg, figures);
        take(
            name,
            ClipKind::Run,
            capture(&rig, frames(0.2 * run.step..6.9 * run.step).map(|time| run.posture(time))),
        )
    }));
    let credit = "Synthetic: authored for Surefoot from general gait figures".into();
    ClipSet { name: "builtin".into(), synthetic: true, credit, takes, ..ClipSet::default() }
}

/// Standing at ease, on any `rig` with the standard tree.
pub(super) fn standing(rig: &Rig) -> Capture {
    capture(rig, frames(0.0..stand::LENGTH).map(|time| stand::posture(&rig.leg, time)))
}

/// A start, `count` steady steps of one length, and a stop.
fn steps(length: f32, count: usize) -> Vec<plan::Step> {
    plan::steps(
        &[&STARTING[..], &(0..count).map(|index| plan::steady(length, index)).collect::<Vec<_>>(), &STOPPING]
            .concat(),
    )
}

/// The time of each frame.
fn frames(seconds: Range<f32>) -> impl Iterator<Item = f32> {
    let last = ((seconds.end - seconds.start) * RATE).round() as usize;
    (0..=last).map(move |frame| seconds.start + frame as f32 / RATE)
}

fn capture(rig: &Rig, postures: impl Iterator<Item = Posture>) -> Capture {
    let poses = postures.flat_map(|posture| posture.pose(rig)).collect();
    Capture { skeleton: rig.skeleton.clone(), frame_time: 1.0 / RATE, poses }
}

/// A take that is one action from end to end.
fn take(name: &str, kind: ClipKind, capture: Capture) -> Take {
    Take {
        name: name.into(),
        animation: None,
        skip: 0,
        actions: vec![Part { kind, frames: 0..=capture.frames() - 1, cycle: false, name: None }],
        capture: Arc::new(capture),
    }
}
