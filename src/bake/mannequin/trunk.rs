//! The shirt, the body that fills it, and a rucksack.

use super::fit::{Fit, HIP, SHOULDER};
use super::loft::{Loft, between, oval};
use super::mesh::Region;
use super::outfit::Extra;
use super::weights::Weights;
use crate::anim::Side;
use crate::math::{Real, Vec2, Vec3, ramp};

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

/// Height, and what a measure of build adds to the half width, the front and the back.
const STOUT: [[f32; 4]; 8] = [
    [0.15, 0.0, 0.0, 0.0],
    [0.38, 0.007, 0.004, 0.008],
    [0.52, 0.006, 0.006, 0.006],
    [0.78, 0.014, 0.015, 0.016],
    [0.93, 0.020, 0.036, 0.020],
    [1.08, 0.032, 0.066, 0.020],
    [1.30, 0.016, 0.024, 0.014],
    [1.50, 0.005, 0.005, 0.005],
];
const CURVED: [[f32; 4]; 10] = [
    [0.15, 0.0, 0.0, 0.0],
    [0.50, -0.004, -0.004, -0.003],
    [0.78, 0.002, 0.0, 0.004],
    [0.90, 0.006, -0.004, 0.010],
    [1.00, -0.004, -0.010, -0.002],
    [1.11, -0.024, -0.018, -0.014],
    [1.20, -0.022, -0.012, -0.014],
    [1.28, -0.018, 0.018, -0.014],
    [1.40, -0.016, -0.010, -0.010],
    [1.50, -0.005, -0.005, -0.005],
];

/// Height, half width, and how far it stands off the back.
const RUCKSACK: [[f32; 3]; 7] = [
    [1.030, 0.0, 0.0],
    [1.036, 0.105, 0.095],
    [1.080, 0.130, 0.130],
    [1.200, 0.132, 0.130],
    [1.320, 0.120, 0.105],
    [1.395, 0.085, 0.060],
    [1.412, 0.0, 0.0],
];

/// The row of [`SHIRT`] that a strap lies on, and the angle round it: from under the arm and over the shoulder.
const STRAP: [[f32; 2]; 9] = [
    [5.2, 1.9],
    [5.6, 1.2],
    [6.3, 0.78],
    [7.2, 0.62],
    [8.6, 0.58],
    [10.0, 0.72],
    [11.0, 1.57],
    [10.0, 2.5],
    [8.4, 2.7],
];

/// What the body's build adds to its half width, its front and its back at the standard height `y`.
pub fn filled_out(fit: &Fit, y: f32) -> [f32; 3] {
    let at = |table: &[[f32; 4]]| {
        let below = table[1..table.len() - 1].iter().filter(|row| row[0] < y).count();
        between(table, below as f32 + (y - table[below][0]) / (table[below + 1][0] - table[below][0]))
    };
    let (stout, curved) = (at(&STOUT), at(&CURVED));
    [1, 2, 3].map(|column| stout[column] * fit.build.stout + curved[column] * fit.build.curved)
}

pub fn shirt(loft: &mut Loft, fit: &Fit) {
    loft.tube(Region::Top, [32, 14, 8, 4], &SHIRT, |row, round| on_shirt(fit, row, round));
}

fn on_shirt(fit: &Fit, [y, ahead, width, front, back]: [f32; 5], round: Vec2) -> (Vec3, Weights) {
    let at_hips = fit.size + (fit.hip.x - HIP.x * fit.size) / SHIRT[2][2];
    let (at_shoulders, collar) = (fit.shoulder.x / SHOULDER.x, ramp(y, 1.42, 1.5));
    let breadth = at_hips.mix(at_shoulders, ramp(y, 1.0, 1.4)).mix(fit.size, collar);
    let [wider, fuller, behind] = filled_out(fit, y);
    let flat = oval(round, [width + wider, front + fuller, back + behind], 0.09 * (1.0 - collar));
    let neckline = 0.28 * flat.z * collar * fit.size;
    let position =
        Vec3::new(flat.x * breadth, fit.height(y) - neckline, fit.midline(y) + (ahead + flat.z) * fit.size);
    let side = if flat.x < 0.0 { Side::Right } else { Side::Left };
    let shrug = 0.8 * ramp(flat.x.magnitude(), 0.05, 0.18) * ramp(y, 1.28, 1.43);
    (position, seat_weights(fit, side, flat.x.magnitude(), y).towards(fit.collar(side), shrug))
}

pub fn rucksack(loft: &mut Loft, fit: &Fit) {
    let bag = |[y, width, depth]: [f32; 3], round: Vec2| {
        let flat = oval(round, [width, 0.5 * depth, 0.5 * depth], 0.2);
        let back = 0.148 + filled_out(fit, 1.3)[2] - 0.012 * ramp(y, 1.3, 1.41);
        let position =
            Vec3::new(flat.x * fit.size, fit.height(y), fit.midline(y) + (flat.z - back) * fit.size);
        (position, fit.spine_weights(y.mix(1.25, 0.6)))
    };
    let strap = |sign: f32, [row, yaw]: [f32; 2], round: Vec2| {
        let (middle, weights) = on_shirt(fit, between(&SHIRT, row), Vec2::from_yaw(sign * yaw));
        let inside = Vec3::new(0.6 * middle.x, fit.height(1.3).at_most(middle.y), fit.midline(1.3));
        let outwards = (middle - inside).normalized();
        let across = Vec3::new(sign, 1.5 * ramp(row, 7.0, 5.5), 0.0);
        let across = (across - outwards * across.dot(outwards)).normalized();
        (middle + (across * (0.02 * round.x) + outwards * (0.003 + 0.008 * round.z)) * fit.size, weights)
    };
    loft.extra(Extra::Rucksack, |loft| {
        loft.tube(Region::Shoes, [16, 8, 4, 3], &RUCKSACK, bag);
        for side in Side::BOTH {
            loft.tube(Region::Shoes, [6, 4, 0, 0], &STRAP, |row, round| strap(side.sign(), row, round));
        }
    });
}

/// Shirt and trousers share these weights so that neither comes through the other, and the seam, `out` = 0,
/// follows both thighs equally so that it stays shut.
pub fn seat_weights(fit: &Fit, side: Side, out: f32, y: f32) -> Weights {
    let [own, other] = [side, side.other()].map(|side| fit.rig.roles.legs[side as usize].hip);
    let thighs = ramp(y, HIP.y + 0.08, HIP.y - 0.12);
    let shared = thighs * ramp(out, 0.05, -0.05) * ramp(y, 0.75, 0.81);
    fit.spine_weights(y).towards(own, (thighs - shared) / (1.0 - shared)).towards(other, shared)
}
