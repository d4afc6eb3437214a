//! An open window: its events go to egui, and the studio's passes to the screen.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::compositor::Compositor;
use super::screen::Screen;
use crate::error::Result;
use crate::viewer::studio::Studio;

/// The least time between pictures, for displays that do not pace them.
const PACE: Duration = Duration::from_millis(4);
/// How soon to try again when a picture could not be shown.
const RETRY: Duration = Duration::from_millis(100);

pub struct Session {
    studio: Studio,
    input: egui_winit::State,
    compositor: Compositor,
    screen: Screen,
    title: String,
    drawn: Instant,
    /// When the next picture is due, if one is.
    due: Option<Instant>,
}

impl Session {
    pub fn new(screen: Screen, studio: Studio, ui: &egui::Context) -> Self {
        let (window, longest, now) = (&screen.window, screen.gpu.longest_side() as usize, Instant::now());
        let scale = Some(window.scale_factor() as f32);
        let input =
            egui_winit::State::new(ui.clone(), egui::ViewportId::ROOT, window, scale, None, Some(longest));
        let compositor = Compositor::new(&screen.gpu, screen.format());
        Self { studio, input, compositor, screen, title: String::new(), drawn: now, due: Some(now) }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<ControlFlow<()>> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(ControlFlow::Break(())),
            WindowEvent::RedrawRequested => self.redraw()?,
            _ => {
                if let WindowEvent::Resized(pixels) = event {
                    self.screen.pixels = *pixels;
                }
                if self.input.on_window_event(&self.screen.window, event).repaint {
                    self.wake_at(Instant::now());
                }
            }
        }
        Ok(if self.studio.wants_to_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    pub fn wake_at(&mut self, time: Instant) {
        self.due = self.due.into_iter().chain([time.max(self.drawn + PACE)]).min();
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

    fn redraw(&mut self) -> Result<()> {
        self.drawn = Instant::now();
        self.due = Some(self.drawn + RETRY);
        let Some(size) = self.screen.size() else { return Ok(()) };
        let (ui, studio) = (self.input.egui_ctx().clone(), &mut self.studio);
        let mut input = self.input.take_egui_input(&self.screen.window);
        // The window may have changed again since its last event, and the layout must fit the surface.
        let points = egui::vec2(size.width as f32, size.height as f32)
            / egui_winit::pixels_per_point(&ui, &self.screen.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        let mut output = ui.run_ui(input, |ui| studio.pass(ui));
        self.input.handle_platform_output(&self.screen.window, std::mem::take(&mut output.platform_output));
        self.compositor.prepare(studio.show.stage(), &studio.views, &ui, output, size);
        if self.screen.present(size, |target| self.compositor.draw(target))? {
            self.due = None;
        }
        if std::mem::take(&mut studio.wants_screenshot) {
            studio.save_screenshot(self.compositor.screenshot());
            ui.request_repaint();
        }
        let title = studio.title();
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}
