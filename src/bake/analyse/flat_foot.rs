//! Which way is flat for a captured foot, whose joints may have any axes.

use crate::anim::LegJoints;
use crate::math::series::quantile;
use crate::math::{Quat, Real, Transform};

/// The frames in which ankle and ball both move least, so that the foot lies flat.
pub fn flat_frames(frames: &[Vec<Transform>], leg: LegJoints) -> impl Iterator<Item = &[Transform]> {
    let motion = move |pair: &[Vec<Transform>]| {
        let moved = |joint: usize| (pair[1][joint].position - pair[0][joint].position).length();
        moved(leg.ankle).at_least(moved(leg.ball))
    };
    let still = quantile(frames.windows(2).map(motion), 0.15);
    frames.windows(2).filter(move |pair| motion(pair) <= still).map(|pair| &pair[0][..])
}

/// For the ankle and the ball, the turn from standard axes to captured ones.
pub fn flat_axes(flat: &[&[Transform]], leg: LegJoints) -> [Quat; 2] {
    [leg.ankle, leg.ball].map(|joint| {
        mean_rotation(flat.iter().map(|frame| {
            let heading = (frame[leg.ball].position - frame[leg.ankle].position).flat().yaw();
            frame[joint].rotation.inverse() * Quat::from_yaw(heading)
        }))
    })
}

pub fn mean_rotation(rotations: impl Iterator<Item = Quat>) -> Quat {
    rotations.fold(Quat::ZERO, |sum, rotation| sum.plus(rotation, 1.0)).normalized()
}
