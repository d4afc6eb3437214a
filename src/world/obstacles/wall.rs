//! Walls: lines with a thickness.

use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::region::Region;

/// It is cut square at its ends, so a door is exactly as wide as the gap between two walls' points.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Along the middle. A wall that ends where it began is a ring.
    pub points: Vec<Vec2>,
    pub thickness: f32,
}

impl Wall {
    pub fn new(mut points: Vec<Vec2>, thickness: f32) -> Result<Self> {
        points.dedup();
        if !(2..=Region::MAX_POINTS).contains(&points.len()) {
            let (limit, count) = (Region::MAX_POINTS, points.len());
            return Err(Error::new(format!("a wall needs 2 to {limit} different points, not {count}")));
        }
        Ok(Self { points, thickness })
    }

    pub fn is_ring(&self) -> bool {
        self.points.len() > 3 && self.points.first() == self.points.last()
    }

    /// The left and right faces at each point, mitred.
    pub fn faces(&self) -> Vec<[Vec2; 2]> {
        let mut lefts: Vec<Vec2> =
            self.points.array_windows().map(|&[from, to]| (to - from).left().normalized()).collect();
        let (first, last) = (lefts[0], lefts[lefts.len() - 1]);
        let (before, after) = if self.is_ring() { (last, first) } else { (first, last) };
        lefts.insert(0, before);
        lefts.push(after);
        let faces = |(&point, &[before, after]): (&Vec2, &[Vec2; 2])| {
            // A hairpin's mitre would be a long spike.
            let mitre = ((before + after) / (1.0 + before.dot(after)).at_least(1e-6)).capped(3.0);
            [0.5, -0.5].map(|side| point + mitre * (side * self.thickness))
        };
        self.points.iter().zip(lefts.array_windows()).map(faces).collect()
    }

    /// Closed, with the open ground on the left. A ring has two.
    pub fn outlines(&self) -> Vec<Vec<Vec2>> {
        let faces = self.faces();
        let faces = &faces[usize::from(self.is_ring())..];
        let (left, right) = (faces.iter().map(|pair| pair[0]), faces.iter().rev().map(|pair| pair[1]));
        if self.is_ring() { vec![left.collect(), right.collect()] } else { vec![left.chain(right).collect()] }
    }
}
