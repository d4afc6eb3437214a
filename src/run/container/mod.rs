//! What every format is built of: sections, tables of numbers, and chunks of frames.
//!
//! Files of released formats depend on every byte that this reads, so it only ever gains.

pub mod chunk;
mod hash;
mod heights;
mod layout;
mod section;
mod table;

pub use self::hash::{Hash, Hasher};
pub use self::heights::{read_heights, write_heights};
pub use self::layout::Layout;
pub use self::section::{Fault, SIGNATURE, Sections, Tag, encode, encode_named, ensure, preamble};
pub use self::table::{Table, is_sound};
