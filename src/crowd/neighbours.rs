//! Who is near whom.

use super::Root;
use super::mind::THOUGHT;
use super::presence::Presence;
use crate::math::{Grid, Real, Vec2};

/// Metres between the rows of the grid.
const ROW: f32 = 3.0;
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

    /// For each of `reaches`, lists all but `me` who are within it of `at`, and perhaps a few who are just beyond.
    pub fn find(&self, me: u32, at: Vec2, reaches: [f32; 2], mut lists: [&mut Vec<u32>; 2]) {
        let reaches = reaches.map(|reach| (reach + self.drift).at_most(Grid::<u32>::MOST_ROWS * ROW));
        let runs = self.grid.candidates(at, reaches[0].at_least(reaches[1]));
        let (most, mut counts) = (runs.iter().map(|run| run.len()).sum(), [0; 2]);
        let room = lists.each_mut().map(|list| {
            list.resize(most, 0);
            list.as_mut_slice()
        });
        for run in runs {
            // Everyone is written and only the near are kept: a branch here could not be predicted.
            for &(place, slot) in run {
                let square = if slot == me { f32::MAX } else { (place - at).dot(place - at) };
                for (list, reach) in reaches.iter().enumerate() {
                    room[list][counts[list]] = slot;
                    counts[list] += usize::from(square < reach * reach);
                }
            }
        }
        lists.into_iter().zip(counts).for_each(|(list, count)| list.truncate(count));
    }
}
