//! Levelling a take that is in the axes of a tilted camera, as those made from video are.

use crate::anim::STANDARD;
use crate::import::Capture;
use crate::math::series::mean;
use crate::math::{Quat, Transform, Vec3};

/// Metres. Along a way on which the feet spread further than this, the floor tells more than the legs do.
const TRUST: f32 = 0.15;
/// Radians of tilt that are too few to be sure of: from the feet's path, and from the legs alone.
const LEAST: (f32, f32) = (0.04, 0.17);
/// Metres that the feet must spread for the first to count.
const TRAVEL: f32 = 0.5;
/// Radians: the most tilt, and the most that the legs lean from the floor's normal. They lean more on stairs.
const MOST: (f32, f32) = (0.8, 0.2);

/// The same `capture`, which has the standard legs, with its floor level.
pub fn levelled(mut capture: Capture) -> Capture {
    let legs = STANDARD.roles.legs;
    let middle = |pose: &[Transform], joints: [usize; 2]| mean(joints.map(|joint| pose[joint].position));
    let poses = (0..capture.frames()).map(|frame| capture.world(frame));
    let (feet, hips): (Vec<Vec3>, Vec<Vec3>) = poses
        .map(|pose| (middle(&pose, legs.map(|leg| leg.ankle)), middle(&pose, legs.map(|leg| leg.hip))))
        .unzip();
    let centre = mean(feet.iter().copied());
    let rise = (mean(hips) - centre).normalized();
    // The normal is as near to the legs as it can be while square to the path: (C + t²I)⁻¹ rise, for covariance C.
    let spread = |along: Vec3| mean(feet.iter().map(|&at| (at - centre) * (at - centre).dot(along)));
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| spread(axis) + axis * (TRUST * TRUST));
    let normal = (y.cross(z) * rise.x + z.cross(x) * rise.y + x.cross(y) * rise.z).normalized();

    let (tilt, travel) = (normal.angle_to(Vec3::Y), spread(Vec3::X).x + spread(Vec3::Z).z);
    let climbs = travel > TRAVEL * TRAVEL && spread(Vec3::Y).flat().length() > LEAST.0 * travel;
    if (climbs || tilt > LEAST.1) && tilt < MOST.0 && normal.angle_to(rise) < MOST.1 {
        let turn = Transform { position: Vec3::ZERO, rotation: Quat::between(normal, Vec3::Y) };
        capture
            .poses
            .iter_mut()
            .step_by(capture.skeleton.joints.len())
            .for_each(|pelvis| *pelvis = turn * *pelvis);
    }
    capture
}
