//! Feet on the ground. Nothing here knows about crowds.

mod ankle_hold;
mod body;
mod foothold;
mod goal;
mod heel;
mod hips;
mod hold;
pub mod live;
pub mod offline;
mod plant;
mod planter;
mod swing;
mod toe_lock;

pub use self::body::{Animation, Body, FootState};
pub use self::hips::MOST_HIP_DROP;
pub use self::hold::TWIST_IN_AND_OUT;
pub use self::plant::Plant;
pub use self::planter::{FeetMode, Planter};

pub use self::foothold::{Foothold, arch};
pub use self::swing::Flight;

pub use self::goal::fit;
