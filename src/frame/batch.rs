//! Taking several packs through a pass, one part of it at a time.
//!
//! A pass is tens of kilobytes of straight code. Run from end to end for each pack, all of it would be fetched and
//! decoded afresh every time. A part fits in the processor's cache of instructions.

use arrayvec::ArrayVec;

use crate::math::Lanes;

/// The packs that go through a part together.
pub const PACKS: usize = 8;

/// What a part leaves for the next, for each pack.
pub type Batch<T> = ArrayVec<T, PACKS>;

/// The next pack's place in a `batch`, to be filled where it lies.
#[inline(always)]
pub fn room<T: Lanes>(batch: &mut Batch<T>) -> &mut T {
    batch.push(T::zero());
    batch.last_mut().expect("it has just been pushed")
}

/// Walkers that a thread takes at a time. All that they touch in a tick fits in its own cache.
pub const BLOCK: usize = 64;
