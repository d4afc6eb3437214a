//! Who is near whom.

use super::Root;
use super::mind::THOUGHT;
use super::presence::Presence;
use crate::math::{Grid, Real, Vec2};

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
}

impl Neighbours {
    pub fn sort(&mut self, everyone: &[Presence]) {
        let mut most = [0.0; 2];
        let places = everyone.iter().zip(0..).map(|(one, slot)| {
            most = [
                one.velocity.dot(one.velocity).at_least(most[0]),
                one.braking.dot(one.braking).at_least(most[1]),
            ];
            (one.position, slot)
        });
        self.grid.rebuild(ROW, places);
        self.drift = (most[0].sqrt() + GAIN) * THOUGHT;
        self.longest_braking = most[1].sqrt() + Root::braking_distance(GAIN);
    }

    pub fn longest_braking(&self) -> f32 {
        self.longest_braking
    }

    /// Lists all but `me` who are within `touch` of `at`, and those and all who are in `sight` and not well behind
    /// its `course`. Both lists may hold a few more.
    pub fn find(
        &self,
        me: u32,
        at: Vec2,
        course: Vec2,
        [touch, sight]: [f32; 2],
        mut lists: [&mut Vec<u32>; 2],
    ) {
        let [touch, sight] =
            [touch, sight].map(|reach| (reach + self.drift).at_most(Grid::<u32>::MOST_ROWS * ROW));
        let runs = self.grid.candidates(at, touch.at_least(sight));
        let (most, mut counts) = (runs.iter().map(|run| run.len()).sum(), [0; 2]);
        let [near, seen] = lists.each_mut().map(|list| {
            list.resize(most, 0);
            list.as_mut_slice()
        });
        for &run in &runs {
            // Everyone is written and only some are kept: a branch here could not be predicted.
            for &(place, slot) in run {
                let (square, ahead) = ((place - at).dot(place - at), (place - at).dot(course));
                let is_near = square < touch * touch;
                let is_seen =
                    (square < sight * sight) & (ahead * ahead.magnitude() > -BEHIND * BEHIND * square);
                (near[counts[0]], seen[counts[1]]) = (slot, slot);
                counts[0] += usize::from(is_near & (slot != me));
                counts[1] += usize::from((is_near | is_seen) & (slot != me));
            }
        }
        lists.into_iter().zip(counts).for_each(|(list, count)| list.truncate(count));
    }
}
