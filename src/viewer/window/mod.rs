//! The event loop, which gives the studio a window and a graphics adapter.

mod compositor;
mod screen;
mod session;

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::screen::Screen;
use self::session::Session;
use super::loading::Recipe;
use super::studio::Studio;
use crate::error::{Error, Result};
use crate::run::Source;

/// How [`show`] ended, if nothing went wrong in an open window.
pub enum Shown {
    Closed,
    /// There is no display or no graphics adapter. The source has not been read.
    Impossible(Error, Source),
}

/// The time at which egui, on any thread, wants the next pass.
struct Due(Instant);

/// Plays `source`, which is what `recipe` opens, in a window until that is closed.
pub fn show(source: Source, recipe: Recipe) -> Result<Shown> {
    let events = match event_loop() {
        Ok(events) => events,
        Err(error) => return Ok(Shown::Impossible(error, source)),
    };
    let (ui, proxy) = (egui::Context::default(), events.create_proxy());
    ui.set_request_repaint_callback(move |request| {
        // Once the window has closed there is nothing to draw.
        let _ = Instant::now().checked_add(request.delay).map(|time| proxy.send_event(Due(time)));
    });
    let mut app = App { unshown: Some(source), recipe, ui, session: None, failure: None };
    let ran = events.run_app(&mut app).map_err(|error| Error::new(format!("the window failed: {error}")));
    match (app.failure, app.unshown) {
        (Some(error), Some(source)) => Ok(Shown::Impossible(error, source)),
        (Some(error), None) => Err(error),
        (None, _) => ran.map(|()| Shown::Closed),
    }
}

fn event_loop() -> Result<EventLoop<Due>> {
    let instead = "`surefoot render` and `surefoot strip` draw pictures without one";
    // winit panics when a system library that it loads is missing.
    match std::panic::catch_unwind(|| EventLoop::with_user_event().build()) {
        Ok(Ok(events)) => Ok(events),
        Ok(Err(_)) => Err(Error::new("there is no display to open a window on").mend(instead)),
        Err(_) => {
            Err(Error::new("a library that the window needs is missing").mend("install the one named above"))
        }
    }
}

struct App {
    unshown: Option<Source>,
    recipe: Recipe,
    ui: egui::Context,
    session: Option<Session>,
    failure: Option<Error>,
}

impl App {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.failure = Some(error);
        events.exit();
    }
}

impl ApplicationHandler<Due> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.unshown.is_some() {
            match Screen::open(events) {
                Ok(screen) => {
                    let studio =
                        self.unshown.take().map(|source| Studio::new(source, self.recipe.clone(), &self.ui));
                    self.session = studio.map(|studio| Session::new(screen, studio, &self.ui));
                }
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Due(time): Due) {
        self.session.iter_mut().for_each(|session| session.wake_at(time));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match self.session.as_mut().filter(|_| !events.exiting()).map(|session| session.handle(&event)) {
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
