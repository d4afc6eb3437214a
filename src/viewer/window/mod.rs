//! The event loop, which gives the studio a window and a graphics adapter.

mod compositor;
mod screen;
mod session;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::screen::Screen;
use self::session::Session;
use super::colours::dress;
use super::loading::Recipe;
use super::studio::Studio;
use crate::error::{Error, Result};
use crate::run::Source;

/// How [`show`] ended, if nothing went wrong in an open window.
pub enum Shown {
    Closed,
    /// There is no display or no graphics adapter. The source has not been read.
    Impossible(Error, Box<Source>),
}

/// What other threads tell the window's.
enum News {
    /// The time at which egui wants the next pass.
    Due(Instant),
    Loaded(Result<Box<Studio>>),
}

/// Opens a window, and plays in it what `load` gives, which is what `recipe` opens, until it is closed.
///
/// An error of `load` ends it, and comes before any want of a window.
pub fn show(recipe: Recipe, load: impl FnOnce() -> Result<Source> + Send + 'static) -> Result<Shown> {
    let events = match event_loop() {
        Ok(events) => events,
        Err(error) => return Ok(Shown::Impossible(error, load()?.into())),
    };
    let (ui, news) = (egui::Context::default(), events.create_proxy());
    dress(&ui);
    ui.set_request_repaint_callback(move |request| {
        // Once the window has closed there is nothing to draw.
        let _ = Instant::now().checked_add(request.delay).map(|time| news.send_event(News::Due(time)));
    });
    let news = events.create_proxy();
    let mut app = App { load: Some(Box::new(load)), recipe, ui, news, session: None, failure: None };
    let ran = events.run_app(&mut app).map_err(|error| Error::new(format!("the window failed: {error}")));
    match (app.failure, app.load) {
        (Some(error), Some(load)) => Ok(Shown::Impossible(error, load()?.into())),
        (Some(error), None) => Err(error),
        (None, _) => ran.map(|()| Shown::Closed),
    }
}

fn event_loop() -> Result<EventLoop<News>> {
    let instead = "`surefoot render` and `surefoot strip` draw pictures without one";
    // winit panics when a system library that it loads is missing.
    match catch_unwind(|| EventLoop::with_user_event().build()) {
        Ok(Ok(events)) => Ok(events),
        Ok(Err(_)) => Err(Error::new("there is no display to open a window on").mend(instead)),
        Err(_) => {
            Err(Error::new("a library that the window needs is missing").mend("install the one named above"))
        }
    }
}

type Load = Box<dyn FnOnce() -> Result<Source> + Send>;

struct App {
    /// Until there is a window.
    load: Option<Load>,
    recipe: Recipe,
    ui: egui::Context,
    news: EventLoopProxy<News>,
    session: Option<Session>,
    failure: Option<Error>,
}

impl App {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.failure = Some(error);
        events.exit();
    }

    /// The outcome comes as an event, since a covered window has no pass in which to look for it.
    fn start(&self, load: Load) {
        let (recipe, ui, news) = (self.recipe.clone(), self.ui.clone(), self.news.clone());
        thread::spawn(move || {
            let studio = catch_unwind(AssertUnwindSafe(|| Ok(Box::new(Studio::new(load()?, recipe, &ui)))));
            let studio = studio.unwrap_or_else(|_| Err(Error::new("loading stopped unexpectedly")));
            // The window may have been closed meanwhile.
            let _ = news.send_event(News::Loaded(studio));
        });
    }
}

impl ApplicationHandler<News> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.load.is_some() {
            match Screen::open(events) {
                Ok(screen) => {
                    let name = self.recipe.source.display().to_string();
                    self.session = Some(Session::new(screen, name, &self.ui));
                    self.load.take().into_iter().for_each(|load| self.start(load));
                }
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, news: News) {
        let Some(session) = &mut self.session else { return };
        match news {
            News::Due(time) => session.wake_at(time),
            News::Loaded(Ok(studio)) => session.begin(*studio),
            News::Loaded(Err(error)) => self.fail(events, error),
        }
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
