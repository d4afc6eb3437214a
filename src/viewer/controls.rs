//! From keys and the mouse to what the user wants.

use glam::Vec2;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};

/// Pixels that a press may wander and still be a click.
const CLICK_SLACK: f32 = 5.0;
/// Radians of orbit for a drag from the top of the window to the bottom.
const DRAG_TURN: f32 = 3.0;
/// What a press of a key does: in radians, in heights of the picture, and as a factor.
const KEY_TURN: f32 = 0.07;
const KEY_PAN: f32 = 0.05;
const ZOOM_STEP: f32 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Camera(Move),
    TogglePause,
    Step,
    Restart,
    ToggleHud,
    /// Let go of the followed walker, or else quit.
    Back,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Turn(Vec2),
    Pan(Vec2),
    Lift(f32),
    Zoom(f32),
    /// Follow whoever is at this pixel.
    Pick(Vec2),
    ToggleFollow,
    /// Follow the walker this many places on.
    Cycle(isize),
    Reset,
}

#[derive(Default)]
pub struct Controls {
    cursor: Vec2,
    modifiers: ModifiersState,
    press: Option<Press>,
}

struct Press {
    button: MouseButton,
    at: Vec2,
    dragged: bool,
}

impl Controls {
    /// `height` is the window's, in pixels.
    pub fn interpret(&mut self, event: &WindowEvent, height: f32) -> Option<Wish> {
        let camera = match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Some(Wish::Quit),
            WindowEvent::KeyboardInput {
                event: KeyEvent { ref logical_key, state, repeat, .. },
                is_synthetic,
                ..
            } => {
                let wish = self.key(logical_key).filter(|_| state.is_pressed() && !is_synthetic);
                return wish.filter(|wish| !repeat || wish.repeats());
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::Focused(false) => {
                self.press = None;
                None
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.drag(Vec2::new(position.x as f32, position.y as f32), height)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let new = state.is_pressed().then_some(Press { button, at: self.cursor, dragged: false });
                let ended = std::mem::replace(&mut self.press, new).filter(|_| !state.is_pressed());
                ended
                    .filter(|press| press.button == MouseButton::Left && !press.dragged)
                    .map(|press| Move::Pick(press.at))
            }
            WindowEvent::MouseWheel { delta, .. } => Some(Move::Zoom(ZOOM_STEP.powf(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 50.0,
            }))),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                Some(Move::Zoom((-delta as f32).exp()))
            }
            _ => None,
        };
        camera.map(Wish::Camera)
    }

    fn drag(&mut self, to: Vec2, height: f32) -> Option<Move> {
        let from = std::mem::replace(&mut self.cursor, to);
        let press =
            self.press.as_mut().filter(|press| press.dragged || press.at.distance(to) > CLICK_SLACK)?;
        let from = if std::mem::replace(&mut press.dragged, true) { from } else { press.at };
        // The ground goes with the pointer, so the camera goes against it.
        let by = (to - from) * Vec2::new(-1.0, 1.0) / height;
        let orbits = press.button == MouseButton::Left && !self.modifiers.shift_key();
        Some(if orbits { Move::Turn(by * DRAG_TURN) } else { Move::Pan(by) })
    }

    fn key(&self, key: &Key) -> Option<Wish> {
        let camera = match key {
            Key::Named(NamedKey::Space) => return Some(Wish::TogglePause),
            Key::Named(NamedKey::Escape) => return Some(Wish::Back),
            Key::Named(NamedKey::ArrowLeft) => Move::Turn(Vec2::NEG_X * KEY_TURN),
            Key::Named(NamedKey::ArrowRight) => Move::Turn(Vec2::X * KEY_TURN),
            Key::Named(NamedKey::ArrowUp) => Move::Turn(Vec2::Y * KEY_TURN),
            Key::Named(NamedKey::ArrowDown) => Move::Turn(Vec2::NEG_Y * KEY_TURN),
            Key::Named(NamedKey::PageUp) => Move::Lift(KEY_PAN),
            Key::Named(NamedKey::PageDown) => Move::Lift(-KEY_PAN),
            Key::Named(NamedKey::Home) => Move::Reset,
            Key::Named(NamedKey::Tab) if !self.modifiers.alt_key() => {
                Move::Cycle(if self.modifiers.shift_key() { -1 } else { 1 })
            }
            Key::Character(letter) => match letter.to_lowercase().as_str() {
                "." => return Some(Wish::Step),
                "r" => return Some(Wish::Restart),
                "h" => return Some(Wish::ToggleHud),
                "q" => return Some(Wish::Quit),
                "w" => Move::Pan(Vec2::Y * KEY_PAN),
                "a" => Move::Pan(Vec2::NEG_X * KEY_PAN),
                "s" => Move::Pan(Vec2::NEG_Y * KEY_PAN),
                "d" => Move::Pan(Vec2::X * KEY_PAN),
                "+" | "=" => Move::Zoom(ZOOM_STEP),
                "-" | "_" => Move::Zoom(ZOOM_STEP.recip()),
                "f" => Move::ToggleFollow,
                "n" => Move::Cycle(1),
                "p" => Move::Cycle(-1),
                "c" => Move::Reset,
                _ => return None,
            },
            _ => return None,
        };
        Some(Wish::Camera(camera))
    }
}

impl Wish {
    /// Whether a held key asks for it again and again.
    fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::Camera(_)) && self != Self::Camera(Move::ToggleFollow)
    }
}

#[cfg(test)]
mod tests {
    use winit::event::{DeviceId, ElementState};

    use super::*;

    fn stroke(button: MouseButton, to: (f64, f64)) -> Vec<Wish> {
        let device_id = DeviceId::dummy();
        let moved = |to: (f64, f64)| WindowEvent::CursorMoved { device_id, position: to.into() };
        let button = |state| WindowEvent::MouseInput { device_id, state, button };
        let events = [
            moved((100.0, 100.0)),
            button(ElementState::Pressed),
            moved(to),
            button(ElementState::Released),
            moved((0.0, 0.0)),
        ];
        let mut controls = Controls::default();
        events.iter().filter_map(|event| controls.interpret(event, 100.0)).collect()
    }

    #[test]
    fn an_unsteady_click_picks_and_a_drag_does_not() {
        assert_eq!(stroke(MouseButton::Left, (102.0, 101.0)), [Wish::Camera(Move::Pick(Vec2::splat(100.0)))]);
        assert_eq!(
            stroke(MouseButton::Left, (150.0, 100.0)),
            [Wish::Camera(Move::Turn(Vec2::new(-1.5, 0.0)))]
        );
        assert_eq!(
            stroke(MouseButton::Right, (100.0, 150.0)),
            [Wish::Camera(Move::Pan(Vec2::new(0.0, 0.5)))]
        );
    }
}
