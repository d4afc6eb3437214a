//! Finding, setting and adding the entries of a scene file.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::math::Vec2;
use crate::scene::Spot;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The way to an entry from the top of its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address(pub Vec<Step>);

impl Address {
    pub fn of(key: &str) -> Self {
        Self::default().key(key)
    }

    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    pub fn find<'a>(&self, toml: &'a DocumentMut) -> Option<&'a Item> {
        self.0.iter().try_fold(toml.as_item(), |item, step| match step {
            Step::Key(key) => item.get(key),
            Step::Index(0) if item.is_table_like() => Some(item),
            Step::Index(index) => item.get(index),
        })
    }

    pub fn find_mut<'a>(&self, toml: &'a mut DocumentMut) -> Option<&'a mut Item> {
        self.0.iter().try_fold(toml.as_item_mut(), |item, step| match step {
            Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
            Step::Index(0) if item.is_table_like() => Some(item),
            Step::Index(index) => item.get_mut(index),
        })
    }

    /// Each item of the list here. One table counts as a list of itself.
    pub fn each<'a>(&self, toml: &'a DocumentMut) -> impl Iterator<Item = (Self, &'a Item)> + use<'a> {
        let list = self.clone();
        (0..).map_while(move |index| Some((list.index(index), list.index(index).find(toml)?)))
    }

    /// Puts a `value` here, with any comment that the old one had, or else takes away what is here.
    pub fn set(&self, toml: &mut DocumentMut, value: Option<Value>) {
        let Some((last, above)) = self.0.split_last().map(|(last, above)| (last, Self(above.into()))) else {
            return;
        };
        if let Some((mut new, old)) = value.clone().zip(self.find_mut(toml).and_then(Item::as_value_mut)) {
            new.decor_mut().clone_from(old.decor());
            *old = new;
            return;
        }
        let Some(parent) = above.find_mut(toml) else { return };
        match (last, value, parent) {
            (Step::Key(key), value, parent) => {
                let table = parent.as_table_like_mut();
                table.map(|table| {
                    if let Some(value) = value { table.insert(key, value.into()) } else { table.remove(key) }
                });
            }
            (&Step::Index(index), None, Item::ArrayOfTables(tables)) => _ = tables.remove(index),
            (&Step::Index(index), None, Item::Value(Value::Array(list))) => _ = list.remove(index),
            (Step::Index(_), None, _) => above.set(toml, None),
            (Step::Index(_), Some(_), _) => {}
        }
    }
}

/// The table `[key]`, which is made if need be.
pub fn table<'a>(toml: &'a mut DocumentMut, key: &str) -> Option<&'a mut dyn TableLike> {
    toml.entry(key).or_insert(Table::new().into()).as_table_like_mut()
}

/// Adds a `[[key]]` after the others, in whichever way those are written.
pub fn append(toml: &mut DocumentMut, key: &str, entries: InlineTable) -> Address {
    let list = toml.entry(key).or_insert(ArrayOfTables::new().into());
    if list.is_table_like() {
        *list = ArrayOfTables::from_iter(std::mem::take(list).into_table()).into();
    }
    match list {
        Item::ArrayOfTables(tables) => tables.push(entries.into_table()),
        list => list.as_array_mut().into_iter().for_each(|list| list.push(entries.clone())),
    }
    Address::of(key).index(Address::of(key).each(toml).count().saturating_sub(1))
}

pub fn entries<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> InlineTable {
    entries.into_iter().collect()
}

/// To the centimetre, and with no point if it is whole.
pub fn number(value: f32) -> Value {
    let rounded = (f64::from(value) * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

pub fn numbers(values: impl IntoIterator<Item = f32>) -> Value {
    list(values.into_iter().map(number))
}

pub fn list(values: impl IntoIterator<Item = Value>) -> Value {
    let mut list = Array::from_iter(values);
    list.fmt();
    list.into()
}

pub fn point(Spot { at, y }: Spot) -> Value {
    numbers([at.x].into_iter().chain(y).chain([at.z]))
}

pub fn as_number(value: &Value) -> Option<f32> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).map(|number| number as f32)
}

pub fn as_point(item: &Item) -> Option<Spot> {
    match item.as_array()?.iter().map(as_number).collect::<Option<Vec<_>>>()?[..] {
        [x, z] => Some(Spot { at: Vec2::new(x, z), y: None }),
        [x, y, z] => Some(Spot { at: Vec2::new(x, z), y: Some(y) }),
        _ => None,
    }
}
