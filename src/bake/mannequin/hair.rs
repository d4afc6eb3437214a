//! Hair, beards and caps.

use std::f32::consts::PI;

use super::fit::Fit;
use super::head::{HEAD_SIDES, SKULL, Section, fitted, surface};
use super::loft::{Loft, between};
use super::mesh::Region;
use super::outfit::Extra;
use super::weights::Weights;
use crate::math::{Real, Vec2, Vec3, ramp};

/// The row of [`SKULL`] at which hair begins, at even steps from the brow round to the nape.
const HAIRLINE: [[f32; 1]; 9] = [[7.1], [7.1], [6.8], [5.3], [5.5], [4.6], [3.5], [3.1], [3.0]];

/// The share of the way from hairline to crown, and the hair's depth there.
const HAIR: [[f32; 2]; 8] = [
    [0.0, -0.003],
    [0.03, 0.005],
    [0.17, 0.010],
    [0.34, 0.012],
    [0.51, 0.013],
    [0.68, 0.013],
    [0.84, 0.012],
    [1.0, 0.011],
];

const PONYTAIL: [Section; 7] = [
    [1.700, -0.088, 0.0, 0.0, 0.0],
    [1.690, -0.106, 0.017, 0.022, 0.017],
    [1.665, -0.126, 0.024, 0.020, 0.022],
    [1.620, -0.134, 0.027, 0.022, 0.023],
    [1.570, -0.126, 0.021, 0.018, 0.018],
    [1.535, -0.120, 0.011, 0.010, 0.010],
    [1.515, -0.120, 0.0, 0.0, 0.0],
];

/// Its front is sunk in the face, which leaves it hanging at the sides and the back.
const BOB: [Section; 7] = [
    [1.722, -0.004, 0.056, 0.060, 0.075],
    [1.690, -0.002, 0.081, 0.070, 0.101],
    [1.650, 0.0, 0.090, 0.066, 0.109],
    [1.600, 0.0, 0.092, 0.056, 0.106],
    [1.565, 0.0, 0.088, 0.046, 0.097],
    [1.550, 0.0, 0.076, 0.040, 0.086],
    [1.556, -0.005, 0.030, 0.020, 0.030],
];

/// A bob that goes on down between the shoulders.
const LONG_HAIR: [Section; 9] = [
    [1.722, -0.004, 0.056, 0.060, 0.075],
    [1.690, -0.002, 0.081, 0.070, 0.101],
    [1.650, 0.0, 0.088, 0.062, 0.109],
    [1.600, -0.010, 0.090, 0.046, 0.100],
    [1.550, -0.035, 0.087, 0.036, 0.076],
    [1.500, -0.070, 0.086, 0.025, 0.052],
    [1.450, -0.106, 0.080, 0.016, 0.032],
    [1.405, -0.124, 0.058, 0.010, 0.018],
    [1.385, -0.130, 0.0, 0.0, 0.0],
];

const BUN: [Section; 5] = [
    [1.758, -0.085, 0.0, 0.0, 0.0],
    [1.748, -0.088, 0.028, 0.026, 0.026],
    [1.720, -0.092, 0.040, 0.038, 0.038],
    [1.692, -0.094, 0.028, 0.026, 0.026],
    [1.682, -0.094, 0.0, 0.0, 0.0],
];

const CAP: [Section; 7] = [
    [1.676, 0.002, 0.070, 0.085, 0.092],
    [1.672, 0.002, 0.085, 0.104, 0.109],
    [1.695, 0.002, 0.085, 0.106, 0.107],
    [1.722, 0.002, 0.074, 0.098, 0.092],
    [1.745, 0.0, 0.054, 0.076, 0.067],
    [1.758, 0.0, 0.028, 0.040, 0.035],
    [1.762, 0.0, 0.0, 0.0, 0.0],
];

/// The rows of [`SKULL`] at which a beard ends, at even steps from the mouth round to the nape.
const BEARD_LINE: [[f32; 1]; 9] = [[2.6], [3.3], [3.5], [4.0], [4.9], [3.0], [2.0], [2.0], [2.0]];
/// The share of the way from the chin to that line, and the beard's depth there.
const BEARD: [[f32; 2]; 7] =
    [[0.0, 0.010], [0.25, 0.010], [0.45, 0.009], [0.62, 0.008], [0.8, 0.006], [0.96, 0.004], [1.0, -0.002]];

pub fn hair(loft: &mut Loft, fit: &Fit) {
    let head = fit.rig.roles.head;
    let on_head = |point: Vec3| (fitted(fit, point), Weights::of(head));
    loft.tube(Region::Hair, HEAD_SIDES, &HAIR, |row, round| on_head(crop(row, round)));
    let styles: [(_, _, _, &[Section]); 5] = [
        (Extra::Ponytail, Region::Hair, [10, 6, 4, 0], &PONYTAIL),
        (Extra::Bun, Region::Hair, [10, 6, 4, 0], &BUN),
        (Extra::Bob, Region::Hair, [24, 10, 6, 0], &BOB),
        (Extra::LongHair, Region::Hair, [24, 10, 6, 3], &LONG_HAIR),
        (Extra::Cap, Region::Trousers, [20, 10, 6, 0], &CAP),
    ];
    for (extra, region, sides, table) in styles {
        let place = |row: Section, round: Vec2| {
            // What lies on the back stays there when the head turns.
            let weights = Weights::of(head).towards(fit.rig.roles.chest, ramp(row[0], 1.56, 1.44));
            (fitted(fit, surface(row, round)), weights)
        };
        loft.extra(extra, |loft| loft.tube(region, sides, table, place));
    }
    let peak = |unit: Vec3| {
        let droop = 0.014 * unit.x * unit.x + 0.008 * unit.y;
        on_head(Vec3::new(0.074 * unit.x, 1.686 + 0.004 * unit.z - droop, 0.092 + 0.078 * unit.y))
    };
    loft.extra(Extra::Cap, |loft| loft.ball(Region::Trousers, [10, 4, 4, 0], peak));
    loft.extra(Extra::Beard, |loft| {
        loft.tube(Region::Hair, [24, 12, 0, 0], &BEARD, |row, round| on_head(beard(row, round)))
    });
}

/// Where a `line` round the head is, in rows of the skull.
fn row_of(line: &[[f32; 1]], round: Vec2) -> f32 {
    between(line, round.yaw().magnitude() / PI * (line.len() - 1) as f32)[0]
}

fn crop([share, depth]: [f32; 2], round: Vec2) -> Vec3 {
    let scalp =
        surface(between(&SKULL, row_of(&HAIRLINE, round).mix((SKULL.len() - 1) as f32, share)), round);
    let outwards = (scalp - Vec3::Y * SKULL[5][0]).normalized();
    // Short at the nape and the sides, and swept up over the brow.
    let fullness = 0.55 + 0.45 * ramp(scalp.y, 1.62, 1.71) + 0.45 * ramp(scalp.z, -0.02, 0.07) * outwards.y;
    scalp + outwards * (depth * fullness)
}

fn beard([share, depth]: [f32; 2], round: Vec2) -> Vec3 {
    let jaw = surface(between(&SKULL, share * row_of(&BEARD_LINE, round)), round);
    jaw + (jaw - Vec3::Y * SKULL[4][0]).normalized() * depth.mix(-0.004, ramp(jaw.z, 0.02, -0.01))
}
