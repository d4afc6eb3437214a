//! Takes as the bake reads them: on the standard tree, in metres, repaired, and at 100 Hz or more.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::{cycle, repair, travel};
use crate::anim::Skeleton;
use crate::bake::source::actor::{Actor, Frames, levelled};
use crate::bake::source::{ClipSet, MAX_FRAMES, Part, Take};
use crate::error::{Error, Result};
use crate::import::Capture;
use crate::math::series::spline_weights;
use crate::math::{Quat, Transform, Vec3};

/// Frames a second. Touchdown and lift-off cannot be timed in fewer.
const LEAST_RATE: f32 = 99.0;
/// Seconds.
const WHOLE_CYCLE: f32 = 1.3;

pub struct Footage {
    /// An index into the set's takes.
    pub take: usize,
    /// The frames of the file that it repeats, if it is not the take itself.
    pub cycle: Option<RangeInclusive<usize>>,
    /// The standard tree with this take's own bones.
    pub skeleton: Skeleton,
    pub frames: Frames,
    /// Seconds between frames.
    pub dt: f32,
    /// Whether it has stairs, so that a foot may stand at any height.
    pub climbs: bool,
    skip: usize,
    /// Frames for each of the file's.
    factor: usize,
}

impl Footage {
    /// Each take of a `set`, and after it each of the cycles that `cycles` picks from it.
    ///
    /// `cycles` is given a take's index, and its frames on the standard tree from the first that is not skipped.
    pub fn of(
        set: &ClipSet,
        cycles: impl Fn(usize, &Capture) -> Vec<RangeInclusive<usize>> + Sync,
    ) -> Result<Vec<Self>> {
        let frames = |take: &Take| take.capture.frames() * upsampling(take.capture.frame_time);
        if set.takes.iter().map(frames).sum::<usize>() > MAX_FRAMES {
            let cause = format!("at 100 Hz or more, the set passes the limit of {MAX_FRAMES} frames");
            return Err(Error::new(cause).in_file(&set.name).mend("use fewer or shorter takes"));
        }
        let actor = if set.synthetic { None } else { Some(set.actor()?) };
        let of_take = |(index, take): (usize, &Take)| {
            let (skip, climbs) = (take.skip, take.actions.iter().any(|part| part.kind.climbs()));
            let capture = match &actor {
                Some(actor) if climbs => &actor.conform(&take.capture, skip),
                Some(actor) => &travelling(actor, levelled(actor.conform(&take.capture, skip))),
                None => &*take.capture,
            };
            let mut footage = vec![Self { climbs, ..Self::new(capture, index, skip) }];
            for frames in cycles(index, capture) {
                let repeated = cycle::repeated(capture, &(frames.start() - skip..=frames.end() - skip));
                footage.push(Self { cycle: Some(frames), ..Self::new(&repeated, index, skip) });
            }
            footage
        };
        Ok(set.takes.par_iter().enumerate().flat_map_iter(of_take).collect())
    }

    /// `capture` is on the standard tree.
    pub fn new(capture: &Capture, take: usize, skip: usize) -> Self {
        let factor = upsampling(capture.frame_time);
        let frames = resampled(repair::repaired(capture), 1.0 / factor as f32);
        let (skeleton, dt) = (capture.skeleton.clone(), capture.frame_time / factor as f32);
        Self { take, cycle: None, skeleton, frames, dt, climbs: false, skip, factor }
    }

    /// Where a part of its take is, if it is in this footage.
    pub fn locate(&self, part: &Part) -> Option<RangeInclusive<usize>> {
        let own = |frame: &usize| (frame - self.skip) * self.factor;
        match &self.cycle {
            None => (!part.cycle).then(|| own(part.frames.start())..=own(part.frames.end())),
            Some(cycle) => (part.cycle && *cycle == part.frames).then(|| {
                let length = cycle.clone().count() * self.factor;
                length..=(cycle::REPEATS - 1) * length
            }),
        }
    }

    /// Some `frames`, and more on either side if they are too few to show both feet flat and the way ahead.
    pub fn around(&self, frames: RangeInclusive<usize>) -> &[Vec<Transform>] {
        let more = ((WHOLE_CYCLE / self.dt) as usize).saturating_sub(frames.clone().count()) / 2;
        &self.frames[frames.start().saturating_sub(more)..self.frames.len().min(frames.end() + more + 1)]
    }

    /// The frames of the file that hold some of its own.
    pub fn in_file(&self, frames: &RangeInclusive<usize>) -> RangeInclusive<usize> {
        let whole = self.skip + frames.start() / self.factor..=self.skip + frames.end().div_ceil(self.factor);
        self.cycle.clone().unwrap_or(whole)
    }
}

/// How many frames to make of each, when they are `dt` seconds apart.
pub fn upsampling(dt: f32) -> usize {
    (LEAST_RATE * dt) as usize + 1
}

/// Frames that are `step` of these apart, along cubic curves.
pub fn resampled(frames: Frames, step: f32) -> Frames {
    if step == 1.0 {
        return frames;
    }
    let frame_at = |index: usize| {
        let weights = spline_weights(frames.len(), index as f32 * step);
        let joint = |joint: usize| {
            let parts = weights.map(|(frame, weight)| (frames[frame][joint], weight));
            // Summed as differences, which keep their precision far from the origin.
            let here = parts[0].0.position;
            Transform {
                position: here
                    + parts.iter().fold(Vec3::ZERO, |sum, (part, w)| sum + (part.position - here) * *w),
                rotation: parts
                    .iter()
                    .fold(Quat::ZERO, |sum, (part, w)| sum.plus(part.rotation, *w))
                    .normalized(),
            }
        };
        (0..frames[0].len()).map(joint).collect()
    };
    (0..=((frames.len() - 1) as f32 / step + 0.01) as usize).map(frame_at).collect()
}

/// The same `capture`, but going where its feet take it if they skate.
fn travelling(actor: &Actor, mut capture: Capture) -> Capture {
    let frames = repair::repaired(&capture);
    let travel = travel::missing(&frames, actor.leg, capture.frame_time).unwrap_or_default();
    for (pelvis, gone) in capture.poses.iter_mut().step_by(capture.skeleton.joints.len()).zip(travel) {
        pelvis.position += gone;
    }
    capture
}
