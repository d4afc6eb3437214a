//! Feet on the ground. Nothing here knows about crowds.

mod ankle_hold;
mod contact;
mod heel;
mod hips;
mod hold;
mod leg;
pub mod offline;
mod plant;
mod planter;
mod toe_lock;
mod track;

pub use contact::find_contacts;
pub use hips::MOST_HIP_DROP;
pub use leg::{headroom, reach};
pub use plant::Plant;
pub use planter::{Animation, Body, Planter};
pub use track::{FootTrack, Footing, roll, rolled_ankle, toe_bend};

use crate::math::{Vec2, whole};

/// A surface with one height everywhere.
pub trait Ground<R = f32> {
    fn height(&self, at: Vec2<R>) -> R;
}

impl<F: Fn(Vec2) -> f32> Ground for F {
    fn height(&self, at: Vec2) -> f32 {
        self(at)
    }
}

/// How feet are kept from sliding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FeetMode {
    /// Not at all: the blended recording.
    Off,
    /// The ankle is held until the heel lifts.
    Ankle,
    /// The toe is locked and released by inertialization.
    Inertial,
    /// The foot is held from touchdown and rolls over heel, ball and toe tip.
    #[default]
    Plant,
}

impl FeetMode {
    pub const ALL: [Self; 4] = [Self::Off, Self::Ankle, Self::Inertial, Self::Plant];

    pub const fn name(self) -> &'static str {
        ["off", "ankle", "inertial", "plant"][self as usize]
    }
}

/// What holds a foot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FootState {
    #[default]
    Free,
    Heel,
    Flat,
    Toes,
}

impl FootState {
    pub const ALL: [Self; 4] = [Self::Free, Self::Heel, Self::Flat, Self::Toes];
}

whole!(FootState);
