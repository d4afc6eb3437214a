//! Format 2, which this version writes.

mod figure;
mod ground;
mod numbers;
mod set;
mod stage;

pub use self::stage::{read, write};
