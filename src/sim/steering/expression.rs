//! What a walker shows and sounds, apart from where it goes.

use crate::brain::Decision;
use crate::frame::Tint;
use crate::math::Real;
use crate::sim::perception::Sound;
use crate::sim::schedule::THOUGHT;
use crate::stage::{Member, Scenario};

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    /// The clip of its action set that it asks for.
    pub gesture: Option<usize>,
    /// Seconds since it last began to ask for one.
    pub gestured: f32,
    pub sound: Sound,
    pub tint: Tint,
}

impl Default for Expression {
    fn default() -> Self {
        Self { gesture: None, gestured: MEMORY, sound: Sound::default(), tint: Tint::default() }
    }
}

impl Expression {
    /// Takes the `decision` of one more thought.
    pub fn follow(&mut self, scenario: &Scenario, member: &Member, decision: &Decision) {
        let named = |name: &str| {
            scenario.stage.set(member).gestures().find(|(_, clip)| clip.name.eq_ignore_ascii_case(name))
        };
        let gesture = scenario.brain(member).gesture(decision).and_then(named).map(|(index, _)| index);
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

/// The most seconds that a timer counts to.
pub const MEMORY: f32 = 600.0;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::COLOURS;
    use crate::stage::Look;

    #[test]
    fn a_tint_mixes_its_colour_into_the_top_alone() {
        let look = Look { top: [100; 3], skin: [7; 3], ..Look::default() };
        assert_eq!(Tint::default().over(look), look);
        assert_eq!(Tint { colour: 1.0, strength: 1.0 }.over(look), Look { top: COLOURS[4], ..look });
        assert_eq!(Tint { colour: 0.625, strength: 0.5 }.over(look).top, [125, 151, 78]);
    }
}
