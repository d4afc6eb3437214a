//! What the studio does to have an edit made, saved and shown.

use std::path::Path;

use super::editing::{Edit, Way};
use super::notices::Tone;
use super::studio::Studio;
use crate::error::{Error, Result};
use crate::files::write_atomically;
use crate::scene::Scene;

impl Studio {
    /// Makes an edit in the scene's file. A built-in scene is copied first.
    pub fn edit(&mut self, edit: Edit) {
        let made = self.own_copy().and_then(|()| self.editor.make(edit, &self.show));
        self.show_edit(made);
    }

    pub fn undo(&mut self, way: Way) {
        if let Some(made) = self.editor.document.as_mut().filter(|own| own.can_go(way)).map(|own| own.go(way))
        {
            self.show_edit(made);
        }
    }

    /// Records the scene as it is, so that further edits are retakes.
    pub fn lock(&mut self) {
        self.locking = self.saver.lock(&self.show).map_err(|error| self.notices.add(Tone::Error, error)).ok();
    }

    fn show_edit(&mut self, made: Result<()>) {
        let Some(source) = self.editor.document.as_ref().map(|own| own.source.clone()) else {
            return made.unwrap_or_else(|error| self.notices.add(Tone::Error, error));
        };
        self.editor.follow(&source, &self.show);
        match made {
            Ok(()) => self.loader.reload_edited(&source),
            Err(error) => self.notices.add(Tone::Error, error),
        }
    }

    fn own_copy(&mut self) -> Result<()> {
        if let Some(source) =
            self.editor.document.as_ref().map(|own| &own.source).filter(|source| Scene::is_built_in(source))
        {
            let file = Scene::load(source)?.write_copy(&self.saver.unused(&self.show, "")?)?.remove(0);
            self.notices.add(Tone::News, format!("Edits go to a copy, {}", file.display()));
            self.editor.follow(&file, &self.show);
            self.loader.reload_edited(&file);
        }
        Ok(())
    }

    /// Puts a set under the user's own scene, or else begins a new scene on it.
    pub(super) fn use_set(&mut self, file: &Path) -> Result<()> {
        let full = std::path::absolute(file).map_err(|error| Error::io("find", file, &error))?;
        if self.editor.document.as_ref().is_some_and(|own| !Scene::is_built_in(&own.source)) {
            self.edit(Edit::UseSet(full));
            return Ok(());
        }
        let scene =
            self.saver.unused_for(&file.file_stem().unwrap_or_default().to_string_lossy(), ".toml")?;
        let text = format!(
            "seconds = 60\nagents = 10\n\n[set]\nfile = {}\n",
            toml::Value::from(full.to_string_lossy().as_ref())
        );
        write_atomically(&scene, |out| out.write_all(text.as_bytes()))?;
        self.notices.add(Tone::News, format!("Began the scene {}", scene.display()));
        self.loader.load(self.loader.latest().clone().with_source(scene));
        Ok(())
    }
}
