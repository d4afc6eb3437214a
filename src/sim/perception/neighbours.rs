//! Who is near whom.

use super::presence::Presence;
use crate::math::{Grid, Mask, Real, Vec2, inlined};
use crate::sim::root::Root;
use crate::sim::schedule::THOUGHT;

/// Metres between the rows of the grid.
const ROW: f32 = 3.0;
/// The cosine of the angle from straight behind within which nobody is seen.
const BEHIND: f32 = 0.5;
/// More than any root gains in speed, in metres per second, between one sorting and the next.
const GAIN: f32 = 0.5;

/// Everyone's slot, sorted by place once in each [`THOUGHT`]. Searches allow for how far they may have gone since.
#[derive(Default)]
pub struct Neighbours {
    grid: Grid<u32>,
    /// The most metres that anyone goes before the next sorting, and needs to stop.
    drift: f32,
    longest_braking: f32,
    /// Half of the width of the widest body.
    widest: f32,
}

impl Neighbours {
    pub fn sort(&mut self, everyone: &[Presence]) {
        let mut most = [0.0; 3];
        let places = everyone.iter().zip(0..).map(|(one, slot)| {
            most = [
                one.velocity.dot(one.velocity).at_least(most[0]),
                one.braking.dot(one.braking).at_least(most[1]),
                one.claim.girth.width.at_least(most[2]),
            ];
            (one.position, slot)
        });
        self.grid.rebuild(ROW, places);
        self.drift = (most[0].sqrt() + GAIN) * THOUGHT;
        self.longest_braking = most[1].sqrt() + Root::LONGEST_BRAKING * GAIN;
        self.widest = most[2];
    }

    pub fn widest(&self) -> f32 {
        self.widest
    }

    pub fn longest_braking(&self) -> f32 {
        self.longest_braking
    }

    /// Lists as `near` all who are within `touch` of `at`, and as `seen` those and all who are in `sight` and not
    /// well behind its `course`. Both lists may hold a few more, and neither holds `me`.
    #[inline(always)]
    pub fn find<R: Real>(
        &self,
        me: u32,
        at: Vec2,
        course: Vec2,
        [touch, sight]: [f32; 2],
        [near, seen]: [&mut Vec<u32>; 2],
    ) {
        let [touch, sight] =
            [touch, sight].map(|reach| (reach + self.drift).at_most(Grid::<u32>::MOST_ROWS * ROW));
        near.clear();
        seen.clear();
        let look = inlined!(|way: Vec2<R>, slots: &[u32]| {
            let (square, ahead) = (way.dot(way), way.dot(Vec2::splat(course)));
            let is_seen =
                square.below(sight * sight) & (ahead * ahead.magnitude()).above(square * (-BEHIND * BEHIND));
            let is_near = square.below(touch * touch);
            let mut lanes = (is_near | is_seen).bits() & ((1 << slots.len()) - 1);
            while lanes != 0 {
                let lane = lanes.trailing_zeros();
                let (slot, counts) = (slots[lane as usize], [near.len(), seen.len()]);
                // Both get it, and it is taken back if need be: a branch here could not be predicted.
                near.push(slot);
                seen.push(slot);
                near.truncate(counts[0] + ((is_near.bits() >> lane) as usize & usize::from(slot != me)));
                seen.truncate(counts[1] + usize::from(slot != me));
                lanes &= lanes - 1;
            }
        });
        self.grid.search(at, touch.at_least(sight), look);
    }
}
