//! The ground as a camera sees it, which has no edge.

use crate::anim::Ground;
use crate::math::Vec2;
use crate::world::Terrain;

/// The terrain's height, with its mirror image beyond each edge so that the waves go on to the horizon.
pub fn drawn_height(terrain: &Terrain, at: Vec2) -> f32 {
    let reflect = |metres: f32, points: usize| {
        let width = (points - 1) as f32 * terrain.spacing;
        (metres - 2.0 * width * (0.5 * metres / width).round()).abs()
    };
    let from_origin = at - terrain.origin;
    let inside = Vec2::new(reflect(from_origin.x, terrain.columns), reflect(from_origin.z, terrain.rows));
    terrain.height(terrain.origin + inside)
}

/// The ground under `point`.
pub fn ground_below(terrain: &Terrain, point: glam::Vec3) -> f32 {
    drawn_height(terrain, Vec2::new(point.x, point.z))
}
