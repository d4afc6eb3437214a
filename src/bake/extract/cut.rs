//! What is cut out of a performance, and cutting starts and stops.

use std::ops::RangeInclusive;

use super::strip;
use crate::anim::{Clip, ClipKind, Footfall, KEYS_PER_STEP, Key, LIFT_OFF, Side};
use crate::bake::analyse::{Performance, Pose, Swing};
use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Place, Vec2};

/// Seconds from the beginning of a start to its first lift-off.
pub(super) const WEIGHT_SHIFT: f32 = 0.28;
/// The steps of a start that are kept. The last one is for fading into the walk.
const START_STEPS: usize = 3;
/// Seconds from the last touchdown of a stop to its end.
const SETTLING: f32 = 0.5;
/// Part of a performance, with the foot that carries its first step.
#[derive(Clone, Debug, Default)]
pub struct Cut {
    pub poses: Vec<Pose>,
    pub support: Side,
    /// The root's, as it faces.
    pub velocity: Vec2,
    pub turn_rate: f32,
    /// These three are as in a [`Clip`].
    pub flight: f32,
    pub spots: [Place; 2],
    pub footfalls: Vec<Footfall>,
}

impl Cut {
    pub fn standing(poses: Vec<Pose>, spots: [Place; 2]) -> Self {
        Self { poses, spots, ..Self::default() }
    }

    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    pub fn seconds(&self) -> f32 {
        self.poses[1..].iter().map(|pose| 1.0 / (pose.key.cadence * KEYS_PER_STEP as f32)).sum()
    }

    pub fn mirrored(&self, twins: &[usize]) -> Self {
        let footfall =
            |own: &Footfall| Footfall { side: own.side.other(), spot: own.spot.mirrored(), ..*own };
        Self {
            poses: self.poses.iter().map(|pose| pose.mirrored(twins)).collect(),
            support: self.support.other(),
            velocity: Vec2::new(-self.velocity.x, self.velocity.z),
            turn_rate: -self.turn_rate,
            flight: self.flight,
            spots: [self.spots[1].mirrored(), self.spots[0].mirrored()],
            footfalls: self.footfalls.iter().map(footfall).collect(),
        }
    }

    pub fn into_clip(self, name: String, kind: ClipKind) -> Clip {
        let speed = if kind == ClipKind::Sidestep { self.velocity.x } else { self.speed() };
        let Self { poses, support, turn_rate, flight, spots, footfalls, .. } = self;
        let keys: Vec<Key> = poses.iter().map(|pose| pose.key).collect();
        let standing =
            if kind.loops() || kind.stands() { 0 } else { (LIFT_OFF * KEYS_PER_STEP as f32) as usize };
        let cadence = 1.0 / mean(keys[standing..keys.len() - standing].iter().map(|key| 1.0 / key.cadence));
        let upper = poses.into_iter().flat_map(|pose| pose.upper).collect();
        Clip {
            name,
            kind,
            is_borrowed: false,
            support,
            cadence,
            speed,
            turn_rate,
            flight,
            keys,
            upper,
            spots,
            footfalls,
        }
    }

    /// From frame `begin` to the end of the `last` swing, with no poses and no spots yet.
    fn travelling(take: &Performance, begin: f32, last: &Swing) -> Self {
        let (moved, seconds) =
            (take.root(last.land).relative_to(take.root(begin)), (last.land - begin) * take.dt);
        let velocity = moved.position.turned(-0.5 * moved.yaw) / seconds;
        Self { support: last.side.other(), velocity, turn_rate: moved.yaw / seconds, ..Self::default() }
    }

    pub(super) fn of_swings(take: &Performance, begin: f32, swings: &[Swing], end: f32) -> Self {
        Self {
            poses: strip::keys(take, begin, swings, end),
            support: swings[0].side.other(),
            ..Self::travelling(take, begin, &swings[swings.len() - 1])
        }
    }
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

pub(super) fn mean_place(places: impl Iterator<Item = Place> + Clone) -> Place {
    let position = mean(places.clone().map(|place| place.position));
    Place { position, yaw: mean(places.map(|place| Vec2::from_yaw(place.yaw))).yaw() }
}

pub(super) fn too_few_steps(needed: usize) -> Error {
    Error::new(format!(
        "it needs {needed} or more whole walking steps, on alternate feet, and fewer were found"
    ))
}
