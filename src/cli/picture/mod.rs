//! `view`, and the commands that draw to files.

mod render;
mod strip;

use std::path::Path;

pub use self::render::{RenderArgs, render};
pub use self::strip::{StripArgs, strip};
use super::source::SourceArgs;
use super::{console, stats};
use crate::error::{Error, Result};
use crate::run::Source;
use crate::viewer;
use crate::viewer::{Recipe, Shown};

/// The window, or an error.
pub fn view(args: &SourceArgs) -> Result<()> {
    match show(args)? {
        Shown::Closed => Ok(()),
        Shown::Impossible(error, _) => Err(error),
    }
}

/// The window, or the statistics where there can be none.
pub fn view_or_measure(args: &SourceArgs) -> Result<()> {
    let Shown::Impossible(error, source) = show(args)? else { return Ok(()) };
    console::note(format_args!("No window: {error}\nHere are the statistics instead."));
    stats::print_table(args, *source)
}

fn show(args: &SourceArgs) -> Result<Shown> {
    viewer::show(
        Recipe { source: args.source.clone(), overrides: args.overrides(), keep: None },
        args.prepare()?,
    )
}

fn is(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) && !path.is_dir()
}

/// The error for a walker who is not present `when` it is wanted.
fn absent(source: &mut Source, id: u32, when: &str) -> Error {
    let error = Error::new(format!("walker {id} is not present in {when}"));
    let lifetimes = source.lifetimes([0, u32::MAX]).unwrap_or_default();
    match lifetimes.iter().find(|life| life.id == id).map(|life| life.frames) {
        Some([first, last]) => error.mend(format!("it is there in frames {first}..{last}")),
        None => error.mend("it is hidden, or the run ends before it enters"),
    }
}
