//! A walker before planting.

use crate::anim::{Footing, LAYERS, Layer, Side, Step};
use crate::math::{Place, Quat, Real, lanewise, whole};

/// What a walker is doing, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Stand,
    Start,
    Walk,
    Turn,
    Stop,
    Run,
    /// From the start of sitting down to the end of standing up.
    Sit,
}

whole!(Action);

impl Action {
    pub const ALL: [Self; 7] =
        [Self::Stand, Self::Start, Self::Walk, Self::Turn, Self::Stop, Self::Run, Self::Sit];

    pub const fn name(self) -> &'static str {
        ["stand", "start", "walk", "turn", "stop", "run", "sit"][self as usize]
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
    /// For each foot, how many steps earlier than in a walk it lifts.
    pub flights: [R; 2],
    /// The weights sum to 1.
    pub layers: [Layer<R>; LAYERS],
    pub lean: Lean<R>,
    /// Metres that the pelvis is moved ahead, down and to the left.
    pub shift: [R; 3],
    /// Metres by which the feet hang over the floor, from a seat that is too high for them.
    pub dangle: R,
    pub footings: [Footing<R>; 2],
    /// How far the hips can rise, or must come down, for the swinging foot to reach its spot at touchdown.
    pub landing_room: R,
    /// The share by which this part of a step takes longer than an ordinary one.
    pub slowness: R,
}

impl<R: Real> Motion<R> {
    #[inline(always)]
    pub fn step(&self) -> Step<R> {
        Step::at(self.phase, self.flights)
    }
}

impl Motion {
    pub fn support(&self) -> Side {
        self.step().support()
    }

    /// How far a foot is through its swing, from 0 to 1, if it is in one.
    pub fn swing(&self, side: Side) -> Option<f32> {
        Some(self.step().swings()[side as usize]).filter(|&swing| swing > 0.0)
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
