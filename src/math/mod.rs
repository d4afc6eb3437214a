//! Maths that gives the same bits on every machine.
//!
//! Metres, seconds and radians. Y is up, the axes are right-handed, and a walker faces +Z with +X to
//! its left. A positive yaw turns left, and a positive pitch (about +X) tips the front down.
//!
//! The types are generic over a [`Real`] lane type and default to `f32`. They use only operations that
//! IEEE 754 defines exactly, so a wider lane computes what the scalar does.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod banded;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod four;
mod grid;
mod lanes;
mod macros;
mod place;
mod prefetch;
mod quat;
mod scalar;
pub mod series;
mod smooth;
mod srgb;
mod vector;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod wide;
mod width;

pub use banded::Banded;
pub use grid::Grid;
pub(crate) use lanes::inlined;
pub use lanes::{Kernel, Lanes, Mask, Real, WIDEST, Whole};
pub(crate) use macros::{enter, lanewise, whole};
pub use place::{Place, Transform};
pub use prefetch::{prefetch, prefetch_ahead};
pub use quat::Quat;
pub use smooth::{Inertializer, Spring, decay, hermite, ramp, soft_max, soft_min};
pub use srgb::{from_srgb, to_srgb};
pub use vector::{Vec2, Vec3};
pub use width::Width;

/// Ticks, and frames, in a second.
pub const TICK_RATE: u32 = 60;
/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE as f32;
