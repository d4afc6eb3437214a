//! A brain's colour over a walker's top.

use crate::math::Real;
use crate::stage::Look;

/// In sRGB, at even steps from 0 to 1: blue, cyan, green, yellow and red. A mean of two lies between them.
pub const COLOURS: [[u8; 3]; 5] =
    [[40, 80, 230], [30, 195, 215], [50, 190, 70], [250, 215, 40], [235, 40, 30]];

/// A colour over a walker's top. Both numbers are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint {
    pub colour: f32,
    pub strength: f32,
}

impl Tint {
    pub fn over(self, look: Look) -> Look {
        let place = self.colour.within(0.0, 1.0) * (COLOURS.len() - 1) as f32;
        let below = (place as usize).min(COLOURS.len() - 2);
        let band = |band: usize| {
            let [own, from, to] =
                [look.top, COLOURS[below], COLOURS[below + 1]].map(|rgb| f32::from(rgb[band]));
            (own.mix(from.mix(to, place - below as f32), self.strength) + 0.5) as u8
        };
        Look { top: std::array::from_fn(band), ..look }
    }
}
