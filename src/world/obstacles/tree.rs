//! A tree of bounding boxes, searched with neither a stack nor an allocation.
//!
//! It is built by stable sorts, so a search gives the same order on every machine.

use crate::world::field::Field;
use crate::world::segment::Segment;

const LEAF: usize = 4;
/// Metres added to every box, against rounding.
const SLACK: f32 = 1e-3;

/// A piece of an outline, on the floors between two heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub segment: Segment,
    pub heights: [f32; 2],
    /// Whether all of its outline has those heights, so that it has an inside on any one storey.
    pub encloses: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    sides: Vec<Side>,
    /// Each parent comes just before its children.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
struct Node {
    bounds: Field,
    /// The sides of a leaf. A parent has none of its own.
    own: std::ops::Range<usize>,
    /// The node after all that lie under this one.
    next: usize,
}

impl Tree {
    pub fn new(mut sides: Vec<Side>) -> Self {
        let mut nodes = Vec::new();
        grow(&mut sides, 0, &mut nodes);
        Self { sides, nodes }
    }

    pub fn bounds(&self) -> Option<Field> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// Every side that meets `area`, and a few that are close to it.
    pub fn search(&self, area: Field) -> impl Iterator<Item = &Side> {
        let mut index = 0;
        let visit = move || {
            let node = self.nodes.get(index)?;
            let meets = node.bounds.meets(&area);
            index = if meets { index + 1 } else { node.next };
            Some(if meets { &self.sides[node.own.clone()] } else { &[] })
        };
        std::iter::from_fn(visit).flatten()
    }
}

/// Adds the nodes over `sides`, which begin at `first` among all.
fn grow(sides: &mut [Side], first: usize, nodes: &mut Vec<Node>) {
    let corners =
        sides.iter().map(|side| side.segment.bounds()).flat_map(|bounds| [bounds.low(), bounds.high()]);
    let Some(bounds) = Field::around(corners) else { return };
    let index = nodes.len();
    nodes.push(Node { bounds: bounds.grown(SLACK), own: first..first + sides.len(), next: index + 1 });
    if sides.len() > LEAF {
        let place = |Side { segment, .. }: &Side| {
            let middle = segment.from + segment.to;
            if bounds.half_size.x > bounds.half_size.z { middle.x } else { middle.z }
        };
        sides.sort_by(|one, other| place(one).total_cmp(&place(other)));
        let (low, high) = sides.split_at_mut(sides.len() / 2);
        grow(low, first, nodes);
        grow(high, first + low.len(), nodes);
        (nodes[index].own, nodes[index].next) = (0..0, nodes.len());
    }
}
