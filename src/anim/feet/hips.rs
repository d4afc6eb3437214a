//! The height of the hips.

use crate::math::{DT, Mask, Real, Spring, lanewise, soft_max};

/// The most that the hips come down, in metres. Any more and the walker crouches.
pub const MOST_HIP_DROP: f32 = 0.03;
/// Seconds.
const HALF_LIFE: f32 = 0.05;
/// Metres over which they ease into their lowest.
const EASING: f32 = 0.008;

lanewise! {
    /// How far the pelvis is above its animated height.
    #[derive(Default)]
    pub struct Hips<R = f32> {
        /// A flag.
        begun: R,
        rise: Spring<R>,
    }
}

impl<R: Real> Hips<R> {
    #[inline(always)]
    pub fn rise(&self) -> R {
        self.rise.value
    }

    /// Moves smoothly towards `goal`, but is never above `ceiling` unless that is too far down, nor below
    /// `floor` unless that is above the ceiling.
    #[inline(always)]
    pub fn follow(&mut self, goal: R, floor: R, ceiling: R) -> R {
        let goal = soft_max(goal, (-MOST_HIP_DROP).into(), EASING.into());
        let mut rise = self.begun.above(0.0).pick(self.rise, Spring::at_rest(goal));
        rise.value = rise
            .follow(goal, R::from(HALF_LIFE), DT)
            .at_least(floor)
            .at_most(ceiling)
            .at_least(-MOST_HIP_DROP);
        *self = Self { begun: 1.0.into(), rise };
        rise.value
    }
}
