//! The T-pose, or rest pose, that exporters put before the motion.

use crate::import::Capture;
use crate::math::series::{mean, quantile};
use crate::math::{Real, Transform};

/// Radians that a joint must turn from one frame to the next for a cut.
const CUT: f32 = 0.3;
/// How many times faster that must be than the same joint turns in the frames that follow.
const SUDDEN: f32 = 4.0;
/// How many joints must turn so. A glitch in one wrist is no cut.
const JOINTS: usize = 2;
/// How far some joint must move, against the distance of the outer joints from the middle of the body.
const LIMB_MOVE: f32 = 0.25;
/// Radians within which a held pose stays.
const HELD: f32 = 0.02;

/// How many leading frames hold a pose that the motion does not follow from.
pub fn lead_in(capture: &Capture) -> usize {
    // Some files have both a rest pose and a T-pose.
    (0..2).fold(0, |skip, _| cut_after_held_pose(capture, skip).unwrap_or(skip))
}

fn cut_after_held_pose(capture: &Capture, first: usize) -> Option<usize> {
    let turn = |a: &Transform, b: &Transform| a.rotation.angle_to(b.rotation);
    let is_held =
        |frame: usize| capture.local(first).iter().zip(capture.local(frame)).all(|(a, b)| turn(a, b) < HELD);
    let cut = (first + 1..capture.frames()).find(|&frame| !is_held(frame))?;
    // The frame straight after is passed over, since it may be a second cut.
    let following = cut + 2..capture.frames().min(cut + 8);
    let is_sudden = |&joint: &usize| {
        let into = |frame: usize| turn(&capture.local(frame - 1)[joint], &capture.local(frame)[joint]);
        into(cut) > following.clone().map(|frame| SUDDEN * into(frame)).fold(CUT, Real::at_least)
    };
    let sudden = (0..capture.skeleton.joints.len()).filter(is_sudden).count();
    (sudden >= JOINTS && !following.is_empty() && moves_a_limb(capture, cut)).then_some(cut)
}

/// Fingers and toes flail in the first frames of many takes.
fn moves_a_limb(capture: &Capture, cut: usize) -> bool {
    let [before, after] = [cut - 1, cut].map(|frame| {
        let pose = capture.world(frame);
        let centre = mean(pose.iter().map(|joint| joint.position));
        pose.iter().map(|joint| joint.position - centre).collect::<Vec<_>>()
    });
    let size = quantile(after.iter().map(|joint| joint.length()), 0.8);
    before.iter().zip(&after).any(|(&before, &after)| (after - before).length() > LIMB_MOVE * size)
}
