//! Finding what lies near a point, among things that are scattered over any extent.

use super::Vec2;

/// Things by a hash of their square, in a table as long as they are many. Rebuilding it takes linear time.
#[derive(Clone, Debug, Default)]
pub struct Grid<T> {
    reach: f32,
    /// Where each bucket begins in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<(Vec2, T)>,
}

impl<T: Copy> Grid<T> {
    /// Holds `things` from now on, for searches of this `reach`.
    pub fn rebuild(&mut self, reach: f32, things: impl Iterator<Item = (Vec2, T)> + Clone) {
        self.reach = reach;
        self.sorted.clear();
        self.sorted.extend(things.clone());
        self.starts.clear();
        self.starts.resize(2 * self.sorted.len() + 2, 0);
        for (at, _) in things.clone() {
            let bucket = self.bucket(self.square(at));
            self.starts[bucket] += 1;
        }
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        for thing in things {
            let bucket = self.bucket(self.square(thing.0));
            self.starts[bucket] -= 1;
            self.sorted[self.starts[bucket] as usize] = thing;
        }
    }

    /// Each thing within reach of `at`, and the way to it. Squares can share a bucket, so some come twice.
    pub fn around(&self, at: Vec2) -> impl Iterator<Item = (Vec2, T)> {
        let [x, z] = self.square(at);
        let squares =
            (0..if self.sorted.is_empty() { 0 } else { 9 }).map(move |n| [x + n % 3 - 1, z + n / 3 - 1]);
        let contents =
            |bucket: usize| &self.sorted[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
        (squares.map(|square| self.bucket(square)).flat_map(contents))
            .map(move |&(place, thing)| (place - at, thing))
            .filter(|(way, _)| way.dot(*way) < self.reach * self.reach)
    }

    fn square(&self, at: Vec2) -> [i64; 2] {
        [at.x, at.z].map(|metres| i64::from(libm::floorf(metres / self.reach) as i32))
    }

    fn bucket(&self, [x, z]: [i64; 2]) -> usize {
        // Fibonacci hashing, scaled to the table without a division.
        let hash = ((x + z * 1_000_003) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * (self.starts.len() as u64 - 1)) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn it_finds_all_that_is_within_reach_and_nothing_else(
            points in prop::collection::vec((-9f32..9.0, -9f32..9.0), 0..90),
            reach in 0.3f32..7.0,
        ) {
            let things = points.iter().map(|&(x, z)| Vec2::new(x, z)).zip(0..);
            let (mut grid, at) = (Grid::default(), Vec2::new(-1.0, 0.5));
            grid.rebuild(reach, things.clone());
            let near = things.filter(|&(place, _)| (place - at).length() < reach).map(|(_, index)| index);
            prop_assert!(grid.around(at).map(|(_, index)| index).collect::<BTreeSet<u32>>().into_iter().eq(near));
        }
    }
}
