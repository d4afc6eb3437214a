//! Cutting stands, starts, stops and loops out of performances.

use std::ops::RangeInclusive;

use super::strip;
use crate::anim::{Clip, ClipKind, KEYS_PER_STEP, Key, LIFT_OFF, Side};
use crate::bake::analyse::{Performance, Pose, Swing};
use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Place, Real, Vec2};

/// Seconds from the beginning of a start to its first lift-off.
const WEIGHT_SHIFT: f32 = 0.28;
/// The steps of a start that are kept. The last one is for fading into the walk.
const START_STEPS: usize = 3;
/// Seconds from the last touchdown of a stop to its end.
const SETTLING: f32 = 0.5;
/// The "steps" per second of a stand, which moves slowly enough for sparse keys.
const STAND_CADENCE: f32 = 0.25;
/// Those of a gesture, which gets 32 keys a second.
pub const GESTURE_CADENCE: f32 = 0.5;

/// Part of a performance, with the foot that carries its first step.
#[derive(Clone, Debug)]
pub struct Cut {
    pub poses: Vec<Pose>,
    pub support: Side,
    pub speed: f32,
    pub turn_rate: f32,
    pub spots: [Place; 2],
}

impl Cut {
    pub fn standing(poses: Vec<Pose>, spots: [Place; 2]) -> Self {
        Self { poses, support: Side::Left, speed: 0.0, turn_rate: 0.0, spots }
    }

    pub fn mirrored(&self, twins: &[usize]) -> Self {
        Self {
            poses: self.poses.iter().map(|pose| pose.mirrored(twins)).collect(),
            support: self.support.other(),
            speed: self.speed,
            turn_rate: -self.turn_rate,
            spots: [self.spots[1].mirrored(), self.spots[0].mirrored()],
        }
    }

    pub fn into_clip(self, name: String, kind: ClipKind) -> Clip {
        let Self { poses, support, speed, turn_rate, spots } = self;
        let keys: Vec<Key> = poses.iter().map(|pose| pose.key).collect();
        let standing =
            if kind.loops() || kind.stands() { 0 } else { (LIFT_OFF * KEYS_PER_STEP as f32) as usize };
        let cadence = 1.0 / mean(keys[standing..keys.len() - standing].iter().map(|key| 1.0 / key.cadence));
        let upper = poses.into_iter().flat_map(|pose| pose.upper).collect();
        Clip { name, kind, support, cadence, speed, turn_rate, keys, upper, spots }
    }

    /// `spots` are left for the caller.
    fn of_swings(take: &Performance, begin: f32, swings: &[Swing], end: f32) -> Self {
        let land = swings[swings.len() - 1].land;
        let (moved, seconds) = (take.root(land).relative_to(take.root(begin)), (land - begin) * take.dt);
        Self {
            poses: strip::keys(take, begin, swings, end),
            support: swings[0].side.other(),
            speed: moved.position.length() / seconds,
            turn_rate: moved.yaw / seconds,
            spots: Default::default(),
        }
    }
}

/// Every whole step within `frames`. Each has the spot of the foot that lands in it.
pub fn steps(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Vec<Cut>> {
    let step = |swing: Swing| {
        let begin = take.support_since(&swing).filter(|&frame| frame > 0.0)?;
        let mut cut = Cut::of_swings(take, begin, &[swing], swing.land + swing.lift - begin);
        // Where the take ends during the stance, the stance is taken to last as long as the other foot's.
        let lift = swing.next_lift.unwrap_or(2.0 * swing.land + swing.lift - 2.0 * begin);
        if lift >= take.postures.len() as f32 {
            return None;
        }
        cut.spots[swing.side as usize] =
            swing.footing.to.relative_to(take.root(swing.land).mix(take.root(lift), 0.5));
        cut.poses.truncate(KEYS_PER_STEP + 1);
        Some(cut)
    };
    let steps: Vec<Cut> = take.swings_within(frames).into_iter().filter_map(step).collect();
    if steps.is_empty() { Err(too_few_steps(1)) } else { Ok(steps) }
}

/// The loop through the mean of steps on the left foot and the mean of steps on the right.
///
/// A mean has none of the noise of a single step, and no limp that would show each time round.
pub fn cycle(steps: &[Cut]) -> Option<Cut> {
    let on = |side: Side| steps.iter().filter(move |step| step.support == side);
    let [left, right] = Side::BOTH.map(|side| on(side).map(|step| &step.poses[..]).collect::<Vec<_>>());
    if left.is_empty() || right.is_empty() {
        return None;
    }
    let mut poses = strip::closed(&strip::average(&left), &strip::average(&right));
    // A smoothed root cuts corners, which leaves the body beside it in a turn.
    let aside = mean(poses.iter().map(|pose| pose.key.pelvis.position.flat()));
    for pose in &mut poses {
        pose.key.pelvis.position -= aside.at_height(0.0);
    }
    let spots = Side::BOTH.map(|side| {
        let spot = mean_place(on(side.other()).map(|step| step.spots[side as usize]));
        Place { position: spot.position - aside, ..spot }
    });
    Some(Cut {
        poses,
        support: Side::Left,
        speed: mean(steps.iter().map(|step| step.speed)),
        turn_rate: mean(steps.iter().map(|step| step.turn_rate)),
        spots,
    })
}

pub fn start(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let swings = take.swings_within(frames);
    let swings = walked(take, swings.get(..START_STEPS), START_STEPS)?;
    let [.., before, last] = swings else { return Err(too_few_steps(START_STEPS)) };
    let begin = swings[0].lift - WEIGHT_SHIFT / take.dt;
    Ok(centred(Cut::of_swings(take, begin, swings, last.land + last.lift - before.land)))
}

/// The braking step, the one that closes up, and the settling.
pub fn stop(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let swings = take.swings_within(frames);
    let swings = walked(take, swings.last_chunk::<2>().map(|last| &last[..]), 2)?;
    let begin = take.support_since(&swings[0]).ok_or_else(|| too_few_steps(2))?;
    Ok(centred(Cut::of_swings(take, begin, swings, swings[1].land + SETTLING / take.dt)))
}

/// The root and the feet's spots of someone who stands throughout `frames`.
pub fn stance(take: &Performance, frames: &RangeInclusive<usize>) -> Result<(Place, [Place; 2])> {
    let spot = |side: Side| {
        let throughout = |frames_down: &std::ops::Range<usize>| {
            frames_down.contains(frames.start()) && frames_down.contains(frames.end())
        };
        let step = take.steps[side as usize].iter().find(|step| throughout(&step.frames));
        step.map(|step| step.spot)
            .ok_or_else(|| Error::new(format!("the {} foot does not stay down", side.name())))
    };
    let (left, right) = (spot(Side::Left)?, spot(Side::Right)?);
    let pelvis = frames.clone().map(|frame| take.postures[frame].pelvis);
    let root = mean_place(
        pelvis.map(|pelvis| Place { position: pelvis.position.flat(), yaw: pelvis.rotation.yaw() }),
    );
    // Stops are mirrored, so the stance that they end in has to be its own mirror image.
    let spot = left.relative_to(root).mix(right.relative_to(root).mirrored(), 0.5);
    Ok((root, [spot, spot.mirrored()]))
}

/// There and back again through `frames`, so that even a second of standing loops without a seam.
pub fn stand(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let (root, spots) = stance(take, frames)?;
    let length = (frames.end() - frames.start()) as f32;
    let half = ((length * take.dt + 0.5) * STAND_CADENCE * KEYS_PER_STEP as f32) as usize;
    // Slowing down for each end takes about half a second.
    let ease = (0.5 * STAND_CADENCE * KEYS_PER_STEP as f32 / half as f32).at_most(0.5);
    let pose_at = |key: usize| {
        let share = key.min(2 * half - key) as f32 / half as f32;
        let lost = |share: f32| (ease - share).at_least(0.0) * (ease - share).at_least(0.0) / (2.0 * ease);
        let eased = (share - ease / 2.0 + lost(share) - lost(1.0 - share)) / (1.0 - ease);
        let frame = *frames.start() as f32 + eased * length;
        // Standing is slow, and what is quick in it is noise, which straight knees would magnify.
        let around = [(0.0, 0.3), (-0.05, 0.22), (0.05, 0.22), (-0.1, 0.13), (0.1, 0.13)];
        let mut pose =
            Pose::blend(around.map(|(seconds, weight)| (take.pose(frame + seconds / take.dt, root), weight)));
        pose.key.cadence = STAND_CADENCE;
        pose
    };
    Ok(Cut::standing((0..=2 * half).map(pose_at).collect(), spots))
}

/// Checks that there are `swings`, and that each is carried by the foot that swung before it.
fn walked<'a>(take: &Performance, swings: Option<&'a [Swing]>, needed: usize) -> Result<&'a [Swing]> {
    let alternate = |swings: &&[Swing]| {
        swings.iter().all(|swing| take.support_since(swing).is_some())
            && swings.array_windows().all(|[a, b]| a.side != b.side && a.land < b.lift)
    };
    swings.filter(alternate).ok_or_else(|| too_few_steps(needed))
}

/// Keeps the pelvis over the root along the way. The smoothed root sets off before the body and stops
/// after it, which a walker's own root does not.
fn centred(mut cut: Cut) -> Cut {
    for pose in &mut cut.poses {
        pose.key.pelvis.position.z = 0.0;
    }
    cut
}

fn mean_place(places: impl Iterator<Item = Place> + Clone) -> Place {
    let position = mean(places.clone().map(|place| place.position));
    Place { position, yaw: mean(places.map(|place| Vec2::from_yaw(place.yaw))).yaw() }
}

fn too_few_steps(needed: usize) -> Error {
    Error::new(format!(
        "it needs {needed} or more whole walking steps, on alternate feet, and fewer were found"
    ))
}
