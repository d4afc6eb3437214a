//! Making a set's clips out of the parts of its takes.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::cut::Cut;
use super::upright::Upright;
use super::{cut, cycle_limits, gesture};
use crate::anim::{Clip, ClipKind};
use crate::bake::analyse::{Footage, Performance, Posture, Retarget};
use crate::bake::builtin;
use crate::bake::source::{ClipSet, Part};
use crate::error::{Error, Result};
use crate::math::Real;
use crate::math::series::mean;

/// Walks whose speeds are within this ratio become one clip.
const SAME_SPEED: f32 = 1.12;
/// A step turns if the root does so faster than this, in radians per second.
const TURNING: f32 = 0.3;
/// The mean of fewer steps than this, counting mirror images, does not join up smoothly.
const FEW_STEPS: usize = 8;

pub struct Cutter<'a> {
    set: &'a ClipSet,
    footage: Vec<Footage>,
    /// One for each footage.
    pub performances: Vec<Performance>,
    pub retarget: Retarget,
}

/// Each action of one `kind`, after the index of its footage and its frames in that.
fn parts<'a>(
    set: &'a ClipSet,
    footage: &'a [Footage],
    kind: ClipKind,
) -> impl Iterator<Item = (usize, RangeInclusive<usize>, &'a Part)> {
    footage.iter().enumerate().flat_map(move |(index, footage)| {
        let own = set.takes[footage.take].actions.iter().filter(move |part| part.kind == kind);
        own.filter_map(move |part| Some((index, footage.locate(part)?, part)))
    })
}

impl<'a> Cutter<'a> {
    pub fn new(set: &'a ClipSet) -> Result<Self> {
        set.check()?;
        let cycles = |take: usize, _: &_| {
            set.takes[take].actions.iter().filter(|part| part.cycle).map(|part| part.frames.clone()).collect()
        };
        let footage = Footage::of(set, cycles)?;
        let walks: Vec<_> = parts(set, &footage, ClipKind::Walk)
            .map(|(index, frames, _)| footage[index].around(frames))
            .collect();
        let retarget = Retarget::measure(&footage[0].skeleton, &walks)
            .map_err(|error| error.in_file(&set.takes[0].name))?;
        let performances = footage.par_iter().map(|footage| retarget.perform(footage)).collect();
        Ok(Self { set, footage, performances, retarget })
    }

    /// The set's own, or else the built-in stand as this actor would hold it.
    pub fn stands(&self) -> Result<Vec<Cut>> {
        if self.set.has(ClipKind::Stand) {
            return self.each(ClipKind::Stand, cut::stand);
        }
        let rig = &self.retarget.rig;
        let capture = builtin::standing(rig);
        let postures = (0..capture.frames()).map(|frame| Posture::of(rig, capture.local(frame))).collect();
        let take = Performance::new(postures, rig.leg, capture.frame_time);
        Ok(vec![cut::stand(&take, &(0..=capture.frames() - 1))?])
    }

    pub fn clips(&self, stands: Vec<Cut>, upright: &Upright) -> Result<Vec<Clip>> {
        let walks = self.walks()?;
        let stands: Vec<Cut> = stands.into_iter().map(|stand| upright.stand(stand)).collect();
        // A start or a stop sets its feet down between a stand's width and a walk's.
        let spots = [0, 1].map(|side| stands[0].spots[side].mix(walks[0].spots[side], 0.5));
        let both_ways =
            |cuts: Vec<Cut>| cuts.into_iter().flat_map(|cut| [cut.mirrored(&self.retarget.twins), cut]);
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
    pub fn gestures(&self, upright: &Upright) -> Result<Vec<Clip>> {
        let named = |from: ClipKind, kind: ClipKind, cuts: Vec<Cut>| {
            parts(self.set, &self.footage, from)
                .map(|(_, _, part)| part.name.clone())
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
        let symmetric = |(index, alike): (usize, &[Vec<Cut>])| {
            let twins = &self.retarget.twins;
            let steps = alike.iter().flatten().flat_map(|step| [step.clone(), step.mirrored(twins)]);
            self.cycle(&steps.collect::<Vec<_>>(), index == 0)
        };
        let alike = walks.chunk_by(|a, b| speed(b) < speed(a) * SAME_SPEED);
        let mut cycles: Vec<Cut> = alike.enumerate().filter_map(symmetric).collect();
        // Taming may have changed their order.
        cycles.sort_by(|a, b| a.speed.total_cmp(&b.speed));
        Ok(cycles)
    }

    fn cycle(&self, steps: &[Cut], is_slowest: bool) -> Option<Cut> {
        let cycle = cut::cycle(steps)?;
        let cycle = if steps.len() < FEW_STEPS { cycle_limits::rounded(cycle) } else { cycle };
        Some(cycle_limits::tamed(cycle, &self.retarget.rig.leg, is_slowest))
    }

    /// The loop through all turning steps, with those to the right mirrored.
    fn left_turn(&self) -> Result<Option<Cut>> {
        let steps = self.each(ClipKind::Turn, cut::steps)?.into_iter().flatten();
        let turning = steps.filter(|step| step.turn_rate.magnitude() > TURNING);
        let leftwards = |step: Cut| {
            if step.turn_rate > 0.0 { step } else { step.mirrored(&self.retarget.twins) }
        };
        Ok(self.cycle(&turning.map(leftwards).collect::<Vec<_>>(), false))
    }

    /// A stand, start, walk, turn or stop that cannot be cut, with the index of its take.
    pub fn first_that_fails(&self) -> Option<(usize, Part)> {
        let mut all = ClipKind::ALL.into_iter().flat_map(|kind| parts(self.set, &self.footage, kind));
        let (index, _, part) = all.find(|(index, frames, part)| {
            let take = &self.performances[*index];
            match part.kind {
                ClipKind::Start => cut::start(take, frames).is_err(),
                ClipKind::Stop => cut::stop(take, frames).is_err(),
                ClipKind::Walk | ClipKind::Turn => cut::steps(take, frames).is_err(),
                _ => cut::stance(take, frames).is_err(),
            }
        })?;
        Some((self.footage[index].take, part.clone()))
    }

    /// Cuts every action of one kind.
    fn each<T>(
        &self,
        kind: ClipKind,
        cut: fn(&Performance, &RangeInclusive<usize>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let one = |(index, frames, part): (usize, RangeInclusive<usize>, &Part)| {
            cut(&self.performances[index], &frames).map_err(|error| {
                let (first, last) = (part.frames.start(), part.frames.end());
                Error::new(format!("no {} can be cut from frames {first}..{last}: {error}", kind.name()))
                    .in_file(&self.set.takes[self.footage[index].take].name)
                    .mend("give the action another range in the clip set")
            })
        };
        parts(self.set, &self.footage, kind).map(one).collect()
    }
}
