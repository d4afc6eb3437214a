//! An open window: input, then time, then the picture.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::controls::{Controls, Wish};
use super::hud;
use super::operator::Operator;
use super::playback::Playback;
use super::screen::Screen;
use crate::crowd::Stage;
use crate::error::Result;
use crate::render::Moment;
use crate::run::Source;

/// The least time between pictures, for displays that do not pace them.
const PACE: Duration = Duration::from_millis(4);
/// How soon to try again when a picture could not be shown.
const RETRY: Duration = Duration::from_millis(100);

pub struct Session {
    screen: Screen,
    stage: Arc<Stage>,
    playback: Playback,
    controls: Controls,
    operator: Operator,
    title: String,
    /// The time up to which the crowd and the camera have been moved.
    moved: Instant,
    /// When the next picture is due. A still window has none, and uses no processor.
    due: Option<Instant>,
}

impl Session {
    pub fn new(screen: Screen, source: Source) -> Self {
        let (stage, now) = (source.stage().clone(), Instant::now());
        let (operator, controls, playback) =
            (Operator::new(&stage), Controls::default(), Playback::new(source));
        Self { screen, stage, playback, controls, operator, title: String::new(), moved: now, due: Some(now) }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<ControlFlow<()>> {
        match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::Resized(pixels) => {
                self.screen.pixels = *pixels;
                self.wake();
            }
            WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Occluded(false) => self.wake(),
            _ => {}
        }
        let height = self.screen.pixels.height.max(1) as f32;
        Ok(self.controls.interpret(event, height).map_or(ControlFlow::Continue(()), |wish| self.grant(wish)))
    }

    /// Asks for a picture if one is due, or else says when one will be.
    pub fn schedule(&mut self) -> Option<Instant> {
        let due = self.due?;
        if due > Instant::now() {
            return Some(due);
        }
        self.screen.window.request_redraw();
        None
    }

    fn wake(&mut self) {
        if self.due.is_none() {
            self.moved = Instant::now();
            self.due = Some(self.moved);
        }
    }

    fn grant(&mut self, wish: Wish) -> ControlFlow<()> {
        match wish {
            Wish::Camera(wish) => {
                if let Some(size) = self.screen.size() {
                    self.operator.obey(wish, &self.stage, self.playback.moment(), size);
                }
            }
            Wish::TogglePause => self.playback.toggle_pause(),
            Wish::Step => self.playback.step(),
            Wish::Restart => self.playback.restart(),
            Wish::ToggleHud => self.screen.hud.visible ^= true,
            Wish::Back if self.operator.followed.is_some() => self.operator.followed = None,
            Wish::Back | Wish::Quit => return ControlFlow::Break(()),
        }
        self.wake();
        ControlFlow::Continue(())
    }

    fn redraw(&mut self) -> Result<()> {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.moved, now)).as_secs_f32();
        self.due = Some(now + RETRY);
        let Some(size) = self.screen.size() else { return Ok(()) };
        self.playback.advance(seconds)?;
        let (moment, state) =
            (Moment { subject: self.operator.followed, ..self.playback.moment() }, self.state());
        self.operator.advance(moment, seconds);
        let status = hud::status(&self.stage, self.playback.frame_index(), moment, &state);
        if self.screen.present(size, &self.operator.camera(&self.stage, size), moment, &status)? {
            self.due = (self.playback.halt().is_none() || self.operator.is_moving()).then_some(now + PACE);
        }
        let title = hud::title(&self.stage, &state);
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn state(&self) -> String {
        let halt = self.playback.halt().map(|why| format!("{why} at frame {}", self.playback.frame_index()));
        let followed = self.operator.followed.map(|id| format!("following walker {id}"));
        halt.into_iter().chain(followed).collect::<Vec<_>>().join(", ")
    }
}
