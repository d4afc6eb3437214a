//! What a program tells a live crowd between frames. A run keeps it, so that it can be simulated again.

use crate::error::{Error, Result};
use crate::math::Vec3;
use crate::world::Field;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Directive {
    /// The next of the stage's walk-ons.
    Enter,
    Leave {
        id: u32,
    },
    Send {
        id: u32,
        to: Vec3,
    },
    /// One of the scene's events, at its own place or at another.
    Raise {
        event: usize,
        place: Option<Vec3>,
    },
    /// An outside body is all within a `radius` of the line between its `ends`.
    Move {
        body: u32,
        ends: [Vec3; 2],
        radius: f32,
    },
    Remove {
        body: u32,
    },
}

impl Directive {
    /// In one run.
    pub const MOST: usize = 2_000_000;

    pub fn check(&self) -> Result<()> {
        let points = match self {
            Self::Send { to, .. } => std::slice::from_ref(to),
            Self::Raise { place, .. } => place.as_slice(),
            Self::Move { radius, .. } if !(0.05..=50.0).contains(radius) => {
                return Err(Error::new(format!("a body's radius is 0.05 to 50 m, not {radius}")));
            }
            Self::Move { ends, .. } => ends,
            Self::Enter | Self::Leave { .. } | Self::Remove { .. } => &[],
        };
        points.iter().try_for_each(|&point| check_point(point))
    }
}

pub(super) fn check_point(point: Vec3) -> Result<()> {
    let most = 10.0 * Field::MAX_SIDE;
    if point.to_array().iter().all(|metres| metres.abs() <= most) {
        return Ok(());
    }
    Err(Error::new(format!("{:?} is no point within {most} m of the origin", point.to_array())))
}
