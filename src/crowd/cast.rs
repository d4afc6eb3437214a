//! Who is in the crowd: all that stays the same about a walker.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::bake::ActionSet;
use crate::math::Real;

/// A walker's colours, in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub skin: [u8; 3],
    pub hair: [u8; 3],
    pub top: [u8; 3],
    pub trousers: [u8; 3],
    pub shoes: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Also its index in the cast.
    pub id: u32,
    /// Its size relative to the action set's rig.
    pub scale: f32,
    /// The speed that it likes on level ground, in metres per second.
    pub pace: f32,
    /// From 0, idle and wary, to 1, restless and bold.
    pub temperament: f32,
    pub look: Look,
}

/// What a walker draws random numbers for. Each has a stream, so a change to one leaves the others alone.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Traits = 1,
    Layout,
    Start,
    Mind,
    Phase,
}

impl Draw {
    /// A stream that depends on nothing but the seed and the walker.
    pub(super) fn stream(self, seed: u64, id: u32) -> Xoshiro256PlusPlus {
        // Stirred first, or neighbouring seeds would share their walkers under other ids.
        let stirred: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
        Xoshiro256PlusPlus::seed_from_u64(stirred ^ ((self as u64) << 32 | u64::from(id)))
    }
}

const SKIN: &[u32] = &[0xf2d3bc, 0xe8bd9b, 0xd9a47c, 0xc08a5e, 0x9c6a45, 0x7a4e32, 0x573826];
const HAIR: &[u32] = &[0x1c1815, 0x241c18, 0x33241b, 0x4d3423, 0x6e4a2c, 0x8c4a26, 0xb8955a, 0x9a9894];
const TOPS: &[u32] = &[
    0xe9e5dc, 0xb5432f, 0xd9822b, 0xe0b64a, 0x6f8f4e, 0x2f6f62, 0x4c8fb5, 0x2c4a7c, 0x6b4a7d, 0xc9798a,
    0x7a2e3a, 0x3a3d44, 0xa9c4d6, 0xc8b08a,
];
const TROUSERS: &[u32] = &[0x23304a, 0x37507a, 0x5b7596, 0x26272b, 0x4d5057, 0xa8956f, 0x4f5639, 0x5a4232];
const SHOES: &[u32] = &[0x1d1d20, 0x3d2a1e, 0x6b4629, 0xe8e6e0, 0x70747c];

impl Member {
    pub fn cast(seed: u64, id: u32, set: &ActionSet) -> Self {
        let mut random = Draw::Traits.stream(seed, id);
        // The mean of two draws, since most people are middling.
        let mut middling =
            |low: f32, high: f32| low.mix(high, (random.random::<f32>() + random.random::<f32>()) / 2.0);
        let scale = middling(1.55, 1.92) / set.rig.height();
        // Walks of different sizes are alike when speed goes with the square root of leg length.
        let pace = (middling(0.8, 1.15) * set.natural_speed()).at_most(set.top_speed()) * scale.sqrt();
        let temperament = random.random();
        let [skin, hair, top, trousers, shoes] = [SKIN, HAIR, TOPS, TROUSERS, SHOES].map(|palette| {
            let [_, colour @ ..] =
                palette[random.random_range(0..palette.len() as u32) as usize].to_be_bytes();
            let shade = 0.9.mix(1.05, random.random());
            colour.map(|channel| (f32::from(channel) * shade) as u8)
        });
        Self { id, scale, pace, temperament, look: Look { skin, hair, top, trousers, shoes } }
    }
}
