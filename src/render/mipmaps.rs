//! A texture at every halving of its size, so that it does not sparkle from afar.

use crate::camera::Size;

pub struct Mipmaps {
    /// Of the first level.
    pub size: Size,
    pub levels: u32,
    /// Level after level.
    pub pixels: Vec<u8>,
}

impl Mipmaps {
    /// `pixels` are sRGB and opacity. Levels with a side over `longest` are left out.
    pub fn of(size: Size, pixels: &[u8], longest: u32) -> Self {
        let smaller = |(size, pixels): &(Size, Vec<u8>)| {
            (size.width.max(size.height) > 1).then(|| halved(*size, pixels.as_chunks().0))
        };
        let kept: Vec<_> = std::iter::successors(Some((size, pixels.to_vec())), smaller)
            .filter(|(size, _)| size.width.max(size.height) <= longest)
            .collect();
        let (sizes, levels): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
        Self { size: sizes[0], levels: levels.len() as u32, pixels: levels.concat() }
    }
}

/// Averages light rather than its code, or fine patterns would darken. A square is close enough to sRGB's curve.
fn halved(size: Size, pixels: &[[u8; 4]]) -> (Size, Vec<u8>) {
    let half = Size { width: (size.width / 2).max(1), height: (size.height / 2).max(1) };
    let mean = |index: u32| {
        let (x, y) = (2 * (index % half.width), 2 * (index / half.width));
        let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| {
            pixels[(y.min(size.height - 1) * size.width + x.min(size.width - 1)) as usize].map(f32::from)
        });
        // What is transparent has next to no say in the colour, or a cut-out would get a fringe.
        let weights = four.map(|pixel| pixel[3] + 1.0);
        let total: f32 = weights.iter().sum();
        let band = |band: usize| {
            let light = four.iter().zip(weights).map(|(pixel, weight)| pixel[band] * pixel[band] * weight);
            (light.sum::<f32>() / total).sqrt()
        };
        [band(0), band(1), band(2), total / 4.0 - 1.0].map(|value| (value + 0.5) as u8)
    };
    (half, (0..half.width * half.height).flat_map(mean).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_halve_down_to_one_pixel_from_the_largest_that_fits() {
        let Mipmaps { size, levels, pixels } = Mipmaps::of(Size { width: 13, height: 3 }, &[90; 4 * 39], 8);
        assert_eq!((size, levels), (Size { width: 6, height: 1 }, 3));
        assert_eq!(pixels, [90; 4 * (6 + 3 + 1)]);
    }

    #[test]
    fn black_and_white_give_half_the_light_and_a_hole_leaves_no_fringe() {
        let mean = |pixels: [[u8; 4]; 2]| halved(Size { width: 2, height: 1 }, &pixels).1;
        assert_eq!(mean([[255; 4], [0, 0, 0, 255]]), [180, 180, 180, 255]);
        assert_eq!(mean([[200, 40, 0, 255], [0; 4]]), [200, 40, 0, 128]);
    }
}
