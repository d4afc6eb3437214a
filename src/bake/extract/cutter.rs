//! Making a set's clips out of the parts of its takes.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::cut::Cut;
use super::upright::Upright;
use super::{cut, cycle_limits, loops, sitting, standing};
use crate::anim::{Clip, ClipKind, KEYS_PER_STEP};
use crate::bake::analyse::{Footage, Performance, Pose, Posture, Retarget};
use crate::bake::builtin;
use crate::bake::source::{ClipSet, Part};
use crate::error::{Error, Result};
use crate::math::Real;
use crate::math::series::mean;

/// Walks whose speeds are within this ratio become one clip.
const SAME_SPEED: f32 = 1.12;
/// A step turns if the root does so faster than this, in radians per second.
const TURNING: f32 = 0.3;
/// Radians between a walk's limbs and their mirror images, from which it is not the same walk when mirrored.
const LOPSIDED: f32 = 0.26;
/// Metres per second.
const SLOWEST_WALK: f32 = 0.1;

pub struct Cutter<'a> {
    pub(super) set: &'a ClipSet,
    pub(super) footage: Vec<Footage>,
    /// One for each footage.
    pub performances: Vec<Performance>,
    pub retarget: Retarget,
}

/// Each action of one `kind`, after the index of its footage and its frames in that.
pub(super) fn parts<'a>(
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

    /// All of the actor's own clips, and what had to be changed in them.
    pub fn clips(&self) -> Result<(Vec<Clip>, Vec<String>)> {
        let (mut notes, twins) = (Vec::new(), &self.retarget.twins);
        let walks = self.walks(&mut notes)?;
        let usual = &walks[walks.len() / 2];
        let stands = self.stands(usual)?;
        let upright = Upright::measure(self.retarget.rig.leg, &stands[0], usual);
        let stands: Vec<Cut> = stands.into_iter().map(|stand| upright.stand(stand)).collect();

        let mirrors = self.set.mirror.unwrap_or_else(|| !self.is_lopsided(usual));
        let both_ways = |cut: Cut| mirrors.then(|| cut.mirrored(twins)).into_iter().chain([cut]);
        // A start or a stop sets its feet down between a stand's width and a walk's.
        let spots = [0, 1].map(|side| stands[0].spots[side].mix(walks[0].spots[side], 0.5));
        let transitions = |cuts: Vec<Cut>, straighten: fn(&Upright, Cut) -> Cut| {
            cuts.into_iter()
                .flat_map(both_ways)
                .map(|cut| Cut { spots, ..straighten(&upright, cut) })
                .collect()
        };
        let manoeuvres = |kind: ClipKind, way: fn(&Cut) -> f32| -> Result<(ClipKind, Vec<Cut>)> {
            let steps: Vec<Cut> = self
                .each(kind, if kind == ClipKind::Turn { loops::steps } else { loops::single_steps })?
                .into_iter()
                .flatten()
                .flat_map(both_ways)
                .collect();
            let going =
                |sign: f32| steps.iter().filter(|step| way(step) * sign > 0.0).cloned().collect::<Vec<_>>();
            Ok((kind, [-1.0, 1.0].into_iter().filter_map(|sign| loops::averaged(&going(sign))).collect()))
        };
        let turning = |step: &Cut| if step.turn_rate.magnitude() > TURNING { step.turn_rate } else { 0.0 };
        let stairs = |kind: ClipKind| -> Result<(ClipKind, Vec<Cut>)> {
            let steps: Vec<Cut> =
                self.each(kind, loops::steps)?.into_iter().flatten().flat_map(both_ways).collect();
            Ok((kind, loops::averaged(&steps).into_iter().collect()))
        };
        let cuts = [
            (ClipKind::Start, transitions(self.each(ClipKind::Start, cut::start)?, Upright::start)),
            (ClipKind::Stop, transitions(self.each(ClipKind::Stop, cut::stop)?, Upright::stop)),
            manoeuvres(ClipKind::Turn, turning)?,
            (ClipKind::Walk, walks),
            (ClipKind::Stand, stands),
            (ClipKind::Run, self.by_speed(self.each(ClipKind::Run, loops::running_steps)?, false)),
            manoeuvres(ClipKind::Pivot, turning)?,
            manoeuvres(ClipKind::Sidestep, |step| step.velocity.x)?,
            manoeuvres(ClipKind::Backstep, |step| step.velocity.z.at_most(0.0))?,
            (ClipKind::Wait, self.each(ClipKind::Wait, standing::wait)?),
            stairs(ClipKind::Upstairs)?,
            stairs(ClipKind::Downstairs)?,
        ];
        let named = |(kind, cuts): (ClipKind, Vec<Cut>)| {
            cuts.into_iter()
                .enumerate()
                .map(move |(n, cut)| cut.into_clip(format!("{} {n}", kind.name()), kind))
        };
        let sat = self.each(ClipKind::Sit, sitting::cuts)?.into_iter().enumerate();
        let sat = sat.flat_map(|(n, cuts)| {
            cuts.into_iter().map(move |(kind, cut)| cut.into_clip(format!("{} {n}", kind.name()), kind))
        });
        Ok((cuts.into_iter().flat_map(named).chain(self.gestures(&upright)?).chain(sat).collect(), notes))
    }

    /// The set's own, or else the built-in stand as this actor would hold it after a `walk`.
    fn stands(&self, walk: &Cut) -> Result<Vec<Cut>> {
        if self.set.has(ClipKind::Stand) {
            return self.each(ClipKind::Stand, standing::stand);
        }
        let rig = &self.retarget.rig;
        let capture = builtin::standing(rig);
        let postures = (0..capture.frames()).map(|frame| Posture::of(rig, capture.local(frame))).collect();
        let take = Performance::new(postures, rig.leg, capture.frame_time);
        let mut stand = standing::stand(&take, &(0..=capture.frames() - 1))?;
        let carriage =
            Pose::blend(walk.poses.iter().map(|pose| (pose.clone(), 1.0 / walk.poses.len() as f32))).upper;
        for pose in &mut stand.poses {
            pose.upper.iter_mut().zip(&carriage).for_each(|(own, &usual)| *own = usual * *own);
        }
        Ok(vec![stand])
    }

    /// The actions that have names. A stand that has one can be asked for as an idle.
    fn gestures(&self, upright: &Upright) -> Result<Vec<Clip>> {
        let named = |from: ClipKind, kind: ClipKind, cuts: Vec<Cut>| {
            parts(self.set, &self.footage, from)
                .map(|(_, _, part)| part.name.clone())
                .zip(cuts)
                .filter_map(move |(name, cut)| Some(upright.stand(cut).into_clip(name?, kind)))
        };
        let once = named(ClipKind::Gesture, ClipKind::Gesture, self.each(ClipKind::Gesture, standing::once)?);
        let looped = named(ClipKind::Idle, ClipKind::Idle, self.each(ClipKind::Idle, standing::looped)?);
        let stands = named(ClipKind::Stand, ClipKind::Idle, self.each(ClipKind::Stand, standing::stand)?);
        Ok(once.chain(looped).chain(stands).collect())
    }

    fn walks(&self, notes: &mut Vec<String>) -> Result<Vec<Cut>> {
        let takes = self.each(ClipKind::Walk, loops::steps)?;
        if takes.iter().any(|steps| mean(steps.iter().map(Cut::speed)) < SLOWEST_WALK) {
            return Err(Error::new("a walk stays in one place").in_file(&self.set.name));
        }
        if takes.iter().flatten().all(|step| step.support == takes[0][0].support) {
            notes.push("only one foot takes a whole step, so the other's is its mirror image".into());
        }
        let is_curved = mean(takes.iter().flatten().map(|step| step.turn_rate)).magnitude() > TURNING;
        if is_curved {
            notes.push("a walk is along a curve, and is straightened by its mirror image".into());
        }
        let tamed = |walk| cycle_limits::tamed(walk, &self.retarget.rig.leg, notes);
        let mut walks: Vec<Cut> = self.by_speed(takes, is_curved).into_iter().map(tamed).collect();
        // Taming may have changed their order.
        walks.sort_by(|a, b| a.speed().total_cmp(&b.speed()));
        Ok(walks)
    }

    /// One loop for each speed that some runs of steps have, slowest first. It `evens_out` left and right if it is told to.
    fn by_speed(&self, mut takes: Vec<Vec<Cut>>, evens_out: bool) -> Vec<Cut> {
        let speed = |steps: &[Cut]| {
            mean(steps.iter().map(|step| step.speed() * step.seconds()))
                / mean(steps.iter().map(Cut::seconds))
        };
        takes.sort_by(|a, b| speed(a).total_cmp(&speed(b)));
        let strung = |alike: &[Vec<Cut>]| {
            let steps = alike.concat();
            let mirrored = || steps.iter().map(|step| step.mirrored(&self.retarget.twins));
            if self.set.mirror == Some(true) || evens_out {
                return loops::averaged(&mirrored().chain(steps.clone()).collect::<Vec<_>>());
            }
            loops::strung(&steps).or_else(|| {
                loops::strung(&mirrored().zip(steps.clone()).flat_map(<[Cut; 2]>::from).collect::<Vec<_>>())
            })
        };
        takes.chunk_by(|a, b| speed(b) < speed(a) * SAME_SPEED).filter_map(strung).collect()
    }

    /// Whether the actor limps, say, or carries something in one hand.
    fn is_lopsided(&self, walk: &Cut) -> bool {
        let arms = self.retarget.rig.roles.arms;
        let apart = |[pose, later]: [&Pose; 2]| {
            let other = later.mirrored(&self.retarget.twins);
            let legs = pose
                .key
                .legs
                .iter()
                .zip(&other.key.legs)
                .flat_map(|(a, b)| [a.hip.angle_to(b.hip), a.knee - b.knee]);
            let arms = arms
                .iter()
                .flat_map(|arm| [arm.shoulder, arm.elbow])
                .map(|joint| pose.upper[joint].angle_to(other.upper[joint]));
            mean(legs.chain(arms).map(|angle| angle * angle))
        };
        mean(walk.poses.iter().zip(&walk.poses[KEYS_PER_STEP..]).map(|pair| apart(pair.into()))).sqrt()
            > LOPSIDED
    }

    /// An action with no name that cannot be cut, with the index of its take.
    pub fn first_that_fails(&self) -> Option<(usize, Part)> {
        let mut all = ClipKind::ALL.into_iter().flat_map(|kind| parts(self.set, &self.footage, kind));
        let (index, _, part) = all.find(|(index, frames, part)| {
            let take = &self.performances[*index];
            match part.kind {
                ClipKind::Start => cut::start(take, frames).is_err(),
                ClipKind::Stop => cut::stop(take, frames).is_err(),
                ClipKind::Run => loops::running_steps(take, frames).is_err(),
                ClipKind::Wait => standing::wait(take, frames).is_err(),
                ClipKind::Sit => sitting::cuts(take, frames).is_err(),
                kind if kind.stands() => standing::stance(take, frames).is_err(),
                ClipKind::Walk | ClipKind::Turn => loops::steps(take, frames).is_err(),
                _ => loops::single_steps(take, frames).is_err(),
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
