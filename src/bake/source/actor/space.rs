//! A file's up axis and unit, which BVH does not state.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;

use crate::math::{Quat, Vec3};

/// Metres from an adult's hip to the ankle.
const USUAL_LEG: f32 = 0.85;
/// Units in metres, each with the legs that it is believed for. An odd unit needs a more ordinary leg.
const UNITS: [(f32, RangeInclusive<f32>); 7] = [
    (1.0, 0.5..=1.2),
    (0.01, 0.5..=1.2),
    (0.001, 0.5..=1.2),
    (0.1, 0.7..=1.05),
    (0.0254, 0.68..=1.05),
    (0.056_444, 0.68..=1.05),
    (0.3048, 0.7..=1.05),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
}

impl Up {
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::MinusX, Self::MinusY, Self::MinusZ];

    pub const fn name(self) -> &'static str {
        ["X", "Y", "Z", "-X", "-Y", "-Z"][self as usize]
    }

    pub(super) fn nearest(direction: Vec3) -> Self {
        let height = |up: &Self| (up.to_y() * direction).y;
        Self::ALL.into_iter().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(Self::Y)
    }

    /// The turn that takes this axis to Y.
    pub fn to_y(self) -> Quat {
        match self {
            Self::X => Quat::from_bank(FRAC_PI_2),
            Self::Y => Quat::IDENTITY,
            Self::Z => Quat::from_pitch(-FRAC_PI_2),
            Self::MinusX => Quat::from_bank(-FRAC_PI_2),
            Self::MinusY => Quat::from_pitch(PI),
            Self::MinusZ => Quat::from_pitch(FRAC_PI_2),
        }
    }
}

/// The known unit that makes a `leg` of so many units a person's, or else the one that makes it an adult's.
pub fn metres_per_unit(leg: f32) -> f32 {
    let believed = UNITS.into_iter().find(|(unit, legs)| legs.contains(&(leg * unit)));
    believed.map_or(USUAL_LEG / leg, |(unit, _)| unit)
}
