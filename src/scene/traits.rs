//! What sets the walkers of a group apart from each other: speed, height, temperament, habits and colours.

use super::choices::{Choices, Named};
use super::table::{Origin, Quantity, Table, Value};
use crate::error::Result;
use crate::math::Real;

pub const SPEED: Quantity<f32> = Quantity { key: "speed", meaning: "metres per second", range: 0.3..=6.0 };
pub const HEIGHT: Quantity<f32> = Quantity { key: "height", meaning: "a number of metres", range: 1.0..=2.3 };
const TEMPERAMENT: Quantity<f32> = Quantity { key: "temperament", meaning: "a number", range: 0.0..=1.0 };
const VARIETY: Quantity<f32> = Quantity { key: "variety", ..TEMPERAMENT };
const TIME_GAP: Quantity<f32> =
    Quantity { key: "time_gap", meaning: "a number of seconds", range: 0.2..=5.0 };
const PERSONAL_SPACE: Quantity<f32> = Quantity { key: "personal_space", range: 0.3..=2.0, ..HEIGHT };
const DELAY: Quantity<f32> = Quantity { key: "delay", range: 0.0..=86_400.0, ..TIME_GAP };
/// The parts of a look, in the order of [`Traits::palettes`].
const PARTS: [&str; 5] = ["skin", "hair", "top", "trousers", "shoes"];
/// Standard deviations at which a normal spread is cut off, unless it says where.
const TAILS: f32 = 2.5;

/// A number that may differ from walker to walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Even { min: f32, max: f32 },
    Normal { mean: f32, deviation: f32, min: f32, max: f32 },
}

impl Spread {
    /// The least and the most that it gives.
    pub fn bounds(self) -> [f32; 2] {
        let (Self::Even { min, max } | Self::Normal { min, max, .. }) = self;
        [min, max]
    }

    /// From `x`, `[min, max]` or `{ mean, deviation, min, max }`.
    pub(super) fn read(value: Value, of: &Quantity<f32>) -> Result<Self> {
        let (min, max, spread);
        if let Some(table) = value.as_table() {
            table.allow(&["mean", "deviation", "min", "max"])?;
            let (low, high) = (*of.range.start(), *of.range.end());
            let part = |key, range| Quantity { key, meaning: of.meaning, range };
            let mean =
                table.need("mean", &low.midpoint(high).to_string())?.real(&part("mean", low..=high))?;
            let deviation = table.need("deviation", "0.1")?.real(&part("deviation", 0.0..=high))?;
            min = table.real(&part("min", low..=mean))?.unwrap_or((mean - TAILS * deviation).at_least(low));
            max = table.real(&part("max", mean..=high))?.unwrap_or((mean + TAILS * deviation).at_most(high));
            spread = Self::Normal { mean, deviation, min, max };
        } else {
            let [low, high] = value.as_pair().unwrap_or([value; 2]);
            (min, max) = (low.real(of)?, high.real(of)?);
            spread = Self::Even { min, max };
        }
        if min <= max { Ok(spread) } else { Err(value.refuse("`[least, most]`")) }
    }
}

/// What is `None` is left to chance and the clip set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traits {
    /// In metres per second on level ground, with the place that asks for it.
    pub speed: Option<(Spread, Origin)>,
    pub height: Option<Spread>,
    pub temperament: Option<Spread>,
    pub variety: Option<Spread>,
    /// Seconds behind the one in front, metres from other roots, and seconds before it sets off.
    pub time_gap: Option<Spread>,
    pub personal_space: Option<Spread>,
    pub delay: Option<Spread>,
    /// The sRGB colours to choose from for skin, hair, top, trousers and shoes.
    pub palettes: [Option<Choices<[u8; 3]>>; PARTS.len()],
    /// Those for a character, which has no such parts.
    pub tints: Option<Choices<[u8; 3]>>,
    /// What it may carry.
    pub props: Option<Choices<Named>>,
}

impl Traits {
    pub(super) const KEYS: [&str; 10] = [
        SPEED.key,
        HEIGHT.key,
        TEMPERAMENT.key,
        VARIETY.key,
        TIME_GAP.key,
        PERSONAL_SPACE.key,
        DELAY.key,
        "look",
        "tint",
        "props",
    ];

    /// These traits with those of `table` laid over them.
    pub(super) fn with(&self, table: &Table) -> Result<Self> {
        let spread = |of: &Quantity<f32>| table.read(of.key, |value| Spread::read(value, of));
        let mut palettes = self.palettes.clone();
        if let Some(look) = table.table("look")? {
            look.allow(&PARTS)?;
            for (part, old) in PARTS.iter().zip(&mut palettes) {
                *old = look.read(part, palette)?.or(old.take());
            }
        }
        Ok(Self {
            speed: spread(&SPEED)?.zip(table.get(SPEED.key).map(Value::origin)).or(self.speed),
            height: spread(&HEIGHT)?.or(self.height),
            temperament: spread(&TEMPERAMENT)?.or(self.temperament),
            variety: spread(&VARIETY)?.or(self.variety),
            time_gap: spread(&TIME_GAP)?.or(self.time_gap),
            personal_space: spread(&PERSONAL_SPACE)?.or(self.personal_space),
            delay: spread(&DELAY)?.or(self.delay),
            palettes,
            tints: table.read("tint", palette)?.or_else(|| self.tints.clone()),
            props: table.read("props", Choices::read_names)?.or_else(|| self.props.clone()),
        })
    }

    /// Without those that change only how a walker looks.
    pub fn undressed(&self) -> Self {
        Self { palettes: Default::default(), tints: None, props: None, ..self.clone() }
    }
}

fn palette(value: Value) -> Result<Choices<[u8; 3]>> {
    let colour = |value: Value| {
        let digits = value.as_text().and_then(|text| text.strip_prefix('#'));
        let digits = digits.filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let [_, colour @ ..] = digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| value.refuse("a colour such as \"#b5432f\", or a list of them"))?
            .to_be_bytes();
        Ok(colour)
    };
    Choices::read(value, "colour", colour)
}
