//! Where a crowd is seen from, in pictures and in exports.
//!
//! Nothing here feeds the simulation, so it is free to use `glam` and the standard library's maths.

mod dolly;
mod horizon;
mod lens;
mod orbit;

pub use self::horizon::{drawn_height, ground_below};
pub use self::lens::{Camera, FIELD_OF_VIEW, Frustum, Size, to_glam};
pub use self::orbit::{Orbit, direction};
