//! Between the bytes of an image and linear light.

pub fn from_srgb(byte: u8) -> f32 {
    let share = f32::from(byte) / 255.0;
    if share < 0.04045 { share / 12.92 } else { libm::powf((share + 0.055) / 1.055, 2.4).min(1.0) }
}

pub fn to_srgb(light: f32) -> u8 {
    let share =
        if light < 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (255.0 * share + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_back() {
        assert!((0..=255).all(|byte| to_srgb(from_srgb(byte)) == byte));
    }
}
