//! Taking the capture system's own jumps and jitter out of a take.

use crate::import::Capture;
use crate::math::series::{quantile, smoothed};
use crate::math::{Quat, Real, Transform, Vec3, ramp};

/// A turn in one frame that differs by more than this, in radians, from those round it is a jump.
const TURN_JUMP: f32 = 0.035;
/// Likewise for a move of the pelvis, in metres.
const MOVE_JUMP: f32 = 0.004;
/// Seconds on either side of a jump that share it out.
const SPREAD: f32 = 0.3;
/// Seconds. Walking has next to nothing above 10 Hz, where this begins to cut.
const JITTER: f32 = 0.011;

/// Every joint in the world, for each frame of a `capture` in metres with rigid bones.
///
/// The repair works in world space: when a pelvis jumps, the limbs mostly stay where they were, and it is
/// their local rotations that jump back.
pub fn repaired(capture: &Capture) -> Vec<Vec<Transform>> {
    let dt = capture.frame_time;
    let mut frames: Vec<Vec<Transform>> = (0..capture.frames()).map(|frame| capture.world(frame)).collect();
    for (index, joint) in capture.skeleton.joints.iter().enumerate() {
        let rotations = repair_turns(frames.iter().map(|frame| frame[index].rotation).collect(), dt);
        let positions = match joint.parent {
            None => repair_moves(frames.iter().map(|frame| frame[0].position).collect(), dt),
            Some(parent) => {
                let offset = joint.offset;
                frames.iter().map(|frame| frame[parent] * offset).collect()
            }
        };
        for ((frame, position), rotation) in frames.iter_mut().zip(positions).zip(rotations) {
            frame[index] = Transform { position, rotation };
        }
    }
    frames
}

/// The frames into which a `pelvis` jumps enough to be seen. One that is back within two frames has jumped once.
pub fn pelvis_jumps(pelvis: &[Transform], dt: f32) -> Vec<usize> {
    let moves: Vec<Vec3> = pelvis.array_windows().map(|[a, b]| b.position - a.position).collect();
    let turns: Vec<Vec3> = pelvis.array_windows().map(|[a, b]| turn(a.rotation, b.rotation)).collect();
    let mut frames: Vec<usize> = jumps(&moves, 2.0 * MOVE_JUMP, dt)
        .chain(jumps(&turns, 2.0 * TURN_JUMP, dt))
        .map(|(at, _)| at + 1)
        .collect();
    frames.sort();
    frames.chunk_by(|a, b| b - a <= 2).map(|together| together[0]).collect()
}

fn turn(from: Quat, to: Quat) -> Vec3 {
    (to * from.inverse()).to_rotation_vector()
}

fn repair_moves(mut positions: Vec<Vec3>, dt: f32) -> Vec<Vec3> {
    let changes: Vec<Vec3> = positions.windows(2).map(|pair| pair[1] - pair[0]).collect();
    for (position, fix) in positions.iter_mut().zip(corrections(&changes, MOVE_JUMP, dt)) {
        *position += fix;
    }
    smoothed(&positions, JITTER / dt)
}

fn repair_turns(rotations: Vec<Quat>, dt: f32) -> Vec<Quat> {
    let changes: Vec<Vec3> = rotations.windows(2).map(|pair| turn(pair[0], pair[1])).collect();
    let mut last = rotations[0];
    let (axes, ws): (Vec<Vec3>, Vec<f32>) = (rotations.into_iter().zip(corrections(&changes, TURN_JUMP, dt)))
        .map(|(rotation, fix)| {
            // Smoothing component by component needs neighbours on the same side of the sphere.
            last = last.mix(Quat::from_rotation_vector(fix) * rotation, 0.999_999);
            (last.xyz(), last.w)
        })
        .unzip();
    let parts = smoothed(&axes, JITTER / dt).into_iter().zip(smoothed(&ws, JITTER / dt));
    parts.map(|(Vec3 { x, y, z }, w)| Quat { x, y, z, w }.normalized()).collect()
}

/// What to add to each frame so that every jump among the `changes` between frames becomes a slow drift.
fn corrections(changes: &[Vec3], threshold: f32, dt: f32) -> Vec<Vec3> {
    let reach = (SPREAD / dt) as usize + 1;
    let mut fixes = vec![Vec3::ZERO; changes.len() + 1];
    for (at, jump) in jumps(changes, threshold, dt) {
        for (frame, fix) in fixes.iter_mut().enumerate().take(at + reach + 1).skip(at.saturating_sub(reach)) {
            let eased = ramp(frame as f32 - at as f32 - 0.5, -(reach as f32), reach as f32);
            *fix += jump * (eased - f32::from(frame > at));
        }
    }
    fixes
}

/// The `changes` that stand out from those round them, and by how much.
fn jumps(changes: &[Vec3], threshold: f32, dt: f32) -> impl Iterator<Item = (usize, Vec3)> {
    // A real change of speed shows far more from one frame to the next at a lower frame rate.
    let slower = (dt * 120.0).at_least(1.0);
    changes.iter().enumerate().filter_map(move |(at, &change)| {
        let around = &changes[at.saturating_sub(2)..changes.len().min(at + 3)];
        let median = |axis: usize| quantile(around.iter().map(|change| change.to_array()[axis]), 0.5);
        let jump = change - Vec3::from_array([0, 1, 2].map(median));
        (jump.length() > threshold * slower * slower.sqrt()).then_some((at, jump))
    })
}
