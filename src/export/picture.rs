//! The picture that an export is for, in the formats that have meshes and a camera.

use crate::camera::Size;

#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub size: Size,
    pub level: Level,
}

/// How finely walkers are cut, in the order of a figure's levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    Fine,
    Medium,
    Coarse,
}

impl Default for Picture {
    fn default() -> Self {
        Self { size: Size::USUAL, level: Level::Fine }
    }
}

impl Level {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
