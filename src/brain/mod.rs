//! Fuzzy brains in the FuzzyLite language (FLL).

mod engine;
mod explain;
mod gestures;
mod norm;
mod output;
mod reader;
mod rule;
mod section;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::Path;

use self::engine::Engine;
pub use self::explain::{Outline, Reasoning};
use self::gestures::GestureTerm;
use self::output::Output;
use self::section::keyword;
pub use self::table::Tabulator;
pub use self::vocabulary::{Decision, Senses};
use crate::error::Result;
use crate::files::read_text;
use crate::math::{Lanes, Real};

/// The most bytes in a brain file.
const SIZE_LIMIT: u64 = 256 << 10;
const BUILT_IN: [(&str, &str); 2] = [
    (Brain::DEFAULT, include_str!("../../data/brains/default.fll")),
    ("ripple", include_str!("../../data/brains/ripple.fll")),
];

/// A fuzzy engine that turns a walker's senses into a decision.
#[derive(Clone, Debug)]
pub struct Brain {
    /// The text that it was read from.
    pub source: String,
    engine: Engine,
    gestures: Vec<GestureTerm>,
}

impl Brain {
    /// The name of the brain that walkers have unless they are given another.
    pub const DEFAULT: &str = "default";

    /// A built-in brain by its name, or else a brain file.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        let path = source.as_ref();
        Self::parse(&Self::text(path)?).map_err(|error| error.in_file(path))
    }

    /// What [`Brain::load`] reads.
    pub fn text(source: &Path) -> Result<String> {
        let built_in = BUILT_IN.iter().find(|(name, _)| source.as_os_str() == *name);
        built_in.map_or_else(|| read_text(source, SIZE_LIMIT), |&(_, text)| Ok(text.into()))
    }

    pub fn is_built_in(name: &str) -> bool {
        BUILT_IN.iter().any(|(known, _)| name == *known)
    }

    pub fn makes_sound(&self) -> bool {
        self.engine.outputs.iter().any(|output| Decision::NAMES[output.slot] == "sound")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut engine = reader::read(text, &Senses::NAMES, &Decision::NAMES)?;
        let is_gesture = |output: &&mut Output| Decision::NAMES[output.slot] == "gesture";
        engine.outputs.iter_mut().filter(is_gesture).for_each(Output::make_a_choice);
        Ok(Self { engine, gestures: GestureTerm::all_in(text)?, source: text.into() })
    }

    /// Replaces the walker's last decision with its next.
    pub fn think(&self, senses: &Senses, decision: &mut Decision) {
        self.think_for(senses, &mut decision.0);
    }

    /// The same for a pack of walkers.
    #[inline(always)]
    pub fn think_for<R: Real>(&self, senses: &Senses<R>, decisions: &mut [R; Decision::NAMES.len()]) {
        self.engine.evaluate(senses.numbers(), decisions);
    }
}

/// The term that asks for no gesture.
pub const NONE: &str = "none";

impl Brain {
    /// Refuses a brain that could ask for a gesture that is none of these `clips`.
    pub fn check_gestures<'a>(&self, clips: impl Iterator<Item = &'a str>) -> Result<()> {
        let known: Vec<_> = clips.chain([NONE]).map(|name| (name, ())).collect();
        let check =
            |term: &GestureTerm| keyword("gesture", &term.name, &known).map_err(|e| e.at_line(term.line));
        self.gestures.iter().try_for_each(check)
    }

    /// The clip that one of its decisions asks for.
    pub fn gesture(&self, decision: &Decision) -> Option<&str> {
        Some(self.gestures[decision.gesture()?].name.as_str()).filter(|name| !name.eq_ignore_ascii_case(NONE))
    }
}
