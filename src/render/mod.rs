//! Frames as pictures, the same in a window and in a file.
//!
//! Nothing here feeds the simulation, so it is free to use `glam` and the standard library's maths.

mod canvas;
mod director;
mod gpu;
mod ground;
mod lettering;
mod marks;
mod materials;
mod mipmaps;
mod moment;
mod obstacle_mesh;
mod offscreen;
mod plate;
mod renderer;
mod scenery;
mod shadow;
mod strip;
mod tiles;
mod timing;
mod venue;
mod video;
mod walkers;

pub use self::director::Director;
pub use self::gpu::Gpu;
pub use self::moment::Moment;
pub use self::offscreen::{Offscreen, likeness, save_png};
pub use self::plate::Plates;
pub use self::renderer::{Renderer, SUN};
pub use self::strip::{Strip, StripRow, toe_tip};
pub use self::timing::Timing;
pub use self::video::Video;
