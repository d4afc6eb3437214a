//! From keys and the mouse to what the user wants.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2};
use glam::Vec2;

use super::keys::{ZOOM_STEP, key};
use super::wish::{Move, Wish};

/// Points that a press may wander and still be a click.
const CLICK_SLACK: f32 = 5.0;
/// Radians of orbit for a drag from the top of the window to the bottom.
const DRAG_TURN: f32 = 3.0;
/// Points of smooth scrolling that count as a notch of a wheel.
const NOTCH: f32 = 50.0;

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

#[cfg(test)]
mod tests {
    use egui::{Modifiers, pos2};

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
