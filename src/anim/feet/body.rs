//! What goes into a foot solver and what comes out, whichever solver it is.

use crate::anim::foot_track::{FootTrack, Footing};
use crate::anim::ground::Ground;
use crate::anim::rig::{LegPoints, LegPose, LegShape, Side};
use crate::math::{Place, Quat, Real, Transform, Vec2, whole};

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

/// A walker's lower body at one tick, before inverse kinematics.
#[derive(Clone, Copy, Debug)]
pub struct Animation<R = f32> {
    pub root: Place<R>,
    pub shape: LegShape<R>,
    /// Relative to the root at height 0, so that its y is the world's.
    pub pelvis: Transform<R>,
    pub legs: [LegPose<R>; 2],
    pub tracks: [FootTrack<R>; 2],
    pub footings: [Footing<R>; 2],
    /// How far each foot is through its swing, up to 1. It is 0 while the foot is down.
    pub swings: [R; 2],
    /// How far the hips can rise, or must come down, for the swinging foot to reach its spot at touchdown.
    pub landing_room: R,
    /// The least that a swinging leg's knee bends.
    pub landing_knee: R,
    /// The share by which this part of a step takes longer than an ordinary one.
    pub slowness: R,
    /// Metres by which both feet hang over their spots.
    pub dangle: R,
}

/// The solved pelvis and legs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<R: Real = f32> {
    /// Relative to the root at height 0, so that its y is the world's.
    pub pelvis: Transform<R>,
    pub legs: [LegPose<R>; 2],
    pub feet: [R::Whole<FootState>; 2],
    /// How far planting lowered the pelvis; negative if it raised it.
    pub hip_drop: R,
}

impl<R: Real> Body<R> {
    /// With both feet free.
    #[inline(always)]
    pub fn new(pelvis: Transform<R>, legs: [LegPose<R>; 2]) -> Self {
        Self { pelvis, legs, feet: [R::zero().to_whole::<FootState>(); 2], hip_drop: R::zero() }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(Transform::IDENTITY, Default::default())
    }
}

impl<R: Real> Animation<R> {
    /// The body as it is.
    #[inline(always)]
    pub fn body(&self) -> Body<R> {
        Body::new(self.pelvis, self.legs)
    }

    #[inline(always)]
    pub(super) fn is_down(&self, side: Side) -> R::Mask {
        !self.swings[side as usize].above(0.0)
    }

    /// The pelvis in the solvers' space: the world's axes, with the origin under the root. Far from the
    /// world's own origin there would be too few bits left for a leg.
    #[inline(always)]
    pub(super) fn turned_pelvis(&self) -> Transform<R> {
        let turn = Quat::from_yaw(self.root.yaw);
        Transform { position: turn * self.pelvis.position, rotation: turn * self.pelvis.rotation }
    }

    /// A leg in the solvers' space.
    #[inline(always)]
    pub(super) fn leg(&self, side: Side) -> LegPoints<R> {
        self.shape.points(side, self.turned_pelvis(), &self.legs[side as usize])
    }

    /// The ground in the solvers' space.
    #[inline(always)]
    pub(super) fn nearby(&self, ground: &impl Ground<R>) -> impl Ground<R> {
        Nearby { ground, origin: self.root.position }
    }
}

pub struct Nearby<'a, R, G> {
    ground: &'a G,
    origin: Vec2<R>,
}

impl<R: Real, G: Ground<R>> Ground<R> for Nearby<'_, R, G> {
    #[inline(always)]
    fn height(&self, at: Vec2<R>) -> R {
        self.ground.height(at + self.origin)
    }
}
