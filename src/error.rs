//! The one error type: where, what went wrong, and how to mend it.

use std::fmt;
use std::path::Path;

/// The result of anything that reads users' input or touches the system.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The mend for a path that was written as Windows shows it.
pub(crate) const BACKSLASH: &str = "write paths with `/`: a backslash begins an escape between double quotes, and parts folders only on Windows";

/// A failure, worded for the person who has to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: String,
    file: Option<String>,
    line: Option<usize>,
    mend: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), file: None, line: None, mend: None }
    }

    /// A failed `verb` ("read", "write") on `path`.
    pub(crate) fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let failure = Self::new(format!("cannot {verb} it: {error}")).in_file(path);
        // In TOML, the path "art\town.obj" holds a tab.
        let is_stray = |c: char| c.is_control() || (c == '\\' && !std::path::is_separator(c));
        if path.to_string_lossy().contains(is_stray) { failure.mend(BACKSLASH) } else { failure }
    }

    /// A name that is none of the `known` ones for this `kind` of thing.
    pub(crate) fn unknown<'a>(kind: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::new(format!("unknown {kind} `{typed}`"));
        match closest(typed, known.iter().copied()) {
            Some(name) => error.mend(format!("did you mean `{name}`?")),
            None if known.is_empty() => error,
            None => error.mend(format!("the choices are {}", known.join(", "))),
        }
    }

    /// Names the file at fault, unless a more specific one is already named.
    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        let visible = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
        self.file.get_or_insert_with(|| path.as_ref().to_string_lossy().chars().map(visible).collect());
        self
    }

    pub(crate) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Lines count from 1.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn mend(mut self, advice: impl Into<String>) -> Self {
        self.mend = Some(advice.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)?;
        self.mend.iter().try_for_each(|mend| write!(f, "\n  help: {mend}"))
    }
}

impl std::error::Error for Error {}

/// The name in `known` that `typed` most probably stands for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|(distance, name)| *distance <= name.len().div_ceil(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}
