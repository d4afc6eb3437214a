//! A scene file that is being edited, with its comments, its order and its line ends kept.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::error::{Error, Result};
use crate::files::{decode_text, read_bytes, through_links, write_atomically};
use crate::scene::{SIZE_LIMIT, Scene};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    /// A built-in scene's name, or a file.
    pub source: PathBuf,
    pub toml: DocumentMut,
    /// The file as it was last read or written.
    bytes: Vec<u8>,
    /// What it held before each edit, and before each undo.
    history: [Vec<Vec<u8>>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Undo,
    Redo,
}

impl Document {
    pub fn open(source: &Path) -> Result<Self> {
        let bytes = read(source)?;
        Ok(Self { source: source.into(), toml: parse(&bytes)?, bytes, history: Default::default() })
    }

    /// Whether nothing else has changed its file.
    pub fn is_current(&self) -> bool {
        read(&self.source).is_ok_and(|bytes| bytes == self.bytes)
    }

    /// Makes a `change` in the file, unless the scene would then be refused.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let mut toml = self.toml.clone();
        change(&mut toml);
        let text = toml.to_string().replace("\r\n", "\n");
        Scene::parse_in(&self.source.with_file_name(""), "", &text)?;
        let text = if self.bytes.contains(&b'\r') { text.replace('\n', "\r\n") } else { text };
        let mark = if self.bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let before = self.write(format!("{mark}{text}").into_bytes())?;
        self.history[Way::Undo as usize].push(before);
        self.history[Way::Redo as usize].clear();
        Ok(())
    }

    pub fn can_go(&self, way: Way) -> bool {
        !self.history[way as usize].is_empty()
    }

    pub fn go(&mut self, way: Way) -> Result<()> {
        let Some(bytes) = self.history[way as usize].last().cloned() else { return Ok(()) };
        let before = self.write(bytes)?;
        self.history[way as usize].pop();
        self.history[1 - way as usize].push(before);
        Ok(())
    }

    /// Returns what the file held.
    fn write(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        if !self.is_current() {
            let error = Error::new("it was changed outside the window, so this edit was not made");
            return Err(error.in_file(&self.source).mend("make it again, now that the change is on show"));
        } else if self.source.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(Error::new("it is read-only")
                .in_file(&self.source)
                .mend("make it writable, or edit a copy"));
        }
        let toml = parse(&bytes)?;
        write_atomically(&through_links(&self.source), |out| out.write_all(&bytes))?;
        self.toml = toml;
        Ok(std::mem::replace(&mut self.bytes, bytes))
    }
}

fn read(source: &Path) -> Result<Vec<u8>> {
    if Scene::is_built_in(source) {
        Ok(Scene::load(source)?.text.into())
    } else {
        read_bytes(source, SIZE_LIMIT)
    }
}

fn parse(bytes: &[u8]) -> Result<DocumentMut> {
    decode_text(bytes)?.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))
}
