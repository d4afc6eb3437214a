//! Four lanes' instructions on 64-bit Arm.

use std::arch::aarch64::*;
pub use std::arch::aarch64::{
    float32x4_t as Register, uint32x4_t as Bits, vabsq_f32 as magnitude, vaddq_f32 as add, vandq_u32 as and,
    vbslq_f32 as either, vceqq_f32 as equals, vcltq_f32 as below, vdivq_f32 as div, vmulq_f32 as mul,
    vmvnq_u32 as not, vnegq_f32 as neg, vorrq_u32 as or, vsqrtq_f32 as sqrt, vsubq_f32 as sub,
};

/// NEON's own minimum and maximum pass a NaN on, and put -0 below 0.
#[inline]
#[target_feature(enable = "neon")]
pub fn at_most(number: Register, limit: Register) -> Register {
    either(below(number, limit), number, limit)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn at_least(number: Register, limit: Register) -> Register {
    either(below(limit, number), number, limit)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn bits(mask: Bits) -> u32 {
    vaddvq_u32(and(mask, bytemuck::must_cast([1_u32, 2, 4, 8])))
}

/// NEON saturates, and takes a NaN for 0.
#[inline]
#[target_feature(enable = "neon")]
pub fn to_count(number: Register) -> Register {
    let fits = vcaltq_f32(number, vdupq_n_f32(i32::MIN as f32));
    vreinterpretq_f32_s32(vbslq_s32(fits, vcvtq_s32_f32(number), vdupq_n_s32(i32::MIN)))
}

#[inline]
#[target_feature(enable = "neon")]
pub fn count_value(count: Register) -> Register {
    vcvtq_f32_s32(vreinterpretq_s32_f32(count))
}

/// The first halves of two registers, dealt alternately, and then the second halves.
#[inline]
#[target_feature(enable = "neon")]
pub fn zip(one: Register, other: Register) -> [Register; 2] {
    [vzip1q_f32(one, other), vzip2q_f32(one, other)]
}
