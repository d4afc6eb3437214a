//! The built-in gait: takes authored from general gait figures, which are baked as any capture is.

mod body;
mod curve;
mod figures;
mod plan;
mod posture;
mod stand;
mod walk;

use std::ops::Range;
use std::sync::Arc;

use super::{ClipKind, ClipSet, Take};
use crate::capture::Capture;
use crate::rig::Rig;
use figures::{BRISK, NORMAL, SLOW};
use posture::Posture;
use walk::Walk;

/// Frames in a second.
const RATE: f32 = 120.0;

/// The steps up to a normal pace, and those down from it: each one's length in metres, and its seconds.
const STARTING: [(f32, f32); 2] = [(0.5, 0.6), (0.64, 0.57)];
const STOPPING: [(f32, f32); 3] = [(0.63, 0.55), (0.46, 0.57), (0.0, 0.58)];

/// The set `builtin`: a stand, a start, three walks and a stop.
pub fn clip_set() -> ClipSet {
    let rig = Rig::standard();
    let stand =
        take(&rig, "stand", ClipKind::Stand, 0.0..stand::LENGTH, |time| stand::posture(&rig.leg, time));
    // Every other take is a part of a whole walk. Starting and stopping leave no trace in its middle.
    let part = |name, kind, length| {
        let steps = steps(length);
        let walk = Walk::new(rig.leg, &steps);
        let seconds = match kind {
            ClipKind::Start => 0.0..steps[5].at(0.6),
            ClipKind::Stop => {
                steps[steps.len() - 6].at(-0.4)..steps[steps.len() - 1].time + body::SETTLING + 0.3
            }
            _ => steps[7].at(-0.4)..steps[14].at(0.6),
        };
        take(&rig, name, kind, seconds, |time| walk.posture(time))
    };
    let takes = vec![
        stand,
        part("start", ClipKind::Start, NORMAL),
        part("slow", ClipKind::Walk, SLOW),
        part("normal", ClipKind::Walk, NORMAL),
        part("brisk", ClipKind::Walk, BRISK),
        part("stop", ClipKind::Stop, NORMAL),
    ];
    let credit = "Synthetic: authored for Surefoot from general gait figures".into();
    ClipSet { name: "builtin".into(), synthetic: true, credit, metres_per_unit: 1.0, takes }
}

/// A start, steady steps of one length, and a stop.
fn steps(length: f32) -> Vec<plan::Step> {
    plan::steps(&[&STARTING[..], &[plan::steady(length); 18], &STOPPING].concat())
}

fn take(
    rig: &Rig,
    name: &str,
    kind: ClipKind,
    seconds: Range<f32>,
    posture: impl Fn(f32) -> Posture,
) -> Take {
    let frames = 0..=((seconds.end - seconds.start) * RATE).round() as usize;
    let poses =
        frames.clone().flat_map(|frame| posture(seconds.start + frame as f32 / RATE).pose(rig)).collect();
    let capture = Arc::new(Capture { skeleton: rig.skeleton.clone(), frame_time: 1.0 / RATE, poses });
    Take { name: name.into(), capture, skip: 0, actions: vec![(kind, frames)] }
}
