//! Asking for memory before it is needed. A large crowd is far bigger than any cache, and a pack reads its
//! walkers in an order that the processor does not foresee.

/// Bytes in a line of the cache.
const LINE: usize = 64;

/// A hint, with no effect on any result, that `value` is soon to be used.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for whatever follows `values`, to the same length.
#[inline(always)]
pub fn prefetch_next<T>(values: &[T]) {
    prefetch_bytes(values.as_ptr_range().end.cast(), size_of_val(values));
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
