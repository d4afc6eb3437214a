//! Getting another crowd ready while the old one walks on.

mod recipe;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

pub use self::recipe::{Recipe, is_set};
pub use self::watch::Stamp;
use self::watch::Watch;
use super::backstage;
use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};
use crate::run::Source;

pub struct Loader {
    /// Of the crowd on show, and the files that it reads.
    pub recipe: Recipe,
    files: Vec<PathBuf>,
    /// Why the last that was asked for is not on show.
    pub failure: Option<Error>,
    /// That one, to be tried again when a file of its own is mended.
    failed: Option<Recipe>,
    loading: Option<(Recipe, Receiver<Outcome>)>,
    /// One is loaded at a time, since each may be most of the memory.
    queued: Option<Recipe>,
    /// The file that edits go to, which is the same scene as the built-in one that it may be a copy of.
    edited: Option<PathBuf>,
    watch: Watch,
    ui: egui::Context,
}

type Outcome = (Vec<Stamp>, Result<Source>);

impl Loader {
    pub fn new(recipe: Recipe, ui: &egui::Context) -> Self {
        let (watch, stamps) = (Watch::start(ui), recipe.stamps());
        watch.renew(&stamps, &[]);
        let files = stamps.into_iter().map(|stamp| stamp.path).collect();
        Self {
            recipe,
            files,
            failure: None,
            failed: None,
            loading: None,
            queued: None,
            edited: None,
            watch,
            ui: ui.clone(),
        }
    }

    /// What will be on show if all goes well.
    pub fn latest(&self) -> &Recipe {
        self.queued.as_ref().or(self.loading.as_ref().map(|(recipe, _)| recipe)).unwrap_or(&self.recipe)
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.queued.is_some()
    }

    pub fn load(&mut self, recipe: Recipe) {
        self.queued = Some(recipe);
        self.ui.request_repaint();
    }

    /// Loads the scene that the window has just written, which the watch then need not.
    pub fn reload_edited(&mut self, source: &Path) {
        self.edited = Some(source.into());
        self.watch.renew(&[Stamp::of(source)], &self.files);
        self.load(Recipe { source: source.into(), ..self.latest().clone() });
    }

    /// A feet mode needs nothing loaded, but must outlast whatever is.
    pub fn keep_feet(&mut self, feet: FeetMode) {
        let loading = self.loading.iter_mut().map(|(recipe, _)| recipe);
        for recipe in loading.chain(&mut self.queued).chain(&mut self.failed).chain([&mut self.recipe]) {
            recipe.overrides.feet = Some(feet);
        }
    }

    /// A crowd that has become ready, and whether it is of the same source as the last.
    pub fn poll(&mut self) -> Option<(Source, bool)> {
        for file in self.watch.take_saved() {
            let mended = self.failed.as_ref().filter(|_| !self.files.contains(&file));
            self.queued = Some(mended.unwrap_or(self.latest()).clone());
        }
        let ready = self.finish();
        if self.loading.is_none()
            && let Some(recipe) = self.queued.take()
        {
            let ((sender, outcome), theirs, ui) = (channel(), recipe.clone(), self.ui.clone());
            thread::spawn(move || {
                // Stamped first, so that a save during the load is not missed. If nobody listens, nobody minds.
                let _ = sender.send((theirs.stamps(), backstage::apart(|| theirs.open())));
                ui.request_repaint();
            });
            self.loading = Some((recipe, outcome));
        }
        ready
    }

    fn finish(&mut self) -> Option<(Source, bool)> {
        let (stamps, source) = match self.loading.as_ref()?.1.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => (Vec::new(), Err(Error::new("loading stopped unexpectedly"))),
        };
        let (recipe, _) = self.loading.take()?;
        self.watch.renew(&stamps, if source.is_ok() { &[] } else { &self.files });
        match source {
            Ok(source) => {
                let is_same =
                    recipe.source == self.recipe.source || self.edited.as_ref() == Some(&recipe.source);
                self.edited = self.edited.take().filter(|_| is_same);
                self.files = stamps.into_iter().map(|stamp| stamp.path).collect();
                (self.recipe, self.failure, self.failed) = (recipe, None, None);
                Some((source, is_same))
            }
            Err(error) => {
                (self.failure, self.failed) = (Some(error), Some(recipe));
                None
            }
        }
    }
}
