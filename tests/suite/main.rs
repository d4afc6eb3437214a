//! The integration tests, in one binary to spare link time.

mod bad_input;
mod common;
mod damage;
mod export;
#[cfg(unix)]
mod interruption;
mod runs;
mod stats;
