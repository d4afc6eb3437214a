//! The neck, the head and its face.

use super::fit::Fit;
use super::loft::{Loft, Sides, between, oval};
use super::mesh::Region;
use super::weights::Weights;
use crate::anim::Side;
use crate::math::{Real, Vec2, Vec3, ramp};

/// Height, centre ahead, half width, front, back.
pub type Section = [f32; 5];

const NECK: [Section; 4] = [
    [1.455, -0.022, 0.058, 0.052, 0.052],
    [1.500, -0.018, 0.053, 0.052, 0.053],
    [1.545, -0.010, 0.049, 0.052, 0.050],
    [1.610, -0.004, 0.054, 0.050, 0.060],
];

pub const SKULL: [Section; 11] = [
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

/// Skull and hair are cut alike, so that the one never shows through the other.
pub const HEAD_SIDES: Sides = [32, 12, 6, 4];

pub fn head(loft: &mut Loft, fit: &Fit) {
    let on_head = |point: Vec3| (fitted(fit, point), Weights::of(fit.rig.roles.head));
    let girth = 1.0 + 0.1 * fit.build.stout - 0.1 * fit.build.curved;
    loft.tube(Region::Skin, [16, 8, 4, 0], &NECK, |row, round| {
        (fitted(fit, surface(row, round * girth)), fit.spine_weights(row[0]))
    });
    loft.tube(Region::Skin, HEAD_SIDES, &SKULL, |row, round| on_head(surface(row, round)));
    loft.tube(Region::Skin, [10, 4, 0, 0], &NOSE, |row, round| on_head(surface(row, round)));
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
        feature(Region::Lips, [8, 4, 0, 0], 2.97, 0.11 * sign, Vec3::new(0.014, 0.0034, 0.003), 0.16 * sign);
        feature(Region::Eyes, [8, 4, 0, 0], 4.95, 0.40 * sign, Vec3::new(0.0075, 0.0055, 0.003), 0.0);
        feature(Region::Hair, [6, 4, 0, 0], 5.8, 0.42 * sign, Vec3::new(0.017, 0.0032, 0.003), -0.06 * sign);
        feature(Region::Skin, [10, 4, 0, 0], 4.55, 1.66 * sign, Vec3::new(0.013, 0.025, 0.011), 0.35 * sign);
    }
}

/// A point of the standard head, on this body.
pub fn fitted(fit: &Fit, point: Vec3) -> Vec3 {
    let jaw = 1.0 + (0.1 * fit.build.stout - 0.07 * fit.build.curved) * ramp(point.y, 1.66, 1.56);
    let ahead = fit.midline(point.y.at_most(1.56)) + point.z * fit.size;
    Vec3::new(point.x * jaw * fit.size, fit.height(point.y), ahead)
}

pub fn surface([y, ahead, width, front, back]: Section, round: Vec2) -> Vec3 {
    (oval(round, [width, front, back], 0.03) + Vec2::new(0.0, ahead)).at_height(y)
}
