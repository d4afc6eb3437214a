//! Telling an earlier output from another file, by how it begins. A name proves nothing.

use super::read::decode_text;

/// A kind of output. Its test must pass all that any release wrote.
#[derive(Clone, Copy)]
pub struct Kind {
    /// As in "this is not ...".
    pub(super) name: &'static str,
    test: Test,
    pub(super) is_editable_in_place: bool,
}

#[derive(Clone, Copy)]
enum Test {
    Bytes(fn(&[u8]) -> bool),
    Text(fn(&str) -> bool),
}

impl Kind {
    /// How many bytes a test is shown.
    pub(super) const HEAD: u64 = 4096;

    pub const PNG: Self = Self::binary("a PNG picture", |head| head.starts_with(b"\x89PNG"));
    pub const JPEG: Self = Self::binary("a JPEG picture", |head| head.starts_with(b"\xff\xd8"));
    pub const MP4: Self = Self::binary("an MP4 video", |head| head.get(4..8) == Some(b"ftyp"));
    pub const SVG: Self = Self::text("an SVG picture", |head| head.contains("<svg"));
    pub const BVH: Self = Self::text("a BVH file", |head| {
        head.lines().any(|line| line.trim_start().to_ascii_uppercase().starts_with("HIERARCHY"))
    });

    pub const fn binary(name: &'static str, test: fn(&[u8]) -> bool) -> Self {
        Self { name, test: Test::Bytes(test), is_editable_in_place: false }
    }

    /// Its test sees decoded text, since version control and editors change line ends and marks.
    pub const fn text(name: &'static str, test: fn(&str) -> bool) -> Self {
        Self { name, test: Test::Text(test), is_editable_in_place: false }
    }

    /// For a command whose result is a new version of its input, so that `--force` may put one in the other's place.
    pub const fn editable_in_place(self) -> Self {
        Self { is_editable_in_place: true, ..self }
    }

    pub(super) fn begins(&self, head: &[u8]) -> bool {
        match self.test {
            Test::Bytes(test) => test(head),
            Test::Text(test) => decode_text(head).is_ok_and(|text| test(&text)),
        }
    }
}
