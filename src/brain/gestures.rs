//! The `gesture` output, whose terms are named for clips.

use super::section::{Section, first_word, keyword};
use super::{Brain, Decision};
use crate::error::Result;

/// The term that asks for no gesture.
const NONE: &str = "none";

/// One term of the output.
#[derive(Clone, Debug)]
pub struct GestureTerm {
    name: String,
    line: usize,
}

impl GestureTerm {
    pub fn all_in(text: &str) -> Result<Vec<Self>> {
        let sections = Section::split(text)?;
        let is_ours = |section: &&Section| {
            section.heading.key == "OutputVariable" && section.heading.value.eq_ignore_ascii_case("gesture")
        };
        let terms = sections.iter().filter(is_ours).flat_map(|section| section.all("term"));
        Ok(terms.map(|term| Self { name: first_word(term.value).0.into(), line: term.number }).collect())
    }
}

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
