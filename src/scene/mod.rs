//! The scene file.

use crate::feet::FeetMode;

/// Everything that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub name: String,
    pub seed: u64,
    pub agents: u32,
    pub seconds: f32,
    pub feet: FeetMode,
}

impl Scene {
    /// How many frames a run of this scene has.
    pub fn frames(&self) -> u32 {
        (self.seconds * crate::math::TICK_RATE as f32 + 0.5) as u32
    }
}
