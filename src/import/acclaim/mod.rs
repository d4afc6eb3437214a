//! Acclaim's pair of formats, which the CMU database uses: a skeleton in ASF and its motions in AMC.

mod amc;
mod asf;
mod names;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::amc::parse_amc;
pub use self::asf::Asf;
use super::capture::{Capture, MAX_FILE_BYTES};
use crate::error::Result;
use crate::files::read_text;

pub fn read_asf(path: &Path) -> Result<Asf> {
    Asf::parse(&read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
}

/// AMC states no frame rate, so the caller gives `frame_time`.
pub fn read_amc(path: &Path, skeleton: &Asf, frame_time: f32) -> Result<Capture> {
    parse_amc(&read_text(path, MAX_FILE_BYTES)?, skeleton, frame_time).map_err(|error| error.in_file(path))
}
