//! Choosing the walks and the turns.

use super::strides::{Found, Stride, frames_of};
use crate::anim::ClipKind;
use crate::math::Real;
use crate::math::series::quantile;

/// The fewest walking steps in a row that are a walk.
const FEWEST: usize = 2;
/// The ratio of speeds from one step to the next, and the radians per second, within which a step is part of a
/// walk. The later limits serve if too few steps are within the earlier.
const PLAIN: [(f32, f32); 4] = [(1.2, 0.2), (1.2, 0.45), (1.2, 0.9), (1.6, 0.9)];
/// Radians that one walk may turn through.
const MOST_CURVE: f32 = 0.7;
/// Steps whose speeds are within this ratio of a walk's are part of it.
const ALIKE: f32 = 1.1;
/// The least ratio between the speeds of two walks.
const APART: f32 = 1.24;
/// How many steps a second or third speed needs, and the most that any gets.
const STEPS: (usize, usize) = (4, 24);
/// Radians per second of a turn that a walker could take.
const TURNING: std::ops::Range<f32> = 0.35..1.7;
const MOST_TURNS: usize = 6;

/// Runs of walking steps, each with the index of its footage.
fn runs(strides: &[Vec<Stride>]) -> impl Iterator<Item = (usize, &[Stride])> {
    let all = strides.iter().enumerate();
    all.flat_map(|(footage, strides)| strides.chunk_by(|_, next| next.follows).map(move |run| (footage, run)))
        .filter(|(_, run)| run.len() >= FEWEST)
}

pub fn ratio(a: f32, b: f32) -> f32 {
    a.at_least(b) / a.at_most(b).at_least(1e-6)
}

/// The whole steps that are as steady and as straight as `limits`, each as its footage, its run and its place there.
fn plain(strides: &[Vec<Stride>], (steady, straight): (f32, f32)) -> Vec<(usize, &[Stride], usize)> {
    let is_plain = |&(_, run, at): &(usize, &[Stride], usize)| {
        let is_alike = |other: &Stride| {
            ratio(other.pace, run[at].pace) < steady && ratio(other.length, run[at].length) < steady * steady
        };
        run[at].is_whole
            && run[at.saturating_sub(1)..run.len().min(at + 2)].iter().all(is_alike)
            && curve(run, at).magnitude() < straight
    };
    let places = runs(strides).flat_map(|(footage, run)| (0..run.len()).map(move |at| (footage, run, at)));
    places.filter(is_plain).collect()
}

/// The rate of turn over a step and its neighbours, in which the sway of the hips cancels.
fn curve(run: &[Stride], at: usize) -> f32 {
    let [before, after] = [at.saturating_sub(1), (at + 1).min(run.len() - 1)].map(|at| run[at].turn_rate);
    0.5 * run[at].turn_rate + 0.25 * (before + after)
}

pub fn has_walk(strides: &[Stride]) -> bool {
    plain(&[strides.to_vec()], PLAIN[2]).len() >= 2
}

/// The walks at the actor's usual speed and at any others that are well shown, and that usual speed.
pub fn walks(strides: &[Vec<Stride>]) -> (Vec<Found>, f32) {
    let choices = PLAIN.map(|limits| plain(strides, limits));
    let enough = |least: usize| choices.iter().find(move |steps| steps.len() >= least);
    let mut steps = enough(STEPS.0).or(enough(1)).cloned().unwrap_or_default();
    // Of so few steps, the mean of them all is a better walk than that of some.
    let spread = if steps.len() <= STEPS.0 { APART } else { ALIKE };
    let speed_of = |&(_, run, at): &(usize, &[Stride], usize)| run[at].pace;
    let (mut walks, mut speeds) = (Vec::new(), Vec::new());
    while speeds.len() < 3 {
        let near = |speed: f32| steps.iter().filter(move |step| ratio(speed_of(step), speed) < spread);
        let Some(commonest) = steps.iter().map(speed_of).max_by_key(|&speed| near(speed).count()) else {
            break;
        };
        let alike: Vec<_> = near(commonest).take(STEPS.1).collect();
        if alike.len() < STEPS.0 && !speeds.is_empty() {
            break;
        }
        for together in alike.chunk_by(|a, b| std::ptr::eq(a.1, b.1) && a.2 + 1 == b.2) {
            let (&(footage, run, first), count) = (together[0], together.len());
            let turn: f32 = run[first..][..count].iter().map(|stride| stride.turn).sum();
            let pieces = (turn.magnitude() / MOST_CURVE) as usize + 1;
            let pieces = run[first..][..count].chunks(count.div_ceil(pieces));
            walks.extend(pieces.map(|piece| Found {
                kind: ClipKind::Walk,
                footage,
                frames: frames_of(piece),
            }));
        }
        speeds.push(commonest);
        steps.retain(|step| ratio(speed_of(step), commonest) > APART);
    }
    (walks, quantile(speeds, 0.5))
}

/// The longest curves that are taken at nearly the `speed` of the walk.
pub fn turns(strides: &[Vec<Stride>], speed: f32) -> Vec<Found> {
    let turns = |stride: &Stride| {
        stride.is_whole && TURNING.contains(&stride.turn_rate.magnitude()) && ratio(stride.pace, speed) < 1.45
    };
    let alike = move |a: &Stride, b: &Stride| turns(a) && turns(b) && a.turn_rate * b.turn_rate > 0.0;
    let mut curves: Vec<_> = runs(strides)
        .flat_map(|(footage, run)| run.chunk_by(alike).map(move |curve| (footage, curve)))
        .filter(|(_, curve)| curve.len() >= 2)
        .collect();
    curves.sort_by_key(|(_, curve)| std::cmp::Reverse(curve.len()));
    let found = |(footage, curve): (usize, &[Stride])| Found {
        kind: ClipKind::Turn,
        footage,
        frames: frames_of(&curve[..curve.len().min(STEPS.1)]),
    };
    curves.into_iter().take(MOST_TURNS).map(found).collect()
}
