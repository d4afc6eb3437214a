//! Finding the actions in captures that come with no manifest.
//!
//! Steps can only be found on a rig that was measured in a walk, so the likely walks are first picked out by
//! how the pelvis travels. Each step is then judged, and actions are made of those that are plain walking.

mod fault;
mod others;
mod stands;
mod strides;
#[cfg(test)]
mod tests;
mod walks;

use std::ops::RangeInclusive;

use rayon::prelude::*;

use self::fault::{Fault, Rejection, no_walk};
use self::strides::{Found, SPEEDS, Stride, frames_of};
use super::cutter::Cutter;
use crate::anim::{ClipKind, Roles};
use crate::bake::analyse::{Footage, Performance, Retarget, cycle};
use crate::bake::source::actor::facing;
use crate::bake::source::{ClipSet, Part};
use crate::error::Result;
use crate::math::series::mean;
use crate::math::{Real, Transform};

/// Seconds of a take that are judged at a time as a likely walk: about two steps.
const GLANCE: f32 = 1.1;
/// Gives the takes of a `set` their actions, and drops those that have none.
pub fn find_actions(set: &mut ClipSet) -> Result<()> {
    let cycles = |take: usize, capture: &_| {
        let skip = set.takes[take].skip;
        cycle::find(capture).map(|last| skip..=skip + last).into_iter().collect()
    };
    let footage = Footage::of(set, cycles)?;
    let reject = |footage: &Footage, frames: RangeInclusive<usize>, fault: Fault| {
        let (file, frames) = (set.takes[footage.take].name.as_str(), footage.in_file(&frames));
        footage.cycle.is_none().then_some(Rejection { fault, file, frames })
    };
    let all_glances =
        || footage.iter().flat_map(|footage| glances(footage).map(move |glance| (footage, glance)));
    let likely = all_glances().filter(|(_, (_, fault))| fault.is_none());
    let likely: Vec<_> = likely.map(|(footage, (frames, _))| &footage.frames[frames]).collect();
    if likely.is_empty() {
        return Err(no_walk(
            &all_glances()
                .filter_map(|(footage, (frames, fault))| reject(footage, frames, fault?))
                .collect::<Vec<_>>(),
        ));
    }
    let retarget = Retarget::measure(&footage[0].skeleton, &likely)?;
    let takes: Vec<Performance> = footage.par_iter().map(|footage| retarget.perform(footage)).collect();
    let mut strides: Vec<Vec<Stride>> =
        takes.iter().map(|take| strides::judge(take, &retarget.rig)).collect();
    // A cycle follows its take. It is needed if that is too short to walk in, and then only if it is all of the
    // take, as a loop is, or if there is nothing better.
    let has_walk: Vec<bool> = strides.iter().map(|strides| walks::has_walk(strides)).collect();
    let any_walks = footage.iter().zip(&has_walk).any(|(footage, &walks)| walks && footage.cycle.is_none());
    for (index, footage) in footage.iter().enumerate() {
        let is_loop =
            |cycle: &RangeInclusive<usize>| cycle.end() + 3 >= set.takes[footage.take].capture.frames();
        if footage.cycle.as_ref().is_some_and(|cycle| has_walk[index - 1] || any_walks && !is_loop(cycle)) {
            strides[index].clear();
        }
    }

    let (walks, speed) = walks::walks(&strides);
    if walks.is_empty() {
        let rejections = footage.iter().zip(&strides).flat_map(|(footage, strides)| {
            let judged =
                strides.iter().map(|stride| (frames_of(&[*stride]), stride.fault.unwrap_or(Fault::Unsteady)));
            let none = strides.is_empty().then(|| (0..=footage.frames.len() - 1, Fault::NoSteps));
            judged.chain(none).filter_map(|(frames, fault)| reject(footage, frames, fault))
        });
        return Err(no_walk(&rejections.collect::<Vec<_>>()));
    }
    let whole = |found: &Found| footage[found.footage].cycle.is_none() || found.kind == ClipKind::Run;
    let others = [
        stands::stands(&takes, &retarget.rig),
        stands::starts(&takes, &strides),
        stands::stops(&takes, &strides),
        walks::turns(&strides, speed),
        others::others(&strides),
        stands::waits(&takes, &retarget.rig),
    ];
    for found in walks.into_iter().chain(others.into_iter().flatten().filter(whole)) {
        let footage = &footage[found.footage];
        let frames = footage.in_file(&found.frames);
        let part = Part { kind: found.kind, frames, cycle: footage.cycle.is_some(), name: None };
        let actions = &mut set.takes[footage.take].actions;
        if !actions.contains(&part) {
            actions.push(part);
        }
    }
    set.takes.iter_mut().for_each(|take| take.actions.sort_by_key(|part| *part.frames.start()));
    keep_what_cuts(set)
}

/// The bake measures the rig anew from the walks that were chosen, which can tip a doubtful step.
fn keep_what_cuts(set: &mut ClipSet) -> Result<()> {
    loop {
        set.takes.retain(|take| !take.actions.is_empty());
        if !set.has(ClipKind::Walk) {
            return Err(no_walk(&[]));
        }
        let Some((take, part)) = Cutter::new(set)?.first_that_fails() else { return Ok(()) };
        set.takes[take].actions.retain(|own| *own != part);
    }
}

/// Stretches of `footage`, and why each is not of someone upright who goes where the hips face, at the speed of a walk.
fn glances(footage: &Footage) -> impl Iterator<Item = (RangeInclusive<usize>, Option<Fault>)> {
    let (roles, length) = (Roles::named(&footage.skeleton), (GLANCE / footage.dt) as usize);
    footage.frames.chunks_exact(length).enumerate().map(move |(index, frames)| {
        let at = |joint: usize| frames[0][joint].position;
        let leg = roles.legs[0];
        let leg = (at(leg.hip) - at(leg.knee)).length() + (at(leg.knee) - at(leg.ankle)).length();
        let travel = (frames[frames.len() - 1][0].position - at(0)).flat();
        let is_upright = |frame: &Vec<Transform>| {
            let rise = |joint: usize, below: usize| (frame[joint].position - frame[below].position).y / leg;
            let [left, right] = roles.legs.map(|leg| rise(leg.hip, leg.ankle));
            left.at_least(right) > 0.7 && rise(roles.head, 0) > 0.3
        };
        let speed = travel.length() / (GLANCE * leg);
        let checks = [
            (Fault::Still, speed >= *SPEEDS.start()),
            (Fault::Fast, speed <= *SPEEDS.end()),
            (Fault::Low, frames.iter().all(is_upright)),
            (
                Fault::Aside,
                mean(frames.iter().map(|frame| facing(frame))).flat().dot(travel.normalized()) > 0.8,
            ),
        ];
        (index * length..=(index + 1) * length - 1, Fault::first(checks))
    })
}
