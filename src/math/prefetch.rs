//! Asking for memory before it is needed. A large crowd is far bigger than any cache, and a pack reads its
//! walkers in an order that the processor does not foresee.

/// Bytes in a line of the cache.
const LINE: usize = 64;

/// A hint, with no effect on any result, that `value` is soon to be used.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for those that lie so many `places` on from some `values`, if any do.
#[inline(always)]
pub fn prefetch_ahead<T>(values: &[T], places: usize) {
    prefetch_bytes(values.as_ptr().wrapping_add(places).cast(), size_of_val(values));
}

#[inline(always)]
fn prefetch_bytes(first: *const i8, count: usize) {
    for line in 0..count.div_ceil(LINE) {
        prefetch_line(first.wrapping_add(line * LINE));
    }
    if count > size_of::<f32>() {
        prefetch_line(first.wrapping_add(count - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has this instruction, and it may be given any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn prefetch_line(_: *const i8) {}
