//! The shapes of ground that a scene can ask for, sampled into a terrain.

use std::f32::consts::TAU;

use noise::{NoiseFn, Perlin};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::terrain::Terrain;
use crate::math::{Real, Vec2};
use crate::world::field::Field;

/// How much longer a crest is than the wave is wide.
const CREST_LENGTH: f32 = 1.5;
/// The most stretches of noise that are tried for one terrain.
const DRAWS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landform {
    Flat,
    /// Perlin noise.
    Waves {
        /// At the steepest, in degrees.
        slope: f32,
        /// Roughly the metres from crest to crest.
        wavelength: f32,
    },
}

impl Landform {
    pub fn terrain(self, field: Field, seed: u64) -> Terrain {
        let mut terrain = Terrain::level(field);
        if let Self::Waves { slope, wavelength } = self {
            raise_waves(&mut terrain, field, libm::tanf(slope.to_radians()), wavelength, seed);
        }
        terrain
    }
}

/// A small field can fall on a dull stretch of noise, with the crests and steep flanks all in the margin.
/// Such a stretch is drawn again.
fn raise_waves(terrain: &mut Terrain, field: Field, gradient: f32, wavelength: f32, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut steepest = 0.0;
    for _ in 0..DRAWS {
        sample_noise(terrain, wavelength, &mut random);
        steepest = Survey::of(terrain, |_| true).gradient;
        let inside = Survey::of(terrain, |point| field.clearance(point) >= Terrain::SPACING);
        if inside.gradient >= 0.95 * steepest && inside.relief >= 0.2 * wavelength * steepest {
            break;
        }
    }
    let scale = gradient / steepest.at_least(f32::EPSILON);
    terrain.heights.update(|_, height| height * scale);
}

fn sample_noise(terrain: &mut Terrain, wavelength: f32, random: &mut Xoshiro256PlusPlus) {
    let noise = Perlin::new(random.random());
    // Perlin noise is zero on its lattice, so the lattice is turned and moved off the field's axes.
    let across = Vec2::from_yaw(random.random::<f32>() * TAU) * (2.0 / wavelength);
    let along = across.left() / CREST_LENGTH;
    let shift: [f64; 2] = [random.random(), random.random()];
    for index in 0..terrain.heights.count() {
        let point = terrain.point(index % terrain.columns, index / terrain.columns);
        let at = [f64::from(point.dot(across)) + shift[0], f64::from(point.dot(along)) + shift[1]];
        terrain.heights.set(index, noise.get(at) as f32);
    }
}

struct Survey {
    /// The greatest rise per metre.
    gradient: f32,
    /// From the lowest trough to the highest crest.
    relief: f32,
}

impl Survey {
    /// Covers the cells whose first corner is `included`.
    fn of(terrain: &Terrain, included: impl Fn(Vec2) -> bool) -> Self {
        let (mut rise, mut low, mut high) = (0.0, f32::INFINITY, f32::NEG_INFINITY);
        for row in 0..terrain.rows - 1 {
            for column in (0..terrain.columns - 1).filter(|&column| included(terrain.point(column, row))) {
                let [[a, b], [c, d]] = terrain.heights.corners(column as f32, row as f32);
                // A bilinear cell is steepest at the corner where its two steeper sides meet.
                let steeper = |one: f32, other: f32| one.magnitude().at_least(other.magnitude());
                rise = Vec2::new(steeper(b - a, d - c), steeper(c - a, d - b)).length().at_least(rise);
                (low, high) = (a.at_most(low), a.at_least(high));
            }
        }
        Self { gradient: rise / terrain.spacing, relief: high - low }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::scene::{Overrides, Scene, World};
    use crate::testing::seeded;

    #[test]
    fn the_seed_decides_the_waves() {
        let waves = Landform::Waves { slope: 11.0, wavelength: 22.0 };
        let [first, again, other] = [1, 1, 2].map(|seed| waves.terrain(Field::holding(1, 0.1), seed));
        assert!(first == again && first != other);
    }

    #[test]
    fn the_grid_lies_on_whole_spacings_and_reaches_past_the_field() {
        let field = Field::holding(200, 0.1);
        let terrain = Landform::Flat.terrain(field, 1);
        assert_eq!(terrain.origin.x % Terrain::SPACING, 0.0);
        assert_eq!(terrain.point(terrain.columns - 1, terrain.rows - 1), -terrain.origin);
        assert!(field.clearance(terrain.origin) <= -Terrain::MARGIN);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn waves_are_tall_and_steep_for_any_seed_and_crowd(seed: u64, root_of_agents in 1u32..16) {
            let (seed, agents) = (Some(seed), Some(root_of_agents * root_of_agents));
            let scene = Scene::load("waves").unwrap().with(Overrides { seed, agents, ..Overrides::default() });
            let World { field, terrain, .. } = scene.unwrap().world().unwrap();
            let inside = Survey::of(&terrain, |point| field.clearance(point) >= 0.0);
            prop_assert!(inside.relief >= 0.6, "{} m", inside.relief);
            for survey in [inside, Survey::of(&terrain, |_| true)] {
                prop_assert!((10.0..12.0).contains(&libm::atanf(survey.gradient).to_degrees()));
            }
        }
    }
}
