//! What a command line or a program changes in a scene.

use std::path::Path;

use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};

/// Settings that replace a scene's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub agents: Option<u32>,
    pub seconds: Option<f32>,
    pub clips: Option<String>,
    /// Walkers are shared evenly among these, if there are any.
    pub characters: Vec<String>,
    pub brain: Option<String>,
    pub feet: Option<FeetMode>,
}

impl Overrides {
    /// Refuses those that cannot apply to this `run`.
    pub fn check_for_run(&self, run: &Path) -> Result<()> {
        let Some((flag, _)) = self.scene_flags().find(|&(flag, _)| flag != "--character") else {
            return Ok(());
        };
        let error = Error::new(format!("{flag} cannot change a run that is already recorded"));
        Err(error.in_file(run).mend("on a run only --character, --feet and --threads apply"))
    }

    /// A `source` with these, as it would be typed into a shell.
    pub fn as_typed(&self, source: &Path) -> String {
        let dashed = source.as_os_str().as_encoded_bytes().starts_with(b"-");
        let source = if dashed { Path::new(".").join(source) } else { source.into() };
        let feet = self.feet.map(|feet| ("--feet", feet.name().to_owned()));
        self.scene_flags().chain(feet).fold(quoted(&source.to_string_lossy()), |typed, (flag, value)| {
            format!("{typed} {flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(&value))
        })
    }

    /// The given flags that change a scene, with their values.
    fn scene_flags(&self) -> impl Iterator<Item = (&'static str, String)> {
        let flags = [
            ("--seed", self.seed.map(|seed| seed.to_string())),
            ("--agents", self.agents.map(|agents| agents.to_string())),
            ("--seconds", self.seconds.map(|seconds| seconds.to_string())),
            ("--clips", self.clips.clone()),
            ("--brain", self.brain.clone()),
        ];
        let characters = self.characters.iter().map(|name| ("--character", name.clone()));
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).chain(characters)
    }
}

/// `word` as one argument to this system's shell.
pub fn quoted(word: &str) -> String {
    if !cfg!(windows) {
        shlex::try_quote(word).expect("an argument holds no NUL").into_owned()
    } else if word.chars().all(|c| c.is_alphanumeric() || r"_-.:/\".contains(c)) {
        word.into()
    } else {
        format!("\"{word}\"")
    }
}
