//! Why one place cannot be reached from another: the way that breaks the limits least, and where it first does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::floors::Floors;
use super::model::{Limits, Venue};
use super::voxels::{CELL, GRAIN, Top, Voxels};
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::obstacles::{Obstacles, STOREY};

/// Metres. Anything higher is a wall, and anything wider is not looked across.
const WALL: f32 = 0.8;
const WIDEST_GAP: usize = 30;
/// In metres walked: any fault, and each square metre by which a riser is too high.
const FAULT: f32 = 30.0;
const CLIMBING: f32 = 3000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blockage {
    /// These are in metres. A riser is negative where it leads down.
    Riser(f32),
    Wall,
    HeadRoom(f32),
    Gap(f32),
    Slope,
    Shunned,
    Obstacle,
    Narrow,
}

struct Search<'a> {
    voxels: Voxels,
    limits: Limits,
    floors: &'a Floors,
    obstacles: &'a Obstacles,
    /// Metres that a body keeps from walls.
    body: f32,
}

impl Blockage {
    /// What first stands between `start` and any place that `leads` to the goal, and where that is.
    pub fn find(
        (venue, field): (&Venue, Field),
        (floors, obstacles): (&Floors, &Obstacles),
        (start, body): (Vec3, f32),
        leads: impl Fn(Vec3) -> bool,
    ) -> Option<(Self, Vec3)> {
        let search =
            Search { voxels: Voxels::new(venue, field).ok()?, limits: venue.limits, floors, obstacles, body };
        let (voxels, cell) = (&search.voxels, search.voxels.lattice.nearest(start.flat())?);
        let first =
            voxels.indices(cell).find(|&span| (voxels.spans[span].high - start.y).magnitude() < CELL)?;
        // A span's cost so far, and the first fault on the way to it. Costs are never negative, so their bits sort.
        let (mut best, mut queue) =
            (vec![f32::INFINITY; voxels.spans.len()], BinaryHeap::from([Reverse((0, first, cell, 0))]));
        let mut faults = vec![None];
        while let Some(Reverse((cost, span, cell, fault))) = queue.pop() {
            let (cost, at) = (f32::from_bits(cost), search.place(cell, span));
            if cost > best[span] {
                continue;
            } else if leads(at) {
                return faults[fault];
            }
            search.onwards(cell, span, |next_cell, next, found| {
                let cost = cost + CELL + found.map_or(0.0, |(_, penalty)| penalty);
                if cost < best[next] {
                    // The approach to any fault is narrow, so a worse one that follows takes its place.
                    let was_narrow = matches!(faults[fault], Some((Self::Narrow, _)));
                    let new = found.filter(|(kind, _)| fault == 0 || was_narrow && *kind != Self::Narrow);
                    faults.extend(new.map(|(kind, _)| Some((kind, at))));
                    best[next] = cost;
                    queue.push(Reverse((
                        cost.to_bits(),
                        next,
                        next_cell,
                        new.map_or(fault, |_| faults.len() - 1),
                    )));
                }
            });
        }
        None
    }
}

impl Search<'_> {
    fn place(&self, cell: usize, span: usize) -> Vec3 {
        self.voxels.lattice.place(cell).at_height(self.voxels.spans[span].high)
    }

    /// Shows `visit` the cell and the span of each top that could be next, with any fault in going there and its cost.
    fn onwards(
        &self,
        cell: usize,
        span: usize,
        mut visit: impl FnMut(usize, usize, Option<(Blockage, f32)>),
    ) {
        let (voxels, height) = (&self.voxels, self.voxels.spans[span].high);
        for heading in 0..4 {
            let mut next_cell = cell;
            for skipped in 0..WIDEST_GAP {
                next_cell = voxels.lattice.beside(next_cell, heading);
                let is_level = |next: &usize| {
                    voxels.spans[*next].high > height - WALL && voxels.spans[*next].low < height + STOREY
                };
                for next in voxels.indices(next_cell).filter(|next| skipped == 0 || is_level(next)) {
                    let (metres, rise) = ((skipped + 1) as f32 * CELL, voxels.spans[next].high - height);
                    let gap = (Blockage::Gap(metres), FAULT * (1.0 + 3.0 * metres) + CLIMBING * rise * rise);
                    visit(
                        next_cell,
                        next,
                        if skipped > 0 { Some(gap) } else { self.fault(span, next_cell, next) },
                    );
                }
                if voxels.lattice.is_on_rim(next_cell)
                    || voxels.indices(next_cell).any(|next| is_level(&next))
                {
                    break;
                }
            }
        }
    }

    fn fault(&self, span: usize, cell: usize, next: usize) -> Option<(Blockage, f32)> {
        let ([from, to], at) = ([span, next].map(|span| &self.voxels.spans[span]), self.place(cell, next));
        let (rise, room) =
            (to.high - from.high, to.ceiling.at_most(from.ceiling) - to.high.at_least(from.high));
        let excess = rise.magnitude() - self.limits.step_height - 1.2 * GRAIN;
        let lack = self.limits.head_room - 2.0 * GRAIN - room;
        let storey = self.obstacles.on(at.y);
        // The last cell of a floor may lie just past the end of a wall that closes it.
        let around = [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]]
            .map(|[x, z]| at.flat() + Vec2::new(x, z) * CELL);
        Some(match () {
            () if room < 0.5 * WALL || rise > WALL => {
                (Blockage::Wall, FAULT + CLIMBING * (1.0 + excess * excess))
            }
            () if excess > 0.0 => (Blockage::Riser(rise), FAULT + CLIMBING * excess * excess),
            () if lack > 0.0 => (Blockage::HeadRoom(room), FAULT * (0.1 + lack)),
            () if to.top == Top::Shunned => (Blockage::Shunned, 0.2 * FAULT),
            () if !self.voxels.is_gentle(cell, to) => (Blockage::Slope, 0.2 * FAULT),
            () if around.into_iter().any(|at| storey.contains(at)) => (Blockage::Obstacle, 10.0 * FAULT),
            () if self.floors.follow(at).is_none()
                || storey.nearest(at.flat(), self.body - 1e-3).is_some() =>
            {
                (Blockage::Narrow, 0.05 * FAULT)
            }
            () => return None,
        })
    }
}
