//! A scene and its brains as files for another folder, with the scene's comments kept.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::choices::names_in;
use super::table::{Table, Value};
use super::{Scene, locate_brain, locate_character, locate_clips, table};
use crate::bake::character::MANNEQUIN;
use crate::bake::sets;
use crate::brain::Brain;
use crate::error::{Error, Result};

impl Scene {
    /// The name of the scene among the files of [`Scene::copy`].
    pub const FILE: &str = "scene.toml";

    /// A small scene that explains every kind of setting.
    pub fn starter() -> Self {
        Self::parse(include_str!("../../data/starter.toml")).expect("a test reads it")
    }

    /// Writes [`Scene::copy`] into a `folder`, where it replaces nothing. Returns the files.
    pub fn write_copy(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let files: Vec<_> = self.copy()?.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let error = Error::new("this is already there, so nothing was written");
            return Err(error.in_file(path).mend("choose another folder, or move it away"));
        }
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
        for (done, (path, text)) in files.iter().enumerate() {
            if let Err(error) = write_new(path, text) {
                // Half a set would make the next attempt refuse.
                files[..done].iter().for_each(|(path, _)| _ = fs::remove_file(path));
                return Err(Error::io("write", path, &error));
            }
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }

    /// The name and text of each file. Clips, characters and ground may be large, so they stay where they are and are named
    /// by their full paths.
    pub fn copy(&self) -> Result<Vec<(String, String)>> {
        let entries = table::parse(&self.text)?;
        let scene = Table::root(&self.text, entries.get_ref());
        let (folder, tables) =
            (self.folder(), [vec![scene], scene.tables("group")?, scene.tables("walker")?].concat());
        let named = |key| {
            tables.iter().filter_map(move |table| table.get(key)).flat_map(names_in).filter_map(with_text)
        };
        let (mut brains, mut edits) = (Vec::new(), Vec::<(Range<usize>, String)>::new());
        let mut file_for = |brain: String| {
            let known = brains.iter().position(|known| *known == brain).unwrap_or(brains.len());
            brains.extend((known == brains.len()).then_some(brain));
            quoted(&brain_file(known))
        };
        if scene.get("brain").is_none() {
            let heading =
                self.text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
            let line = format!(
                "brain = {}    # how walkers decide: fuzzy rules that you can edit\n",
                file_for(Brain::DEFAULT.into())
            );
            let is_on_new_line = heading == 0 || self.text[..heading].ends_with('\n');
            edits.push((heading..heading, if is_on_new_line { line } else { format!("\n{line}") }));
        }
        edits
            .extend(named("brain").map(|(value, name)| (value.span(), file_for(locate_brain(folder, name)))));
        let clips = named("clips").map(|(value, name)| (value, locate_clips(folder, name)));
        let characters = named("character").map(|(value, name)| (value, locate_character(folder, name)));
        let ground = scene
            .table("terrain")?
            .or(scene.table("set")?)
            .and_then(|ground| ground.get("file"))
            .and_then(with_text);
        let set =
            ground.zip(self.built_in_set()).map(|((_, name), text)| Ok((name.to_owned(), text.to_owned())));
        let models = [scene.tables("prop")?, scene.tables("camera")?].concat();
        let models = models
            .iter()
            .filter_map(|table| with_text(table.get("file")?))
            .chain(ground.filter(|_| set.is_none()));
        let models = models.map(|(value, name)| (value, folder.join(name).to_string_lossy().into_owned()));
        for (value, path) in clips.chain(characters).chain(models).filter(|(_, path)| is_on_disk(path)) {
            let full =
                std::path::absolute(&path).map_err(|error| Error::io("find", path.as_ref(), &error))?;
            edits.push((value.span(), quoted(&full.to_string_lossy())));
        }
        edits.sort_by_key(|(span, _)| span.start);
        let mut text = self.text.clone();
        edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
        let brains =
            brains.iter().enumerate().map(|(index, name)| Ok((brain_file(index), Brain::load(name)?.source)));
        std::iter::once(Ok((Self::FILE.into(), text))).chain(brains).chain(set).collect()
    }
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// A built-in thing's name stays as it is, whatever else has that name.
fn is_on_disk(name: &str) -> bool {
    sets::names().chain([MANNEQUIN]).all(|built_in| built_in != name) && Path::new(name).exists()
}

fn with_text(value: Value<'_>) -> Option<(Value<'_>, &str)> {
    Some((value, value.as_text()?))
}

fn brain_file(index: usize) -> String {
    if index == 0 { "brain.fll".into() } else { format!("brain-{}.fll", index + 1) }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
