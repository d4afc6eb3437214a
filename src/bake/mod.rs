//! From captures to the actions that walkers play.
//!
//! Each take is repaired, put on the standard form of its rig, levelled, searched for steps and given
//! planted feet. The actions are then cut from it at steps, and mirrored.

mod action;
pub mod builtin;
mod cut;
mod gesture;
mod leg_fit;
mod performance;
mod repair;
mod retarget;
pub mod sets;
mod steps;
mod strip;
mod take;
#[cfg(test)]
mod tests;
mod upright;

use std::ops::RangeInclusive;

pub use action::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, Key, LIFT_OFF};
use cut::Cut;
use performance::Performance;
use rayon::prelude::*;
use retarget::Retarget;
pub use take::{ClipSet, Part, Take};
use upright::Upright;

use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Real, Transform};

/// Walks whose speeds are within this ratio become one clip.
const SAME_SPEED: f32 = 1.12;
/// A step turns if the root does so faster than this, in radians per second.
const TURNING: f32 = 0.3;

/// Turns captures into actions.
pub fn bake(set: &ClipSet) -> Result<ActionSet> {
    set.check()?;
    let frames: Vec<Vec<Vec<Transform>>> = set
        .takes
        .par_iter()
        .map(|take| repair::repaired(&take.capture, take.skip, set.metres_per_unit))
        .collect();
    let walks: Vec<&[Vec<Transform>]> =
        set.ranges(ClipKind::Walk).map(|(take, range)| &frames[take][range]).collect();
    let retarget = Retarget::measure(&set.takes[0].capture.skeleton, set.metres_per_unit, &walks)
        .map_err(|error| error.in_file(&set.takes[0].name))?;
    let perform = |(take, frames): (&Take, &Vec<Vec<Transform>>)| {
        let postures = frames.iter().map(|frame| retarget.posture(frame)).collect();
        Performance::new(postures, retarget.rig.leg, take.capture.frame_time)
    };
    let performances = set.takes.par_iter().zip(&frames).map(perform).collect();
    let cutter = Cutter { set, performances, twins: &retarget.twins };
    let stands = cutter.each(ClipKind::Stand, cut::stand)?;
    let upright = Upright::measure(retarget.rig.leg, &stands[0]);
    let mut clips = [cutter.clips(stands, &upright)?, cutter.gestures(&upright)?].concat();
    gesture::add_builtin(&retarget.rig, &mut clips);
    let ClipSet { name, synthetic, credit, .. } = set.clone();
    Ok(ActionSet { name, synthetic, credit, rig: retarget.rig, figure: None, clips })
}

struct Cutter<'a> {
    set: &'a ClipSet,
    performances: Vec<Performance>,
    twins: &'a [usize],
}

impl Cutter<'_> {
    fn clips(&self, stands: Vec<Cut>, upright: &Upright) -> Result<Vec<Clip>> {
        let walks = self.walks()?;
        let stands: Vec<Cut> = stands.into_iter().map(|stand| upright.stand(stand)).collect();
        // A start or a stop sets its feet down between a stand's width and a walk's.
        let spots = [0, 1].map(|side| stands[0].spots[side].mix(walks[0].spots[side], 0.5));
        let both_ways = |cuts: Vec<Cut>| cuts.into_iter().flat_map(|cut| [cut.mirrored(self.twins), cut]);
        let transitions = |cuts, straighten: fn(&Upright, Cut) -> Cut| {
            both_ways(cuts).map(|cut| Cut { spots, ..straighten(upright, cut) }).collect()
        };
        let cuts: [(ClipKind, Vec<Cut>); 5] = [
            (ClipKind::Start, transitions(self.each(ClipKind::Start, cut::start)?, Upright::start)),
            (ClipKind::Stop, transitions(self.each(ClipKind::Stop, cut::stop)?, Upright::stop)),
            (ClipKind::Turn, both_ways(self.left_turn()?.into_iter().collect()).collect()),
            (ClipKind::Walk, walks),
            (ClipKind::Stand, stands),
        ];
        let named = |(kind, cuts): (ClipKind, Vec<Cut>)| {
            cuts.into_iter()
                .enumerate()
                .map(move |(n, cut)| cut.into_clip(format!("{} {n}", kind.name()), kind))
        };
        Ok(cuts.into_iter().flat_map(named).collect())
    }

    /// The actions that have names. A stand that has one can be asked for as an idle.
    fn gestures(&self, upright: &Upright) -> Result<Vec<Clip>> {
        let named = |from: ClipKind, kind: ClipKind, cuts: Vec<Cut>| {
            self.set
                .names(from)
                .zip(cuts)
                .filter_map(move |(name, cut)| Some(upright.stand(cut).into_clip(name?, kind)))
        };
        let once = named(ClipKind::Gesture, ClipKind::Gesture, self.each(ClipKind::Gesture, gesture::once)?);
        let looped = named(ClipKind::Idle, ClipKind::Idle, self.each(ClipKind::Idle, gesture::looped)?);
        let stands = named(ClipKind::Stand, ClipKind::Idle, self.each(ClipKind::Stand, cut::stand)?);
        Ok(once.chain(looped).chain(stands).collect())
    }

    /// One loop for each speed, slowest first.
    fn walks(&self) -> Result<Vec<Cut>> {
        let speed = |steps: &[Cut]| mean(steps.iter().map(|step| step.speed));
        let mut walks = self.each(ClipKind::Walk, cut::steps)?;
        walks.sort_by(|a, b| speed(a).total_cmp(&speed(b)));
        if speed(&walks[0]) < 0.1 {
            return Err(Error::new("a walk stays in one place").in_file(&self.set.name));
        }
        let symmetric = |alike: &[Vec<Cut>]| {
            let steps = alike.iter().flatten().flat_map(|step| [step.clone(), step.mirrored(self.twins)]);
            cut::cycle(&steps.collect::<Vec<_>>())
        };
        Ok(walks.chunk_by(|a, b| speed(b) < speed(a) * SAME_SPEED).filter_map(symmetric).collect())
    }

    /// The loop through all turning steps, with those to the right mirrored.
    fn left_turn(&self) -> Result<Option<Cut>> {
        let steps = self.each(ClipKind::Turn, cut::steps)?.into_iter().flatten();
        let turning = steps.filter(|step| step.turn_rate.magnitude() > TURNING);
        let leftwards = |step: Cut| {
            if step.turn_rate > 0.0 { step } else { step.mirrored(self.twins) }
        };
        Ok(cut::cycle(&turning.map(leftwards).collect::<Vec<_>>()))
    }

    /// Cuts every action of one kind.
    fn each<T>(
        &self,
        kind: ClipKind,
        cut: fn(&Performance, &RangeInclusive<usize>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let one = |(take, range): (usize, RangeInclusive<usize>)| {
            cut(&self.performances[take], &range).map_err(|error| {
                let Take { name, skip, .. } = &self.set.takes[take];
                let (first, last) = (range.start() + skip, range.end() + skip);
                Error::new(format!("no {} can be cut from frames {first}..{last}: {error}", kind.name()))
                    .in_file(name)
                    .mend("give the action another range in the clip set")
            })
        };
        self.set.ranges(kind).map(one).collect()
    }
}
