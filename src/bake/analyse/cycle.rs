//! One cycle of a walk, and the longer walk that comes of repeating it.

use std::ops::RangeInclusive;

use crate::anim::STANDARD;
use crate::bake::source::PERIODS;
use crate::import::Capture;
use crate::math::{Quat, Real, Transform, Vec3};

/// The most that the legs may differ after a cycle, as a share of the most that they differ within it.
const MOST_GAP: f32 = 0.45;
/// How many times a cycle is played. The first and the last only lead into the others and out of them.
pub const REPEATS: usize = 5;

/// The last frame of the cycle with which a short `capture` on the standard tree begins, if it has one.
pub fn find(capture: &Capture) -> Option<usize> {
    let seconds = |frames: usize| frames as f32 * capture.frame_time;
    if seconds(capture.frames() - 1) > *PERIODS.end() {
        return None;
    }
    let legs = STANDARD.roles.legs.map(|leg| [leg.hip, leg.knee]);
    let size =
        |turn: &dyn Fn(usize) -> f32| legs.as_flattened().iter().map(|&joint| turn(joint)).sum::<f32>();
    let apart =
        |frame: usize| size(&|j| capture.local(0)[j].rotation.angle_to(capture.local(frame)[j].rotation));
    let widest = (0..capture.frames()).map(apart).fold(0.0, Real::at_least);
    let gap = |last: usize| size(&|joint| gap(capture, &(0..=last), joint).1.length());
    let lasts = (3..capture.frames()).filter(|&last| PERIODS.contains(&seconds(last + 1)));
    lasts.min_by(|&a, &b| gap(a).total_cmp(&gap(b))).filter(|&last| gap(last) < MOST_GAP * widest)
}

/// The frames of a `cycle`, in which the first follows the last, played [`REPEATS`] times.
///
/// Where it does not quite close, it is bent evenly until it does.
pub fn repeated(capture: &Capture, cycle: &RangeInclusive<usize>) -> Capture {
    let gaps: Vec<_> = (0..capture.skeleton.joints.len()).map(|joint| gap(capture, cycle, joint)).collect();
    let (length, stride) = (cycle.clone().count(), gaps[0].0.flat().at_height(0.0));
    let pose = |played: usize| {
        let (round, frame) = (played / length, played % length);
        let late = (frame as f32 + 0.5) / length as f32 - 0.5;
        let joints = capture.local(cycle.start() + frame).iter().zip(&gaps).enumerate();
        joints.map(move |(index, (joint, &(moved, turned)))| {
            let shift =
                if index == 0 { stride * round as f32 - Vec3::Y * (moved.y * late) } else { Vec3::ZERO };
            Transform {
                position: joint.position + shift,
                rotation: Quat::from_rotation_vector(turned * -late) * joint.rotation,
            }
        })
    };
    let poses = (0..REPEATS * length).flat_map(pose).collect();
    Capture { skeleton: capture.skeleton.clone(), frame_time: capture.frame_time, poses }
}

/// How a joint has moved and turned from half a frame before a `cycle` to half a frame after it.
fn gap(capture: &Capture, cycle: &RangeInclusive<usize>, joint: usize) -> (Vec3, Vec3) {
    let (first, last) = (*cycle.start(), *cycle.end());
    let [before, after] = [[first, first + 1], [last, last - 1]]
        .map(|[end, inside]| capture.local(end)[joint].mix(capture.local(inside)[joint], -0.5));
    (
        after.position - before.position,
        (after.rotation * before.rotation.inverse()).positive().to_rotation_vector(),
    )
}
