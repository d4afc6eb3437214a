//! The outlines of a venue's floors: along its walls, and along its drops.

use super::floors::Floors;
use crate::math::{Real, Vec3};
use crate::world::outline::straightened;

/// In cells. How far an outline may stray as it is straightened, and how far it is then moved out: what stops a floor is
/// somewhere in the cell beyond its last.
const TOLERANCE: f32 = 0.6;
const BEYOND: f32 = 0.35;

impl Floors {
    /// Closed, with the floor on the left.
    pub fn brinks(&self) -> Vec<Vec<Vec3>> {
        // A side is a node and a heading on which it has no link. Its bit here is set once it has been traced.
        let (mut traced, mut brinks) = (vec![0_u8; self.count()], Vec::new());
        for first in (0..self.count()).flat_map(|node| (0..4).map(move |heading| (node, heading))) {
            if traced[first.0] & 1 << first.1 != 0 || self.beside(first.0, first.1).is_some() {
                continue;
            }
            let ((mut node, mut heading), mut ring) = (first, Vec::new());
            while ring.is_empty() || (node, heading) != first {
                if let Some(next) = self.beside(node, heading) {
                    (node, heading) = (next, (heading + 1) % 4);
                    continue;
                }
                traced[node] |= 1 << heading;
                let at = self.place(node);
                ring.push(at + self.lattice.towards_side(heading).at_height(0.0));
                heading = (heading + 3) % 4;
            }
            let spacing = self.lattice.spacing;
            brinks.push(widened(&straightened(ring, TOLERANCE * spacing), BEYOND * spacing));
        }
        brinks
    }
}

/// With every side moved to its right.
fn widened(ring: &[Vec3], metres: f32) -> Vec<Vec3> {
    let corner = |index: usize| {
        let [before, at, after] = [ring.len() - 1, 0, 1].map(|later| ring[(index + later) % ring.len()]);
        let [one, next] = [at - before, after - at].map(|side| side.flat().left().normalized());
        // Half of a short side at most, or a post's outline would be turned inside out.
        let most = 0.35 * (at - before).flat().length().at_most((after - at).flat().length());
        at - ((one + next) * (metres / (1.0 + one.dot(next)).at_least(0.5))).capped(most).at_height(0.0)
    };
    (0..ring.len()).map(corner).collect()
}
