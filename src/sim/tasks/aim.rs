//! What a task asks of steering.

use crate::frame::Purpose;
use crate::math::{Place, Vec2, Vec3};
use crate::scene::Spot;
use crate::stage::Scenario;
use crate::world::Lead;

/// What a walker is after just now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Nothing: its brain is free.
    Roam,
    /// One of the stage's routes.
    Goal(usize),
    /// A point in plain view, at which it is going to wait.
    Spot(Vec2),
    /// A point in plain view that it does not stop at, and the metres from it to the end of its way.
    Towards(Vec2, f32),
    Dock(Dock),
    /// To stand where it is.
    Wait,
    /// The point at which it was waiting before it made way.
    Back(Vec2),
    /// To be on the seat that it stands before.
    Sit,
}

/// To stand just so, at a place in plain view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dock {
    pub place: Place,
    /// Metres that it may be off. It may be turned off by a radian for each third of a metre.
    pub slack: f32,
    /// Whether it has a seat behind it, which it is not to keep away from.
    pub backs_up: bool,
}

/// How it is to go about its aim. They are given anew in each period.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    /// Metres per second.
    pub pace: f32,
    /// Whether it stands for now, whatever its aim.
    pub holds: bool,
    /// A yaw to turn to while it stands.
    pub facing: Option<f32>,
    pub gaze: Option<Spot>,
    /// A clip, and whether it is for the upper body.
    pub play: Option<(usize, bool)>,
    /// Whether it has a mark to keep, and so the right of way.
    pub is_timed: bool,
    /// That of its party, if it follows one.
    pub purpose: Option<Purpose>,
}

impl Aim {
    /// The way to go from `at`, if there is somewhere to go.
    pub fn lead(self, scenario: &Scenario, at: Vec3) -> Option<Lead> {
        let straight = |point: Vec2| Lead {
            distance: (point - at.flat()).length(),
            direction: (point - at.flat()).normalized(),
        };
        match self {
            Self::Roam | Self::Wait | Self::Sit => None,
            Self::Goal(goal) => scenario.routes[goal].lead(at),
            Self::Spot(spot) | Self::Back(spot) => Some(straight(spot)),
            Self::Towards(point, distance) => Some(Lead { distance, ..straight(point) }),
            Self::Dock(dock) => Some(straight(dock.place.position)),
        }
    }
}

impl Dock {
    /// Radians that it may be turned off.
    pub fn turn_slack(&self) -> f32 {
        3.0 * self.slack
    }
}
