//! Deciding who is kept, and from which frame each of the others is simulated.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path as FilePath;
use std::sync::Arc;

use rayon::prelude::*;

use super::changes::{Change, Edit, Reason, heeding};
use super::clashes::{self, Clash};
use super::report::Report;
use super::{Retake, kept, paths};
use crate::error::{Error, Result};
use crate::frame::Booking;
use crate::math::{TICK_RATE, Vec3};
use crate::run::reader::Reader;
use crate::scene::Scene;
use crate::sim::{Path, REVISION, THINK_PERIOD, can_resume};
use crate::stage::{Fate, Member, Occupancy, Scenario, elsewhere, face, is_open, recast};

/// The frames that one who clashes is put back by, at each new try. None is to its start.
const EARLIER: [Option<u32>; 2] = [Some(6 * TICK_RATE), None];
/// Periods of its old path that a walker needs to carry on from.
const LEAST_KEPT: u32 = 3;
/// Metres that a new start keeps from everyone's.
const ROOM: f32 = 0.5;

/// The retake of the run in a `file` for an edited `scenario`. Those in `redo` are simulated again in any case.
pub fn plan(
    mut scenario: Scenario,
    file: &FilePath,
    redo: impl Fn(u32) -> bool + Sync,
) -> Result<(Retake, Report)> {
    let (mut old, scene, paths) = open(file)?;
    if !old.stage.script.directives.is_empty() {
        let error = Error::new("its walkers cannot be kept, since a program directed them live");
        return Err(error.in_file(file).mend("run that program on the edited scene"));
    }
    let (was, is) = (old.stage.clone(), scenario.stage.clone());
    let name = |stage: &crate::stage::Stage, member: &Member| {
        (stage.group(member).to_owned(), member.index, member.seed)
    };
    let known: BTreeMap<_, _> = was.cast.iter().map(|member| (name(&was, member), member)).collect();
    let selves: Vec<Option<&Member>> =
        is.cast.iter().map(|member| known.get(&name(&is, member)).copied()).collect();
    let mut ids = vec![None; was.cast.len()];
    selves.iter().zip(0..).for_each(|(own, id)| own.iter().for_each(|own| ids[own.id as usize] = Some(id)));

    let edit = Edit::new((&was, &scene), &scenario);
    let change = |(member, own): (&Member, &Option<&Member>)| match own {
        _ if member.hidden => None,
        None => Some((None, Reason::Added)),
        Some(_) if redo(member.id) => Some((None, Reason::Asked)),
        Some(own) => {
            let path = &paths[own.id as usize];
            let is_cut_off = if path.points.is_empty() {
                own.due > Some(scene.warm_up_ticks())
            } else {
                path.end() >= old.frames
            };
            let longer =
                (is_cut_off && is.frames() > old.frames).then(|| (path.end().checked_sub(1), Reason::Longer));
            edit.change(own, member, path).into_iter().chain(longer).min()
        }
    };
    let mut changes: Vec<Option<Change>> = is.cast.par_iter().zip(&selves).map(change).collect();
    let is_unmoved = |change: &Option<Change>| {
        change.is_none_or(|(last, reason)| last.is_some() || reason == Reason::Asked)
    };
    if selves.iter().all(Option::is_none) || was.name != is.name && !changes.iter().any(is_unmoved) {
        let cause =
            format!("nobody can be kept from this run, which is of `{}` with seed {}", was.name, was.seed);
        return Err(Error::new(cause)
            .in_file(file)
            .mend("keep a take of the same scene and seed, or record without `--keep`"));
    }
    let recast: Vec<bool> = is
        .cast
        .iter()
        .zip(&selves)
        .map(|(member, own)| !member.hidden && own.is_some_and(|own| edit.is_recast(own, member)))
        .collect();
    let cast = inherit(&edit, &selves, &changes, &paths)?;
    scenario.stage_mut().cast = cast;

    let mut earlier = EARLIER.into_iter();
    loop {
        let cuts =
            Cuts { scenario: &scenario, scene: &scene, selves: &selves, paths: &paths, recast: &recast };
        let fates = cuts.fates(&mut old, &mut changes)?;
        scenario.stage_mut().fates = fates;
        let is_simulated = scenario.stage.fates.iter().any(|&fate| fate > Fate::Recast);
        let (shared, kept) = (Arc::new(scenario.clone()), kept(&mut old, &ids, &scenario.stage, &paths)?);
        let mut found =
            if is_simulated { rayon::scope(|_| clashes::rehearse(&shared, &kept)) } else { Vec::new() };
        let late = |clash: &Clash| {
            if let Fate::Resumed(last) = shared.stage.fate(clash.id) { Some((clash.id, last)) } else { None }
        };
        let late: Vec<(u32, u32)> = found.iter().filter_map(late).collect();
        if let Some(back) = earlier.next().filter(|_| !late.is_empty()) {
            for (id, last) in late {
                changes[id as usize]
                    .iter_mut()
                    .for_each(|change| change.0 = back.and_then(|back| last.checked_sub(back)));
            }
            continue;
        }
        found.extend(clashes::of_new_bodies(&was, &selves, &shared.stage, &kept.paths));
        let report = Report::new(&was, &selves, &shared.stage, &changes, &found);
        let retake = Retake::new(old, ids, shared.stage.clone(), Some((shared, kept)));
        return Ok((retake, report));
    }
}

/// The run in a `file`, with its walkers shared among other `characters`.
pub fn plan_recast(file: &FilePath, characters: Vec<String>) -> Result<(Retake, Report)> {
    let (old, _, paths) = open(file)?;
    let mut warnings = Vec::new();
    let mut stage = recast(&old.stage, characters, &mut warnings)?;
    stage.seconds =
        if old.frames < stage.frames() { old.frames.max(3) as f32 / TICK_RATE as f32 } else { stage.seconds };
    let selves: Vec<_> = old.stage.cast.iter().map(Some).collect();
    let found = clashes::of_new_bodies(&old.stage, &selves, &stage, &paths);
    let mut report = Report::new(&old.stage, &selves, &stage, &[], &found);
    report.warnings.append(&mut warnings);
    let ids = (0..selves.len() as u32).map(Some).collect();
    Ok((Retake::new(old, ids, Arc::new(stage), None), report))
}

fn open(file: &FilePath) -> Result<(Reader, Scene, Vec<Path>)> {
    let mut old = Reader::open(file)?;
    if old.revision != REVISION {
        let cause = format!(
            "its walkers can be neither kept nor recast, since it is of simulation revision {}, and this is revision {REVISION}",
            old.revision
        );
        return Err(Error::new(cause).in_file(file).mend("record the scene again with this version"));
    }
    let scene = Scenario::scene_of(&old.stage)
        .map_err(|error| Error::new(format!("its scene cannot be read: {error}")).in_file(file))?;
    let paths = paths(&mut old, scene.warm_up_ticks())?;
    Ok((old, scene, paths))
}

/// The cast, with the starts and paces that they had wherever those still hold. Others make room for them.
fn inherit(
    edit: &Edit,
    selves: &[Option<&Member>],
    changes: &[Option<Change>],
    paths: &[Path],
) -> Result<Vec<Member>> {
    let (scenario, mut taken, mut newcomers) = (edit.new, Occupancy::default(), Vec::new());
    let (mut cast, at) =
        (scenario.stage.cast.clone(), |member: &Member| member.start.position.at_height(member.storey));
    for ((member, own), change) in cast.iter_mut().zip(selves).zip(changes) {
        let is_shut_out = |own: &Member| match change {
            Some((None, Reason::Obstacle | Reason::Ground)) => !is_open(&scenario.stage, at(own)),
            _ => matches!(change, Some((None, Reason::Seat))),
        };
        let Some(own) = own.filter(|own| edit.starts_alike(own, member) && !is_shut_out(own)) else {
            newcomers.push(member.id as usize);
            continue;
        };
        (member.start, member.storey, member.due) = (own.start, own.storey, own.due);
        member.pace = if edit.of_settings(own, member).is_none() { own.pace } else { member.pace };
        if matches!(change, Some((None, Reason::Route))) && !scenario.group(member).layout.is_exact() {
            member.start = face(scenario, member, at(own))?;
        }
        if member.due.is_none() && !member.hidden {
            taken.take(
                paths[own.id as usize]
                    .at(0.0)
                    .filter(|_| change.is_none())
                    .map_or(at(own), |(point, _)| point.body()),
                own.id,
            );
        }
    }
    for id in newcomers {
        let (member, is_free) = (&mut cast[id], |at: Vec3| taken.within(at, ROOM).is_none());
        if member.due.is_none() {
            if let Some(at) = (!is_free(at(member))).then(|| elsewhere(scenario, member, is_free)).flatten() {
                (member.start, member.storey) = (face(scenario, member, at)?, at.y);
            }
            taken.take(at(member), member.id);
        }
    }
    Ok(cast)
}

struct Cuts<'a> {
    scenario: &'a Scenario,
    /// The old one.
    scene: &'a Scene,
    /// These two are by new id, and the paths by old.
    selves: &'a [Option<&'a Member>],
    recast: &'a [bool],
    paths: &'a [Path],
}

impl Cuts<'_> {
    /// Each party is cut as one, at the latest frame that all its `changes` allow and that all can carry on from.
    fn fates(&self, old: &mut Reader, changes: &mut [Option<Change>]) -> Result<Vec<Fate>> {
        let stage = &self.scenario.stage;
        let mut fates: Vec<Fate> =
            self.recast.iter().map(|&is_recast| if is_recast { Fate::Recast } else { Fate::Kept }).collect();
        let mut waiting = BTreeSet::new();
        for party in stage.cast.chunk_by(|one, next| one.party == next.party) {
            let ids: Vec<usize> =
                party.iter().filter(|member| !member.hidden).map(|member| member.id as usize).collect();
            let Some((last, _)) = ids.iter().filter_map(|&id| changes[id]).min() else { continue };
            if last.is_none_or(|last| last + 1 < stage.frames()) {
                for &id in &ids {
                    (fates[id], changes[id]) = (Fate::New, changes[id].or(Some((last, Reason::Party))));
                }
                waiting.extend(
                    last.filter(|_| ids.iter().all(|&id| !self.recast[id]))
                        .and_then(|last| self.latest(&ids, last))
                        .map(|last| (last, ids)),
                );
            }
        }
        // From the latest back, so that each chunk is read once.
        while let Some((last, ids)) = waiting.pop_last() {
            let mut is_steady = true;
            for own in ids.iter().filter_map(|&id| self.selves[id]) {
                is_steady = is_steady
                    && old.record(last, own.id)?.is_some_and(|record| can_resume(&old.stage, &record));
            }
            if is_steady {
                ids.iter().for_each(|&id| fates[id] = Fate::Resumed(last));
            } else {
                waiting.extend(self.latest(&ids, last - 1).map(|last| (last, ids)));
            }
        }
        Ok(fates)
    }

    /// The latest period, up to a `last` frame, that the paths of some walkers allow.
    fn latest(&self, ids: &[usize], last: u32) -> Option<u32> {
        let selves: Vec<&Member> = ids.iter().map(|&id| self.selves[id]).collect::<Option<_>>()?;
        let events = self
            .scene
            .events
            .iter()
            .filter(|event| event.at.is_finite() && event.is_for(&self.scene.groups[selves[0].group]));
        let busy: Vec<_> = events
            .flat_map(|event| selves.iter().filter_map(|own| heeding(event, &self.paths[own.id as usize])))
            .collect();
        let allows = |own: &Member, frame: u32| {
            let path = &self.paths[own.id as usize];
            let progress =
                |frame: u32| path.progress.iter().rfind(|&&(since, _)| since <= frame).map(|(_, own)| own);
            frame >= path.first + LEAST_KEPT * THINK_PERIOD
                && frame < path.end()
                && progress(frame).is_some_and(|own| matches!(own.booking, Booking::None | Booking::Seated))
                && progress(frame) == progress(frame + THINK_PERIOD)
        };
        let frames = self.paths[selves[0].id as usize].frames().map(|(frame, _)| frame);
        frames.rev().find(|&frame| {
            frame <= last
                && !busy.iter().any(|frames| frames.contains(&frame))
                && selves.iter().all(|own| allows(own, frame))
        })
    }
}
