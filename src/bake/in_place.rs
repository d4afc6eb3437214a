//! Giving its travel back to a walk that was recorded on the spot.

use super::actor::{STANDARD, facing};
use crate::math::series::{mean, quantile, smoothed};
use crate::math::{Real, Transform, Vec3};

/// The farthest that a pelvis strays and is still on the spot, in lengths of the leg.
const STRAY: f32 = 0.35;
/// The slowest walk, in lengths of the leg per second.
const SLOWEST: f32 = 0.2;
/// Seconds. A keyed foot goes back unevenly, and a body cannot follow every jerk of it.
const SMOOTHING: f32 = 0.1;

/// How far to move each frame of standard joints so that the feet hold the ground, if they are on a treadmill.
pub fn travel(frames: &[Vec<Transform>], leg: f32, dt: f32) -> Option<Vec<Vec3>> {
    let centre = mean(frames.iter().map(|frame| frame[0].position.flat()));
    let stray = frames.iter().map(|frame| (frame[0].position.flat() - centre).length());
    if frames.len() < 3 || stray.fold(0.0, Real::at_least) > STRAY * leg {
        return None;
    }
    // Of a foot that rolls, the point on the ground is the one that goes back fastest.
    let points = STANDARD.roles.legs.map(|leg| [leg.ankle, leg.ball]);
    let backwards = |[a, b]: &[Vec<Transform>; 2], ahead: Vec3| {
        let moves = points.as_flattened().iter().map(|&joint| a[joint].position - b[joint].position);
        moves.max_by(|a, b| a.dot(ahead).total_cmp(&b.dot(ahead))).unwrap_or_default()
    };
    // The hips may be turned from the way of the walk, and the feet are not.
    let hips = mean(frames.iter().map(|frame| facing(frame)));
    let ahead =
        mean(frames.array_windows().map(|pair| backwards(pair, hips))).flat().normalized().at_height(0.0);
    let moves: Vec<f32> = frames.array_windows().map(|pair| backwards(pair, ahead).dot(ahead)).collect();
    let usual = quantile(moves.iter().copied(), 0.5);
    if usual < SLOWEST * leg * dt || quantile(moves.iter().copied(), 0.15) < 0.3 * usual {
        return None;
    }
    let moves: Vec<f32> = moves.iter().map(|step| step.within(0.6 * usual, 1.25 * usual)).collect();
    let onwards = |gone: &mut Vec3, step: f32| {
        *gone += ahead * step;
        Some(*gone)
    };
    Some([0.0].into_iter().chain(smoothed(&moves, SMOOTHING / dt)).scan(Vec3::ZERO, onwards).collect())
}
