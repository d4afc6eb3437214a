//! Ranges of frames and of walkers, as they are typed.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::run::Source;

/// `A..B` with both ends included, `A..`, `..B`, or one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    first: u32,
    last: Option<u32>,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| match text.trim() {
            "" => Ok(None),
            digits => digits.parse().map(Some).map_err(|_| "write a whole number, or a range such as 10..20"),
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (number(first)?, number(last)?) {
            (None, None) => Err("write a number, or at least one end of a range".into()),
            (Some(first), Some(last)) if first > last => {
                Err(format!("write the lower end first: {last}..{first}"))
            }
            (first, last) => Ok(Self { first: first.unwrap_or(0), last }),
        }
    }
}

impl From<u32> for Span {
    fn from(only: u32) -> Self {
        Self { first: only, last: Some(only) }
    }
}

impl Span {
    pub fn contains(self, number: u32) -> bool {
        (self.first..=self.last.unwrap_or(u32::MAX)).contains(&number)
    }

    /// Both ends, if the last is given.
    pub fn ends(self) -> Option<[u32; 2]> {
        self.last.map(|last| [self.first, last])
    }

    /// The first and last frame, if `source` has them.
    pub fn frames_of(self, source: &Source) -> Result<[u32; 2]> {
        self.among(source.frame_count().unwrap_or(u32::MAX), "frame")
    }

    /// The first and last id, if `source` has such walkers.
    pub fn walkers_of(self, source: &Source) -> Result<[u32; 2]> {
        self.among(source.stage().cast.len() as u32, "walker")
    }

    /// The first and the last of so many things, if it names no others.
    pub fn among(self, count: u32, thing: &str) -> Result<[u32; 2]> {
        let ends = [self.first, self.last.unwrap_or(count - 1)];
        match ends.into_iter().find(|&end| end >= count) {
            Some(end) => Err(Error::new(format!("there is no {thing} {end}"))
                .mend(format!("the {thing}s are 0..{}, with both ends included", count - 1))),
            None => Ok(ends),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_includes_both_ends_and_may_leave_one_open() {
        for (text, ends) in
            [("3..5", [3, 5]), ("7", [7, 7]), ("4..", [4, 9]), ("..2", [0, 2]), (" 9..9", [9, 9])]
        {
            assert_eq!(text.parse::<Span>().unwrap().among(10, "frame"), Ok(ends));
        }
        for text in ["", "..", "5..3", "-1..3", "a", "1..2..3", "1.5", "99999999999"] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
        for text in ["10", "0..10", "10.."] {
            assert!(
                text.parse::<Span>().unwrap().among(10, "frame").unwrap_err().to_string().contains("0..9")
            );
        }
    }
}
