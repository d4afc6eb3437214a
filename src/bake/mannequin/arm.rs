//! Sleeves, arms and hands.

use super::fit::Fit;
use super::loft::{Loft, oval};
use super::mesh::Region;
use super::outfit::Extra;
use super::weights::Weights;
use crate::anim::Side;
use crate::math::{Real, Vec2, Vec3, ramp};

/// Distance along the arm, centre outwards, centre ahead, half thickness, half depth.
///
/// The distance is 0 at the shoulder, 1 at the elbow and 2 at the wrist, and goes on in [`HAND_UNIT`]s.
type Section = [f32; 5];

const HAND_UNIT: f32 = 0.25;

const SLEEVE: [Section; 9] = [
    [-0.020, -0.100, 0.0, 0.052, 0.058],
    [0.010, -0.050, 0.0, 0.054, 0.066],
    [0.055, -0.020, 0.0, 0.056, 0.064],
    [0.130, -0.007, 0.0, 0.055, 0.061],
    [0.240, -0.002, 0.0, 0.050, 0.057],
    [0.380, 0.0, 0.0, 0.046, 0.053],
    [0.520, 0.0, 0.0, 0.044, 0.051],
    [0.540, 0.0, 0.0, 0.043, 0.050],
    [0.525, 0.0, 0.0, 0.025, 0.025],
];

const LONG_SLEEVE: [Section; 9] = [
    [0.380, 0.0, 0.0, 0.0455, 0.0525],
    [0.540, 0.0, 0.0, 0.0450, 0.0520],
    [0.860, 0.0, 0.0, 0.0410, 0.0450],
    [1.000, 0.0, -0.002, 0.0410, 0.0440],
    [1.200, 0.001, 0.0, 0.0420, 0.0470],
    [1.500, 0.0, 0.0, 0.0360, 0.0420],
    [1.860, 0.0, 0.0, 0.0270, 0.0330],
    [1.900, 0.0, 0.0, 0.0260, 0.0320],
    [1.890, 0.0, 0.0, 0.0150, 0.0150],
];

const ARM: [Section; 13] = [
    [0.42, 0.0, 0.0, 0.036, 0.042],
    [0.65, 0.0, 0.001, 0.037, 0.044],
    [0.88, 0.0, 0.0, 0.034, 0.037],
    [1.00, 0.0, -0.002, 0.035, 0.037],
    [1.20, 0.001, 0.0, 0.036, 0.041],
    [1.45, 0.0, 0.0, 0.030, 0.036],
    [1.78, 0.0, 0.0, 0.021, 0.028],
    [1.98, 0.0, 0.0, 0.018, 0.026],
    [2.12, -0.001, 0.002, 0.019, 0.035],
    [2.25, 0.0, 0.002, 0.016, 0.041],
    [2.35, -0.001, 0.001, 0.014, 0.041],
    [2.40, -0.004, 0.001, 0.010, 0.036],
    [2.41, -0.005, 0.001, 0.0, 0.0],
];

/// The middle finger, loosely curled.
const FINGER: [Section; 5] = [
    [2.33, 0.001, 0.0, 0.0105, 0.0105],
    [2.50, -0.008, 0.0, 0.0105, 0.0100],
    [2.60, -0.022, 0.0, 0.0100, 0.0090],
    [2.66, -0.035, 0.0, 0.0080, 0.0075],
    [2.68, -0.041, 0.0, 0.0, 0.0],
];

/// Each finger's place across the hand, and its length.
const FINGERS: [(f32, f32); 4] = [(0.027, 0.92), (0.010, 1.0), (-0.008, 0.94), (-0.025, 0.78)];

const THUMB: [Section; 5] = [
    [2.04, -0.004, 0.010, 0.012, 0.014],
    [2.18, -0.012, 0.032, 0.015, 0.017],
    [2.31, -0.020, 0.046, 0.011, 0.012],
    [2.43, -0.026, 0.048, 0.009, 0.009],
    [2.46, -0.027, 0.048, 0.0, 0.0],
];

pub fn arm(loft: &mut Loft, fit: &Fit, side: Side) {
    let joints = fit.rig.roles.arms[side as usize];
    let [shoulder, elbow, wrist] =
        [joints.shoulder, joints.elbow, joints.wrist].map(|joint| fit.joints[joint]);
    let shift = Vec3 { x: fit.shoulder.x * side.sign(), ..fit.shoulder } - shoulder;
    let (shoulder, elbow) = (shoulder + shift, elbow + shift * 0.3);
    let (upper, lower) = (elbow - shoulder, wrist - elbow);
    let place = |[along, out, ahead, thickness, depth]: Section, round: Vec2| {
        let centre = shoulder
            + upper * along.at_most(1.0)
            + lower * (along - 1.0).within(0.0, 1.0)
            + lower.normalized() * ((along - 2.0).at_least(0.0) * HAND_UNIT * fit.size);
        let axis = upper.normalized().mix(lower.normalized(), ramp(along, 0.8, 1.2)).normalized();
        let forwards = axis.cross(Vec3::X).normalized();
        let outwards = forwards.cross(axis) * side.sign();
        let girth = 1.0 + (0.16 * fit.build.stout - 0.15 * fit.build.curved) * ramp(along, 2.3, 1.2);
        let ring = oval(round, [thickness, depth, depth], 0.12 * ramp(along, 2.0, 2.3)) * girth;
        let out = out + (0.006 * fit.build.stout - 0.012 * fit.build.curved) * ramp(along, 1.0, 0.2);
        // The sleeve leaves the trunk sideways and turns down, so that the shoulder is one curve.
        let (rise, reach) = (6.0 * (0.21 - along).at_least(0.0)).sine_cosine();
        let flat = Vec2::new(out + ring.x * reach, ahead + ring.z);
        let weights = Weights::of(fit.collar(side))
            .towards(joints.shoulder, ramp(along + 3.0 * flat.x, -0.2, 0.22))
            .towards(joints.elbow, ramp(along, 0.84, 1.16))
            .towards(joints.wrist, ramp(along, 1.85, 2.1));
        (centre + (outwards * flat.x + forwards * flat.z - axis * (ring.x * rise)) * fit.size, weights)
    };
    loft.tube(Region::Top, [20, 8, 5, 3], &SLEEVE, place);
    loft.extra(Extra::LongSleeves, |loft| loft.tube(Region::Top, [20, 8, 5, 3], &LONG_SLEEVE, place));
    loft.tube(Region::Skin, [14, 7, 4, 3], &ARM, place);
    loft.tube(Region::Skin, [8, 4, 0, 0], &THUMB, place);
    for (across, length) in FINGERS {
        loft.tube(Region::Skin, [6, 0, 0, 0], &FINGER, |[along, out, _, thickness, depth], round| {
            place([FINGER[0][0].mix(along, length), out * length, across, thickness, depth], round)
        });
    }
    // From afar the fingers are one.
    loft.tube(Region::Skin, [0, 6, 4, 0], &FINGER, |[along, out, ahead, thickness, depth], round| {
        place([along, out, ahead, thickness, 3.9 * depth], round)
    });
}
