//! Four lanes' instructions on any x86-64 processor.

use std::arch::x86_64::*;
pub use std::arch::x86_64::{
    __m128 as Bits, __m128 as Register, _mm_add_ps as add, _mm_and_ps as and, _mm_cmpeq_ps as equals,
    _mm_cmplt_ps as below, _mm_div_ps as div, _mm_max_ps as at_least, _mm_min_ps as at_most,
    _mm_mul_ps as mul, _mm_or_ps as or, _mm_sqrt_ps as sqrt, _mm_sub_ps as sub,
};

#[inline]
#[target_feature(enable = "sse2")]
pub fn neg(number: Register) -> Register {
    _mm_xor_ps(number, _mm_set1_ps(-0.0))
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn magnitude(number: Register) -> Register {
    _mm_andnot_ps(_mm_set1_ps(-0.0), number)
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn not(mask: Bits) -> Bits {
    _mm_xor_ps(mask, _mm_castsi128_ps(_mm_set1_epi32(-1)))
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn bits(mask: Bits) -> u32 {
    _mm_movemask_ps(mask).cast_unsigned()
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn either(mask: Bits, then: Register, otherwise: Register) -> Register {
    _mm_or_ps(_mm_and_ps(mask, then), _mm_andnot_ps(mask, otherwise))
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn to_count(number: Register) -> Register {
    _mm_castsi128_ps(_mm_cvttps_epi32(number))
}

#[inline]
#[target_feature(enable = "sse2")]
pub fn count_value(count: Register) -> Register {
    _mm_cvtepi32_ps(_mm_castps_si128(count))
}

/// The first halves of two registers, dealt alternately, and then the second halves.
#[inline]
#[target_feature(enable = "sse2")]
pub fn zip(one: Register, other: Register) -> [Register; 2] {
    [_mm_unpacklo_ps(one, other), _mm_unpackhi_ps(one, other)]
}
