//! Runs of keys, timed in steps, and the ways to combine them.

use crate::anim::{FootTrack, KEYS_PER_STEP, LIFT_OFF};
use crate::bake::analyse::{Performance, Pose, Swing};
use crate::math::{Real, hermite, ramp, soft_max, soft_min};

/// The least that a swinging foot has gone, and has yet to go, as a share of what an evenly eased one has.
const BRISKNESS: (f32, f32) = (0.45, 0.65);

/// The keys of alternating `swings`, from frame `begin`, through each lift-off and touchdown, to frame
/// `end`, which takes the place of one more lift-off.
pub fn keys(take: &Performance, begin: f32, swings: &[Swing], end: f32) -> Vec<Pose> {
    let mut knots = vec![(0.0, begin)];
    for (step, swing) in swings.iter().enumerate() {
        knots.extend([(step as f32 + LIFT_OFF, swing.lift), (step as f32 + 1.0, swing.land)]);
    }
    let steps = swings.len() as f32 + LIFT_OFF;
    knots.push((steps, end));
    let pose_at = |key: usize| {
        let time = key as f32 / KEYS_PER_STEP as f32;
        let frame = warp(&knots, time);
        let mut pose = take.pose(frame, take.root(frame));
        pose.key.feet = crate::anim::Side::BOTH.map(|side| take.standing_track(side, frame));
        let share = (time - libm::floorf(time) - LIFT_OFF) / (1.0 - LIFT_OFF);
        if let Some(swing) = swings.get(time as usize).filter(|_| share > 0.0) {
            pose.key.feet[swing.side as usize] = brisk(take.swinging_track(swing, frame, share), share);
        }
        let [before, after] = [-0.01, 0.01].map(|aside| (time + aside).within(0.0, steps));
        pose.key.cadence = (after - before) / ((warp(&knots, after) - warp(&knots, before)) * take.dt);
        pose
    };
    (0..=(steps * KEYS_PER_STEP as f32) as usize).map(pose_at).collect()
}

/// A foot that crept off its spot, or glided on to the next, would be seen to slide. So it keeps some way from both.
fn brisk(track: FootTrack, swing: f32) -> FootTrack {
    let even = ramp(swing, 0.0, 1.0);
    let (done, left) = (BRISKNESS.0 * even, BRISKNESS.1 * (1.0 - even));
    let progress = soft_min(soft_max(track.progress(swing), done, 0.5 * done), 1.0 - left, 0.5 * left);
    FootTrack { lead: progress - even, ..track }
}

/// A smooth rising curve through `knots`. Harmonic means of the slopes keep it from turning back.
fn warp(knots: &[(f32, f32)], x: f32) -> f32 {
    let last = knots.len() - 2;
    let span = knots[1..=last].partition_point(|knot| knot.0 <= x);
    let slope = |span: usize| (knots[span + 1].1 - knots[span].1) / (knots[span + 1].0 - knots[span].0);
    let shared = |other: usize| 2.0 / (1.0 / slope(span) + 1.0 / slope(other));
    let ((x0, y0), (x1, y1)) = (knots[span], knots[span + 1]);
    let t = (x - x0) / (x1 - x0);
    y0 + hermite(0.0, shared(span.saturating_sub(1)) * (x1 - x0), t)
        + hermite(y1 - y0, -shared((span + 1).min(last)) * (x1 - x0), 1.0 - t)
}

/// Key by key, the mean of strips of one length.
pub fn average(strips: &[&[Pose]]) -> Vec<Pose> {
    let weight = 1.0 / strips.len() as f32;
    (0..strips[0].len())
        .map(|key| Pose::blend(strips.iter().map(|strip| (strip[key].clone(), weight))))
        .collect()
}

/// Steps as a loop. Where one does not end as the next begins, the nearer half of each is bent until they meet.
pub fn closed(steps: &[&[Pose]]) -> Vec<Pose> {
    let bend = |at: usize| {
        let (index, key) = (at / KEYS_PER_STEP % steps.len(), at % KEYS_PER_STEP);
        let [before, step, after] = [steps.len() - 1, 0, 1].map(|later| steps[(index + later) % steps.len()]);
        let [early, late] = [0.0, 1.0].map(|end| 0.5 * ramp(key as f32 / KEYS_PER_STEP as f32, 0.5, end));
        let parts = [
            (step, key, 1.0),
            (before, KEYS_PER_STEP, early),
            (step, 0, -early),
            (after, 0, late),
            (step, KEYS_PER_STEP, -late),
        ];
        let mut pose = Pose::blend(parts.map(|(strip, key, weight)| (strip[key].clone(), weight)));
        pose.key.cadence = step[key].key.cadence;
        pose
    };
    (0..=steps.len() * KEYS_PER_STEP).map(bend).collect()
}
