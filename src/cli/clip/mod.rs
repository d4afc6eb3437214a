//! `clip info`, `clip clean` and `clip set`.

mod clean;
mod info;
mod set;

use clap::Subcommand;

use crate::error::Result;

pub const EXAMPLES: &str = "Examples:
  surefoot clip info takes/*.bvh                  steps, slide and jumps of each
  surefoot clip clean walk.bvh -o planted.bvh     the same take with still feet
  surefoot clip set takes -o takes/set.toml       what was found, to correct";

#[derive(Subcommand)]
pub enum ClipCommand {
    /// Measure captures: their units, steps, foot slide and jumps
    Info(info::InfoArgs),
    /// Take the slide out of a capture's feet
    Clean(clean::CleanArgs),
    /// Write the actions that are found in captures as a clip set to correct
    Set(set::SetArgs),
}

pub fn clip(command: &ClipCommand) -> Result<()> {
    match command {
        ClipCommand::Info(args) => info::info(args),
        ClipCommand::Clean(args) => clean::clean(args),
        ClipCommand::Set(args) => set::set(args),
    }
}
