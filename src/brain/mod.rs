//! Fuzzy brains in the FuzzyLite language (FLL).

mod engine;
mod gestures;
mod norm;
mod reader;
mod rule;
mod section;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::Path;

use engine::{Engine, Output};
use gestures::GestureTerm;
pub use table::Tabulator;
pub use vocabulary::{Decision, Senses};

use crate::error::Result;
use crate::files::read_text;

/// The most bytes in a brain file.
const SIZE_LIMIT: u64 = 256 << 10;

/// A fuzzy engine that turns a walker's senses into a decision.
#[derive(Clone, Debug)]
pub struct Brain {
    /// The text that it was read from.
    pub source: String,
    engine: Engine,
    gestures: Vec<GestureTerm>,
}

impl Brain {
    /// The name of the built-in brain.
    pub const DEFAULT: &str = "default";

    /// The built-in brain by its name, or else a brain file.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        let path = source.as_ref();
        Self::parse(&Self::text(path)?).map_err(|error| error.in_file(path))
    }

    /// What [`Brain::load`] reads.
    pub fn text(source: &Path) -> Result<String> {
        if source.as_os_str() == Self::DEFAULT {
            return Ok(include_str!("../../data/brains/default.fll").into());
        }
        read_text(source, SIZE_LIMIT)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut engine = reader::read(text, &Senses::NAMES, &Decision::NAMES)?;
        let is_gesture = |output: &&mut Output| Decision::NAMES[output.slot] == "gesture";
        engine.outputs.iter_mut().filter(is_gesture).for_each(Output::make_a_choice);
        Ok(Self { engine, gestures: GestureTerm::all_in(text)?, source: text.into() })
    }

    /// Replaces the walker's last decision with its next.
    pub fn think(&self, senses: &Senses, decision: &mut Decision) {
        self.engine.evaluate(&senses.to_array(), &mut decision.0);
    }
}
