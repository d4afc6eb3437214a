//! The neck, the head, its face and its hair.

use super::fit::Fit;
use super::loft::{Loft, Sides, between, oval};
use super::{Extra, Region, Weights};
use crate::math::{Real, Vec2, Vec3, ramp};
use crate::rig::Side;

/// Height, centre ahead, half width, front, back.
type Section = [f32; 5];

const NECK: [Section; 4] = [
    [1.455, -0.022, 0.058, 0.052, 0.052],
    [1.500, -0.018, 0.053, 0.052, 0.053],
    [1.545, -0.010, 0.049, 0.052, 0.050],
    [1.610, -0.004, 0.054, 0.050, 0.060],
];

const SKULL: [Section; 11] = [
    [1.523, 0.066, 0.0, 0.0, 0.0],
    [1.528, 0.060, 0.024, 0.025, 0.034],
    [1.548, 0.042, 0.048, 0.050, 0.058],
    [1.578, 0.022, 0.063, 0.072, 0.070],
    [1.612, 0.010, 0.071, 0.084, 0.086],
    [1.640, 0.004, 0.074, 0.085, 0.095],
    [1.664, 0.003, 0.075, 0.091, 0.098],
    [1.690, 0.002, 0.070, 0.086, 0.093],
    [1.714, 0.0, 0.056, 0.070, 0.075],
    [1.732, -0.002, 0.032, 0.041, 0.044],
    [1.740, -0.003, 0.0, 0.0, 0.0],
];

const NOSE: [Section; 5] = [
    [1.658, 0.086, 0.005, 0.003, 0.004],
    [1.636, 0.088, 0.008, 0.009, 0.004],
    [1.611, 0.091, 0.014, 0.020, 0.006],
    [1.601, 0.092, 0.016, 0.016, 0.006],
    [1.596, 0.092, 0.0, 0.0, 0.0],
];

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

/// Skull and hair are cut alike, so that the one never shows through the other.
const HEAD_SIDES: Sides = [32, 12, 6];

pub fn head(loft: &mut Loft, fit: &Fit) {
    let fitted = |point: Vec3| {
        Vec3::new(
            point.x * fit.size,
            fit.height(point.y),
            fit.midline(point.y.at_most(1.56)) + point.z * fit.size,
        )
    };
    let on_head = |point: Vec3| (fitted(point), Weights::of(fit.rig.roles.head));
    loft.tube(Region::Skin, [16, 8, 4], &NECK, |row, round| {
        (fitted(surface(row, round)), fit.spine_weights(row[0]))
    });
    loft.tube(Region::Skin, HEAD_SIDES, &SKULL, |row, round| on_head(surface(row, round)));
    loft.tube(Region::Skin, [10, 4, 0], &NOSE, |row, round| on_head(surface(row, round)));
    loft.tube(Region::Hair, HEAD_SIDES, &HAIR, |row, round| on_head(hair(row, round)));
    for (extra, sides, table) in [(Extra::Ponytail, [10, 6, 4], PONYTAIL), (Extra::Bob, HEAD_SIDES, BOB)] {
        loft.extra(extra, |loft| {
            loft.tube(Region::Hair, sides, &table, |row, round| on_head(surface(row, round)))
        });
    }
    let mut feature = |region: Region, sides: Sides, row: f32, yaw: f32, radii: Vec3, tilt: f32| {
        let round = Vec2::from_yaw(yaw);
        loft.ball(region, sides, |unit| {
            // Bent round the skull, so that a wide feature does not stand off at its ends.
            let across = unit.y * radii.x;
            let skin = surface(between(&SKULL, row), Vec2::from_yaw(yaw + across / SKULL[5][2]));
            on_head(skin + (round * (unit.z * radii.z)).at_height(unit.x * radii.y + across * tilt))
        });
    };
    for sign in Side::BOTH.map(Side::sign) {
        feature(Region::Lips, [8, 4, 0], 2.97, 0.11 * sign, Vec3::new(0.014, 0.0034, 0.003), 0.16 * sign);
        feature(Region::Eyes, [8, 4, 0], 4.95, 0.40 * sign, Vec3::new(0.0075, 0.0055, 0.003), 0.0);
        feature(Region::Hair, [6, 4, 0], 5.8, 0.42 * sign, Vec3::new(0.017, 0.0032, 0.003), -0.06 * sign);
        feature(Region::Skin, [10, 4, 0], 4.55, 1.66 * sign, Vec3::new(0.013, 0.025, 0.011), 0.35 * sign);
    }
}

fn surface([y, ahead, width, front, back]: Section, round: Vec2) -> Vec3 {
    (oval(round, [width, front, back], 0.03) + Vec2::new(0.0, ahead)).at_height(y)
}

fn hair([share, depth]: [f32; 2], round: Vec2) -> Vec3 {
    let turned = round.yaw().magnitude() / std::f32::consts::PI;
    let [hairline] = between(&HAIRLINE, turned * (HAIRLINE.len() - 1) as f32);
    let scalp = surface(between(&SKULL, hairline.mix((SKULL.len() - 1) as f32, share)), round);
    let outwards = (scalp - Vec3::Y * SKULL[5][0]).normalized();
    // Short at the nape and the sides, and swept up over the brow.
    let fullness = 0.55 + 0.45 * ramp(scalp.y, 1.62, 1.71) + 0.45 * ramp(scalp.z, -0.02, 0.07) * outwards.y;
    scalp + outwards * (depth * fullness)
}
