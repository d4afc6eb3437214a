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
    pub fn find<const N: usize>(&self, me: u32, at: Vec2, reaches: [f32; N], lists: [&mut Vec<u32>; N]) {
        let reaches = reaches.map(|reach| (reach + self.drift).at_most(Grid::<u32>::MOST_ROWS * ROW));
        let mut lists = lists.map(|list| (list, 0));
        for run in self.grid.candidates(at, reaches.into_iter().fold(0.0, Real::at_least)) {
            for ((list, count), reach) in lists.iter_mut().zip(reaches) {
                if list.len() < *count + run.len() {
                    list.resize(*count + run.len() + 32, 0);
                }
                // Everyone is written and only the near are kept: a branch here could not be predicted.
                for &(place, slot) in run {
                    list[*count] = slot;
                    *count += usize::from(((place - at).dot(place - at) < reach * reach) & (slot != me));
                }
            }
        }
        lists.into_iter().for_each(|(list, count)| list.truncate(count));
    }
}
