//! Where a body can stand in a venue: a lattice that has a node for each storey over each point.
//!
//! A terrain has one floor, which is everywhere and counts as being at height 0. So those who ask need not know which
//! of the two they are on.

use std::ops::Range;

use super::model::{Limits, Venue};
use super::voxels::{GRAIN, Span, Voxels};
use crate::error::{Error, Result};
use crate::math::{Real, Vec2, Vec3};
use crate::world::edges::Edges;
use crate::world::field::Field;
use crate::world::lattice::Lattice;
use crate::world::obstacles::STOREY;
use crate::world::region::Region;

const NO_LINK: u8 = u8::MAX;
/// Nodes: a patch of fewer is the top of a seat or a table.
const SMALLEST: usize = 120;
/// Metres up or down within which a walker is on a floor, however long ago it last looked.
const UNDERFOOT: f32 = 0.7;
/// Metres from one node to the next that make a riser, and from a straight line over four that make a crease.
const RISER: f32 = 0.075;
const CREASE: f32 = 0.018;
/// The links that a riser counts for, in each direction.
const TREAD: usize = 2;

/// A patch of ground, on the floor that is nearest a height or else on the lowest.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub region: Region,
    pub y: Option<f32>,
}

/// Which floor a [`Zone`] turns out to be on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    near: Option<f32>,
    /// Whether it has nothing but nooks.
    has_nooks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    height: f32,
    cell: u32,
    /// For each heading, which of the nodes over the next cell it leads to.
    links: [u8; 4],
    /// On a small floor that is cut off from the rest, as the roof of a kiosk and its inside are.
    is_nook: bool,
    is_roofed: bool,
    /// Beside something that a foot could strike, and that is too high to step on.
    is_by_a_plinth: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Floors {
    pub lattice: Lattice,
    /// Both are empty on a terrain, where each point is its own node.
    nodes: Vec<Node>,
    starts: Vec<u32>,
}

impl Floors {
    /// Of a terrain.
    pub fn single(field: Field) -> Self {
        Self { lattice: Lattice::over(field), nodes: Vec::new(), starts: Vec::new() }
    }

    pub fn of(venue: &Venue, field: Field) -> Result<Self> {
        let (voxels, limits) = (Voxels::new(venue, field)?, venue.limits);
        let mut floors = Self::standing_room(&voxels, limits, |_| true);
        let is_kept = floors.mark_nooks();
        let mut nooks =
            floors.nodes.iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept).map(|(node, _)| node.is_nook);
        let mut kept = Self::standing_room(&voxels, limits, |node| is_kept[node]);
        kept.nodes.iter_mut().for_each(|node| node.is_nook = nooks.next() == Some(true));
        if kept.nodes.is_empty() {
            let Limits { head_room, steepest, .. } = limits;
            let cause = format!(
                "the set has no floor: no square metre is within {steepest}° of level, with {head_room} m of head room"
            );
            return Err(
                Error::new(cause).mend("set `up` to its up axis and `scale` to the metres in its unit")
            );
        }
        Ok(kept)
    }

    /// The tops that can be stood on, linked. `keeps` is asked of each in turn, by its number among them all.
    fn standing_room(voxels: &Voxels, limits: Limits, keeps: impl Fn(usize) -> bool) -> Self {
        let (lattice, step) = (voxels.lattice, limits.step_height + 1.2 * GRAIN);
        let (mut floors, mut ceilings, mut found) =
            (Self { lattice, nodes: Vec::new(), starts: vec![0] }, Vec::new(), 0);
        for cell in 0..lattice.count() {
            for span @ &Span { high, ceiling, .. } in voxels.column(cell) {
                // The column that holds a brink is partly over the drop.
                let goes_on = |next: &&[Span]| {
                    next.iter().any(|other| other.high >= high - step && other.low < high + limits.head_room)
                };
                if ceiling - high < limits.head_room - 2.0 * GRAIN
                    || !voxels.is_gentle(cell, span)
                    || !voxels.around(cell).iter().all(goes_on)
                {
                    continue;
                }
                found += 1;
                if keeps(found - 1) {
                    let is_by_a_plinth = voxels
                        .around(cell)
                        .into_iter()
                        .flatten()
                        .any(|other| (RISER..0.4).contains(&(other.high - high)));
                    let is_roofed = ceiling.is_finite();
                    floors.nodes.push(Node {
                        height: high,
                        cell: cell as u32,
                        links: [NO_LINK; 4],
                        is_nook: false,
                        is_roofed,
                        is_by_a_plinth,
                    });
                    ceilings.push(ceiling);
                }
            }
            floors.starts.push(floors.nodes.len() as u32);
        }
        for index in 0..floors.nodes.len() {
            let Node { height, cell, .. } = floors.nodes[index];
            let is_linked = |other: usize| {
                let there = floors.nodes[other].height;
                let room = ceilings[index].at_most(ceilings[other]) - height.at_least(there);
                (there - height).magnitude() <= step && room >= limits.head_room - 2.0 * GRAIN
            };
            let link =
                |heading: usize| floors.over(lattice.beside(cell as usize, heading)).position(is_linked);
            floors.nodes[index].links =
                [0, 1, 2, 3].map(|heading| link(heading).map_or(NO_LINK, |layer| layer as u8));
        }
        floors
    }

    /// Returns whether each node is on a floor that is large enough to keep.
    fn mark_nooks(&mut self) -> Vec<bool> {
        let (mut patch_of, mut patches) = (vec![u32::MAX; self.nodes.len()], Vec::<(usize, bool)>::new());
        for first in 0..self.nodes.len() {
            let (mut open, mut patch) = (vec![first; usize::from(patch_of[first] == u32::MAX)], (0, true));
            while let Some(node) = open.pop() {
                if patch_of[node] == u32::MAX {
                    (patch_of[node], patch) =
                        (patches.len() as u32, (patch.0 + 1, patch.1 && self.nodes[node].is_roofed));
                    open.extend(
                        (0..4)
                            .filter_map(|heading| self.beside(node, heading))
                            .filter(|&next| patch_of[next] == u32::MAX),
                    );
                }
            }
            patches.extend((patch.0 > 0).then_some(patch));
        }
        let largest = patches.iter().fold(0, |most, patch| patch.0.max(most));
        let mark = |(node, patch): (&mut Node, u32)| {
            let (size, is_roofed) = patches[patch as usize];
            node.is_nook = size < largest / if is_roofed { 2 } else { 10 };
            size >= SMALLEST
        };
        self.nodes.iter_mut().zip(patch_of).map(mark).collect()
    }

    pub fn has_storeys(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub fn count(&self) -> usize {
        if self.has_storeys() { self.nodes.len() } else { self.lattice.count() }
    }

    pub fn place(&self, node: usize) -> Vec3 {
        self.lattice.place(self.cell(node)).at_height(self.nodes.get(node).map_or(0.0, |node| node.height))
    }

    /// The point of the lattice that a node is over.
    pub fn cell(&self, node: usize) -> usize {
        self.nodes.get(node).map_or(node, |node| node.cell as usize)
    }

    /// The node that can be walked to from one that has room for a body, on one of the lattice's four headings.
    #[inline]
    pub fn beside(&self, node: usize, heading: usize) -> Option<usize> {
        let Some(Node { cell, links, .. }) = self.nodes.get(node) else {
            return Some(self.lattice.beside(node, heading));
        };
        let link = links[heading % 4];
        (link != NO_LINK)
            .then(|| self.starts[self.lattice.beside(*cell as usize, heading)] as usize + usize::from(link))
    }

    fn over(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    /// The node over a `cell` that someone at this `height` is on.
    #[inline]
    pub fn node(&self, cell: usize, height: f32) -> Option<usize> {
        if !self.has_storeys() {
            return Some(cell);
        }
        self.over(cell).find(|&node| (self.nodes[node].height - height).magnitude() < UNDERFOOT)
    }

    /// The floor that someone who is `at` about that height is on.
    pub fn follow(&self, at: Vec3) -> Option<Vec3> {
        if !self.has_storeys() {
            return Some(at.flat().at_height(0.0));
        }
        Some(at.flat().at_height(self.nodes[self.node(self.lattice.nearest(at.flat())?, at.y)?].height))
    }

    pub fn level(&self, Zone { region, y }: &Zone) -> Level {
        if !self.has_storeys() {
            return Level::default();
        }
        let cells = self
            .lattice
            .within(region.bounds().grown(self.lattice.spacing))
            .filter(|&(_, at)| (region.nearest(at) - at).length() <= self.lattice.spacing);
        let nodes: Vec<&Node> = cells.flat_map(|(cell, _)| &self.nodes[self.over(cell)]).collect();
        let nearest = |y: f32| {
            nodes
                .iter()
                .map(|node| node.height)
                .min_by(|a, b| (a - y).magnitude().total_cmp(&(b - y).magnitude()))
        };
        let near = y.and_then(nearest);
        let is_near = |node: &&&Node| near.is_none_or(|near| (node.height - near).magnitude() < STOREY);
        Level { near, has_nooks: nodes.iter().filter(is_near).all(|node| node.is_nook) }
    }

    /// The node over a `cell` that is on a `level`.
    pub fn node_on(&self, cell: usize, Level { near, has_nooks }: Level) -> Option<usize> {
        if !self.has_storeys() {
            return Some(cell);
        }
        let is_on = |node: &Node| {
            (has_nooks || !node.is_nook) && near.is_none_or(|near| (node.height - near).magnitude() < STOREY)
        };
        let off = |node: &usize| near.map_or(0.0, |near| (self.nodes[*node].height - near).magnitude());
        self.over(cell).filter(|&node| is_on(&self.nodes[node])).min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// The floor of a `level` at a point, if it has any there.
    pub fn on(&self, at: Vec2, level: Level) -> Option<Vec3> {
        if !self.has_storeys() {
            return Some(at.at_height(0.0));
        }
        Some(at.at_height(self.nodes[self.node_on(self.lattice.nearest(at)?, level)?].height))
    }

    /// The heights so many links away on each heading, where the floor goes on that far.
    fn heights_around(&self, node: usize, links: usize) -> [Option<f32>; 4] {
        let end = |heading: usize| (0..links).try_fold(node, |node, _| self.beside(node, heading));
        [0, 1, 2, 3].map(|heading| end(heading).map(|end| self.nodes[end].height))
    }

    pub fn is_on_stairs(&self, node: usize) -> bool {
        let climbs = |heading: usize| {
            let way = std::iter::successors(Some(node), |&node| self.beside(node, heading)).take(TREAD + 1);
            let heights = way.map(|node| self.nodes[node].height);
            heights.clone().zip(heights.skip(1)).any(|(one, next)| (next - one).magnitude() > RISER)
        };
        self.has_storeys() && (0..4).any(climbs)
    }

    pub fn edges(&self) -> Edges {
        let is_edge = |&index: &usize| {
            let (node, [a, b, c, d]) = (&self.nodes[index], self.heights_around(index, 2));
            let bends = |one: Option<f32>, other: Option<f32>| {
                one.zip(other)
                    .is_some_and(|(one, other)| (one + other - 2.0 * node.height).magnitude() > CREASE)
            };
            node.is_by_a_plinth || bends(a, c) || bends(b, d)
        };
        Edges::around(
            self.lattice,
            (0..self.nodes.len()).filter(is_edge).map(|node| self.nodes[node].cell as usize),
        )
    }
}
