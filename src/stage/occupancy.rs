//! Ground that is taken, for finding room to put a walker.

use std::collections::HashMap;

use crate::math::{Vec2, Vec3};
use crate::world::obstacles::STOREY;

/// Points by square metre. It is only ever asked about one square at a time, so hash order cannot matter.
#[derive(Clone, Debug, Default)]
pub struct Occupancy(HashMap<[i32; 2], Vec<(Vec3, u32)>>);

impl Occupancy {
    pub fn take(&mut self, at: Vec3, id: u32) {
        self.0.entry(square(at.flat())).or_default().push((at, id));
    }

    /// A walker within `reach` of `at`, if there is one.
    pub fn within(&self, at: Vec3, reach: f32) -> Option<u32> {
        self.all_within(at, reach).next().map(|(_, id)| id)
    }

    pub fn all_within(&self, at: Vec3, reach: f32) -> impl Iterator<Item = (Vec3, u32)> {
        let [low, high] = [-reach, reach].map(|by| square(at.flat() + Vec2::new(by, by)));
        let squares = (low[1]..=high[1]).flat_map(move |z| (low[0]..=high[0]).map(move |x| [x, z]));
        let points = squares.filter_map(|square| self.0.get(&square)).flatten().copied();
        points.filter(move |(point, _)| {
            (*point - at).flat().length() < reach && (point.y - at.y).abs() < STOREY
        })
    }
}

fn square(at: Vec2) -> [i32; 2] {
    [at.x, at.z].map(|metres| libm::floorf(metres) as i32)
}
