//! The window.

mod controls;
mod hud;
mod operator;
mod playback;
mod screen;
mod session;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::error::{Error, Result};
use crate::run::Source;
use screen::Screen;
use session::Session;

/// How [`show`] ended, if nothing went wrong in an open window.
pub enum Shown {
    Closed,
    /// There is no display or no graphics adapter. The source has not been read.
    Impossible(Error, Source),
}

/// Plays `source` in a window until that is closed. If `endless`, a live crowd walks on past its scene's end.
pub fn show(source: Source, endless: bool) -> Result<Shown> {
    let events = match event_loop() {
        Ok(events) => events,
        Err(error) => return Ok(Shown::Impossible(error, source)),
    };
    let mut app = App { unshown: Some(source), endless, session: None, failure: None };
    let ran = events.run_app(&mut app).map_err(|error| Error::new(format!("the window failed: {error}")));
    match (app.failure, app.unshown) {
        (Some(error), Some(source)) => Ok(Shown::Impossible(error, source)),
        (Some(error), None) => Err(error),
        (None, _) => ran.map(|()| Shown::Closed),
    }
}

fn event_loop() -> Result<EventLoop<()>> {
    let instead = "`surefoot render` and `surefoot strip` draw pictures without one";
    // winit panics when a system library that it loads is missing.
    match std::panic::catch_unwind(EventLoop::new) {
        Ok(Ok(events)) => Ok(events),
        Ok(Err(_)) => Err(Error::new("there is no display to open a window on").mend(instead)),
        Err(_) => {
            Err(Error::new("a library that the window needs is missing").mend("install the one named above"))
        }
    }
}

struct App {
    unshown: Option<Source>,
    endless: bool,
    session: Option<Session>,
    failure: Option<Error>,
}

impl App {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.failure = Some(error);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(source) = &self.unshown else { return };
        match Screen::open(events, source.stage()) {
            Ok(screen) => {
                let source =
                    self.unshown.take().map(|source| if self.endless { source.endless() } else { source });
                self.session = source.map(|source| Session::new(screen, source));
            }
            Err(error) => self.fail(events, error),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match self.session.as_mut().map(|session| session.handle(&event)) {
            Some(Ok(std::ops::ControlFlow::Break(()))) => events.exit(),
            Some(Err(error)) => self.fail(events, error),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let wake = self.session.as_mut().and_then(Session::schedule);
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.session = None;
    }
}
