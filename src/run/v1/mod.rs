//! Format 1, frozen: its own types, and their conversion to today's.
//!
//! What this reads never changes. When today's types do, the conversions follow, and `tests/fixtures/format-1`
//! shows that every pose is still the same.

mod figure;
mod scene;
mod set;
mod stage;

pub use self::stage::read;
