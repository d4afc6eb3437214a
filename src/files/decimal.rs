//! Numbers as text. Formatting floats would dominate an export's time, so this is done in integers.

/// Adds a `number` that is finite, with from one to seven places and under sixteen digits in all.
#[inline(always)]
pub fn push_decimal<const PLACES: usize>(text: &mut Vec<u8>, number: f64) {
    let scale = 10u64.pow(PLACES as u32);
    // A sum with 2⁵² has no room for a fraction, and has the whole number in its lowest bits.
    let units = (number.abs() * scale as f64 + 1.0 / f64::EPSILON).to_bits() & ((1 << 52) - 1);
    let (whole, fraction) = (units / scale, (units % scale) as u32);
    let is_negative = (number < 0.0) & (units > 0);
    if whole >= 10_000 {
        text.extend(is_negative.then_some(b'-'));
        text.extend(itoa::Buffer::new().format(whole).bytes());
    } else {
        let digits = four_digits(whole as u32);
        let zeros = (digits | 1 << 24).trailing_zeros() / 8;
        let signed = (u64::from((digits | ZEROS) >> (8 * zeros)) << 8 | u64::from(b'-'))
            >> (8 * u32::from(!is_negative));
        push_bytes(text, signed, 4 - zeros as usize + usize::from(is_negative));
    }
    let digits = if PLACES <= 4 {
        u64::from(four_digits(fraction) | ZEROS) >> (8 * (4 - PLACES))
    } else {
        let [high, low] =
            [fraction / 10_000, fraction % 10_000].map(|part| u64::from(four_digits(part) | ZEROS));
        (high | low << 32) >> (8 * (8 - PLACES))
    };
    push_bytes(text, digits << 8 | u64::from(b'.'), 1 + PLACES);
}

/// Turns [`four_digits`] into text.
pub const ZEROS: u32 = u32::from_le_bytes(*b"0000");

/// Those of a `number` under 10,000, one in each byte, the first lowest.
#[inline]
pub fn four_digits(number: u32) -> u32 {
    static DIGITS: [u32; 10_000] = {
        let (mut digits, mut n) = ([0; 10_000], 0);
        while n < 10_000 {
            digits[n as usize] = (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        digits
    };
    DIGITS[number as usize]
}

/// Adds so many of the lowest bytes of a `word`, with no branch on how many. One could not be predicted.
#[inline]
pub fn push_bytes(text: &mut Vec<u8>, word: u64, count: usize) {
    let length = text.len() + count;
    text.extend_from_slice(&word.to_le_bytes());
    text.truncate(length);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn it_is_spelt_as_the_standard_library_would_but_for_a_negative_zero(mantissa in -1f64..1.0, power in -6..9) {
            let (number, mut text) = (mantissa * 10f64.powi(power), Vec::new());
            push_decimal::<4>(&mut text, number);
            prop_assert_eq!(String::from_utf8(text).unwrap(), format!("{number:.4}").replace("-0.0000", "0.0000"));
        }
    }
}
