//! Checking a run against a fresh simulation of its own stage.

use super::{Hash, Hasher, Source, VERSION};
use crate::crowd::{Frame, Record};
use crate::error::{Error, Result};

/// Simulates the stage of `run` again, and returns the hash if every value of every frame is the same.
pub fn verify(run: &mut Source, mut on_frame: impl FnMut()) -> Result<Hash> {
    let reader = run.reader().ok_or_else(|| Error::new("only a run file can be verified"))?;
    let (path, version, stated) = (reader.path.clone(), reader.version.clone(), reader.hash);
    let mut live = Source::live(run.stage().clone());
    let mut hasher = Hasher::default();
    while let Some((recorded, simulated)) = run.next_frame()?.zip(live.next_frame()?) {
        if let Some(difference) = first_difference(recorded, simulated) {
            let mend = if version == VERSION {
                "it still plays as recorded; it was altered, or made by another build of this version".into()
            } else {
                let version = version.escape_debug();
                format!(
                    "it was recorded by another version, {version}, and this is {VERSION}; verify it with that"
                )
            };
            return Err(Error::new(difference).in_file(path).mend(mend));
        }
        hasher.add(recorded);
        on_frame();
    }
    let hash = hasher.hash();
    match stated.filter(|&stated| stated != hash) {
        Some(stated) => {
            Err(Error::new(format!("the run states the hash {stated}, not its {hash}")).in_file(path))
        }
        None => Ok(hash),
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
        "the run differs from a new simulation at frame {}, walker {}, channel {channel} ({}): {} was recorded, {} \
         simulated",
        recorded.index,
        old.id,
        Record::channel_name(channel),
        old.values[channel],
        new.values[channel],
    ))
}
