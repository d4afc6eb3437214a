//! The shirt and the trousers.

use super::fit::{ANKLE_HEIGHT, Fit, HIP, KNEE_HEIGHT, SHOULDER};
use super::loft::{Loft, oval};
use super::{Region, Weights};
use crate::math::{Real, Vec3, ramp};
use crate::rig::Side;

/// Height, centre ahead, half width, front, back. The ends turn in to give hem and collar a thickness.
const SHIRT: [[f32; 5]; 15] = [
    [0.932, 0.0, 0.150, 0.085, 0.100],
    [0.926, 0.0, 0.174, 0.109, 0.127],
    [0.940, 0.0, 0.175, 0.110, 0.127],
    [0.990, 0.0, 0.167, 0.110, 0.116],
    [1.050, 0.0, 0.155, 0.108, 0.100],
    [1.120, 0.0, 0.146, 0.106, 0.091],
    [1.210, -0.004, 0.153, 0.114, 0.101],
    [1.300, -0.010, 0.164, 0.126, 0.110],
    [1.365, -0.016, 0.172, 0.116, 0.107],
    [1.420, -0.022, 0.176, 0.094, 0.093],
    [1.455, -0.025, 0.158, 0.076, 0.078],
    [1.482, -0.025, 0.110, 0.066, 0.066],
    [1.498, -0.022, 0.069, 0.062, 0.060],
    [1.503, -0.022, 0.061, 0.059, 0.057],
    [1.496, -0.022, 0.040, 0.040, 0.040],
];

/// Height, centre outside the hip joint, half width, front, back. The two legs meet in a seam.
const TROUSER_LEG: [[f32; 5]; 15] = [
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

/// Height, half width, front, back.
const ANKLE: [[f32; 4]; 3] =
    [[0.150, 0.027, 0.029, 0.031], [0.095, 0.027, 0.031, 0.033], [0.050, 0.024, 0.036, 0.040]];

pub fn shirt(loft: &mut Loft, fit: &Fit) {
    let at_hips = fit.size + (fit.hip.x - HIP.x * fit.size) / SHIRT[2][2];
    let at_shoulders = fit.shoulder.x / SHOULDER.x;
    loft.tube(Region::Top, [32, 14, 8], &SHIRT, |[y, ahead, width, front, back], round| {
        let collar = ramp(y, 1.42, 1.5);
        let breadth = at_hips.mix(at_shoulders, ramp(y, 1.0, 1.4)).mix(fit.size, collar);
        let flat = oval(round, [width, front, back], 0.09 * (1.0 - collar));
        let neckline = 0.28 * flat.z * collar * fit.size;
        let position = Vec3::new(
            flat.x * breadth,
            fit.height(y) - neckline,
            fit.midline(y) + (ahead + flat.z) * fit.size,
        );
        let side = if flat.x < 0.0 { Side::Right } else { Side::Left };
        let shrug = 0.8 * ramp(flat.x.magnitude(), 0.05, 0.18) * ramp(y, 1.28, 1.43);
        (position, seat_weights(fit, side, flat.x.magnitude(), y).towards(fit.collar(side), shrug))
    });
}

pub fn leg(loft: &mut Loft, fit: &Fit, side: Side) {
    let joints = fit.rig.roles.legs[side as usize];
    let place = |x: f32, y: f32, z: f32| {
        let weights = seat_weights(fit, side, x / fit.size, y)
            .towards(joints.knee, ramp(y, KNEE_HEIGHT + 0.065, KNEE_HEIGHT - 0.065))
            .towards(joints.ankle, ramp(y, ANKLE_HEIGHT + 0.04, ANKLE_HEIGHT - 0.02));
        (Vec3::new(x * side.sign(), fit.height(y), fit.midline(y) + z * fit.size), weights)
    };
    let spread = fit.hip.x - HIP.x * fit.size;
    loft.tube(Region::Trousers, [20, 10, 5], &TROUSER_LEG, |[y, outside, width, front, back], round| {
        let flat = oval(round, [width, front, back], 0.03);
        // The inside reaches the seam however far apart the hips are.
        let inseam = spread * round.x.at_most(0.0) * ramp(y, 0.6, 0.85);
        place((fit.hip.x + (outside + flat.x) * fit.size + inseam).at_least(0.0), y, flat.z)
    });
    loft.tube(Region::Skin, [12, 6, 4], &ANKLE, |[y, width, front, back], round| {
        let flat = oval(round, [width, front, back], 0.0);
        place(fit.hip.x + flat.x * fit.size, y, flat.z)
    });
}

/// Shirt and trousers share these weights so that neither comes through the other, and the seam, `out` = 0,
/// follows both thighs equally so that it stays shut.
fn seat_weights(fit: &Fit, side: Side, out: f32, y: f32) -> Weights {
    let [own, other] = [side, side.other()].map(|side| fit.rig.roles.legs[side as usize].hip);
    let thighs = ramp(y, HIP.y + 0.08, HIP.y - 0.12);
    let shared = thighs * ramp(out, 0.05, -0.05) * ramp(y, 0.75, 0.81);
    fit.spine_weights(y).towards(own, (thighs - shared) / (1.0 - shared)).towards(other, shared)
}
