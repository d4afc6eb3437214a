//! Who is in the crowd: all that stays the same about a walker.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::bake::ActionSet;
use crate::math::{Place, Real, TICK_RATE};
use crate::rig::mannequin::{Outfit, Region};
use crate::scene::{Flow, Group, Named, Scene, Spread, Traits};

/// A walker's colours, in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub skin: [u8; 3],
    pub hair: [u8; 3],
    pub top: [u8; 3],
    pub trousers: [u8; 3],
    pub shoes: [u8; 3],
}

impl Look {
    /// What a character's tinted materials are multiplied by. It is kept where the mannequin keeps its top, so
    /// a brain's colour reaches both.
    pub fn tint(&self) -> [u8; 3] {
        self.top
    }

    /// Of a region of the mannequin.
    pub fn colour(&self, region: Region) -> [u8; 3] {
        match region {
            Region::Skin => self.skin,
            Region::Hair => self.hair,
            Region::Top => self.top,
            Region::Trousers => self.trousers,
            Region::Shoes => self.shoes,
            Region::Trim => [240, 238, 232],
            Region::Eyes => [34, 28, 28],
            Region::Lips => {
                std::array::from_fn(|band| (f32::from(self.skin[band]) * [0.84, 0.66, 0.68][band]) as u8)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    /// Also its index in the cast. It moves when an earlier group grows, so nothing is drawn from it.
    pub id: u32,
    /// An index into the scene's groups.
    pub group: usize,
    /// Its place in its group.
    pub index: u32,
    /// The root of all its random streams, from the scene's seed, its group's name and its index there.
    pub seed: u64,
    /// An index into the stage's action sets.
    pub set: usize,
    /// An index into the stage's brains.
    pub brain: usize,
    /// In metres.
    pub height: f32,
    /// Its size relative to the action set's rig.
    pub scale: f32,
    /// The speed that it likes on level ground, in metres per second.
    pub pace: f32,
    /// From 0, idle and wary, to 1, restless and bold.
    pub temperament: f32,
    pub look: Look,
    pub start: Place,
    /// If a source emits it, the earliest tick for that, counted from the start of the warm-up.
    pub due: Option<u32>,
    /// It walks, and others make way for it, but no frame shows it.
    pub hidden: bool,
}

/// What a walker draws random numbers for. Each has a stream, so a change to one leaves the others alone.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Height = 1,
    Pace,
    Temperament,
    Look,
    Due,
    Layout,
    Start,
    Facing,
    Errand,
    Mind,
    Phase,
    Clips,
    Character,
    Tint,
    Outfit = 32,
}

impl Draw {
    /// A stream that depends on nothing but the `seed` of a walker or a group.
    pub(super) fn stream(self, seed: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(seed ^ (self as u64) << 32)
    }
}

/// Stirred first, or neighbouring seeds would share their walkers under other indices.
fn branch(seed: u64, twig: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ twig
}

pub(super) fn group_seed(scene: &Scene, group: &Group) -> u64 {
    group.name.bytes().map(u64::from).fold(scene.seed, branch)
}

pub(super) fn draw(spread: Spread, random: &mut Xoshiro256PlusPlus) -> f32 {
    match spread {
        Spread::Even { min, max } => min.mix(max, random.random()),
        Spread::Normal { mean, deviation, min, max } => {
            let bell = |_| {
                let radius = (-2.0 * libm::logf(1.0 - random.random::<f32>())).sqrt();
                mean + deviation * radius * libm::cosf(TAU * random.random::<f32>())
            };
            // Bounds that keep missing are so close that the bell is level between them.
            let within = (0..32).map(bell).find(|value| (min..=max).contains(value));
            within.unwrap_or_else(|| min.mix(max, random.random()))
        }
    }
}

const MEAN_HEIGHT: f32 = 1.735;
/// A character that was modelled outside these heights is in another unit, or in none.
const LIFELIKE: RangeInclusive<f32> = 1.0..=2.1;
const HEIGHT: Spread = Spread::Normal { mean: MEAN_HEIGHT, deviation: 0.08, min: 1.55, max: 1.92 };
/// As a share of the action set's natural speed.
const HASTE: Spread = Spread::Normal { mean: 0.975, deviation: 0.075, min: 0.8, max: 1.15 };
const TEMPERAMENT: Spread = Spread::Even { min: 0.0, max: 1.0 };
const SKIN: &[u32] = &[0xf2d3bc, 0xe8bd9b, 0xd9a47c, 0xc08a5e, 0x9c6a45, 0x7a4e32, 0x573826];
const HAIR: &[u32] = &[0x1c1815, 0x241c18, 0x33241b, 0x4d3423, 0x6e4a2c, 0x8c4a26, 0xb8955a, 0x9a9894];
const TOPS: &[u32] = &[
    0xe9e5dc, 0xb5432f, 0xd9822b, 0xe0b64a, 0x6f8f4e, 0x2f6f62, 0x4c8fb5, 0x2c4a7c, 0x6b4a7d, 0xc9798a,
    0x7a2e3a, 0x3a3d44, 0xa9c4d6, 0xc8b08a,
];
const TROUSERS: &[u32] = &[0x23304a, 0x37507a, 0x5b7596, 0x26272b, 0x4d5057, 0xa8956f, 0x4f5639, 0x5a4232];
const SHOES: &[u32] = &[0x1d1d20, 0x3d2a1e, 0x6b4629, 0xe8e6e0, 0x70747c];

impl Member {
    /// Everyone in `scene`, with nothing yet but who they are.
    pub fn roster(scene: &Scene) -> impl Iterator<Item = Self> {
        let members = scene.groups.iter().enumerate().flat_map(|(group, of)| {
            let seed = group_seed(scene, of);
            (0..of.count).map(move |index| {
                let (seed, hidden) = (branch(seed, index.into()), of.role(index).hidden);
                Self { group, index, seed, hidden, ..Self::default() }
            })
        });
        (0..).zip(members).map(|(id, member)| Self { id, ..member })
    }

    /// The clip set and the character that it draws from its `group`.
    pub(super) fn body<'a>(&self, group: &'a Group) -> [&'a Named; 2] {
        [(&group.clips, Draw::Clips), (&group.characters, Draw::Character)]
            .map(|(choices, stream)| choices.pick(stream.stream(self.seed).random()))
    }

    /// Draws its traits and its time to enter. The pace may be more than `set` can reach.
    pub(super) fn cast(self, scene: &Scene, set: &ActionSet) -> Self {
        let group = &scene.groups[self.group];
        let traits = &group.role(self.index).traits;
        let drawn = |spread: Spread, stream: Draw| draw(spread, &mut stream.stream(self.seed));
        let modelled = set.figure.as_ref().map(|figure| figure.modelled_height);
        let stature = modelled.filter(|height| traits.height.is_none() && LIFELIKE.contains(height));
        let height = drawn(traits.height.unwrap_or(HEIGHT), Draw::Height)
            * stature.map_or(1.0, |own| own / MEAN_HEIGHT);
        let scale = height / set.rig.height();
        // Walks of different sizes are alike when speed goes with the square root of leg length.
        let natural =
            || (drawn(HASTE, Draw::Pace) * set.natural_speed()).at_most(set.top_speed()) * scale.sqrt();
        Self {
            height,
            scale,
            pace: traits.speed.map_or_else(natural, |(speed, _)| drawn(speed, Draw::Pace)),
            temperament: drawn(traits.temperament.unwrap_or(TEMPERAMENT), Draw::Temperament),
            look: if set.figure.is_some() { self.tint(traits) } else { self.dress(traits) },
            due: group.flow.map(|flow| self.due(scene, flow)),
            ..self
        }
    }

    /// The build, clothes and hair of its mannequin.
    pub fn outfit(&self) -> Outfit {
        Outfit::draw(self.height, &mut Draw::Outfit.stream(self.seed))
    }

    /// A character is as it was modelled unless the scene tints it.
    fn tint(&self, traits: &Traits) -> Look {
        let draw = Draw::Tint.stream(self.seed).random();
        Look { top: traits.tints.as_ref().map_or([255; 3], |tints| *tints.pick(draw)), ..self.dress(traits) }
    }

    fn dress(&self, traits: &Traits) -> Look {
        let mut random = Draw::Look.stream(self.seed);
        let [skin, hair, top, trousers, shoes] = std::array::from_fn(|part| {
            let (choice, shade) = (random.random::<u32>(), 0.9.mix(1.05, random.random()));
            let usual = [SKIN, HAIR, TOPS, TROUSERS, SHOES][part];
            let [_, usual @ ..] =
                usual[((u64::from(choice) * usual.len() as u64) >> 32) as usize].to_be_bytes();
            let shaded = usual.map(|channel| (f32::from(channel) * shade) as u8);
            traits.palettes[part].as_ref().map_or(shaded, |colours| *colours.pick(choice))
        });
        Look { skin, hair, top, trousers, shoes }
    }

    /// Somewhere in its own share of the source's time, so that the rate is kept and the beat is not heard.
    fn due(&self, scene: &Scene, flow: Flow) -> u32 {
        let group = &scene.groups[self.group];
        let begin = flow.begin.map_or(0.0, |begin| (scene.warm_up + begin).at_least(0.0));
        let lasts = flow.rate.map_or(0.0, |rate| group.written_count as f32 / rate);
        let share = (self.index as f32 + Draw::Due.stream(self.seed).random::<f32>()) / group.count as f32;
        ((begin + share * lasts) * TICK_RATE as f32) as u32
    }
}
