//! The travel that a take's feet ask for, where its root does not give it: in a walk on the spot, or in one
//! whose root was moved by a program.

use super::running::running_contacts;
use crate::anim::STANDARD;
use crate::bake::source::actor::facing;
use crate::math::series::{mean, quantile, smoothed};
use crate::math::{Transform, Vec2, Vec3};

// Lengths are shares of the leg's.
/// The farthest that a pelvis strays and is still on the spot.
const STRAY: f32 = 0.35;
/// Per second: a foot that passes the other so fast is taking a step.
const STEPPING: f32 = 0.6;
/// Per second: the lower foot of a take that skates is faster than this in all but [`GRIPPING`] of the stepping.
const SKATING: f32 = 0.2;
const GRIPPING: f32 = 0.3;
/// Running steps in a second, over a take that is mostly a run.
const RUNNING: f32 = 1.5;
/// Per second: the slowest run.
const RUNNING_PACE: f32 = 2.3;
/// The share of a run in which a foot is surely down.
const SURELY_DOWN: f32 = 0.3;
/// Seconds. A keyed foot goes back unevenly, and a body cannot follow every jerk of it.
const SMOOTHING: f32 = 0.08;

pub fn is_on_the_spot(frames: &[Vec<Transform>], leg: f32) -> bool {
    let centre = mean(frames.iter().map(|frame| frame[0].position.flat()));
    frames.iter().all(|frame| (frame[0].position.flat() - centre).length() < STRAY * leg)
}

/// How far to move each frame of standard joints so that the feet hold the ground, if they skate over it.
pub fn missing(frames: &[Vec<Transform>], leg: f32, dt: f32) -> Option<Vec<Vec3>> {
    let legs = STANDARD.roles.legs;
    // Neither of a runner's feet grips for most of the time.
    let path = |joint: usize| frames.iter().map(|frame| frame[joint].position).collect::<Vec<_>>();
    let [left, right] = legs.map(|leg| path(leg.ball));
    let pace = belt([&left, &right]);
    if is_on_the_spot(frames, leg)
        && pace.length() > RUNNING_PACE * leg * dt
        && flies(&path(0), [&left, &right])
    {
        return Some((0..frames.len()).map(|frame| (pace * frame as f32).at_height(0.0)).collect());
    }
    let contacts = running_contacts(&path(0), [&left, &right], leg, dt);
    if contacts.iter().map(Vec::len).sum::<usize>() as f32 > RUNNING * frames.len() as f32 * dt {
        return None;
    }
    let moved = |[a, b]: &[Vec<Transform>; 2], joint: usize| (b[joint].position - a[joint].position).flat();
    let slip = |pair: &[Vec<Transform>; 2]| {
        let height = |side: usize| {
            pair.iter()
                .map(|frame| frame[legs[side].ankle].position.y + frame[legs[side].ball].position.y)
                .sum::<f32>()
        };
        let lower = legs[usize::from(height(1) < height(0))];
        // Of a foot that rolls, the point on the ground is the one that goes forward least.
        let ([ankle, ball], ahead) =
            ([lower.ankle, lower.ball].map(|joint| moved(pair, joint)), facing(&pair[0]).flat());
        if ankle.dot(ahead) < ball.dot(ahead) { ankle } else { ball }
    };
    let slips: Vec<Vec2> = frames.array_windows().map(slip).collect();
    let is_stepping = |pair: &[Vec<Transform>; 2]| {
        (moved(pair, legs[0].ankle) - moved(pair, legs[1].ankle)).length() > STEPPING * leg * dt
    };
    let stepping = frames.array_windows().zip(&slips).filter(|(pair, _)| is_stepping(pair));
    if quantile(stepping.map(|(_, slip)| slip.length()), GRIPPING) < SKATING * leg * dt {
        return None;
    }
    let recorded = || frames.array_windows().map(|pair| moved(pair, 0));
    let wanted: Vec<Vec2> = recorded().zip(slips).map(|(pelvis, slip)| pelvis - slip).collect();
    let onwards = |gone: &mut Vec3, (wanted, recorded): (Vec2, Vec2)| {
        *gone += (wanted - recorded).at_height(0.0);
        Some(*gone)
    };
    let wanted = smoothed(&without_spikes(&wanted, (SMOOTHING / dt + 0.5) as usize), SMOOTHING / dt);
    Some(
        [Vec3::ZERO]
            .into_iter()
            .chain(wanted.into_iter().zip(recorded()).scan(Vec3::ZERO, onwards))
            .collect(),
    )
}

/// A runner is highest with the feet apart, where a walker is lowest.
fn flies(pelvis: &[Vec3], [left, right]: [&[Vec3]; 2]) -> bool {
    let height = mean(pelvis.iter().map(|at| at.y));
    (0..pelvis.len())
        .map(|frame| (pelvis[frame].y - height) * (left[frame] - right[frame]).flat().length())
        .sum::<f32>()
        > 0.0
}

/// How far the ground would have to go back in a frame, under feet with these `paths`, as a treadmill's belt does.
fn belt(paths: [&[Vec3]; 2]) -> Vec2 {
    let lower = |frame: usize| {
        let [left, right] =
            paths.map(|path| (path[frame - 1].y + path[frame].y, (path[frame - 1] - path[frame]).flat()));
        if left.0 < right.0 { left } else { right }
    };
    let all = || (1..paths[0].len()).map(lower);
    let low = quantile(all().map(|(height, _)| height), SURELY_DOWN);
    let moves = || all().filter(|(height, _)| *height <= low).map(|(_, moved)| moved);
    Vec2::new(quantile(moves().map(|own| own.x), 0.5), quantile(moves().map(|own| own.z), 0.5))
}

/// Each as the median of those within `reach`. For a moment in each step the lower foot is the one in the air.
fn without_spikes(moves: &[Vec2], reach: usize) -> Vec<Vec2> {
    let median = |at: usize| {
        let around = &moves[at.saturating_sub(reach)..moves.len().min(at + reach + 1)];
        Vec2::new(
            quantile(around.iter().map(|own| own.x), 0.5),
            quantile(around.iter().map(|own| own.z), 0.5),
        )
    };
    (0..moves.len()).map(median).collect()
}
