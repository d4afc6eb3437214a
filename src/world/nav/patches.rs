//! A coarse copy of the floors, on which a route is cheap to work out again.
//!
//! A patch is as much of a block of the lattice as hangs together. So no wall is lost, however thin, and no door,
//! however narrow.

use super::march::{Lead, Signpost, march};
use crate::world::venue::Floors;

/// Points of the lattice along each side of a block.
const BLOCK: usize = 5;
const NONE: u32 = u32::MAX;

#[derive(Debug, PartialEq)]
pub struct Patches {
    /// Metres along a side.
    pub side: f32,
    /// What a metre counts for in each, with nobody about.
    pub tolls: Vec<f32>,
    of_node: Vec<u32>,
    /// For each heading, the patch with which it shares the most of that side.
    links: Vec<[u32; 4]>,
}

impl Patches {
    /// `tolls` are those of the nodes, and infinite where no body fits.
    pub fn new(floors: &Floors, tolls: &[f32]) -> Self {
        let block = |node: usize| {
            let (cell, columns) = (floors.cell(node), floors.lattice.columns);
            [cell % columns / BLOCK, cell / columns / BLOCK]
        };
        let onwards = |node: usize, heading: usize| {
            floors.beside(node, heading).filter(|&next| tolls[next].is_finite())
        };
        let (mut of_node, mut least, mut crossings) = (vec![NONE; tolls.len()], Vec::new(), Vec::new());
        let mut open = Vec::new();
        for first in (0..tolls.len()).filter(|&node| tolls[node].is_finite()) {
            if of_node[first] != NONE {
                continue;
            }
            let (patch, own, mut toll) = (least.len() as u32, block(first), f32::INFINITY);
            of_node[first] = patch;
            open.push(first);
            while let Some(node) = open.pop() {
                toll = toll.min(tolls[node]);
                for (heading, next) in (0..4).filter_map(|heading| Some((heading, onwards(node, heading)?))) {
                    if block(next) != own {
                        crossings.push((patch, heading as u8, next as u32));
                    } else if of_node[next] == NONE {
                        of_node[next] = patch;
                        open.push(next);
                    }
                }
            }
            least.push(toll);
        }
        crossings.iter_mut().for_each(|(.., next)| *next = of_node[*next as usize]);
        let mut links = vec![[NONE; 4]; least.len()];
        for own in crossings.chunk_by_mut(|one, next| one.0 == next.0) {
            own.sort_unstable();
            for side in own.chunk_by(|one, next| one.1 == next.1) {
                let widest = side.chunk_by(|one, next| one == next).max_by_key(|shared| shared.len());
                let (patch, heading, next) = widest.expect("a chunk is never empty")[0];
                links[patch as usize][usize::from(heading)] = next;
            }
        }
        Self { side: BLOCK as f32 * floors.lattice.spacing, tolls: least, of_node, links }
    }

    pub fn count(&self) -> usize {
        self.links.len()
    }

    pub fn march(&self, tolls: &[f32], ends: &[(usize, Lead)]) -> Vec<Signpost> {
        march(|patch, heading| self.beside(patch, heading), self.side, tolls, ends.iter().copied())
    }

    #[inline]
    pub fn of(&self, node: usize) -> Option<usize> {
        Some(self.of_node[node]).filter(|&patch| patch != NONE).map(|patch| patch as usize)
    }

    /// Its four neighbours, with itself for each that a wall takes the place of.
    pub fn around(&self, patch: usize) -> impl Iterator<Item = usize> {
        (0..4).map(move |heading| self.beside(patch, heading).unwrap_or(patch))
    }

    #[inline]
    pub fn beside(&self, patch: usize, heading: usize) -> Option<usize> {
        Some(self.links[patch][heading % 4]).filter(|&next| next != NONE).map(|next| next as usize)
    }
}
