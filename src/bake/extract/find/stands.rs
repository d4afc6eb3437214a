//! Choosing the stands, and the starts and stops that lead out of standing and into it.

use std::ops::{Range, RangeInclusive};

use super::strides::{Found, Stride, frames_of};
use crate::anim::{ClipKind, Rig};
use crate::bake::analyse::{Performance, Posture};
use crate::bake::extract::standing::stays;
use crate::math::series::mean;
use crate::math::{Quat, Real, Vec2, Vec3};

/// Seconds in a stand.
const STANDS: RangeInclusive<f32> = 0.8..=10.0;
/// Seconds next to a step in which the weight is still on the move.
const SHIFTING: f32 = 0.4;
/// Metres per second for the pelvis of someone at rest, and radians per second for any joint above it.
const CALM: (f32, f32) = (0.1, 0.9);
/// Radians from how they are held in the walk, for the joints of someone at ease. Elbows may do as they like.
const AT_EASE: f32 = 0.6;
/// The most that a standing knee bends, in radians.
const MOST_KNEE: f32 = 0.6;
/// Metres between feet that stand side by side: across, and along.
const TOGETHER: Vec2 = Vec2 { x: 0.42, z: 0.25 };
/// Seconds of standing that come before a start, and after a stop.
const RESTS: (f32, f32) = (0.12, 0.45);
/// Radians that a start or a stop may turn through.
const MOST_TURN: f32 = 0.4;
/// How many starts, and stops, are kept.
const KEPT: usize = 2;
/// Seconds in a wait, and how many are kept.
const WAITS: RangeInclusive<usize> = 5..=20;
const KEPT_WAITS: usize = 4;

/// The calmest long stand.
pub fn stands(takes: &[Performance], rig: &Rig) -> Vec<Found> {
    let mut best: Option<(f32, Found)> = None;
    for (footage, take) in takes.iter().enumerate() {
        let unrest = |frame: usize| {
            let reach = (0.1 / take.dt) as usize;
            let [a, b] = [frame.saturating_sub(reach), (frame + reach).min(take.postures.len() - 1)];
            let (seconds, [a, b]) = ((b - a).max(1) as f32 * take.dt, [&take.postures[a], &take.postures[b]]);
            let turn = a.upper.iter().zip(&b.upper).map(|(a, b)| a.angle_to(*b)).fold(0.0, Real::at_least);
            ((b.pelvis.position - a.pelvis.position).length() / CALM.0).at_least(turn / CALM.1) / seconds
        };
        for both_down in rests(take) {
            let margin = |at_end: bool| if at_end { 0 } else { (SHIFTING / take.dt) as usize };
            let first = both_down.start + margin(both_down.start == 0);
            let frames: Vec<usize> =
                (first..both_down.end.saturating_sub(margin(both_down.end == take.postures.len()))).collect();
            let calm: Vec<_> =
                frames.iter().map(|&frame| (frame, unrest(frame), is_at_ease(take, rig, frame))).collect();
            for still in calm.split(|&(_, unrest, at_ease)| unrest > 1.0 || !at_ease) {
                let still = &still[..still.len().min((STANDS.end() / take.dt) as usize)];
                let seconds = still.len() as f32 * take.dt;
                let merit = seconds.sqrt() / (0.3 + mean(still.iter().map(|frame| frame.1)));
                if seconds >= *STANDS.start() && best.as_ref().is_none_or(|best| merit > best.0) {
                    let frames = still[0].0..=still[still.len() - 1].0;
                    best = Some((merit, Found { kind: ClipKind::Stand, footage, frames }));
                }
            }
        }
    }
    best.into_iter().map(|(_, found)| found).collect()
}

/// The longest times in which someone stays in one place, whatever else they do.
pub fn waits(takes: &[Performance], rig: &Rig) -> Vec<Found> {
    let mut found = Vec::new();
    for (footage, take) in takes.iter().enumerate() {
        let second = (1.0 / take.dt) as usize;
        let is_waiting = |frames: &RangeInclusive<usize>| {
            *frames.end() < take.postures.len()
                && take.postures[frames.end() - second..*frames.end()]
                    .iter()
                    .all(|posture| is_waiting(posture, rig))
                && stays(take, frames)
        };
        let mut first = 0;
        while first < take.postures.len() {
            let longer = (1..=*WAITS.end()).map(|seconds| first..=first + seconds * second);
            let frames = longer.take_while(is_waiting).skip(WAITS.start() - 1).last();
            first = frames.as_ref().map_or(first + second, |frames| *frames.end());
            found.extend(frames.map(|frames| Found { kind: ClipKind::Wait, footage, frames }));
        }
    }
    found.sort_by_key(|wait| std::cmp::Reverse(wait.frames.clone().count()));
    found.truncate(KEPT_WAITS);
    found
}

/// Upright, with a leg to stand on and an arm that is not held out.
fn is_waiting(posture: &Posture, rig: &Rig) -> bool {
    let is_at_ease = |joint: usize| posture.upper[joint].angle_to(Quat::IDENTITY) < AT_EASE;
    posture.legs.iter().any(|leg| leg.knee < MOST_KNEE)
        && (posture.pelvis.rotation * Vec3::Y).angle_to(Vec3::Y) < AT_EASE
        && is_at_ease(rig.roles.waist)
        && rig
            .roles
            .arms
            .iter()
            .any(|arm| (posture.upper[arm.shoulder] * Vec3::Y).angle_to(Vec3::Y) < AT_EASE)
}

/// The straightest three steps from rest.
pub fn starts(takes: &[Performance], strides: &[Vec<Stride>]) -> Vec<Found> {
    straightest(ClipKind::Start, takes, strides, |take, [first, second, third]| {
        let rest = rests(take).find(|rest| rest.end == first.swing.lift as usize + 1)?;
        let begin = first.swing.lift - RESTS.0 / take.dt;
        let sets_off = second.follows && third.follows && second.speed > first.speed;
        (sets_off && begin >= rest.start as f32).then(|| begin as usize..=*frames_of(&[*third]).end())
    })
}

/// The straightest three steps to rest. The last only closes up, and may be too short to be walking.
pub fn stops(takes: &[Performance], strides: &[Vec<Stride>]) -> Vec<Found> {
    straightest(ClipKind::Stop, takes, strides, |take, [walking, braking, closing]| {
        let rest = rests(take).find(|rest| rest.start == closing.swing.land as usize)?;
        let end = (closing.swing.land + RESTS.1 / take.dt) as usize;
        let halts = braking.follows && closing.follows && closing.speed < walking.speed;
        (halts && end < rest.end).then(|| *frames_of(&[*braking]).start()..=end)
    })
}

fn straightest(
    kind: ClipKind,
    takes: &[Performance],
    strides: &[Vec<Stride>],
    frames: impl Fn(&Performance, &[Stride; 3]) -> Option<RangeInclusive<usize>>,
) -> Vec<Found> {
    let mut found = Vec::new();
    for (footage, (take, strides)) in takes.iter().zip(strides).enumerate() {
        for three in strides.array_windows() {
            let turn: f32 = three.iter().map(|stride: &Stride| stride.turn.magnitude()).sum();
            let frames = if turn < MOST_TURN { frames(take, three) } else { None };
            found.extend(frames.map(|frames| (turn, Found { kind, footage, frames })));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().take(KEPT).map(|(_, found)| found).collect()
}

/// The frames in which both feet are down, side by side.
fn rests(take: &Performance) -> impl Iterator<Item = Range<usize>> {
    let [left, right] = &take.steps;
    left.iter().flat_map(move |left| {
        let first = right.partition_point(|right| right.frames.end <= left.frames.start);
        right[first..].iter().take_while(|right| right.frames.start < left.frames.end).filter_map(|right| {
            let apart =
                (left.spot.position - right.spot.position).turned(-left.spot.mix(right.spot, 0.5).yaw);
            ((0.0..TOGETHER.x).contains(&apart.x) && apart.z.magnitude() < TOGETHER.z)
                .then(|| left.frames.start.max(right.frames.start)..left.frames.end.min(right.frames.end))
        })
    })
}

/// A T-pose, a squat and a bow are not.
fn is_at_ease(take: &Performance, rig: &Rig, frame: usize) -> bool {
    let posture = &take.postures[frame];
    let is_free = |joint: usize| rig.roles.arms.iter().any(|arm| joint == arm.elbow || joint == arm.wrist);
    let held = posture.upper.iter().enumerate().filter(|&(joint, _)| !is_free(joint));
    let tilt = Quat::from_yaw(-posture.pelvis.rotation.yaw()) * posture.pelvis.rotation;
    posture.legs.iter().all(|leg| leg.knee < MOST_KNEE)
        && held
            .map(|(_, rotation)| rotation)
            .chain([&tilt])
            .all(|turn| turn.angle_to(Quat::IDENTITY) < AT_EASE)
}
