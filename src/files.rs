//! Reading users' text files within a limit, and writing files so that a failure harms no old one.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// Reads a text file of at most `limit` bytes, as [`decode_text`] gives it.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode_text(&read_bytes(path, limit)?).map_err(|error| error.in_file(path))
}

/// The same from a pipe or a device.
pub fn read_text_from(input: impl Read, name: &Path, limit: u64) -> Result<String> {
    decode_text(&read_bytes_from(input, name, limit)?).map_err(|error| error.in_file(name))
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error: io::Error| Error::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_large(path, limit));
    }
    read_bytes_from(file, path, limit)
}

/// Pipes and devices report no length, so the limit is kept while reading too.
fn read_bytes_from(input: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(|error| Error::io("read", name, &error))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name, limit));
    }
    Ok(bytes)
}

fn too_large(path: &Path, limit: u64) -> Error {
    Error::new(format!("the file is larger than the limit of {} KiB", limit / 1024)).in_file(path)
}

/// Text with `\n` line ends and no byte-order mark, from UTF-8, UTF-16 with a mark, or Latin-1.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => text.to_owned(),
            Err(_) => rest.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    if text.contains('\0') {
        return Err(Error::new("this is not a text file"));
    }
    if text.trim().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line, counted from 1, that holds byte `offset` of `text`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Parses TOML, with the line of any error.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let cause = Error::new(error.message());
        match error.span() {
            Some(span) => cause.at_line(line_at(text, span.start)),
            None => cause,
        }
    })
}

/// Refuses, before any long work, a place where a file cannot be put by renaming.
pub fn check_destination(path: &Path) -> Result<()> {
    let is_folder_name = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if path.file_name().is_none() || is_folder_name || (path.exists() && !path.is_file()) {
        return Err(Error::new("cannot write it: this is a folder or a device")
            .in_file(path)
            .mend("name a file"));
    }
    temporary_beside(path).map(drop).map_err(|error| Error::io("write", path, &error))
}

/// Writes a file under a temporary name beside `path`, and renames it once `fill` has succeeded.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        let mut writer = BufWriter::new(temporary_beside(path)?);
        fill(&mut writer)?;
        writer.into_inner()?.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::io("write", path, &error))
}

/// A file that can be renamed to `path`, and is removed if it is dropped before that.
pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Created as any other file, since `tempfile` on its own would make it private to its owner.
    tempfile::Builder::new().prefix(".surefoot-").make_in(folder, |name| File::create_new(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["é\nb".as_bytes(), "\u{feff}é\r\nb".as_bytes(), b"\xe9\rb", &utf16] {
            assert_eq!(decode_text(saved).unwrap(), "é\nb");
        }
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failure = write_atomically(&path, |out| {
            out.write_all(b"new")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failure.unwrap_err().to_string().contains("disk full"));
        assert_eq!(read_text(&path, 10).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(read_text(&path, 2).unwrap_err().to_string().contains("limit"));
    }
}
