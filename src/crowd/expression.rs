//! What a walker shows and sounds, apart from where it goes.

use super::mind::{MEMORY, THOUGHT};
use super::sound::Sound;
use super::{Look, Member, Stage};
use crate::brain::Decision;
use crate::math::Real;

/// In sRGB, at even steps from 0 to 1: blue, cyan, green, yellow and red. A mean of two lies between them.
const COLOURS: [[u8; 3]; 5] = [[40, 80, 230], [30, 195, 215], [50, 190, 70], [250, 215, 40], [235, 40, 30]];

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    /// The clip of its action set that it asks for.
    pub gesture: Option<usize>,
    /// Seconds since it last began to ask for one.
    pub gestured: f32,
    pub sound: Sound,
    pub tint: Tint,
}

/// A colour over a walker's top. Both numbers are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint {
    pub colour: f32,
    pub strength: f32,
}

impl Default for Expression {
    fn default() -> Self {
        Self { gesture: None, gestured: MEMORY, sound: Sound::default(), tint: Tint::default() }
    }
}

impl Expression {
    /// Takes the `decision` of one more thought.
    pub fn follow(&mut self, stage: &Stage, member: &Member, decision: &Decision) {
        let named =
            |name: &str| stage.set(member).gestures().find(|(_, clip)| clip.name.eq_ignore_ascii_case(name));
        let gesture = stage.brain(member).gesture(decision).and_then(named).map(|(index, _)| index);
        let since = if gesture.is_some() && gesture != self.gesture { 0.0 } else { self.gestured };
        *self = Self {
            gesture,
            gestured: (since + THOUGHT).at_most(MEMORY),
            sound: Sound { loudness: decision.sound(), pitch: decision.pitch() },
            tint: decision
                .colour()
                .map_or_else(Tint::default, |colour| Tint { colour, strength: decision.tint() }),
        };
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tint_mixes_its_colour_into_the_top_alone() {
        let look = Look { top: [100; 3], skin: [7; 3], ..Look::default() };
        assert_eq!(Tint::default().over(look), look);
        assert_eq!(Tint { colour: 1.0, strength: 1.0 }.over(look), Look { top: COLOURS[4], ..look });
        assert_eq!(Tint { colour: 0.625, strength: 0.5 }.over(look).top, [125, 151, 78]);
    }
}
