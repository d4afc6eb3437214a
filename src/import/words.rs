//! A cursor over the words of a capture file, whose errors name the line.

use crate::error::{Error, Result};
use crate::math::Vec3;

/// Far beyond any real length or angle, yet small enough that sums and squares stay finite.
const MAX_MAGNITUDE: f32 = 1e9;

/// Words are parted by white space, and a brace is always a word of its own. One that begins with `#`
/// begins a comment, to the end of the line.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    rest: &'a str,
    /// Of the last word taken.
    line: usize,
    /// What it is that ends when no word is left.
    extent: &'static str,
}

impl<'a> Words<'a> {
    pub fn of_file(text: &'a str) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}').trim_end(), line: 1, extent: "file" }
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at_line(self.line)
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// The error for having found `word`, or nothing, in place of `wanted`.
    pub fn unexpected(&self, wanted: &str, word: Option<&str>) -> Error {
        match word {
            Some(word) => self.error(format!("expected {wanted}, found {}", quoted(word))),
            None => self.error(format!("expected {wanted}, but the {} ends here", self.extent)),
        }
    }

    /// The text from here to where `later`, a copy that has read on, has got.
    pub fn text_before(&self, later: Self) -> &'a str {
        &self.rest[..self.rest.len() - later.rest.len()]
    }

    pub fn starts_with(&self, test: impl Fn(char) -> bool) -> bool {
        self.rest.trim_start().starts_with(test)
    }

    pub fn is_empty(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|first| first == '#')
    }

    /// Takes `keyword`, in any case and with any white space between its words, if it comes next.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found =
            keyword.split(' ').all(|part| ahead.next().is_some_and(|word| word.eq_ignore_ascii_case(part)));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.refuse(&format!("`{keyword}`"))) }
    }

    /// The error for the next word, which is not `wanted`.
    pub fn refuse(&mut self, wanted: &str) -> Error {
        let word = self.next();
        self.unexpected(wanted, word)
    }

    /// Takes the text before the next of `stops`, which include `\n`, without the white space around it.
    pub fn until(&mut self, stops: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stops).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken.trim()
    }

    /// Takes `name` and a colon, which may touch the name, what follows, both or neither.
    pub fn expect_label(&mut self, name: &str) -> Result<()> {
        self.skip_space();
        let mut ahead = *self;
        let named = Self::of_file(ahead.until(&[':', '\n'])).accept(name);
        match ahead.rest.strip_prefix(':').filter(|_| named) {
            Some(rest) => self.rest = rest,
            None => return Err(self.refuse(&format!("`{name}:`"))),
        }
        Ok(())
    }

    /// Columns of a fixed width leave no space before a long negative number, so a minus sign parts two.
    pub fn number(&mut self) -> Result<f32> {
        self.skip_space();
        let rest = self.rest;
        let word = self.next().map(|word| {
            let joined =
                word.as_bytes().array_windows().position(|pair| matches!(pair, [b'0'..=b'9' | b'.', b'-']));
            let (number, after) = rest.split_at(joined.map_or(word.len(), |last| last + 1));
            self.rest = after;
            number
        });
        match word.map(|word| (word, word.parse::<f32>())) {
            Some((_, Ok(number))) if number.abs() <= MAX_MAGNITUDE => Ok(number),
            Some((_, Ok(_))) => Err(self.unexpected("a finite number within ±1e9", word)),
            Some((text, _)) if text.contains(',') => Err(self
                .unexpected("a number", word)
                .mend("write decimals with a point, and part numbers with spaces")),
            _ => Err(self.unexpected("a number", word)),
        }
    }

    pub fn vector(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// A whole number, which a message would call `meaning`.
    pub fn whole(&mut self, meaning: &str) -> Result<usize> {
        let word = self.next();
        let count = word.and_then(|word| word.parse().ok());
        count.ok_or_else(|| self.unexpected(meaning, word))
    }

    /// What is left, line by line, less the lines with no words.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        let lines = self.rest.split('\n').zip(self.line..);
        lines.map(|(rest, line)| Self { rest, line, extent: "line" }).filter(|line| !line.is_empty())
    }

    fn skip_space(&mut self) {
        let mut rest = self.rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.skip_space();
        let end =
            self.rest.find(|c: char| c.is_whitespace() || c == '{' || c == '}').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at_checked(end.max(1))?;
        self.rest = rest;
        Some(word)
    }
}

/// A word from a file, short and harmless enough to print.
pub fn quoted(word: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = word.chars().take(SHOWN).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
