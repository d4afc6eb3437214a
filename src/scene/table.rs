//! Reading a TOML table key by key, so that each error can name its line, unit and range.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{BACKSLASH, Error, Result};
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

pub const fn seconds(key: &'static str, least: f32, most: f32) -> Quantity<f32> {
    Quantity { key, meaning: "a number of seconds", range: least..=most }
}

/// Where something is written in a scene's text, for errors that are found once the world is built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin(usize);

/// A setting is the same on whichever line it stands.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Origin {
    pub fn line(self, text: &str) -> usize {
        line_at(text, self.0)
    }
}

pub fn parse(text: &str) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = line_at(text, at);
        let refusal = Error::new(format!("this is not valid TOML: {}", error.message())).at_line(line);
        let around = text.as_bytes().get(at.saturating_sub(1)..).unwrap_or_default();
        match text.lines().nth(line - 1) {
            Some(written) if written.contains('\\') && written.contains('"') => refusal.mend(BACKSLASH),
            Some(written) if written.contains('\u{a0}') => {
                refusal.mend("the line has a no-break space: type a plain one")
            }
            _ if matches!(around, [b'0'..=b'9', b',', b'0'..=b'9', ..]) => {
                refusal.mend("write a number with a decimal point, and with no comma")
            }
            _ => refusal,
        }
    })
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    text: &'a str,
    entries: &'a DeTable<'a>,
    pub origin: Origin,
}

impl<'a> Table<'a> {
    /// The top level of `text`, as [`parse`] gave it.
    pub fn root(text: &'a str, entries: &'a DeTable<'a>) -> Self {
        Self { text, entries, origin: Origin::default() }
    }

    /// Refuses the first key that is not `known`.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        unknown.min_by_key(|key| key.span().start).map_or(Ok(()), |key| {
            let error = Error::unknown("key", key.get_ref(), known.iter().copied());
            Err(error.at_line(line_at(self.text, key.span().start)))
        })
    }

    /// Refuses a table that has both keys.
    pub fn keep_apart(&self, one: &str, other: &str, mend: &str) -> Result<()> {
        self.get(one).filter(|_| self.get(other).is_some()).map_or(Ok(()), |value| {
            Err(value.blame(Error::new(format!("`{one}` does not go with `{other}`")).mend(mend)))
        })
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.get_key_value(key).map(|(key, value)| Value {
            text: self.text,
            key: key.get_ref(),
            value,
        })
    }

    /// A key that must be there. `example` is a value for it.
    pub fn need(&self, key: &str, example: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| {
            self.blame(Error::new(format!("`{key}` is missing")).mend(format!("add `{key} = {example}`")))
        })
    }

    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let text = self.text;
        self.entries.iter().map(move |(key, value)| Value { text, key: key.get_ref(), value })
    }

    /// The value of `key` as `read` gives it, if the key is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn whole<T: Copy + Display + PartialOrd + TryFrom<u64>>(
        &self,
        of: &Quantity<T>,
    ) -> Result<Option<T>> {
        self.read(of.key, |value| value.whole(of))
    }

    pub fn real(&self, of: &Quantity<f32>) -> Result<Option<f32>> {
        self.read(of.key, |value| value.real(of))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.read(key, |value| {
            let text = value.as_text().filter(|text| !text.is_empty());
            text.map(str::to_owned).ok_or_else(|| value.refuse("a name in quotes"))
        })
    }

    /// A name that must be there. `example` is one, in its quotes.
    pub fn name(&self, key: &str, example: &str) -> Result<String> {
        self.need(key, example).and_then(|_| Ok(self.text(key)?.unwrap_or_default()))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.read(key, |value| value.value.get_ref().as_bool().ok_or_else(|| value.refuse("true or false")))
    }

    /// Which of `names` the value is.
    pub fn choice(&self, key: &str, names: &[&str]) -> Result<Option<usize>> {
        self.read(key, |value| {
            let typed = value.as_text().unwrap_or(value.written());
            names.iter().position(|name| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
                value.blame(Error::unknown(&format!("`{key}` value"), typed, names.iter().copied()))
            })
        })
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        self.read(key, |value| {
            let error = Error::new(format!("`{key}` must be a table"));
            value.as_table().ok_or_else(|| {
                value.blame(
                    error.mend(format!(
                        "write `{key} = {{ ... }}`, or put its settings under a line `[{key}]`"
                    )),
                )
            })
        })
    }

    /// Each `[[key]]`. A lone `[key]` counts as one.
    pub fn tables(&self, key: &str) -> Result<Vec<Self>> {
        let table = |value: Value<'a>| {
            let error = Error::new(format!("each `{key}` must be a table"));
            value
                .as_table()
                .ok_or_else(|| value.blame(error.mend(format!("begin each with a line `[[{key}]]`"))))
        };
        self.get(key).map_or_else(Vec::new, Value::one_or_more).into_iter().map(table).collect()
    }

    pub fn blame(&self, error: Error) -> Error {
        self.blame_at(self.origin, error)
    }

    pub fn blame_at(&self, origin: Origin, error: Error) -> Error {
        error.at_line(origin.line(self.text))
    }
}

/// The value of a key, or an item of it.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    text: &'a str,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn as_table(self) -> Option<Table<'a>> {
        self.value.get_ref().as_table().map(|entries| Table {
            text: self.text,
            entries,
            origin: self.origin(),
        })
    }

    pub fn as_list(self) -> Option<Vec<Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn as_pair(self) -> Option<[Self; 2]> {
        self.as_list()?.try_into().ok()
    }

    pub fn as_number(self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n as f64)
            }
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        }
    }

    /// A list's items, or else the value alone.
    pub fn one_or_more(self) -> Vec<Self> {
        self.as_list().unwrap_or_else(|| vec![self])
    }

    /// Which of the `names` of some `kind` of thing it is.
    pub fn among<'b>(self, kind: &str, names: impl Iterator<Item = &'b str> + Clone) -> Result<usize> {
        let typed = self.as_text().ok_or_else(|| self.refuse("a name in quotes"))?;
        names
            .clone()
            .position(|name| name == typed)
            .ok_or_else(|| self.blame(Error::unknown(kind, typed, names)))
    }

    pub fn whole<T: Copy + Display + PartialOrd + TryFrom<u64>>(self, of: &Quantity<T>) -> Result<T> {
        let whole = match self.value.get_ref() {
            DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix()).ok(),
            _ => self.as_number().filter(|x| (0.0..1e15).contains(x) && x.fract() == 0.0).map(|x| x as u64),
        };
        self.within(of, whole.and_then(|whole| T::try_from(whole).ok()))
    }

    pub fn real(self, of: &Quantity<f32>) -> Result<f32> {
        self.within(of, self.as_number().map(|number| number as f32))
    }

    fn within<T: Copy + Display + PartialOrd>(self, of: &Quantity<T>, number: Option<T>) -> Result<T> {
        number.filter(|number| of.range.contains(number)).ok_or_else(|| self.blame(of.refuse(self.written())))
    }

    /// The error for a value that is not `what` it must be.
    pub fn refuse(self, what: &str) -> Error {
        self.blame(Error::new(format!("`{}` must be {what}, not {}", self.key, self.written())))
    }

    pub fn blame(self, error: Error) -> Error {
        error.at_line(self.origin().line(self.text))
    }

    pub fn origin(self) -> Origin {
        Origin(self.value.span().start)
    }

    /// Its bytes in the text.
    pub fn span(self) -> Range<usize> {
        self.value.span()
    }

    /// As much of the way it was written as suits a message.
    fn written(self) -> &'a str {
        let line = self.text.get(self.value.span()).and_then(|text| text.lines().next()).unwrap_or_default();
        &line[..line.floor_char_boundary(60)]
    }
}
