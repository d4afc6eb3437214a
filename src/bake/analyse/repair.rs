//! Taking the capture system's own jumps and jitter out of a take.

use crate::anim::STANDARD;
use crate::import::Capture;
use crate::math::series::{quantile, smoothed};
use crate::math::{Quat, Real, Transform, Vec3, ramp};
use std::f32::consts::PI;

/// A turn in one frame that differs by more than this, in radians, from those round it is a jump.
const TURN_JUMP: f32 = 0.035;
/// Likewise for a move of the pelvis, in metres.
const MOVE_JUMP: f32 = 0.004;
/// Seconds on either side of a jump that share it out.
const SPREAD: f32 = 0.3;
/// Seconds. Walking has next to nothing above 10 Hz, where this begins to cut.
const JITTER: f32 = 0.011;

/// The most seconds that a noisy take is smoothed over.
const MOST_SMOOTHING: f32 = 0.05;
/// The radians per second of noise that smoothing is to leave. A foot on a leg that trembles so is still found.
const TREMBLE: f32 = 0.3;
/// Seconds between frames from which motion cannot be told from noise.
const SPARSE: f32 = 0.05;
/// How many times the noise a jump must be.
const STANDING_OUT: f32 = 10.0;

/// How a take is repaired, by how noisy it is.
#[derive(Clone, Copy)]
struct Care {
    /// Seconds.
    smoothing: f32,
    /// What the thresholds of jumps are multiplied by.
    tolerance: f32,
}

impl Care {
    fn for_noise(noise: f32, dt: f32) -> Self {
        // White noise that is smoothed over s seconds has a rate of noise · √(dt / 4√π s³).
        let smoothing = libm::cbrtf(noise * noise * dt / (4.0 * PI.sqrt() * TREMBLE * TREMBLE));
        Self {
            smoothing: smoothing.within(JITTER, MOST_SMOOTHING),
            tolerance: (STANDING_OUT * noise / TURN_JUMP).at_least(1.0),
        }
    }
}

/// Radians in a frame, in the turns of the thighs. Motion is smooth, and leaves little in a fourth difference.
fn noise(frames: &[Vec<Transform>]) -> f32 {
    let difference = |five: &[Vec<Transform>], joint: usize| {
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|at| turn(five[at][joint].rotation, five[at + 1][joint].rotation));
        (d - a + (b - c) * 3.0).length() / 70f32.sqrt()
    };
    quantile(frames.windows(5).flat_map(|five| STANDARD.roles.legs.map(|leg| difference(five, leg.hip))), 0.5)
}

/// Every joint in the world, for each frame of a `capture` in metres with rigid bones.
///
/// The repair works in world space: when a pelvis jumps, the limbs mostly stay where they were, and it is
/// their local rotations that jump back.
pub fn repaired(capture: &Capture) -> Vec<Vec<Transform>> {
    let dt = capture.frame_time;
    let mut frames: Vec<Vec<Transform>> = (0..capture.frames()).map(|frame| capture.world(frame)).collect();
    let care = Care::for_noise(if dt < SPARSE { noise(&frames) } else { 0.0 }, dt);
    for (index, joint) in capture.skeleton.joints.iter().enumerate() {
        let rotations = repair_turns(frames.iter().map(|frame| frame[index].rotation).collect(), care, dt);
        let positions = match joint.parent {
            None => repair_moves(frames.iter().map(|frame| frame[0].position).collect(), care, dt),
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

fn repair_moves(mut positions: Vec<Vec3>, care: Care, dt: f32) -> Vec<Vec3> {
    let changes: Vec<Vec3> = positions.windows(2).map(|pair| pair[1] - pair[0]).collect();
    for (position, fix) in positions.iter_mut().zip(corrections(&changes, MOVE_JUMP * care.tolerance, dt)) {
        *position += fix;
    }
    smoothed(&positions, care.smoothing / dt)
}

fn repair_turns(rotations: Vec<Quat>, care: Care, dt: f32) -> Vec<Quat> {
    let changes: Vec<Vec3> = rotations.windows(2).map(|pair| turn(pair[0], pair[1])).collect();
    let mut last = rotations[0];
    let (axes, ws): (Vec<Vec3>, Vec<f32>) =
        (rotations.into_iter().zip(corrections(&changes, TURN_JUMP * care.tolerance, dt)))
            .map(|(rotation, fix)| {
                // Smoothing component by component needs neighbours on the same side of the sphere.
                last = last.mix(Quat::from_rotation_vector(fix) * rotation, 0.999_999);
                (last.xyz(), last.w)
            })
            .unzip();
    let parts = smoothed(&axes, care.smoothing / dt).into_iter().zip(smoothed(&ws, care.smoothing / dt));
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
