//! The `gesture` output, whose terms are named for clips.

use super::Brain;
use super::section::{Section, first_word, keyword};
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
    /// For each term of the `gesture` output, what it stands for among `clips`, which are names and indices.
    pub fn gestures_among<'a>(
        &self,
        clips: impl Iterator<Item = (&'a str, usize)>,
    ) -> Result<Vec<Option<usize>>> {
        let known: Vec<_> = clips.map(|(name, index)| (name, Some(index))).chain([(NONE, None)]).collect();
        let find = |term: &GestureTerm| {
            keyword("gesture", &term.name, &known).map_err(|error| error.at_line(term.line))
        };
        self.gestures.iter().map(find).collect()
    }
}
