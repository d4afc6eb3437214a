//! Where everyone is and where they could stop, in a grid that finds those near a point.

use super::Root;
use crate::math::{Real, Vec2};
use crate::world::Field;

/// The least side of a cell, in metres.
const CELL: f32 = 3.0;

/// What others can see of a walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    pub position: Vec2,
    pub heading: Vec2,
    pub velocity: Vec2,
    /// From its position to where it would come to rest if it were told to stop now.
    pub braking: Vec2,
}

impl Presence {
    pub fn of(root: &Root) -> Self {
        let heading = Vec2::from_yaw(root.place.yaw);
        let in_world = |local: Vec2| heading * local.z + heading.left() * local.x;
        // A critically damped spring also carries on by a quarter of this time squared for each unit of
        // acceleration, and a turn that is under way bends the path.
        let time = Root::braking_distance(1.0);
        let straight = root.velocity.value * time + root.velocity.velocity * (time * time / 4.0);
        let braking = straight + straight.left() * (root.turn_rate.value * time * 0.4);
        Self {
            position: root.place.position,
            heading,
            velocity: in_world(root.velocity.value),
            braking: in_world(braking),
        }
    }
}

/// Walkers sorted by cell, and by id within a cell, so that no result depends on how it was built.
pub struct Neighbours {
    corner: Vec2,
    cell: f32,
    side: usize,
    /// Where each cell begins in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<(u32, Presence)>,
}

impl Neighbours {
    pub fn new(field: Field, walkers: usize) -> Self {
        let width = 2.0 * field.half_size.x.at_least(field.half_size.z);
        // No more cells than walkers, or a sparse crowd would pay for its empty ground.
        let cell = (width / (walkers as f32).sqrt()).at_least(CELL);
        let side = (width / cell) as usize + 1;
        let (starts, sorted) = (vec![0; side * side + 1], vec![Default::default(); walkers]);
        Self { corner: field.low(), cell, side, starts, sorted }
    }

    /// A counting sort of everyone, given in id order.
    pub fn rebuild(&mut self, everyone: &[Presence]) {
        self.sorted.resize(everyone.len(), Default::default());
        self.starts.fill(0);
        for presence in everyone {
            let cell = self.cell_at(presence.position);
            self.starts[cell] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        for (id, presence) in everyone.iter().enumerate().rev() {
            let cell = self.cell_at(presence.position);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (id as u32, *presence);
        }
    }

    /// Everyone but walker `id` who is within `reach` of `at`.
    pub fn around(&self, id: u32, at: Vec2, reach: f32) -> impl Iterator<Item = &Presence> {
        let (left, first) = self.locate(at - Vec2::new(reach, reach));
        let (right, last) = self.locate(at + Vec2::new(reach, reach));
        let start = |column, row| self.starts[row * self.side + column] as usize;
        (first..=last).flat_map(move |row| &self.sorted[start(left, row)..start(right + 1, row)]).filter_map(
            move |(other, presence)| {
                let apart = presence.position - at;
                (*other != id && apart.dot(apart) < reach * reach).then_some(presence)
            },
        )
    }

    fn locate(&self, at: Vec2) -> (usize, usize) {
        let cells = (at - self.corner) / self.cell;
        ((cells.x as usize).min(self.side - 1), (cells.z as usize).min(self.side - 1))
    }

    fn cell_at(&self, at: Vec2) -> usize {
        let (column, row) = self.locate(at);
        row * self.side + column
    }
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
        let seen = Presence::of(&root);
        (root.goal_velocity, root.goal_turn_rate) = (Vec2::ZERO, 0.0);
        (0..300).for_each(|_| root.advance());
        let error = (seen.position + seen.braking - root.place.position).length();
        assert!(error < 0.04, "{error}");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_grid_finds_what_a_search_of_everyone_finds(
            points in prop::collection::vec((-11f32..11.0, -11f32..11.0), 1..80),
            reach in 0.5f32..8.0,
        ) {
            let at = |&(x, z)| Presence { position: Vec2::new(x, z), ..Presence::default() };
            let everyone: Vec<_> = points.iter().map(at).collect();
            let mut grid = Neighbours::new(Field::holding(1, 1.0), everyone.len());
            grid.rebuild(&everyone);
            let centre = everyone[0].position;
            let near = everyone[1..].iter().filter(|other| (other.position - centre).length() < reach);
            prop_assert_eq!(grid.around(0, centre, reach).count(), near.count());
        }
    }
}
