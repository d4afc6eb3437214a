//! Weighted lists, from which each walker draws one thing.

use super::table::{Origin, Quantity, Value};
use crate::error::{BACKSLASH, Error, Result};

const WEIGHT: Quantity<f32> = Quantity { key: "weight", meaning: "a number", range: 0.0..=1e6 };
const MOST: usize = 64;

/// At least one thing, each with a weight above zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices<T>(Vec<(T, f32)>);

/// A built-in thing's name or a path, and where the scene gives it, if it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub name: String,
    pub origin: Option<Origin>,
}

impl<T> Choices<T> {
    /// From a thing, a `{ key = thing, weight = 3 }`, or a list of those.
    pub(super) fn read(value: Value, key: &str, thing: impl Fn(Value) -> Result<T>) -> Result<Self> {
        let items = value.one_or_more();
        if !(1..=MOST).contains(&items.len()) {
            return Err(value.blame(Error::new(format!("`{}` must list 1 to {MOST} {key}s", value.key))));
        }
        let weighed = |item: Value| match item.as_table() {
            Some(table) => {
                table.allow(&[key, WEIGHT.key])?;
                Ok((thing(table.need(key, "\"...\"")?)?, table.real(&WEIGHT)?.unwrap_or(1.0)))
            }
            None => Ok((thing(item)?, 1.0)),
        };
        let mut all = items.into_iter().map(weighed).collect::<Result<Vec<_>>>()?;
        all.retain(|(_, weight)| *weight > 0.0);
        if all.is_empty() {
            return Err(
                value.blame(Error::new(format!("every weight in `{}` is 0", value.key)).mend("raise one"))
            );
        }
        Ok(Self(all))
    }

    /// The thing that an evenly spread random number stands for.
    pub fn pick(&self, draw: u32) -> &T {
        let total: f64 = self.0.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let mut left = total * f64::from(draw) / (1_u64 << 32) as f64;
        let is_reached = |&&(_, weight): &&(T, f32)| {
            left -= f64::from(weight);
            left < 0.0
        };
        &self.0.iter().find(is_reached).unwrap_or(&self.0[self.0.len() - 1]).0
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|(thing, _)| thing)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|(thing, _)| thing)
    }
}

impl Choices<Named> {
    /// With equal weights. There is at least one name.
    pub(super) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(|name| (Named { name: name.into(), origin: None }, 1.0)).collect())
    }

    pub(super) fn read_names(value: Value) -> Result<Self> {
        Self::read(value, "name", |value| {
            let name = value
                .as_text()
                .filter(|name| !name.is_empty())
                .ok_or_else(|| value.refuse("a name in quotes"))?;
            if name.contains(char::is_control) {
                return Err(value.refuse("a name or a path").mend(BACKSLASH));
            }
            Ok(Named { name: name.into(), origin: Some(value.origin()) })
        })
    }
}

/// Each name in a list that [`Choices::read_names`] takes.
pub fn names_in(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value
        .one_or_more()
        .into_iter()
        .filter_map(|item| item.as_table().map_or(Some(item), |table| table.get("name")))
}
