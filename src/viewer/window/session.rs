//! An open window: its events go to egui, and the studio's passes to the screen.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::compositor::Compositor;
use super::screen::Screen;
use crate::error::Result;
use crate::viewer::panels::{Panels, splash};
use crate::viewer::studio::Studio;

/// The least time between pictures, for displays that do not pace them.
const PACE: Duration = Duration::from_millis(4);
/// How soon to try again when a picture could not be shown.
const RETRY: Duration = Duration::from_millis(100);

pub struct Session {
    /// Of the first source, which is being loaded for as long as there is no studio.
    name: String,
    studio: Option<Studio>,
    panels: Panels,
    input: egui_winit::State,
    compositor: Compositor,
    screen: Screen,
    title: String,
    /// Whether none of the window can be seen. No display paces it then, so it must not draw.
    is_covered: bool,
    drawn: Instant,
    /// When the next picture is due, if one is.
    due: Option<Instant>,
}

impl Session {
    pub fn new(screen: Screen, name: String, ui: &egui::Context) -> Self {
        let (window, longest, now) = (&screen.window, screen.gpu.longest_side() as usize, Instant::now());
        let scale = Some(window.scale_factor() as f32);
        let input =
            egui_winit::State::new(ui.clone(), egui::ViewportId::ROOT, window, scale, None, Some(longest));
        let compositor = Compositor::new(&screen.gpu, screen.format());
        Self {
            name,
            studio: None,
            panels: Panels::default(),
            input,
            compositor,
            screen,
            title: String::new(),
            is_covered: false,
            drawn: now,
            due: Some(now),
        }
    }

    pub fn begin(&mut self, studio: Studio) {
        self.studio = Some(studio);
        // A covered window has no pass, but its title may be read in a task bar.
        self.retitle();
        self.wake_at(Instant::now());
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<ControlFlow<()>> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(ControlFlow::Break(())),
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::Resized(pixels) => self.screen.pixels = *pixels,
            WindowEvent::Occluded(is_covered) => self.is_covered = *is_covered,
            _ => {}
        }
        if self.input.on_window_event(&self.screen.window, event).repaint {
            self.wake_at(Instant::now());
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn wake_at(&mut self, time: Instant) {
        self.due = self.due.into_iter().chain([time.max(self.drawn + PACE)]).min();
    }

    /// Asks for a picture if one is due, or else says when one will be.
    pub fn schedule(&mut self) -> Option<Instant> {
        let due = self.due.filter(|_| !self.is_covered)?;
        if due > Instant::now() {
            return Some(due);
        }
        self.screen.window.request_redraw();
        None
    }

    fn redraw(&mut self) -> Result<ControlFlow<()>> {
        self.drawn = Instant::now();
        self.due = Some(self.drawn + RETRY);
        let Some(size) = self.screen.size().filter(|_| !self.is_covered) else {
            return Ok(ControlFlow::Continue(()));
        };
        // The surface comes first: waiting for it is what paces the pictures, and without it none is worth drawing.
        let Some(surface) = self.screen.acquire(size)? else { return Ok(ControlFlow::Continue(())) };
        self.due = None;
        let ui = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(&self.screen.window);
        // The window may have changed again since its last event, and the layout must fit the surface.
        let points = egui::vec2(size.width as f32, size.height as f32)
            / egui_winit::pixels_per_point(&ui, &self.screen.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        let mut wants_to_quit = false;
        let mut output = ui.run_ui(input, |ui| match &mut self.studio {
            Some(studio) => {
                self.panels.pass(studio, ui);
                wants_to_quit = studio.wants_to_quit;
            }
            None => wants_to_quit |= splash::show(&self.name, ui),
        });
        self.input.handle_platform_output(&self.screen.window, std::mem::take(&mut output.platform_output));
        if let Some(studio) = &self.studio {
            self.compositor.draw_pictures(studio.show.stage(), &studio.views);
        }
        self.compositor.prepare(&ui, output, size);
        self.compositor.draw(&surface.texture.create_view(&Default::default()));
        self.screen.present(surface)?;
        if let Some(studio) = &mut self.studio
            && std::mem::take(&mut studio.wants_screenshot)
        {
            studio.save_screenshot(self.compositor.screenshot());
            ui.request_repaint();
        }
        self.retitle();
        Ok(if wants_to_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn retitle(&mut self) {
        let title =
            self.studio.as_ref().map_or_else(|| format!("Surefoot: loading {}", self.name), Studio::title);
        if title != self.title {
            self.screen.window.set_title(&title.replace(char::is_control, " "));
            self.title = title;
        }
    }
}
