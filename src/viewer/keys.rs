//! What each key does, and the list of that.

use egui::{Key, Modifiers};
use glam::Vec2;

use super::overlays::Overlay;
use super::wish::{Move, Wish};

/// What a press of a key does: in radians, in heights of the picture, and as a factor.
const KEY_TURN: f32 = 0.07;
const KEY_PAN: f32 = 0.05;
pub const ZOOM_STEP: f32 = 0.88;

/// What `?` shows, under headings.
#[rustfmt::skip]
pub const HELP: [(&str, &[(&str, &str)]); 5] = [
    ("Time", &[
        ("Space", "Play or pause"),
        (",  .", "A frame back or on"),
        ("<  >", "A second back or on"),
        ("[  ]", "Slower, faster"),
        ("R", "Back to the start"),
        ("I  O", "Loop from here, to here"),
        ("L", "Stop looping"),
    ]),
    ("Walkers", &[
        ("Click, F", "Follow a walker"),
        ("N  P", "The next, the previous"),
        ("G", "Lock on a foot, then the other"),
        ("Escape", "Let go"),
        ("1 to 8", "Overlays"),
    ]),
    ("Camera", &[
        ("Drag, arrows", "Orbit"),
        ("Right drag, WASD", "Pan"),
        ("Wheel, + -", "Zoom"),
        ("PgUp  PgDn", "Look higher, lower"),
        ("C, Home", "The opening view"),
    ]),
    ("In the Edit tab", &[
        ("Click, drag", "Choose, move or draw"),
        ("Enter", "End a line"),
        ("Delete", "Delete, or hide a walker"),
        ("Ctrl+Z  Ctrl+Y", "Undo, redo"),
    ]),
    ("Window", &[
        ("B", "Show or hide the side panels"),
        ("H", "Hide all but the picture"),
        ("F5", "Reload"),
        ("F12", "Screenshot"),
        ("Drop a file", "Open it"),
        ("?", "This list"),
        ("Q", "Quit"),
    ]),
];

pub fn key(key: Key, modifiers: Modifiers) -> Option<Wish> {
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];
    Some(match key {
        _ if modifiers.command => return None,
        _ if let Some(place) = digits.iter().position(|digit| *digit == key) => {
            Wish::Toggle(Overlay::ALL[place])
        }
        Key::Space => Wish::TogglePause,
        Key::OpenBracket => Wish::ShiftSpeed(-1),
        Key::CloseBracket => Wish::ShiftSpeed(1),
        Key::R => Wish::Rewind,
        Key::I => Wish::LoopFromHere,
        Key::O => Wish::LoopToHere,
        Key::L => Wish::StopLooping,
        Key::B => Wish::TogglePanels,
        Key::H => Wish::ToggleBare,
        Key::Questionmark | Key::F1 => Wish::ToggleHelp,
        Key::F5 => Wish::Reload,
        Key::F12 => Wish::Screenshot,
        Key::Escape => Wish::Back,
        Key::Q => Wish::Quit,
        _ => Wish::Camera(camera_key(key)?),
    })
}

fn camera_key(key: Key) -> Option<Move> {
    Some(match key {
        Key::ArrowLeft => Move::Turn(Vec2::NEG_X * KEY_TURN),
        Key::ArrowRight => Move::Turn(Vec2::X * KEY_TURN),
        Key::ArrowUp => Move::Turn(Vec2::Y * KEY_TURN),
        Key::ArrowDown => Move::Turn(Vec2::NEG_Y * KEY_TURN),
        Key::PageUp => Move::Lift(KEY_PAN),
        Key::PageDown => Move::Lift(-KEY_PAN),
        Key::W => Move::Pan(Vec2::Y * KEY_PAN),
        Key::A => Move::Pan(Vec2::NEG_X * KEY_PAN),
        Key::S => Move::Pan(Vec2::NEG_Y * KEY_PAN),
        Key::D => Move::Pan(Vec2::X * KEY_PAN),
        Key::Plus | Key::Equals => Move::Zoom(ZOOM_STEP),
        Key::Minus => Move::Zoom(ZOOM_STEP.recip()),
        Key::F => Move::ToggleFollow,
        Key::N => Move::Cycle(1),
        Key::P => Move::Cycle(-1),
        Key::G => Move::NextFoot,
        Key::C | Key::Home => Move::Reset,
        _ => return None,
    })
}
