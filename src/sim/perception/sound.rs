//! The sounds that walkers make, and what each hears of them.

use crate::brain::Senses;
use crate::math::{Grid, Place, Real, Vec2};

/// The metres in which a sound falls from the loudest to nothing. It falls evenly, as decibels nearly do in a
/// crowd, so a quieter sound carries less far.
const EARSHOT: f32 = 20.0;

/// Both numbers are from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sound {
    pub loudness: f32,
    pub pitch: f32,
}

/// Every sound of one moment, with the slot of whoever makes it.
#[derive(Default)]
pub struct Air {
    sounds: Grid<(u32, Sound)>,
    /// The metres that the loudest carries.
    reach: f32,
}

impl Air {
    /// Takes each walker's place, slot and sound.
    pub fn fill(&mut self, walkers: impl Iterator<Item = (Vec2, (u32, Sound))> + Clone) {
        let sounding = walkers.filter(|(_, (_, sound))| sound.loudness > 0.0);
        let loudest = sounding.clone().map(|(_, (_, sound))| sound.loudness).fold(0.01, Real::at_least);
        self.reach = loudest * EARSHOT;
        self.sounds.rebuild(self.reach, sounding);
    }

    /// Adds the loudest sound at `place` to the `senses` of the walker in `slot`, who does not hear itself.
    pub fn hear(&self, slot: u32, place: Place, senses: &mut Senses) {
        let heard = self.sounds.around(place.position, self.reach).filter(|(_, (maker, _))| *maker != slot);
        let heard =
            heard.map(|(way, (maker, sound))| (sound.loudness - way.length() / EARSHOT, maker, way, sound));
        let loudest = heard.max_by(|one, other| one.0.total_cmp(&other.0).then(other.1.cmp(&one.1)));
        if let Some((loudness, _, way, sound)) = loudest.filter(|heard| heard.0 > 0.0) {
            senses.heard = loudness;
            senses.heard_pitch = sound.pitch;
            senses.heard_bearing = (way.yaw() - place.yaw).wrapped().to_degrees();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walker_hears_the_loudest_of_the_others_after_distance_has_weakened_them() {
        let sounds =
            [(0.0, 0.0, 1.0, 0.1), (2.0, 0.0, 0.4, 0.2), (0.0, -16.0, 1.0, 0.3), (0.0, 1.0, 0.0, 0.4)];
        let mut air = Air::default();
        air.fill(
            sounds
                .into_iter()
                .zip(0..)
                .map(|((x, z, loudness, pitch), id)| (Vec2::new(x, z), (id, Sound { loudness, pitch }))),
        );
        let hear = |x: f32, z: f32, yaw: f32| {
            let mut senses = Senses::default();
            air.hear(0, Place { position: Vec2::new(x, z), yaw: yaw.to_radians() }, &mut senses);
            [senses.heard, senses.heard_pitch, senses.heard_bearing]
                .map(|value| (value * 100.0).round() / 100.0)
        };
        assert_eq!(hear(0.0, 0.0, 0.0), [0.3, 0.2, 90.0]);
        assert_eq!(hear(0.0, -4.0, -150.0), [0.4, 0.3, -30.0]);
        assert_eq!(hear(0.0, 9.0, 0.0), [0.0; 3]);
    }
}
