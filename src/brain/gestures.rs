//! The `gesture` output, whose terms are named for clips.

use super::section::{Section, first_word};
use crate::error::Result;

/// One term of the output.
#[derive(Clone, Debug)]
pub struct GestureTerm {
    pub name: String,
    pub line: usize,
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
