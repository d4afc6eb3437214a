//! A set out of captures that come with no manifest.

use crate::bake::source::actor::Known;
use std::path::{Path, PathBuf};

use crate::bake::extract::find_actions;
use crate::bake::source::{ClipSet, MAX_FRAMES, Take, file_name};
use crate::error::{Error, Result};
use crate::import::{files_in, read_file};
use crate::math::Real;

/// Seconds. A shorter take holds neither a stand nor a cycle.
const SHORTEST: f32 = 0.55;
/// How much the bones of one actor may differ between files, as a share of their length in all.
const SAME_ACTOR: f32 = 0.02;

pub struct Found {
    pub set: ClipSet,
    /// The names of that actor's takes which have nothing of use in them, or nothing as good as another's.
    pub unused: Vec<String>,
}

/// The actions in some captures, or folders of them. Of several actors, the one with the most motion is taken.
pub fn read(paths: &[PathBuf]) -> Result<Found> {
    let (takes, mut warnings) = read_takes(paths)?;
    let mut actors: Vec<Vec<Take>> = Vec::new();
    for take in takes.into_iter().filter(|take| take.seconds() >= SHORTEST) {
        match actors.iter_mut().find(|takes| is_same_actor(&takes[0], &take)) {
            Some(takes) => takes.push(take),
            None => actors.push(vec![take]),
        }
    }
    let seconds = |takes: &[Take]| takes.iter().map(Take::seconds).sum::<f32>();
    actors.sort_by(|a, b| seconds(b).total_cmp(&seconds(a)));

    let name =
        paths[0].canonicalize().ok().and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
    let mut refusal = None;
    for (index, takes) in actors.iter().enumerate() {
        let name = name.clone().unwrap_or_else(|| "captures".into());
        let mut set = ClipSet {
            name,
            takes: takes.clone(),
            known: Known { keeps_extras: true, ..Known::default() },
            ..ClipSet::default()
        };
        if let Err(error) = find_actions(&mut set) {
            refusal.get_or_insert(error);
            continue;
        }
        let others = actors.iter().enumerate().filter(|other| other.0 != index).flat_map(|other| other.1);
        let others: Vec<String> = others.map(|take| file_name(Path::new(&take.name))).collect();
        if !others.is_empty() {
            let (own, others) = (&set.takes[0].name, others.join(", "));
            warnings.push(format!("a set has one actor, that of {own}, so these are left out: {others}"));
        }
        let is_used = |take: &Take| set.takes.iter().any(|used| used.label() == take.label());
        let unused = takes.iter().filter(|take| !is_used(take)).map(Take::label).collect();
        return Ok(Found { set: ClipSet { warnings, ..set }, unused });
    }
    let too_short = || Error::new(format!("no walk was found: a cycle takes longer than {SHORTEST} s"));
    Err(refusal.unwrap_or_else(too_short).in_file(&paths[0]))
}

/// A file that is named has to be sound. One in a folder may be left out with a warning, if another is.
fn read_takes(paths: &[PathBuf]) -> Result<(Vec<Take>, Vec<String>)> {
    let (mut takes, mut warnings, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        for file in if path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
            let read = read_file(&file, None).and_then(|recordings| {
                recordings.into_iter().try_for_each(|mut recording| {
                    warnings.append(&mut recording.warnings);
                    let take = Take::new(file.to_string_lossy().into(), recording);
                    if take.seconds() >= SHORTEST {
                        take.check(&take)?;
                    }
                    takes.push(take);
                    Ok(())
                })
            });
            match read {
                Err(error) if path.is_dir() => faults.push(error),
                read => read?,
            }
            if takes.iter().map(|take: &Take| take.capture.frames()).sum::<usize>() > MAX_FRAMES {
                let error = Error::new(format!("the captures pass the limit of {MAX_FRAMES} frames"));
                return Err(error.in_file(path).mend("name fewer files"));
            }
        }
    }
    if takes.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    warnings.extend(faults.iter().map(|fault| format!("left out {fault}")));
    Ok((takes, warnings))
}

fn is_same_actor(one: &Take, other: &Take) -> bool {
    let [a, b] = [one, other].map(|take| take.capture.local(take.skip));
    // Whatever carries the body about is no bone.
    let is_bone = |&joint: &usize| {
        [one, other].iter().all(|take| {
            let [first, middle] =
                [take.skip, take.capture.frames() / 2].map(|at| take.capture.local(at)[joint].position);
            joint > 0 && (first - middle).length() < 0.001 * first.length()
        })
    };
    let bones = || (0..a.len()).filter(is_bone).map(|joint| [a, b].map(|pose| pose[joint].position.length()));
    one.has_tree_of(other)
        && bones().map(|[a, b]| (a - b).magnitude()).sum::<f32>()
            <= SAME_ACTOR * bones().map(|[a, _]| a).sum::<f32>()
}
