//! Fast marching: a front spreads from the goal, and each point notes when it came and from where.
//!
//! The front may arrive from anywhere on the square through a point's eight neighbours, not only from the
//! neighbours themselves, so directions owe next to nothing to the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::math::Vec2;

/// In order round a point, as steps in x and z. The even ones lie along the axes.
const AROUND: [[isize; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// A [`Lead`] in eight bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signpost {
    distance: f32,
    direction: [i16; 2],
}

impl Signpost {
    /// Where no body fits.
    pub const BLOCKED: Self = Self { distance: -1.0, direction: [0; 2] };
    const CUT_OFF: Self = Self { distance: f32::INFINITY, direction: [0; 2] };
    const UNIT: f32 = i16::MAX as f32;

    fn new(Lead { distance, direction }: Lead) -> Self {
        Self { distance, direction: [direction.x, direction.z].map(|part| (part * Self::UNIT) as i16) }
    }

    /// None where the front never came.
    pub fn lead(self) -> Option<Lead> {
        let [x, z] = self.direction.map(|part| f32::from(part) / Self::UNIT);
        let lead = Lead { distance: self.distance, direction: Vec2::new(x, z) };
        (0.0..f32::INFINITY).contains(&self.distance).then_some(lead)
    }
}

/// `linked` gives the node that lies `spacing` metres from another on one of the lattice's headings. `tolls` is what a
/// metre counts for at each node: infinite where no body fits, and all round the rim.
pub fn march(
    linked: impl Fn(usize, usize) -> Option<usize>,
    spacing: f32,
    tolls: &[f32],
    seeds: impl Iterator<Item = (usize, Lead)>,
) -> Vec<Signpost> {
    let blank = |toll: &f32| if toll.is_finite() { Signpost::CUT_OFF } else { Signpost::BLOCKED };
    let mut front = Front { posts: tolls.iter().map(blank).collect(), queue: BinaryHeap::new() };
    seeds.for_each(|(index, lead)| front.offer(index, lead));
    // A diagonal goes by way of the axis before it.
    let beside = |node: usize, way: usize| {
        let along = linked(node, way / 2);
        if way.is_multiple_of(2) { along } else { linked(along?, way / 2 + 1) }
    };
    let mut settled = vec![false; tolls.len()];
    while let Some(Reverse((_, index))) = front.queue.pop() {
        let index = index as usize;
        if std::mem::replace(&mut settled[index], true) {
            continue;
        }
        let distance = front.posts[index].distance;
        for way in 0..AROUND.len() {
            // The settled point lies that `way` from the target.
            let Some(target) =
                beside(index, (way + 4) % 8).filter(|&target| !settled[target] && tolls[target].is_finite())
            else {
                continue;
            };
            let step = tolls[target] * spacing;
            let straight = if way % 2 == 0 { step } else { step * SQRT_2 };
            front.offer(target, Lead { distance: distance + straight, direction: towards(way).normalized() });
            for next in [(way + 1) % 8, (way + 7) % 8] {
                if let Some(other) = beside(target, next).filter(|&other| settled[other]) {
                    let pair = [(way, distance), (next, front.posts[other].distance)];
                    if let Some(lead) = between(pair[way % 2], pair[1 - way % 2], step) {
                        front.offer(target, lead);
                    }
                }
            }
        }
    }
    front.posts
}

struct Front {
    posts: Vec<Signpost>,
    /// Distances are never negative, so their bits sort as they do. Ties go by place.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Front {
    fn offer(&mut self, index: usize, lead: Lead) {
        if lead.distance < self.posts[index].distance {
            self.posts[index] = Signpost::new(lead);
            self.queue.push(Reverse((lead.distance.to_bits(), index as u32)));
        }
    }
}

fn towards(way: usize) -> Vec2 {
    Vec2::new(AROUND[way][0] as f32, AROUND[way][1] as f32)
}

/// The straight front through two neighbours, each a way and a distance, if it arrives from between them.
fn between((axis, near): (usize, f32), (diagonal, far): (usize, f32), step: f32) -> Option<Lead> {
    let sine = (near - far) / step;
    (0.0..FRAC_1_SQRT_2).contains(&sine).then(|| {
        let cosine = (1.0 - sine * sine).sqrt();
        let direction = towards(axis) * cosine + (towards(diagonal) - towards(axis)) * sine;
        Lead { distance: near + step * cosine, direction }
    })
}

/// What a route says at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lead {
    /// Metres to go.
    pub distance: f32,
    /// A unit vector, or zero in the goal.
    pub direction: Vec2,
}
