//! What goes into a foot solver and what comes out, whichever solver it is.

use super::ankle_hold::AnkleHold;
use super::plant::Plant;
use super::toe_lock::ToeLock;
use super::{FeetMode, FootState, FootTrack, Footing, Ground};
use crate::math::{Place, Quat, Transform, Vec2};
use crate::rig::{LegPoints, LegPose, LegShape, Side};

/// A walker's lower body at one tick, before inverse kinematics.
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    pub root: Place,
    pub shape: LegShape,
    /// Relative to the root at height 0, so that its y is the world's.
    pub pelvis: Transform,
    pub legs: [LegPose; 2],
    pub tracks: [FootTrack; 2],
    pub footings: [Footing; 2],
    /// How far each foot is through its swing, from 0 to 1, if it is in one.
    pub swings: [Option<f32>; 2],
    /// How far the hips can rise, or must come down, for the swinging foot to reach its spot at touchdown.
    pub landing_room: f32,
}

/// The solved pelvis and legs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// Relative to the root at height 0, so that its y is the world's.
    pub pelvis: Transform,
    pub legs: [LegPose; 2],
    pub feet: [FootState; 2],
    /// How far planting lowered the pelvis; negative if it raised it.
    pub hip_drop: f32,
}

impl Animation {
    /// The body as it is.
    pub fn body(&self) -> Body {
        Body { pelvis: self.pelvis, legs: self.legs, ..Body::default() }
    }

    /// The pelvis in the solvers' space: the world's axes, with the origin under the root. Far from the
    /// world's own origin there would be too few bits left for a leg.
    pub(super) fn turned_pelvis(&self) -> Transform {
        Transform { rotation: Quat::from_yaw(self.root.yaw), ..Transform::IDENTITY } * self.pelvis
    }

    /// A leg in the solvers' space.
    pub(super) fn leg(&self, side: Side) -> LegPoints {
        self.shape.points(side, self.turned_pelvis(), &self.legs[side as usize])
    }

    /// The ground in the solvers' space.
    pub(super) fn nearby(&self, ground: &impl Ground) -> impl Ground {
        move |at: Vec2| ground.height(at + self.root.position)
    }
}

/// One walker's foot solver, with what it remembers from tick to tick.
#[derive(Clone, Debug)]
pub enum Planter {
    Off,
    Ankle(AnkleHold),
    Inertial(ToeLock),
    Plant(Plant),
}

impl Planter {
    pub fn new(mode: FeetMode) -> Self {
        match mode {
            FeetMode::Off => Self::Off,
            FeetMode::Ankle => Self::Ankle(AnkleHold::default()),
            FeetMode::Inertial => Self::Inertial(ToeLock::default()),
            FeetMode::Plant => Self::Plant(Plant::default()),
        }
    }

    /// Solves one tick.
    pub fn plant(&mut self, animation: &Animation, ground: &impl Ground) -> Body {
        let ground = &animation.nearby(ground);
        match self {
            Self::Off => animation.body(),
            Self::Ankle(solver) => solver.solve(animation, ground),
            Self::Inertial(solver) => solver.solve(animation, ground),
            Self::Plant(solver) => solver.solve(animation, ground),
        }
    }
}
