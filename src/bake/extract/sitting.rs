//! Cutting a take in which the actor sits, and putting any sitting on one and the same seat.

use std::ops::RangeInclusive;

use super::cut::Cut;
use super::standing::{GESTURE_CADENCE, STAND_CADENCE, played};
use crate::anim::{Clip, ClipKind, Key, LegShape, Side, reach};
use crate::bake::analyse::{Performance, Pose};
use crate::error::{Error, Result};
use crate::math::{Place, Quat, Real, Transform, Vec3};

/// As shares of the leg: the hips over the lower ankle of one who stands and of one who sits, and how far the hips of
/// one who sits rise from their lowest.
const STANDING: f32 = 0.93;
const SITTING: f32 = 0.72;
const FIDGETING: f32 = 0.04;
/// Seconds: the least and the most of a stay that is kept, the most of a way down or up, and what either takes to begin
/// and to end once the hips are still.
const STAY: (f32, f32) = (0.8, 20.0);
const LONGEST_WAY: f32 = 4.0;
const EASING: f32 = 0.25;

/// Where the hips are on the seat that all clips are fitted to, given the legs that `stand` before it: level with the
/// knees, which are over the ankles.
pub fn seated_hips(leg: &LegShape, stand: &Clip) -> Vec3 {
    Vec3::new(0.0, leg.foot.ankle_height + leg.shin, stand.spots[0].position.z - leg.thigh)
}

/// The first stay on a seat within `frames`, and as many of the ways down to it and up from it as they hold.
pub fn cuts(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Vec<(ClipKind, Cut)>> {
    let (leg, count) = (&take.shape, |seconds: f32| (seconds / take.dt) as usize);
    let rise = |frame: usize| {
        let posture = &take.postures[frame];
        let legs = Side::BOTH.map(|side| leg.points(side, posture.pelvis, &posture.legs[side as usize]));
        let hips = legs[0].hip.position.y.midpoint(legs[1].hip.position.y);
        (hips - legs[0].ankle.position.y.at_most(legs[1].ankle.position.y)) / leg.length()
    };
    let down = frames.clone().find(|&frame| rise(frame) < SITTING);
    let down = down.ok_or_else(|| Error::new("the hips never come down to the height of a seat"))?;
    let low = (down..=*frames.end()).take_while(|&frame| rise(frame) < SITTING);
    let lowest = low.clone().map(rise).fold(f32::MAX, Real::at_most);
    let mut seated = low.filter(|&frame| rise(frame) < lowest + FIDGETING);
    let (first, last) = seated.next().zip(seated.last()).unwrap_or((down, down));
    if last - first < count(STAY.0) + 2 * count(EASING) {
        return Err(Error::new(format!("the actor sits for less than {} s", STAY.0 + 2.0 * EASING)));
    }
    let (first, last) = (first + count(EASING), last - count(EASING));
    let stands = |frame: &usize| frames.contains(frame) && rise(*frame) > STANDING;
    let before = (first.saturating_sub(count(LONGEST_WAY))..first).rev().find(stands);
    let after = (last..last + count(LONGEST_WAY)).find(stands);
    let parts = [
        before.map(|frame| {
            (ClipKind::SitDown, frame.saturating_sub(count(EASING)).max(*frames.start())..=first)
        }),
        Some((ClipKind::Sit, first..=last.min(first + count(STAY.1)))),
        after.map(|frame| (ClipKind::StandUp, last..=(frame + count(EASING)).min(*frames.end()))),
    ];
    let cut = |(kind, frames): (ClipKind, RangeInclusive<usize>)| {
        let pelvis = take.postures[if kind == ClipKind::StandUp { last } else { first }].pelvis;
        let root = Place { position: pelvis.position.flat(), yaw: pelvis.rotation.yaw() };
        let cadence = if kind == ClipKind::Sit { STAND_CADENCE } else { GESTURE_CADENCE };
        Ok((kind, Cut::standing(played(take, &frames, root, cadence)?, Default::default())))
    };
    parts.into_iter().flatten().map(cut).collect()
}

/// The same `clip` between a `stand` and the usual seat, with its feet where the stand has them.
pub fn fitted(leg: &LegShape, stand: &Clip, clip: &Clip) -> Clip {
    let (standing, seat, last) = (stand.keys[0], seated_hips(leg, stand), clip.keys.len() - 1);
    let [up, down] =
        if clip.kind == ClipKind::StandUp { [last, 0] } else { [0, last] }.map(|key| clip.keys[key]);
    let pose_at = |index: usize| {
        let mut pose = Pose::of(clip, index);
        let (own, [high, low]) = (pose.key.hips(leg), [up, down].map(|key| key.hips(leg)));
        let (hips, yaw) = if clip.kind == ClipKind::Sit {
            (seat, 0.0)
        } else {
            let seated = ((high.y - own.y) / (high.y - low.y)).within(0.0, 1.0);
            let astray = (own - high.mix(low, seated)).flat().capped(0.3 * leg.thigh).at_height(0.0);
            (standing.hips(leg).mix(seat, seated) + astray, up.pelvis.rotation.yaw() * (1.0 - seated))
        };
        pose.key.pelvis.rotation = Quat::from_yaw(-yaw) * pose.key.pelvis.rotation;
        pose.key.pelvis.position += hips - pose.key.hips(leg);
        Pose { key: over(leg, &standing, pose.key), ..pose }
    };
    Cut::standing((0..=last).map(pose_at).collect(), stand.spots).into_clip(clip.name.clone(), clip.kind)
}

/// The pelvis of a `key`, over the feet of one who is `standing`.
fn over(leg: &LegShape, standing: &Key, key: Key) -> Key {
    let legs = Side::BOTH.map(|side| {
        let stood = leg.points(side, standing.pelvis, &standing.legs[side as usize]);
        let hip = Transform { position: key.pelvis * leg.hip(side), ..stood.hip };
        reach(leg, key.pelvis.rotation, hip, stood.ankle, 0.0)
    });
    Key { legs, feet: standing.feet, ..key }
}
