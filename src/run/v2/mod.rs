//! Format 2, which this version writes.

mod cast;
mod directives;
mod figure;
mod ground;
mod numbers;
mod set;
mod stage;
mod venue;

pub use self::stage::{read, write};
