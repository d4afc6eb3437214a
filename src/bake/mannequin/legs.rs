//! Trousers, or bare legs under shorts or a skirt.

use super::fit::{ANKLE_HEIGHT, Fit, HIP, KNEE_HEIGHT};
use super::loft::{Loft, oval};
use super::mesh::Region;
use super::outfit::Extra;
use super::trunk::{filled_out, seat_weights};
use crate::anim::Side;
use crate::math::{Real, Vec2, Vec3, ramp};

/// Height, centre outside the hip joint, half width, front, back.
type Section = [f32; 5];

/// The two legs meet in a seam.
const TROUSER_LEG: [Section; 15] = [
    [0.990, -0.036, 0.085, 0.075, 0.080],
    [0.930, -0.024, 0.100, 0.097, 0.113],
    [0.870, -0.013, 0.098, 0.097, 0.119],
    [0.810, -0.003, 0.092, 0.094, 0.103],
    [0.740, 0.001, 0.084, 0.090, 0.087],
    [0.630, 0.001, 0.071, 0.078, 0.071],
    [0.540, 0.0, 0.059, 0.065, 0.057],
    [0.495, 0.0, 0.056, 0.063, 0.053],
    [0.445, 0.0, 0.054, 0.054, 0.059],
    [0.360, 0.001, 0.056, 0.049, 0.071],
    [0.270, 0.001, 0.049, 0.045, 0.060],
    [0.180, 0.0, 0.041, 0.041, 0.046],
    [0.122, 0.0, 0.039, 0.042, 0.044],
    [0.114, 0.0, 0.038, 0.041, 0.043],
    [0.120, 0.0, 0.020, 0.020, 0.020],
];

/// What follows the seat of the trousers in a pair of shorts.
const SHORTS_HEM: [Section; 4] = [
    [0.740, 0.001, 0.085, 0.091, 0.089],
    [0.598, 0.002, 0.075, 0.082, 0.077],
    [0.590, 0.002, 0.074, 0.081, 0.076],
    [0.605, 0.002, 0.040, 0.040, 0.040],
];

const BARE_LEG: [Section; 9] = [
    [0.650, 0.001, 0.062, 0.068, 0.063],
    [0.550, 0.0, 0.053, 0.059, 0.051],
    [0.495, 0.0, 0.049, 0.056, 0.046],
    [0.445, 0.0, 0.046, 0.046, 0.052],
    [0.365, 0.002, 0.051, 0.042, 0.067],
    [0.280, 0.001, 0.043, 0.037, 0.054],
    [0.200, 0.0, 0.032, 0.031, 0.038],
    [0.150, 0.0, 0.028, 0.030, 0.032],
    [0.130, 0.0, 0.026, 0.029, 0.031],
];

const ANKLE: [Section; 3] =
    [[0.150, 0.0, 0.027, 0.029, 0.031], [0.095, 0.0, 0.027, 0.031, 0.033], [0.050, 0.0, 0.024, 0.036, 0.040]];

/// Height, half width, front, back.
const SKIRT: [[f32; 4]; 9] = [
    [0.990, 0.140, 0.085, 0.090],
    [0.930, 0.164, 0.099, 0.116],
    [0.870, 0.175, 0.104, 0.124],
    [0.800, 0.181, 0.108, 0.122],
    [0.720, 0.186, 0.111, 0.119],
    [0.640, 0.191, 0.115, 0.119],
    [0.568, 0.196, 0.120, 0.121],
    [0.560, 0.194, 0.118, 0.119],
    [0.640, 0.0, 0.0, 0.0],
];

pub fn leg(loft: &mut Loft, fit: &Fit, side: Side) {
    let joints = fit.rig.roles.legs[side as usize];
    let spread = fit.hip.x - HIP.x * fit.size;
    let place = |[y, outside, width, front, back]: Section, round: Vec2| {
        let [wider, ahead, behind] = filled_out(fit, y);
        // Above the crotch the two legs are one body, which grows outwards.
        let joined = 0.5 * ramp(y, 0.7, 0.87);
        let flat = oval(round, [width + wider * (1.0 - joined), front + ahead, back + behind], 0.03);
        // The inside reaches the seam however far apart the hips are.
        let inseam = spread * round.x.at_most(0.0) * ramp(y, 0.6, 0.85);
        let x = (fit.hip.x + (outside + wider * joined + flat.x) * fit.size + inseam).at_least(0.0);
        let weights = seat_weights(fit, side, x / fit.size, y)
            .towards(joints.knee, ramp(y, KNEE_HEIGHT + 0.065, KNEE_HEIGHT - 0.065))
            .towards(joints.ankle, ramp(y, ANKLE_HEIGHT + 0.04, ANKLE_HEIGHT - 0.02));
        (Vec3::new(x * side.sign(), fit.height(y), fit.midline(y) + flat.z * fit.size), weights)
    };
    let shorts = [&TROUSER_LEG[..4], &SHORTS_HEM].concat();
    loft.unless(Extra::BareLegs, |loft| loft.tube(Region::Trousers, [20, 10, 5, 3], &TROUSER_LEG, place));
    loft.extra(Extra::Shorts, |loft| loft.tube(Region::Trousers, [20, 10, 5, 3], &shorts, place));
    loft.extra(Extra::BareLegs, |loft| loft.tube(Region::Skin, [12, 6, 4, 3], &BARE_LEG, place));
    loft.tube(Region::Skin, [12, 6, 4, 0], &ANKLE, place);
}

/// Each half goes with its own thigh, and the cloth between them takes up the stride.
pub fn skirt(loft: &mut Loft, fit: &Fit) {
    let spread = fit.hip.x - HIP.x * fit.size;
    let [left, right] = fit.rig.roles.legs.map(|leg| leg.hip);
    let place = |[y, width, front, back]: [f32; 4], round: Vec2| {
        let [wider, ahead, behind] =
            filled_out(fit, y.at_least(0.82)).map(|more| more * ramp(width, 0.0, 0.1));
        let flat = oval(round, [width + wider, front + ahead, back + behind], 0.09);
        let x = flat.x * fit.size + spread * round.x * ramp(width, 0.0, 0.1);
        let thighs = ramp(y, HIP.y + 0.08, HIP.y - 0.12);
        let on_left = thighs * ramp(flat.x, -0.09, 0.09);
        let weights = (fit.spine_weights(y))
            .towards(right, (thighs - on_left) / (1.0 - on_left).at_least(1e-6))
            .towards(left, on_left);
        (Vec3::new(x, fit.height(y), fit.midline(y) + flat.z * fit.size), weights)
    };
    loft.extra(Extra::Skirt, |loft| loft.tube(Region::Trousers, [32, 14, 8, 4], &SKIRT, place));
}
