//! Taking several packs through a pass, one part of it at a time.
//!
//! A pass is tens of kilobytes of straight code. Run from end to end for each pack, all of it would be fetched and
//! decoded afresh every time. A part fits in the processor's cache of instructions.

use arrayvec::ArrayVec;

/// The packs that go through a part together.
pub const PACKS: usize = 8;

/// What a part leaves for the next, for each pack.
pub type Relay<T> = ArrayVec<T, PACKS>;
