//! A foot's motion, told apart from where it steps.

use crate::math::{Place, Vec3};

/// Where a foot steps. Each place is the sole under the ankle, with the foot flat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    /// Where it last left the ground.
    pub from: Place,
    /// Where it stands, or aims to land.
    pub to: Place,
}

/// How a foot moves about its [`Footing`] at one moment. All zero is a foot flat on its spot.
///
/// Nothing in it depends on where the spots are, so tracks blend without sliding and fit any stride.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootTrack {
    /// Positive lifts the heel, negative the toes.
    pub pitch: f32,
    /// In a swing: the roll about the foot's length.
    pub bank: f32,
    /// In a swing: the yaw beyond that between the two spots.
    pub yaw: f32,
    /// In a swing: how far the foot is ahead of an evenly eased one, as a share of the stride.
    pub lead: f32,
    /// In a swing: the ankle's rise and its bow to the side.
    pub air: Vec3,
}
