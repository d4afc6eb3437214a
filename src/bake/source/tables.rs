//! The keys of a manifest.

use serde::Deserialize;
use toml::Spanned;

use super::joints::JointsTable;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetTable {
    #[serde(default)]
    pub credit: String,
    pub metres_per_unit: Option<Spanned<f32>>,
    pub up: Option<Spanned<String>>,
    pub mirror: Option<bool>,
    pub joints: Option<JointsTable>,
    pub skeleton: Option<SkeletonTable>,
    #[serde(rename = "file")]
    pub files: Spanned<Vec<FileTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkeletonTable {
    pub name: Spanned<String>,
    pub sha256: Option<Spanned<String>>,
    #[serde(default)]
    pub addresses: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileTable {
    pub name: Spanned<String>,
    pub sha256: Option<Spanned<String>>,
    #[serde(default)]
    pub addresses: Vec<Spanned<String>>,
    pub animation: Option<Spanned<String>>,
    pub fps: Option<Spanned<f32>>,
    #[serde(default)]
    pub skip: Frame,
    pub actions: Vec<ActionTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionTable {
    pub kind: Spanned<String>,
    pub name: Option<Spanned<String>>,
    /// Not an array of two, from which a third number would be dropped in silence.
    pub frames: Spanned<Vec<Frame>>,
    #[serde(default)]
    pub cycle: bool,
}

/// A type of its own, so that a wrong value is not told that it should be a `usize`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Frame(pub usize);

impl TryFrom<toml::Value> for Frame {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let frame = value.as_integer().and_then(|number| number.try_into().ok());
        frame.map(Self).ok_or_else(|| format!("frames are counted in whole numbers from 0, not {value}"))
    }
}
