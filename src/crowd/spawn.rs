//! Where walkers are when a run begins.

use std::f32::consts::{PI, TAU};

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Stage;
use super::avoid::{EDGE_MARGIN, SPACING};
use super::cast::Draw;
use crate::math::{Place, Real, Vec2};

/// Each walker takes a cell of a grid, and a random place in it that keeps clear of the cells around.
pub fn scatter(stage: &Stage) -> Vec<Place> {
    let (seed, walkers) = (stage.scene.seed, stage.cast.len() as u32);
    let half = stage.field.half_size - Vec2::new(1.0, 1.0) * EDGE_MARGIN;
    // Spare cells hide the grid, where there is room for them.
    let fitting = (2.0 * half.x.at_most(half.z) / (2.0 * SPACING)) as u32;
    let side = (2 * walkers.isqrt()).min(fitting).max(walkers.isqrt() + 1);
    let cell = half * (2.0 / side as f32);
    let mut cells: Vec<u32> = (0..side * side).collect();
    cells.shuffle(&mut Draw::Layout.stream(seed, 0));
    let place = |(id, index): (u32, u32)| {
        let mut random = Draw::Start.stream(seed, id);
        let mut within = |cells: u32, size: f32| {
            (cells as f32 + 0.5) * size + (random.random::<f32>() - 0.5) * (size - SPACING).at_least(0.0)
        };
        let position = Vec2::new(within(index % side, cell.x), within(index / side, cell.z)) - half;
        Place { position, yaw: random.random::<f32>() * TAU - PI }
    };
    (0..walkers).zip(cells).map(place).collect()
}
