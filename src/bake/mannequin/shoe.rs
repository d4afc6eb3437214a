//! Shoes whose soles are the very soles that are planted.
//!
//! The tread is flat from the heel point to the toe tip. Nothing reaches past the tip and the heel curves up
//! behind, so a foot can roll over either end without cutting into the ground.

use super::fit::{ANKLE_HEIGHT, Fit};
use super::loft::{Loft, between, oval};
use super::mesh::Region;
use super::weights::Weights;
use crate::anim::Side;
use crate::math::{Real, Vec2, Vec3, ramp};

/// Place along the foot, centre outwards, half width, top of the sole, top of the upper.
///
/// The place is -1 at the heel point, 0 under the ankle, 1 under the ball and 2 at the tip.
const LAST: [[f32; 5]; 13] = [
    [-1.22, 0.0, 0.0, 0.026, 0.050],
    [-1.17, 0.0, 0.017, 0.025, 0.072],
    [-1.00, 0.0, 0.028, 0.024, 0.084],
    [-0.50, 0.0, 0.036, 0.023, 0.084],
    [0.10, 0.001, 0.038, 0.021, 0.090],
    [0.32, 0.002, 0.040, 0.019, 0.090],
    [0.68, 0.002, 0.045, 0.017, 0.066],
    [0.90, 0.002, 0.048, 0.016, 0.054],
    [1.00, 0.001, 0.048, 0.016, 0.050],
    [1.42, -0.002, 0.044, 0.015, 0.044],
    [1.78, -0.005, 0.032, 0.015, 0.038],
    [1.96, -0.007, 0.016, 0.016, 0.028],
    [2.00, -0.007, 0.0, 0.016, 0.017],
];

/// The rows of [`LAST`] that laces cross.
const LACES: [f32; 4] = [5.4, 5.75, 6.1, 6.65];

pub fn shoe(loft: &mut Loft, fit: &Fit, side: Side) {
    let (foot, joints) = (fit.rig.leg.foot, fit.rig.roles.legs[side as usize]);
    let ankle = fit.joints[joints.ankle];
    let collar = fit.height(ANKLE_HEIGHT) / ANKLE_HEIGHT;
    // `section` is across and up on the standard shoe.
    let place = |along: f32, section: Vec2| {
        let z = foot.heel * along.at_most(0.0)
            + foot.arch * along.within(0.0, 1.0)
            + foot.toes * (along - 1.0).at_least(0.0);
        let behind = (-foot.heel - z).at_least(0.0);
        let tall = fit.size.mix(collar, ramp(along, 1.0, 0.3) * ramp(section.z, 0.02, 0.06));
        let y = (section.z * tall).at_least(behind * (1.0 + 20.0 * behind));
        // The upper creases over the ball. The tread ahead of it is all the toes', or it would dip as the heel lifts.
        let crease = 0.6 * y;
        let toes = ramp(z - foot.arch, -0.01 * fit.size - crease, crease);
        let position = Vec3::new(ankle.x + section.x * fit.size * side.sign(), y, ankle.z + z);
        (position, Weights::of(joints.ankle).towards(joints.ball, toes))
    };
    let upper = |[_, centre, width, welt, top]: [f32; 5], round: Vec2| {
        Vec2::new(centre, welt) + oval(round, [0.95 * width, top - welt, 0.4 * welt], 0.1)
    };
    loft.tube(Region::Shoes, [16, 8, 4, 3], &LAST, |row, round| place(row[0], upper(row, round)));
    loft.tube(Region::Trim, [12, 6, 3, 0], &LAST, |[along, centre, width, welt, _], round| {
        let boxy = |unit: f32| (2.1 * unit).within(-1.0, 1.0);
        place(along, Vec2::new(centre + width * boxy(round.x), 0.5 * welt * (1.0 + boxy(round.z))))
    });
    for row in LACES.map(|row| between(&LAST, row)) {
        loft.ball(Region::Trim, [4, 0, 0, 0], |unit| {
            let over = upper(row, Vec2::from_yaw(0.42 * unit.y));
            place(row[0] + 0.028 * unit.x, over + Vec2::new(0.0, 0.001 + 0.003 * unit.z))
        });
    }
}
