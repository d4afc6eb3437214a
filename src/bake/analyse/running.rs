//! The contacts of a run.
//!
//! A runner's foot is down too briefly, and slips too much in a capture, to be found by how still it is. The pelvis
//! tells: it is lowest over a foot that is down, while the other is swinging through.

use std::ops::Range;

use crate::math::{Real, Vec3};

// Lengths are shares of the leg's.
/// The slowest run, per second.
const SLOWEST_RUN: f32 = 2.0;
/// Seconds on either side of its lowest at which the pelvis is higher, and by how much at least.
const BOUNCE: (f32, f32) = (0.12, 0.012);
/// Against the speed of the pelvis: the most of a foot that is down, and the least of the other as it passes.
const FEET: (f32, f32) = (0.3, 1.4);
/// The most that the feet are then apart, against how far they are just before or after.
const PASSING: f32 = 0.9;
/// The farthest that the body goes over a foot: at no speed, for each length of the leg per second, and at most.
const CONTACT_LENGTH: (f32, f32, f32) = (0.55, 0.1, 1.15);
/// The share of that at which it is over the ball.
const OVER_THE_BALL: f32 = 0.5;

/// For each foot, given the paths of the pelvis and the balls of the feet at frames `dt` seconds apart.
pub fn running_contacts(pelvis: &[Vec3], balls: [&[Vec3]; 2], leg: f32, dt: f32) -> [Vec<Range<usize>>; 2] {
    let (reach, mut contacts) = (((BOUNCE.0 / dt) as usize).max(1), [Vec::<Range<usize>>::new(), Vec::new()]);
    let around =
        |frame: usize, reach: usize| [frame.saturating_sub(reach), (frame + reach).min(pelvis.len() - 1)];
    let speed = |path: &[Vec3], [from, to]: [usize; 2]| {
        (path[to] - path[from]).flat().length() / ((to - from) as f32 * dt * leg)
    };
    for frame in 1..pelvis.len().saturating_sub(1) {
        let ([from, to], height) = (around(frame, reach), pelvis[frame].y);
        let is_lowest = || {
            pelvis[from..frame].iter().all(|at| at.y > height)
                && pelvis[frame..=to].iter().all(|at| at.y >= height)
        };
        let pace = speed(pelvis, around(frame, 2 * reach));
        if pace < SLOWEST_RUN
            || pelvis[from].y.midpoint(pelvis[to].y) < height + BOUNCE.1 * leg
            || !is_lowest()
        {
            continue;
        }
        let share = |side: usize, frame: usize| speed(balls[side], around(frame, reach.div_ceil(8))) / pace;
        let Some(side) = (0..2).find(|&side| share(side, frame) < FEET.0 && share(1 - side, frame) > FEET.1)
        else {
            continue;
        };
        // A walker is lowest with the feet furthest apart.
        let apart = |at: usize| (balls[0][at] - balls[1][at]).flat().length();
        if apart(frame) > PASSING * apart(from).at_least(apart(to)) {
            continue;
        }
        let way = (pelvis[to] - pelvis[from]).flat();
        let over = (from..=to).find(|&at| (pelvis[at] - balls[side][at]).flat().dot(way) > 0.0).unwrap_or(to);
        let frames = (CONTACT_LENGTH.0 + CONTACT_LENGTH.1 * pace).at_most(CONTACT_LENGTH.2) / (pace * dt);
        let [first, last] =
            [-OVER_THE_BALL, 1.0 - OVER_THE_BALL].map(|share| (over as f32 + share * frames) as usize);
        let grips = |at: &usize| share(side, *at) < FEET.0;
        let first = (first..frame).rev().take_while(grips).last().unwrap_or(frame - 1);
        let last = (frame + 1..pelvis.len().min(last + 1)).take_while(grips).last().unwrap_or(frame + 1);
        if contacts[side].last().is_none_or(|before| before.end + reach < first) {
            contacts[side].push(first..last + 1);
        }
    }
    contacts
}
