//! Choosing the runs, the side steps, the back steps and the turns on the spot.

use super::strides::{Found, Stride, frames_of};
use super::walks::ratio;
use crate::anim::ClipKind;
use crate::bake::extract::loops::MOST_STRIDES;
use crate::math::series::mean;

/// The ratio of speeds from one step to the next within which a run is steady.
const STEADY: f32 = 1.08;
/// The least ratio between the speeds of two runs.
const APART: f32 = 1.2;
/// How many stretches of each kind are kept.
const KEPT: usize = 4;

/// The longest stretches of each kind.
pub fn others(strides: &[Vec<Stride>]) -> Vec<Found> {
    let goes_on = |a: &Stride, b: &Stride| {
        a.other == b.other
            && a.swing.side != b.swing.side
            && (a.other != Some(ClipKind::Run) || ratio(a.speed, b.speed) < STEADY)
    };
    let all = strides.iter().enumerate();
    let mut stretches: Vec<_> =
        all.flat_map(|(footage, own)| own.chunk_by(goes_on).map(move |steps| (footage, steps))).collect();
    stretches.sort_by_key(|(_, steps)| std::cmp::Reverse(steps.len()));
    let mut chosen: Vec<(Found, f32)> = Vec::new();
    for (footage, steps) in stretches {
        let Some(kind) = steps[0].other.filter(|_| steps.len() >= 2) else { continue };
        let steps = &steps[..steps.len().min(2 * MOST_STRIDES)];
        let (speed, alike) =
            (mean(steps.iter().map(|step| step.speed)), chosen.iter().filter(|other| other.0.kind == kind));
        if alike.clone().count() < KEPT
            && (kind != ClipKind::Run || alike.clone().all(|other| ratio(other.1, speed) > APART))
        {
            chosen.push((Found { kind, footage, frames: frames_of(steps) }, speed));
        }
    }
    chosen.into_iter().map(|(found, _)| found).collect()
}
