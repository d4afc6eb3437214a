//! All that stays the same about a walker.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::manner::Manner;
use crate::bake::mannequin::{Outfit, Region};
use crate::math::Place;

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

/// What a walker draws random numbers for. Each has a stream, so a change to one leaves the others alone.
#[derive(Clone, Copy)]
pub enum Draw {
    Height = 1,
    Pace,
    Temperament,
    Look,
    Due,
    Layout,
    Start,
    Facing,
    Task,
    Mind,
    Phase,
    Clips,
    Character,
    Tint,
    Outfit = 32,
    Variety,
    Manner,
    Attention,
    Idling,
    Habits,
    Party,
    Prop,
    Seat,
    Event,
}

impl Draw {
    /// A stream that depends on nothing but the `seed` of a walker or a group.
    pub fn stream(self, seed: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(seed ^ (self as u64) << 32)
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
    /// The lowest id in its party, which is its own if it is alone.
    pub party: u32,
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
    /// From 0, the actor exactly, to 1.
    pub variety: f32,
    pub manner: Manner,
    pub look: Look,
    /// An index into the stage's props.
    pub prop: Option<usize>,
    pub start: Place,
    /// The height that tells the storey of its start.
    pub storey: f32,
    /// If a source emits it, the earliest tick for that, counted from the start of the warm-up.
    pub due: Option<u32>,
    /// It walks, and others make way for it, but no frame shows it.
    pub hidden: bool,
}

/// Where a walker's frames come from in a retake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// From the take before, bit for bit.
    Kept,
    /// From its path in that take, with its body made anew.
    Recast,
    /// From that take up to this frame, and from a simulation after it.
    Resumed(u32),
    /// All from a simulation.
    New,
}

impl Member {
    /// The build, clothes and hair of its mannequin.
    pub fn outfit(&self) -> Outfit {
        Outfit::draw(self.height, &mut Draw::Outfit.stream(self.seed))
    }
}
