//! `brain eval`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::console;
use crate::brain::{Brain, Tabulator};
use crate::error::Result;
use crate::files::{read_text, read_text_from};

/// The most bytes in a table.
const TABLE_LIMIT: u64 = 64 << 20;

pub const EXAMPLES: &str = "Examples:
  surefoot brain eval brain.fll --input senses.fld    its outputs for each row of senses";

#[derive(Subcommand)]
pub enum BrainCommand {
    /// Print the outputs for each row of a table of inputs
    #[command(after_help = EXAMPLES)]
    Eval {
        /// Any engine in the FuzzyLite language, or the name of a built-in brain
        #[arg(value_name = "F.fll")]
        brain: PathBuf,
        /// The table, with a column for each input [default: standard input]
        #[arg(long, value_name = "F.fld")]
        input: Option<PathBuf>,
    },
}

pub fn brain(BrainCommand::Eval { brain, input }: &BrainCommand) -> Result<()> {
    let text = Brain::text(brain)?;
    let tabulator = Tabulator::parse(&text).map_err(|error| error.in_file(brain))?;
    if let Some(fault) = tabulator.fault_as_brain() {
        console::note(format_args!("warning: walkers could not use this brain: {}", fault.in_file(brain)));
    }
    let file = input.as_deref().filter(|path| path.as_os_str() != "-");
    let name = file.unwrap_or(Path::new("standard input"));
    if file.is_none() && io::stdin().is_terminal() {
        console::note("Type a row of inputs on each line, and then end the input.");
    }
    let table = match file {
        Some(path) => read_text(path, TABLE_LIMIT)?,
        None => read_text_from(io::stdin(), name, TABLE_LIMIT)?,
    };
    let values = tabulator.read(&table).map_err(|error| error.in_file(name))?;
    console::print(|out| tabulator.write(&values, out))
}
