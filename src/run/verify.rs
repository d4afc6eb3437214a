//! Checking a run against a fresh simulation of its own stage.

use super::container::Hash;
use super::source::Source;
use crate::error::{Error, Result};
use crate::frame::{Frame, Record};
use crate::sim::REVISION;

/// What was found of a run that is whole.
pub struct Verdict {
    pub hash: Hash,
    /// Why it could not be simulated again. With none it was, and every value of every frame was the same.
    pub unrepeatable: Option<String>,
}

/// Checks every frame of `run` against its stated hash and, if this version can make one, a new simulation.
pub fn verify(run: &mut Source, mut on_frame: impl FnMut()) -> Result<Verdict> {
    let reader = run.reader().ok_or_else(|| Error::new("only a run file can be verified"))?;
    let (path, revision, stated) = (reader.path.clone(), reader.revision, reader.hash);
    let mut live = if revision == REVISION {
        run.again().map_err(|error| error.to_string())
    } else {
        let version = reader.version.escape_debug();
        Err(format!(
            "version {version} recorded it with simulation revision {revision}, and this is revision {REVISION}"
        ))
    };
    run.keep_hash();
    while let Some(recorded) = run.next_frame()? {
        let simulated = live.as_mut().map_or(Ok(None), Source::next_frame)?;
        if let Some(difference) = simulated.and_then(|simulated| first_difference(recorded, simulated)) {
            let mend = "it still plays as recorded; it was altered, or made by a faulty build";
            return Err(Error::new(difference).in_file(path).mend(mend));
        }
        on_frame();
    }
    let hash = run.hash();
    match stated.filter(|&stated| stated != hash) {
        Some(stated) => {
            Err(Error::new(format!("the run states the hash {stated}, not its {hash}")).in_file(path))
        }
        None => Ok(Verdict { hash, unrepeatable: live.err() }),
    }
}

fn first_difference(recorded: &Frame, simulated: &Frame) -> Option<String> {
    let only_in = |one: &Frame, other: &Frame| one.ids().find(|&id| other.find(id).is_none());
    if !recorded.ids().eq(simulated.ids()) {
        let id = only_in(recorded, simulated).or(only_in(simulated, recorded))?;
        let frame = recorded.index;
        return Some(format!(
            "the run differs from a new simulation at frame {frame}: only one has walker {id}"
        ));
    }
    let (old, new) = recorded.records.iter().zip(&simulated.records).find(|(old, new)| old != new)?;
    let channel = old.values.iter().zip(&new.values).position(|(old, new)| old != new)?;
    Some(format!(
        "the run differs from a new simulation at frame {}, walker {}, channel {}: {} was recorded, {} \
         simulated",
        recorded.index,
        old.id,
        Record::channel_names()[channel],
        old.values[channel],
        new.values[channel],
    ))
}
