//! Reading users' files within a limit, and their text however it was saved.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, mem};
use serde::de::DeserializeOwned;

use super::inputs::open;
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
    let file = open(path)?;
    if file.metadata().map_err(|error| Error::io("read", path, &error))?.len() > limit {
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
    let text = match Encoding::for_bom(bytes).unwrap_or((UTF_8, 0)) {
        (encoding, mark) if encoding == UTF_8 => UTF_8
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            // Not Windows-1252, which would change the checksums in sets.
            .unwrap_or_else(|| mem::decode_latin1(&bytes[mark..])),
        // Half a unit at the end, as `echo >>` leaves, is dropped.
        (utf16, _) => utf16.decode_with_bom_removal(&bytes[..bytes.len() & !1]).0,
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

    /// A set's checksums are of this text.
    #[test]
    fn odd_bytes_give_the_text_that_the_first_release_saw() {
        for (saved, text) in [
            (&b"\x80\x93\xff"[..], "\u{80}\u{93}ÿ"),
            (b"\xef\xbb\xbf\xe9", "é"),
            (b"\xef\xbb\xbf\xef\xbb\xbfa", "\u{feff}a"),
            (b"\xfe\xff\0a\0\r\0\n\0b", "a\nb"),
            (b"\xff\xfea\0\n", "a"),
            (b"\xff\xfe\0\xd8a\0", "\u{fffd}a"),
        ] {
            assert_eq!(decode_text(saved).unwrap(), text);
        }
        assert!([&b"a\0b\0"[..], b"\xff\xfe", b""].iter().all(|saved| decode_text(saved).is_err()));
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "old").unwrap();
        assert_eq!(read_text(file.path(), 3).unwrap(), "old");
        assert!(read_text(file.path(), 2).unwrap_err().to_string().contains("limit"));
    }
}
