//! The studio worked with keys and mouse, with no display or graphics adapter.
//!
//! Nothing sleeps for a fixed time: every step waits for what it should bring about.

mod changing;
mod editing;
mod looking;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::colours::dress;
use super::loading::Recipe;
use super::panels::Panels;
use super::studio::Studio;
use crate::anim::feet::FeetMode;
use crate::files::Overwrite;
use crate::frame::Frame;
use crate::run::{Recorder, Source};
use crate::scene::Overrides;

/// Only a failure ever waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

struct Desk(Harness<'static, Option<Studio>>);

/// A few walkers for a few seconds.
fn recipe(source: impl Into<PathBuf>, feet: FeetMode) -> Recipe {
    let overrides =
        Overrides { agents: Some(6), seconds: Some(6.0), feet: Some(feet), ..Overrides::default() };
    Recipe { source: source.into(), overrides, keep: None }
}

/// What the command line would make of it.
fn frames(mut source: Source) -> Vec<Frame> {
    std::iter::from_fn(|| source.next_frame().unwrap().cloned()).collect()
}

fn record(recipe: &Recipe, path: &Path) {
    let mut recorder = Recorder::create(path, Overwrite::AnyKind, &recipe.open().unwrap()).unwrap();
    frames(recipe.open().unwrap()).iter().for_each(|frame| recorder.push(frame).unwrap());
    recorder.finish().unwrap();
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Desk {
    /// Paused at frame 0.
    fn open(recipe: &Recipe) -> Self {
        let (recipe, mut panels) = (recipe.clone(), Panels::default());
        let pass = move |ui: &mut egui::Ui, studio: &mut Option<Studio>| {
            let studio = studio.get_or_insert_with(|| {
                dress(ui.ctx());
                let mut studio = Studio::new(recipe.open().unwrap(), recipe.clone(), ui.ctx());
                studio.show.playhead.pause();
                studio
            });
            panels.pass(studio, ui);
        };
        let harness =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1).build_ui_state(pass, None);
        let mut desk = Self(harness);
        desk.settle();
        desk
    }

    fn studio(&self) -> &Studio {
        self.0.state().as_ref().unwrap()
    }

    fn frame(&self) -> u32 {
        self.studio().show.playhead.frame()
    }

    #[track_caller]
    fn wait_for(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.0.step();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
    }

    /// Until nothing is loading, the wanted frame is on show and the camera is at rest.
    #[track_caller]
    fn settle(&mut self) {
        self.0.step();
        self.wait_for("the frame", |desk| {
            let Studio { show, loader, operator, .. } = desk.studio();
            show.is_settled() && !loader.is_busy() && !operator.is_moving()
        });
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn wait_to_read(&mut self, words: &str) {
        self.wait_for(words, |desk| desk.says(words));
    }

    /// The last widget of this name.
    #[track_caller]
    fn click(&mut self, name: &str) {
        self.0.get_all_by_label(name).next_back().unwrap().click();
        self.0.run_steps(2);
    }

    #[track_caller]
    fn enter(&mut self, field: &str, text: &str) {
        self.click(field);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.step();
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let moved = Event::PointerMoved;
        for event in [moved(from), button(from, true), moved(to), button(to, false)] {
            self.0.event(event);
        }
        self.0.step();
    }

    fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.0.step();
    }

    /// What is handed to the renderer for a pane.
    fn shown(&self, pane: usize) -> Frame {
        Frame { index: self.frame(), records: self.studio().views[pane].still.moment().records.into() }
    }
}
