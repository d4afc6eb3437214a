//! Where everyone is and where they could stop, in a grid that finds those near a point.

use super::Root;
use super::manners::Claim;
use crate::math::{Real, Vec2};

/// The side of a cell, in metres.
const CELL: f32 = 2.0;
/// Cells are counted from this many metres before the origin, so that no count is negative.
const FIRST_CELL: f32 = 65_536.0;

/// What others can see of a walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    pub id: u32,
    pub position: Vec2,
    pub heading: Vec2,
    pub velocity: Vec2,
    /// From its position to where it would come to rest if it were told to stop now.
    pub braking: Vec2,
    pub claim: Claim,
}

impl Presence {
    pub fn of(id: u32, root: &Root, claim: Claim) -> Self {
        let heading = Vec2::from_yaw(root.place.yaw);
        let in_world = |local: Vec2| heading * local.z + heading.left() * local.x;
        // A critically damped spring also carries on by a quarter of this time squared for each unit of
        // acceleration, and a turn that is under way bends the path.
        let time = Root::braking_distance(1.0);
        let straight = root.velocity.value * time + root.velocity.velocity * (time * time / 4.0);
        let braking = straight + straight.left() * (root.turn_rate.value * time * 0.4);
        Self {
            id,
            position: root.place.position,
            heading,
            velocity: in_world(root.velocity.value),
            braking: in_world(braking),
            claim,
        }
    }

    /// Where it would come to rest.
    pub fn end(&self) -> Vec2 {
        self.position + self.braking
    }
}

/// Walkers sorted by cell, and by id within a cell, so that no result depends on how it was built.
///
/// The endless grid is folded into a table with a few buckets for each walker. A search thus costs the same
/// however large the field is and however the crowd is spread over it.
#[derive(Default)]
pub struct Neighbours {
    /// Where each bucket begins in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    /// Each with its row, which tells it from others in its bucket.
    sorted: Vec<(u32, Presence)>,
    longest_braking: f32,
}

impl Neighbours {
    /// A counting sort of everyone, given in id order.
    pub fn rebuild(&mut self, everyone: &[Presence]) {
        self.starts.clear();
        self.starts.resize((2 * everyone.len()).next_power_of_two().max(64) + 1, 0);
        self.sorted.resize(everyone.len(), Default::default());
        self.longest_braking = everyone.iter().map(|one| one.braking.length()).fold(0.0, Real::at_least);
        for presence in everyone {
            let bucket = self.bucket(cell(presence.position));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for presence in everyone.iter().rev() {
            let (column, row) = cell(presence.position);
            let bucket = self.bucket((column, row));
            self.starts[bucket] -= 1;
            self.sorted[self.starts[bucket] as usize] = (row, *presence);
        }
    }

    /// The most metres that anyone needs to stop.
    pub fn longest_braking(&self) -> f32 {
        self.longest_braking
    }

    /// Everyone within `reach` of `at`, which is at most 60 m.
    pub fn around(&self, at: Vec2, reach: f32) -> impl Iterator<Item = &Presence> {
        let [(left, first), (right, last)] = [-reach, reach].map(|side| cell(at + Vec2::new(side, side)));
        let in_row = move |row| {
            let [from, to] = [left, right + 1].map(|column| self.bucket((column, row)));
            let [begin, end] = [from, to].map(|bucket| self.starts[bucket] as usize);
            // A row's buckets follow each other, but may run over the end of the table.
            let (head, tail) =
                if from <= to { (begin..end, 0..0) } else { (begin..self.sorted.len(), 0..end) };
            self.sorted[head].iter().chain(&self.sorted[tail]).filter(move |(own, _)| *own == row)
        };
        (first..=last).flat_map(in_row).map(|(_, presence)| presence).filter(move |presence| {
            let apart = presence.position - at;
            apart.dot(apart) < reach * reach
        })
    }

    /// Rows begin a golden share of the table apart, which keeps any number of them spread out.
    fn bucket(&self, (column, row): (u32, u32)) -> usize {
        let buckets = self.starts.len() - 1;
        let row_start = row.wrapping_mul(0x9e37_79b9) >> (32 - buckets.ilog2());
        (row_start + column) as usize & (buckets - 1)
    }
}

fn cell(at: Vec2) -> (u32, u32) {
    (((at.x + FIRST_CELL) / CELL) as u32, ((at.z + FIRST_CELL) / CELL) as u32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::Place;
    use crate::testing::seeded;

    #[test]
    fn a_root_that_is_told_to_stop_rests_where_others_expected() {
        let mut root = Root::new(Place::default(), 0.5);
        (root.goal_velocity.z, root.goal_turn_rate) = (1.4, 0.7);
        (0..40).for_each(|_| root.advance());
        let seen = Presence::of(0, &root, Claim::default());
        (root.goal_velocity, root.goal_turn_rate) = (Vec2::ZERO, 0.0);
        (0..300).for_each(|_| root.advance());
        let error = (seen.end() - root.place.position).length();
        assert!(error < 0.04, "{error}");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_grid_finds_what_a_search_of_everyone_finds(
            points in prop::collection::vec((-150f32..150.0, -11f32..11.0), 1..200),
            reach in 0.5f32..20.0,
        ) {
            let at = |&(x, z)| Presence { position: Vec2::new(x, z), ..Presence::default() };
            let everyone: Vec<_> = points.iter().map(at).collect();
            let mut grid = Neighbours::default();
            grid.rebuild(&everyone);
            let centre = everyone[0].position;
            let near = everyone.iter().filter(|other| (other.position - centre).length() < reach);
            prop_assert_eq!(grid.around(centre, reach).count(), near.count());
        }
    }
}
