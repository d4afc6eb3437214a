//! What each release gave its users, which every later one must go on giving.
//!
//! These tests go only through the command line and the public API, and hold nothing that a new simulation decides.
//! If one fails, mend the program: the files in `tests/fixtures/format-*` are never made again.

mod api;
mod commands;
mod exports;
mod fixtures;
mod format_2;
mod joints;
mod keys;
#[cfg(feature = "viewer")]
mod pictures;
mod pose;
mod runs;
mod written;
