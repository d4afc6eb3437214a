//! A source and its flags, as the command line gave them and the window has changed them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::watch::Stamp;
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::import::gltf::Model;
use crate::run::{Source, is_run};
use crate::scene::{Overrides, Scene};
use crate::stage::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// A built-in scene's name, a scene file or a run.
    pub source: PathBuf,
    /// A run takes only the characters and the feet mode. The rest wait for the next scene.
    pub overrides: Overrides,
    /// The take that is locked, of which the scene is then a retake.
    pub keep: Option<PathBuf>,
}

impl Recipe {
    pub fn open(&self) -> Result<Source> {
        if is_run(&self.source) {
            let characters = self.overrides.characters.clone();
            let mut run = if characters.is_empty() {
                Source::open(&self.source)
            } else {
                Source::recast(&self.source, characters)
            }?;
            return run.restart(self.overrides.feet).map(|()| run);
        }
        let scenario = Scenario::load(self.scene()?)?;
        match &self.keep {
            Some(take) => Source::retake(scenario, take, |_| false),
            None => Ok(Source::live(Arc::new(scenario))),
        }
    }

    fn scene(&self) -> Result<Scene> {
        Scene::load(&self.source)?.with(self.overrides.clone())
    }

    /// The files that it reads and that people edit, as they are now.
    pub(super) fn stamps(&self) -> Vec<Stamp> {
        let scene = if is_run(&self.source) { None } else { self.scene().ok() };
        let bodies = scene.iter().flat_map(Scene::bodies).flatten().map(|named| named.name.as_str());
        let named = scene.iter().flat_map(Scene::brains).chain(bodies).map(Path::new);
        // What has no extension and is no file is built in.
        let is_file = |path: &&Path| path.extension().is_some() || path.is_file();
        let inserts = scene.iter().flat_map(|scene| &scene.inserts).map(PathBuf::as_path);
        named.chain(inserts).chain([self.source.as_path()]).filter(is_file).map(Stamp::of).collect()
    }

    /// Another scene or run, with its own seed, crowd and brains, but the same motion and feet. A scene has the same characters.
    pub fn with_source(self, source: impl Into<PathBuf>) -> Self {
        let (source, mut overrides) =
            (source.into(), Overrides { seed: None, agents: None, brain: None, ..self.overrides });
        overrides.characters.retain(|_| !is_run(&source));
        Self { source, overrides, keep: None }
    }

    /// With files that were dropped on the window, each in the part that its kind plays.
    pub fn with_files(mut self, files: &[PathBuf]) -> Result<Self> {
        let mut parts = files.iter().map(|file| Ok((Part::of(file)?, file))).collect::<Result<Vec<_>>>()?;
        parts.sort();
        if let Some([_, (_, file)]) = parts.array_windows().find(|[one, next]| one.0 == next.0) {
            let error = Error::new("two files of this kind were dropped at once").in_file(file);
            return Err(error.mend("drop one, or for several captures their folder"));
        }
        for (part, file) in parts {
            let name = || Some(file.to_string_lossy().into_owned());
            match part {
                Part::Source => self = self.with_source(file),
                Part::Character => self.overrides.characters = name().into_iter().collect(),
                _ if is_run(&self.source) => {
                    let error = Error::new("this cannot change a run that is already recorded");
                    return Err(error.in_file(file).mend("choose a scene first"));
                }
                Part::Brain => self.overrides.brain = name(),
                Part::Clips => self.overrides.clips = name(),
            }
        }
        Ok(self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Source,
    Brain,
    Clips,
    Character,
}

impl Part {
    fn of(file: &Path) -> Result<Self> {
        match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            _ if file.is_dir() => Ok(Self::Clips),
            "toml" if lists_captures(file) => Ok(Self::Clips),
            "toml" => Ok(Self::Source),
            "fll" => Ok(Self::Brain),
            "bvh" | "amc" | "asf" => Ok(Self::Clips),
            _ if Model::is_named(file) && Model::open(file).is_ok_and(|own| own.root.meshes.is_empty()) => Ok(Self::Clips),
            _ if Model::is_named(file) => Ok(Self::Character),
            _ if is_run(file) => Ok(Self::Source),
            _ => Err(Error::new("this is no kind of file that the window opens").in_file(file).mend(
                "drop a scene or clip set (.toml), a run, a brain (.fll), captures (.bvh, .amc, .fbx or a folder), \
                 a set (.obj, .glb or .fbx) or a character (.glb or .fbx)",
            )),
        }
    }
}

/// Whether a file is a place, rather than a character.
pub fn is_set(file: &Path) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case("obj"))
        || Model::is_named(file)
            && Model::open(file)
                .is_ok_and(|model| model.root.skins.is_empty() && !model.root.meshes.is_empty())
}

/// Whether a TOML file is a clip set rather than a scene.
fn lists_captures(file: &Path) -> bool {
    let text = read_text(file, 1 << 20).unwrap_or_default();
    text.parse::<toml::Table>().is_ok_and(|table| table.contains_key("file"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dropped_file_takes_its_part_whatever_the_order() {
        let folder = tempfile::tempdir().unwrap();
        let [set, scene] = ["my set.toml", "café.TOML"].map(|name| folder.path().join(name));
        std::fs::write(&set, "\u{feff}[[file]]\r\nname = 'walk.bvh'").unwrap();
        let old = Overrides { agents: Some(9), brain: Some("ripple".into()), ..Overrides::default() };
        let recipe = Recipe { source: "old.run".into(), overrides: old, keep: None };
        let new =
            recipe.clone().with_files(&["a.fll".into(), set.clone(), "b.GLB".into(), scene.clone()]).unwrap();
        let [brain, clips] = ["a.fll", set.to_str().unwrap()].map(|name| Some(name.into()));
        assert_eq!(
            new,
            Recipe {
                source: scene,
                keep: None,
                overrides: Overrides {
                    brain,
                    clips,
                    characters: vec!["b.GLB".into()],
                    ..Overrides::default()
                }
            }
        );
        for (files, words) in [
            (&["a.bvh"][..], "already recorded"),
            (&["a.bvh", "b.bvh"], "their folder"),
            (&["a.png"], "a.png: this is no kind"),
        ] {
            let error =
                recipe.clone().with_files(&files.iter().map(PathBuf::from).collect::<Vec<_>>()).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
