//! The outline of an FLL file: sections of `key: value` lines, and the words and numbers in them.

use crate::error::{Error, Result};

/// Each kind of section, and the keys in it.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Engine", &["description"]),
    ("InputVariable", &["description", "enabled", "range", "lock-range", "term"]),
    (
        "OutputVariable",
        &[
            "description",
            "enabled",
            "range",
            "lock-range",
            "aggregation",
            "defuzzifier",
            "default",
            "lock-previous",
            "term",
        ],
    ),
    (
        "RuleBlock",
        &["description", "enabled", "conjunction", "disjunction", "implication", "activation", "rule"],
    ),
];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub key: &'static str,
    pub value: &'a str,
}

impl<'a> Line<'a> {
    /// Reads the value, and blames this line for any error.
    pub fn read<T>(&self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        read(self.value).map_err(|error| error.at_line(self.number))
    }
}

pub struct Section<'a> {
    /// Its kind and name.
    pub heading: Line<'a>,
    lines: Vec<Line<'a>>,
}

impl<'a> Section<'a> {
    pub fn split(text: &'a str) -> Result<Vec<Self>> {
        let mut sections = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                Self::add_line(&mut sections, number, line).map_err(|error| error.at_line(number))?;
            }
        }
        Ok(sections)
    }

    fn add_line(sections: &mut Vec<Self>, number: usize, line: &'a str) -> Result<()> {
        let Some((typed, value)) = line.split_once(':').map(|(key, value)| (key.trim(), value.trim())) else {
            return Err(
                Error::new("expected `key: value`").mend("a brain is written in the FuzzyLite language")
            );
        };
        let kind = sections.last().map(|section| section.heading.key);
        let keys = SECTIONS.iter().filter(|(name, _)| Some(*name) == kind).flat_map(|(_, keys)| *keys);
        let known: Vec<_> =
            keys.chain(SECTIONS.iter().map(|(name, _)| name)).map(|&key| (key, key)).collect();
        let line = Line { number, key: keyword("key", typed, &known)?, value };
        match sections.last_mut().filter(|_| SECTIONS.iter().all(|(name, _)| *name != line.key)) {
            Some(section)
                if !matches!(line.key, "term" | "rule") && section.all(line.key).next().is_some() =>
            {
                return Err(Error::new(format!("`{}` is set twice in this section", line.key)));
            }
            Some(section) => section.lines.push(line),
            None => sections.push(Self { heading: line, lines: Vec::new() }),
        }
        Ok(())
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(move |line| line.key == key)
    }

    /// A setting, unless it is absent, empty or `none`.
    pub fn get<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        let is_set = |line: &&Line| !line.value.is_empty() && !line.value.eq_ignore_ascii_case("none");
        let line = self.all(key).find(is_set);
        line.map(|line| line.read(read)).transpose()
    }

    pub fn choice<T: Copy>(&self, key: &str, known: &[(&str, T)]) -> Result<Option<T>> {
        self.get(key, |value| keyword(key, value, known))
    }

    pub fn flag(&self, key: &str, if_absent: bool) -> Result<bool> {
        Ok(self.choice(key, &[("true", true), ("false", false)])?.unwrap_or(if_absent))
    }

    /// The error for a setting that this section needs and lacks.
    pub fn lacks(&self, key: &str, example: &str) -> Error {
        let Line { number, key: kind, value: name } = self.heading;
        Error::new(format!("{kind} `{name}` has no {key}"))
            .at_line(number)
            .mend(format!("add `{key}: {example}`"))
    }
}

/// What `typed` stands for, in any case.
pub fn keyword<T: Copy>(kind: &str, typed: &str, known: &[(&str, T)]) -> Result<T> {
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| Error::unknown(kind, typed, known.iter().map(|(name, _)| *name)))
}

/// Also reads `inf` and `nan`.
pub fn number(word: &str) -> Result<f32> {
    word.parse().map_err(|_| Error::new(format!("`{word}` is not a number")).mend("write numbers like -1.5"))
}

pub fn numbers(text: &str) -> Result<Vec<f32>> {
    text.split_whitespace().map(number).collect()
}

/// The first word, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
