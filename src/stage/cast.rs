//! Drawing who is in the crowd: sizes, paces, colours and times to enter.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::manner::Manner;
use super::member::{Draw, Look, Member};
use crate::anim::{ActionSet, ClipKind};
use crate::math::{Real, TICK_RATE};
use crate::scene::{Flow, Group, Named, Scene, Spread, Traits};

/// Stirred first, or neighbouring seeds would share their walkers under other indices.
pub(super) fn branch(seed: u64, twig: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ twig
}

pub fn group_seed(scene: &Scene, group: &Group) -> u64 {
    group.name.bytes().map(u64::from).fold(scene.seed, branch)
}

pub fn draw(spread: Spread, random: &mut Xoshiro256PlusPlus) -> f32 {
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
/// So many of a party are never its children.
const PARENTS: u32 = 2;
const VARIETY: f32 = 0.8;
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
            let mut party = 0..0;
            (0..of.count).map(move |index| {
                let (seed, hidden) = (branch(seed, index.into()), of.role(index).hidden);
                if !party.contains(&index) {
                    let size =
                        of.parties.as_ref().map(|sizes| *sizes.pick(Draw::Party.stream(seed).random()));
                    party = index..index + size.unwrap_or(1);
                }
                (Self { group, index, seed, hidden, ..Self::default() }, index - party.start)
            })
        });
        (0..).zip(members).map(|(id, (member, place))| Self { id, party: id - place, ..member })
    }

    /// Has the members of one `party` enter together, and go at the pace of the slowest.
    pub fn unite(party: &mut [Self]) {
        let (pace, due) =
            (party.iter().map(|member| member.pace).fold(f32::MAX, Real::at_most), party[0].due);
        party.iter_mut().for_each(|member| (member.pace, member.due) = (pace, due));
    }

    /// The clip set and the character that it draws from its `group`.
    pub fn body<'a>(&self, group: &'a Group) -> [&'a Named; 2] {
        [(&group.clips, Draw::Clips), (&group.role(self.index).characters, Draw::Character)]
            .map(|(choices, stream)| choices.pick(stream.stream(self.seed).random()))
    }

    /// Draws its traits and its time to enter. The pace may be more than `set` can reach.
    pub fn cast(self, scene: &Scene, set: &ActionSet) -> Self {
        let group = &scene.groups[self.group];
        let traits = &group.role(self.index).traits;
        let drawn = |spread: Spread, stream: Draw| draw(spread, &mut stream.stream(self.seed));
        let modelled = set.figure.as_ref().map(|figure| figure.modelled_height);
        let is_child = self.id - self.party >= PARENTS && traits.height == group.role.traits.height;
        let given = group.child_height.filter(|_| is_child).or(traits.height);
        let stature = modelled.filter(|height| given.is_none() && LIFELIKE.contains(height));
        let height =
            drawn(given.unwrap_or(HEIGHT), Draw::Height) * stature.map_or(1.0, |own| own / MEAN_HEIGHT);
        let scale = height / set.rig.height();
        // Walks of different sizes are alike when speed goes with the square root of leg length.
        let natural = || {
            (drawn(HASTE, Draw::Pace) * set.natural_walk().speed).at_most(set.own_speed(ClipKind::Walk))
                * scale.sqrt()
        };
        let variety = traits.variety.map_or(VARIETY, |variety| drawn(variety, Draw::Variety));
        let prop = traits.props.as_ref().map(|props| props.pick(Draw::Prop.stream(self.seed).random()));
        Self {
            prop: prop.and_then(|named| scene.props.iter().position(|prop| prop.name == named.name)),
            height,
            scale,
            pace: traits.speed.map_or_else(natural, |(speed, _)| drawn(speed, Draw::Pace)),
            temperament: drawn(traits.temperament.unwrap_or(TEMPERAMENT), Draw::Temperament),
            variety,
            manner: Manner::draw(variety, &mut Draw::Manner.stream(self.seed)),
            look: if set.figure.is_some() { self.tint(traits) } else { self.dress(traits) },
            due: group.flow.map(|flow| self.due(scene, flow)),
            ..self
        }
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
        let begin = group
            .row(self.index)
            .and_then(|row| row.time)
            .or(flow.begin)
            .map_or(0.0, |begin| (scene.warm_up + begin).at_least(0.0));
        let lasts = flow.rate.map_or(0.0, |rate| group.written_count as f32 / rate);
        let share = (self.index as f32 + Draw::Due.stream(self.seed).random::<f32>()) / group.count as f32;
        ((begin + share * lasts) * TICK_RATE as f32) as u32
    }
}
