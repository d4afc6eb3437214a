//! A walker before planting.

use crate::anim::{Footing, LAYERS, LIFT_OFF, Layer, Side};
use crate::math::{Lanes, Mask, Place, Quat, Real, lanewise, whole};

/// What a walker is doing, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Stand,
    Start,
    Walk,
    Turn,
    Stop,
}

whole!(Action);

impl Action {
    pub const ALL: [Self; 5] = [Self::Stand, Self::Start, Self::Walk, Self::Turn, Self::Stop];

    pub const fn name(self) -> &'static str {
        ["stand", "start", "walk", "turn", "stop"][self as usize]
    }
}

lanewise! {
    /// Turns added to the blended clips.
    #[derive(Default)]
    pub struct Lean<R = f32> {
        /// A pitch, into a slope.
        pub forward: R,
        /// A bank, into a turn.
        pub side: R,
        /// A yaw of the chest and head, ahead of a turn.
        pub look: R,
    }
}

/// The share of the forward lean that the pelvis takes. The waist has the rest.
const PELVIS_LEAN: f32 = 0.5;
/// The share of the look that the head takes, and the waist.
const HEAD_LOOK: f32 = 0.7;
const WAIST_LOOK: f32 = 0.3;
/// The shares of the forward and the side lean that the head undoes, to stay level.
const LEVELLING: [f32; 2] = [0.7, 0.6];

impl<R: Real> Lean<R> {
    #[inline(always)]
    pub fn waist(&self) -> Quat<R> {
        Quat::from_yaw(self.look * WAIST_LOOK) * Quat::from_pitch(self.forward * (1.0 - PELVIS_LEAN))
    }

    #[inline(always)]
    pub fn head(&self) -> Quat<R> {
        let [forward, side] = LEVELLING;
        let level = Quat::from_pitch(self.forward * -forward) * Quat::from_bank(self.side * -side);
        Quat::from_yaw(self.look * HEAD_LOOK) * level
    }

    #[inline(always)]
    pub fn pelvis_tilt(&self) -> Quat<R> {
        Quat::from_pitch(self.forward * PELVIS_LEAN)
    }

    /// Leans an `upright` pelvis.
    #[inline(always)]
    pub fn pelvis(&self, upright: Quat<R>) -> Quat<R> {
        Quat::from_bank(self.side) * upright * self.pelvis_tilt()
    }
}

/// A walker before planting. Planting depends on nothing else, so it can be replayed from a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion<R: Real = f32> {
    pub root: Place<R>,
    pub action: R::Whole<Action>,
    /// In steps, from 0 to 2. The left foot touches down at 0 and the right at 1.
    pub phase: R,
    /// The weights sum to 1.
    pub layers: [Layer<R>; LAYERS],
    pub lean: Lean<R>,
    pub footings: [Footing<R>; 2],
    /// How far the hips can rise, or must come down, for the swinging foot to reach its spot at touchdown.
    pub landing_room: R,
}

impl Motion {
    pub fn support(&self) -> Side {
        Step::at(self.phase).support()
    }

    /// How far a foot is through its swing, from 0 to 1, if it is in one.
    pub fn swing(&self, side: Side) -> Option<f32> {
        Some(Step::at(self.phase).swings()[side as usize]).filter(|&swing| swing > 0.0)
    }
}

/// The step that is under way. One foot supports the body all through it, and the other is free.
#[derive(Clone, Copy)]
pub struct Step<R: Real = f32> {
    /// How much of it is done.
    pub share: R,
    pub left_is_free: R::Mask,
}

impl<R: Real> Step<R> {
    #[inline(always)]
    pub fn at(phase: R) -> Self {
        let steps = phase.within(0.0, 2.0).whole_part();
        Self { share: phase - steps, left_is_free: steps.equals(1.0) }
    }

    /// How far the free foot is through its swing, up to 1. It is 0 until the foot lifts.
    #[inline(always)]
    pub fn swing(&self) -> R {
        ((self.share - LIFT_OFF) * (1.0 / (1.0 - LIFT_OFF))).at_least(0.0)
    }

    /// The same for each foot.
    #[inline(always)]
    pub fn swings(&self) -> [R; 2] {
        self.arrange([self.swing(), R::zero()])
    }

    /// Turns left and right into free and supporting, and back again.
    #[inline(always)]
    pub fn arrange<T: Lanes<Real = R>>(&self, [one, other]: [T; 2]) -> [T; 2] {
        [self.left_is_free.pick(one, other), self.left_is_free.pick(other, one)]
    }

    /// The sign of X on the free side.
    #[inline(always)]
    pub fn free_sign(&self) -> R {
        self.left_is_free.either(Side::Left.sign(), Side::Right.sign())
    }
}

impl Step {
    pub fn support(&self) -> Side {
        if self.left_is_free { Side::Right } else { Side::Left }
    }
}

/// What a frame records of a walker's task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Roam,
    Travel,
    Wait,
    /// It stands at the end of its itinerary.
    Arrived,
}

impl Purpose {
    pub const ALL: [Self; 4] = [Self::Roam, Self::Travel, Self::Wait, Self::Arrived];
}
