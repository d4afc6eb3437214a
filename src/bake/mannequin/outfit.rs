//! What makes one mannequin unlike the next: its build, its clothes and its hair.

use Extra::*;
use rand::{Rng, RngExt};

use crate::math::Real;

/// A body's shape. Zero is the standard body, and the mesh changes in proportion to each measure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Build {
    /// From about -0.5, slight, to 1, heavy.
    pub stout: f32,
    /// From 0, broad in the shoulder, to 1, with a bust, a waist and hips.
    pub curved: f32,
}

/// What only some walkers have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    LongSleeves,
    /// Painted on the top: it hangs open over a pale shirt.
    Jacket,
    /// Painted on the top.
    Stripes,
    /// In place of trousers, under shorts or a skirt.
    BareLegs,
    Shorts,
    Skirt,
    Rucksack,
    Ponytail,
    Bob,
    LongHair,
    Bun,
    Cap,
    Beard,
}

/// Extras that go together, and how often they are chosen: for a body that is not curved, and for one that is.
type Choice = (&'static [Extra], [u32; 2]);

const TOPS: &[Choice] = &[
    (&[], [7, 7]),
    (&[Stripes], [1, 1]),
    (&[LongSleeves], [5, 5]),
    (&[LongSleeves, Stripes], [1, 1]),
    (&[LongSleeves, Jacket], [6, 5]),
];
const LEGS: &[Choice] = &[(&[], [8, 6]), (&[BareLegs, Shorts], [2, 1]), (&[BareLegs, Skirt], [0, 3])];
const HEADS: &[Choice] = &[
    (&[], [11, 1]),
    (&[Beard], [4, 0]),
    (&[Cap], [3, 0]),
    (&[Cap, Beard], [1, 0]),
    (&[Cap, Ponytail], [0, 1]),
    (&[Ponytail], [0, 5]),
    (&[Bob], [1, 4]),
    (&[LongHair], [0, 6]),
    (&[Bun], [0, 3]),
];
const LOADS: &[Choice] = &[(&[], [5, 5]), (&[Rucksack], [1, 1])];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outfit {
    pub build: Build,
    /// The [`Extra::bit`] of each that it has.
    pub extras: u16,
}

impl Extra {
    pub const LEGWEAR: u16 = BareLegs.bit() | Shorts.bit() | Skirt.bit();
    /// Those with a mesh that is worn over the rest.
    pub const ADDED: [Self; 8] = [LongSleeves, Rucksack, Ponytail, Bob, LongHair, Bun, Cap, Beard];

    pub const fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl Outfit {
    /// For a walker of this `height`, in metres.
    pub fn draw(height: f32, random: &mut impl Rng) -> Self {
        let is_curved = random.random::<f32>() < (0.5 + 3.5 * (1.735 - height)).within(0.1, 0.9);
        let (weight, shape): (f32, f32) = random.random();
        let build = Build {
            stout: (-0.45).mix(1.0, weight * weight.mix(1.0, 0.3)),
            curved: if is_curved { 0.7.mix(1.0, shape) } else { 0.1 * shape },
        };
        let choose = |choices: &[Choice]| {
            let often = |choice: &Choice| choice.1[usize::from(is_curved)];
            let tickets = || choices.iter().flat_map(|choice| (0..often(choice)).map(|_| choice.0));
            let drawn = random.random::<u32>() as usize % tickets().count();
            tickets().nth(drawn).unwrap_or_default()
        };
        let extras = [TOPS, LEGS, HEADS, LOADS].into_iter().flat_map(choose).map(|extra| extra.bit()).sum();
        Self { build, extras }
    }

    pub fn has(&self, extra: Extra) -> bool {
        self.extras & extra.bit() != 0
    }
}
