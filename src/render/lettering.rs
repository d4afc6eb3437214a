//! Text, drawn into pictures.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{Rgba, RgbaImage};

const INK: [u8; 3] = [255, 255, 255];
const BACKING: Rgba<u8> = Rgba([22, 26, 33, 228]);

/// A monospaced font at one size.
pub struct Lettering {
    font: ab_glyph::PxScaleFont<FontRef<'static>>,
    /// The inked pixels of each letter used so far, from the top left of its cell.
    letters: HashMap<char, Vec<(i32, i32, f32)>>,
}

impl Lettering {
    pub fn new(pixels_tall: f32) -> Self {
        let font =
            FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the embedded font is sound");
        Self { font: font.into_scaled(pixels_tall), letters: HashMap::new() }
    }

    /// The width and height of a letter's cell.
    pub fn cell(&self) -> (u32, u32) {
        (
            self.font.h_advance(self.font.glyph_id('m')).round() as u32,
            (1.25 * self.font.height()).round() as u32,
        )
    }

    /// Lines of light text on a dark, translucent backing.
    pub fn label(&mut self, text: &str) -> RgbaImage {
        let (width, height) = self.cell();
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or_default() as u32;
        let mut label = RgbaImage::from_pixel(
            (longest + 2) * width,
            text.lines().count() as u32 * height + width,
            BACKING,
        );
        for (row, line) in (0..).zip(text.lines()) {
            for (column, letter) in (1..).zip(line.chars()) {
                for &(x, y, cover) in self.letter(letter) {
                    let x = (column * width).wrapping_add_signed(x);
                    let y = (row * height + width / 2).wrapping_add_signed(y);
                    paint(&mut label, x, y, INK, cover);
                }
            }
        }
        label
    }

    fn letter(&mut self, letter: char) -> &[(i32, i32, f32)] {
        self.letters.entry(letter).or_insert_with(|| {
            let mut glyph = self.font.scaled_glyph(letter);
            glyph.position.y = (self.font.ascent() + 0.12 * self.font.height()).round();
            let mut pixels = Vec::new();
            if let Some(outline) = self.font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    pixels.push((corner.x as i32 + x as i32, corner.y as i32 + y as i32, cover))
                });
            }
            pixels
        })
    }
}

/// Covers a pixel, if the picture has it, with this share of `colour`.
pub fn paint(picture: &mut RgbaImage, x: u32, y: u32, [red, green, blue]: [u8; 3], cover: f32) {
    if let Some(Rgba(pixel)) = picture.get_pixel_mut_checked(x, y) {
        for (old, new) in pixel.iter_mut().zip([red, green, blue, u8::MAX]) {
            *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * cover.min(1.0)).round() as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_fits_its_longest_line_and_inks_only_its_letters() {
        let mut lettering = Lettering::new(16.0);
        let (width, height) = lettering.cell();
        let label = lettering.label("É  \nfour");
        assert_eq!(label.dimensions(), (6 * width, 2 * height + width));
        let inked = |column: u32, row: u32| {
            let cell = image::imageops::crop_imm(
                &label,
                column * width + 1,
                row * height + width / 2,
                width - 2,
                height,
            );
            cell.to_image().pixels().any(|pixel| pixel[0] > 128)
        };
        assert_eq!([inked(1, 0), inked(2, 0), inked(4, 0), inked(4, 1)], [true, false, false, true]);
    }
}
