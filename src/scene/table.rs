//! Reading a TOML table key by key, so that each error can name its line, unit and range.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::files::line_at;

/// A setting that is a number.
pub struct Quantity<T> {
    pub key: &'static str,
    /// What it is, as in "`key` must be ...".
    pub meaning: &'static str,
    pub range: RangeInclusive<T>,
}

impl<T: Copy + Display + PartialOrd> Quantity<T> {
    pub fn check(&self, value: T) -> Result<T> {
        if self.range.contains(&value) { Ok(value) } else { Err(self.refuse(value)) }
    }

    fn refuse(&self, value: impl Display) -> Error {
        let (key, meaning, low, high) = (self.key, self.meaning, self.range.start(), self.range.end());
        Error::new(format!("`{key}` must be {meaning} from {low} to {high}, not {value}"))
    }
}

pub struct Table<'a> {
    text: &'a str,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let entries = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            Error::new(format!("this is not valid TOML: {}", error.message())).at_line(line)
        })?;
        Ok(Self { text, entries: entries.into_inner() })
    }

    /// Refuses the first key that is not `known`.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        unknown.min_by_key(|key| key.span().start).map_or(Ok(()), |key| {
            Err(self.locate(key, Error::unknown("key", key.get_ref(), known.iter().copied())))
        })
    }

    pub fn whole<T: Copy + Display + PartialOrd + TryFrom<u64>>(
        &self,
        of: &Quantity<T>,
    ) -> Result<Option<T>> {
        self.quantity(of, |value| {
            let whole = match value {
                DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix()).ok(),
                _ => real(value).filter(|x| (0.0..1e15).contains(x) && x.fract() == 0.0).map(|x| x as u64),
            };
            T::try_from(whole?).ok()
        })
    }

    pub fn real(&self, of: &Quantity<f32>) -> Result<Option<f32>> {
        self.quantity(of, |value| real(value).map(|number| number as f32))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key, |value, written| {
            let text = value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
            text.ok_or_else(|| Error::new(format!("`{key}` must be a name in quotes, not {written}")))
        })
    }

    /// Which of `names` the value is.
    pub fn choice(&self, key: &str, names: &[&str]) -> Result<Option<usize>> {
        self.get(key, |value, written| {
            let typed = value.as_str().unwrap_or(written);
            let known = names.iter().position(|name| name.eq_ignore_ascii_case(typed));
            known.ok_or_else(|| Error::unknown(&format!("`{key}` value"), typed, names.iter().copied()))
        })
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        self.get(key, |value, _| match value {
            DeValue::Table(entries) => Ok(Self { text: self.text, entries: entries.clone() }),
            _ => Err(Error::new(format!("`{key}` must be a table"))
                .mend(format!("put its settings under a line `[{key}]`"))),
        })
    }

    fn quantity<T: Copy + Display + PartialOrd>(
        &self,
        of: &Quantity<T>,
        read: impl Fn(&DeValue) -> Option<T>,
    ) -> Result<Option<T>> {
        self.get(of.key, |value, written| {
            read(value).filter(|number| of.range.contains(number)).ok_or_else(|| of.refuse(written))
        })
    }

    /// `read` gets the value and the way it was written.
    fn get<T>(&self, key: &str, read: impl Fn(&DeValue<'a>, &'a str) -> Result<T>) -> Result<Option<T>> {
        let read = |value: &Spanned<DeValue<'a>>| {
            let written = self.text.get(value.span()).unwrap_or_default();
            read(value.get_ref(), written).map_err(|error| self.locate(value, error))
        };
        self.entries.get(key).map(read).transpose()
    }

    fn locate<T>(&self, place: &Spanned<T>, error: Error) -> Error {
        error.at_line(line_at(self.text, place.span().start))
    }
}

fn real(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n as f64)
        }
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => None,
    }
}
