//! Frames as pictures, the same in a window and in a file.
//!
//! Nothing here feeds the simulation, so it is free to use `glam` and the standard library's maths.

mod camera;
mod canvas;
mod director;
mod dolly;
mod gpu;
mod ground;
mod lettering;
mod marks;
mod masonry;
mod mipmaps;
mod moment;
mod offscreen;
mod orbit;
mod renderer;
mod scenery;
mod shadow;
mod strip;
mod tiles;
mod timing;
mod video;
mod walkers;

pub use camera::{Camera, Size};
pub use director::Director;
pub use gpu::Gpu;
pub use lettering::Lettering;
pub use moment::Moment;
pub use offscreen::{Offscreen, likeness, save_png};
pub use orbit::Orbit;
pub use renderer::{Renderer, SUN};
pub use strip::{Strip, StripLayout, StripRow, toe_tip};
pub use timing::Timing;
pub use video::Video;
pub use walkers::Census;

fn to_glam(v: crate::math::Vec3) -> glam::Vec3 {
    v.to_array().into()
}

/// The ground under `point`.
fn ground_below(terrain: &crate::world::Terrain, point: glam::Vec3) -> f32 {
    tiles::drawn_height(terrain, crate::math::Vec2::new(point.x, point.z))
}
