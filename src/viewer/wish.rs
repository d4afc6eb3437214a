//! What the user can ask for, whether by a key, the mouse or a button.

use egui::Pos2;
use glam::Vec2;

use super::overlays::Overlay;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Camera(Move),
    /// Follow whoever is at this point of the window.
    Pick(Pos2),
    TogglePause,
    Step(i32),
    ShiftSpeed(isize),
    Rewind,
    LoopFromHere,
    LoopToHere,
    StopLooping,
    Toggle(Overlay),
    TogglePanels,
    ToggleBare,
    ToggleHelp,
    Reload,
    Screenshot,
    /// Close the help, or else let go of the followed walker, or else quit.
    Back,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Turn(Vec2),
    Pan(Vec2),
    Lift(f32),
    Zoom(f32),
    ToggleFollow,
    /// Follow the walker this many places on.
    Cycle(isize),
    /// From the body to the left foot, the right and back.
    NextFoot,
    Reset,
}

impl Wish {
    /// Whether a held key asks for it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Camera(_)) && !matches!(self, Self::Camera(Move::ToggleFollow | Move::NextFoot))
    }
}
