//! From keys and the mouse to what the user wants.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2};
use glam::Vec2;

use super::overlays::Overlay;

/// Points that a press may wander and still be a click.
const CLICK_SLACK: f32 = 5.0;
/// Radians of orbit for a drag from the top of the window to the bottom.
const DRAG_TURN: f32 = 3.0;
/// What a press of a key does: in radians, in heights of the picture, and as a factor.
const KEY_TURN: f32 = 0.07;
const KEY_PAN: f32 = 0.05;
const ZOOM_STEP: f32 = 0.88;
/// Points of smooth scrolling that count as a notch of a wheel.
const NOTCH: f32 = 50.0;

/// What `?` shows, under headings.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Time",
        &[
            ("Space", "Play or pause"),
            (",  .", "A frame back or on"),
            ("<  >", "A second back or on"),
            ("[  ]", "Slower, faster"),
            ("R", "Back to the start"),
            ("I  O", "Loop from here, to here"),
            ("L", "Stop looping"),
        ],
    ),
    (
        "Walkers",
        &[
            ("Click, F", "Follow a walker"),
            ("N  P", "The next, the previous"),
            ("G", "Lock on a foot, then the other"),
            ("Escape", "Let go"),
            ("1 to 6", "Overlays"),
        ],
    ),
    (
        "Camera",
        &[
            ("Drag, arrows", "Orbit"),
            ("Right drag, WASD", "Pan"),
            ("Wheel, + -", "Zoom"),
            ("PgUp  PgDn", "Look higher, lower"),
            ("C, Home", "The opening view"),
        ],
    ),
    (
        "Window",
        &[
            ("B", "Show or hide the side panels"),
            ("H", "Hide all but the picture"),
            ("F5", "Reload"),
            ("F12", "Screenshot"),
            ("Drop a file", "Scene, run, brain, capture, character"),
            ("?", "This list"),
            ("Q", "Quit"),
        ],
    ),
];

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

#[derive(Default)]
pub struct Controls {
    cursor: Pos2,
    press: Option<Press>,
}

struct Press {
    orbits: bool,
    picks: bool,
    at: Pos2,
    dragged: bool,
}

impl Controls {
    /// Events are read one by one, since a slow picture can gather a whole drag. `height` is the picture's, and
    /// `in_picture` tells the points that no panel covers.
    pub fn interpret(
        &mut self,
        event: &Event,
        height: f32,
        in_picture: impl Fn(Pos2) -> bool,
    ) -> Option<Wish> {
        let camera = match *event {
            Event::Key { key: pressed, pressed: true, repeat, modifiers, .. } => {
                return key(pressed, modifiers).filter(|wish| !repeat || wish.repeats());
            }
            // As text, since layouts differ in which of these need Shift.
            Event::Text(ref text) => {
                let steps = [(",", -1), (".", 1), ("<", -60), (">", 60)];
                return steps
                    .into_iter()
                    .find(|(mark, _)| mark == text)
                    .map(|(_, frames)| Wish::Step(frames));
            }
            Event::PointerButton { pos, button, pressed, modifiers } => {
                let picks = button == PointerButton::Primary;
                let new = Press { orbits: picks && !modifiers.shift, picks, at: pos, dragged: false };
                let old = std::mem::replace(&mut self.press, (pressed && in_picture(pos)).then_some(new));
                return old.filter(|old| !pressed && old.picks && !old.dragged).map(|old| Wish::Pick(old.at));
            }
            Event::WindowFocused(false) => self.press.take().and(None),
            Event::PointerMoved(to) => self.drag(to, height),
            Event::MouseWheel { unit, delta, .. } if in_picture(self.cursor) => {
                let notches = if unit == MouseWheelUnit::Point { delta.y / NOTCH } else { delta.y };
                Some(Move::Zoom(ZOOM_STEP.powf(notches)))
            }
            Event::Zoom(factor) if factor.is_normal() && in_picture(self.cursor) => {
                Some(Move::Zoom(factor.recip()))
            }
            _ => None,
        };
        camera.map(Wish::Camera)
    }

    fn drag(&mut self, to: Pos2, height: f32) -> Option<Move> {
        let from = std::mem::replace(&mut self.cursor, to);
        let press =
            self.press.as_mut().filter(|press| press.dragged || press.at.distance(to) > CLICK_SLACK)?;
        let from = if std::mem::replace(&mut press.dragged, true) { from } else { press.at };
        // The ground goes with the pointer, so the camera goes against it.
        let by = Vec2::new(from.x - to.x, to.y - from.y) / height;
        Some(if press.orbits { Move::Turn(by * DRAG_TURN) } else { Move::Pan(by) })
    }
}

fn key(key: Key, modifiers: Modifiers) -> Option<Wish> {
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];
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

impl Wish {
    /// Whether a held key asks for it again and again.
    fn repeats(self) -> bool {
        matches!(self, Self::Camera(_)) && !matches!(self, Self::Camera(Move::ToggleFollow | Move::NextFoot))
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    fn stroke(button: PointerButton, [from, to]: [Pos2; 2]) -> Vec<Wish> {
        let button = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let moved = Event::PointerMoved;
        let events = [moved(from), button(from, true), moved(to), button(to, false), moved(Pos2::ZERO)];
        let mut controls = Controls::default();
        events.iter().filter_map(|event| controls.interpret(event, 100.0, |at| at.x > 50.0)).collect()
    }

    #[test]
    fn an_unsteady_click_picks_a_drag_does_not_and_one_from_a_panel_does_nothing() {
        let (left, right, at) = (PointerButton::Primary, PointerButton::Secondary, pos2(100.0, 100.0));
        assert_eq!(stroke(left, [at, pos2(102.0, 101.0)]), [Wish::Pick(at)]);
        assert_eq!(stroke(left, [at, pos2(150.0, 100.0)]), [Wish::Camera(Move::Turn(Vec2::new(-1.5, 0.0)))]);
        assert_eq!(stroke(right, [at, pos2(100.0, 150.0)]), [Wish::Camera(Move::Pan(Vec2::new(0.0, 0.5)))]);
        assert_eq!(stroke(left, [pos2(10.0, 100.0), at]), []);
    }
}
