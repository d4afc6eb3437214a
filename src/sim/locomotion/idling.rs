//! What someone who stands does unasked: shifts the weight, moves a foot, and holds the arms another way.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::anim::{ActionSet, ClipKind, Layer};
use crate::math::{DT, Place, Real, Vec2};
use crate::stage::Member;

/// The least and the most seconds: before the first change, and between changes.
const SETTLING: (f32, f32) = (0.6, 2.5);
const DWELLING: (f32, f32) = (2.0, 5.5);
/// The chances that a change is to move the idle foot, and that it is to hold the arms anew, at a variety of 1.
const FIDGET: f32 = 0.4;
const ARMS: f32 = 0.4;
/// The least and the most that the idle foot is put out, ahead and turned out, in metres and radians.
const PLACES: [(f32, f32); 3] = [(-0.005, 0.06), (-0.06, 0.13), (-0.05, 0.35)];

#[derive(Clone, Debug)]
pub struct Idling {
    /// The clips that it wants for the whole body and for the arms.
    pub wait: Option<usize>,
    pub hold: Option<usize>,
    /// Where it has chosen to have each foot, relative to where the wait has it.
    pub places: [Place; 2],
    variety: f32,
    /// Seconds to the next change.
    clock: f32,
}

impl Idling {
    pub fn new(member: &Member) -> Self {
        let (wait, hold, places) = Default::default();
        Self { wait, hold, places, variety: member.variety, clock: f32::NAN }
    }

    /// It has something else to do.
    pub fn stop(&mut self) {
        (self.wait, self.hold, self.places, self.clock) = (None, None, Default::default(), f32::NAN);
    }

    /// Moves on by a tick of standing. `playing` is what has taken the place of the stand.
    pub fn advance(&mut self, set: &ActionSet, playing: Option<Layer>, random: &mut Xoshiro256PlusPlus) {
        let mut within = |(least, most): (f32, f32)| least.mix(most, random.random());
        self.clock = if self.clock.is_nan() { within(SETTLING) } else { self.clock - DT };
        if self.clock > 0.0 {
            return;
        }
        self.clock = within(DWELLING);
        let any = |kind: ClipKind, random: &mut Xoshiro256PlusPlus| {
            set.clips_of(kind)
                .filter(|(_, clip)| self.variety > 0.0 || !clip.is_borrowed)
                .choose(random)
                .map(|(index, _)| index)
        };
        let settled = playing.filter(|layer| layer.weight == 1.0).map(|layer| &set.clips[layer.clip]);
        let chance = random.random::<f32>() / self.variety;
        match settled {
            // The actor's own is played out, steps and all.
            Some(wait) if !wait.is_borrowed => {}
            Some(wait) if chance < FIDGET => {
                let side = wait.support.other();
                let [out, ahead, turn] = PLACES.map(|(least, most)| least.mix(most, random.random()));
                self.places[side as usize] =
                    Place { position: Vec2::new(out * side.sign(), ahead), yaw: turn * side.sign() };
            }
            _ => {
                let (old, new) = (self.wait, any(ClipKind::Wait, random));
                self.wait = if new == old { any(ClipKind::Wait, random) } else { new };
                if random.random::<f32>() < ARMS * self.variety {
                    self.hold = any(ClipKind::Hold, random).filter(|_| self.hold.is_none());
                }
            }
        }
    }
}
