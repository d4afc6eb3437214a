//! The height of the hips.

use crate::math::{DT, Real, Spring, soft_max};

/// The most that the hips come down, in metres. Any more and the walker crouches.
pub const MOST_HIP_DROP: f32 = 0.03;
/// Seconds.
const HALF_LIFE: f32 = 0.05;

/// How far the pelvis is above its animated height.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hips {
    rise: Option<Spring>,
}

impl Hips {
    /// Moves smoothly towards `goal`, but is never above `ceiling` unless that is too far down.
    pub fn follow(&mut self, goal: f32, ceiling: f32) -> f32 {
        let goal = soft_max(goal, -MOST_HIP_DROP, 0.008);
        let rise = self.rise.get_or_insert(Spring::at_rest(goal));
        rise.value = rise.follow(goal, HALF_LIFE, DT).at_most(ceiling).at_least(-MOST_HIP_DROP);
        rise.value
    }
}
