//! Cutting steps, and stringing them into loops.

use crate::math::Vec2;
use crate::math::series::quantile;
use std::ops::RangeInclusive;

use super::cut::{Cut, WEIGHT_SHIFT, mean_place, too_few_steps};
use super::strip;
use crate::anim::{Footfall, KEYS_PER_STEP, Key, LIFT_OFF, Side};
use crate::bake::analyse::{Performance, Pose, Swing};
use crate::error::{Error, Result};
use crate::math::series::mean;
use crate::math::{Place, Real};

/// A loop keeps so many of the actor's strides at most.
pub const MOST_STRIDES: usize = 6;
/// How far a step may be from the median on its foot: as a share of its time, and in metres ahead.
const TYPICAL: (f32, f32) = (0.3, 0.1);
/// The least and the most of a run's step that a foot is down for.
const RUNNING_STANCE: (f32, f32) = (0.5, 0.85);
/// The weights of a key and of those ever farther from it, in taking the kinks and the noise out of a loop.
const BELL: [f32; 7] = [0.161, 0.149, 0.117, 0.078, 0.045, 0.022, 0.0085];

/// Every whole step within `frames`. Each has the spot of the foot that lands in it.
pub fn steps(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Vec<Cut>> {
    steps_with_pauses(take, frames, f32::INFINITY)
}

/// The same, of steps that may be taken from rest and end in it.
pub fn single_steps(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Vec<Cut>> {
    steps_with_pauses(take, frames, WEIGHT_SHIFT / take.dt)
}

/// Both feet are taken to be down for at most `pause` frames.
fn steps_with_pauses(take: &Performance, frames: &RangeInclusive<usize>, pause: f32) -> Result<Vec<Cut>> {
    let step = |swing: Swing| {
        let begin = take
            .support_since(&swing)
            .map(|frame| frame.at_least(swing.lift - pause))
            .filter(|&frame| frame > 0.0)?;
        let mut cut = Cut::of_swings(take, begin, &[swing], swing.land + swing.lift - begin);
        // Where the take ends during the stance, the stance is taken to last as long as the other foot's.
        let usual = 2.0 * swing.land + swing.lift - 2.0 * begin;
        let lift = swing.next_lift.filter(|&lift| lift < usual + pause).unwrap_or(usual);
        if lift >= take.postures.len() as f32 {
            return None;
        }
        cut.spots[swing.side as usize] = spot(take, &swing, lift);
        cut.poses.truncate(KEYS_PER_STEP + 1);
        Some(cut)
    };
    let steps: Vec<Cut> = take.swings_within(frames).into_iter().filter_map(step).collect();
    if steps.is_empty() { Err(too_few_steps(1)) } else { Ok(steps) }
}

/// The same of a run. Its body keeps the take's own time, and only its feet's tracks are timed as a walk's are.
pub fn running_steps(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Vec<Cut>> {
    let step = |swing: Swing| {
        let stance = take.stance_within(&swing)?;
        let (begin, down, length) = (stance.start, stance.end - stance.start, swing.land - stance.start);
        // A take of a run is short, and seldom steady, so the root goes evenly from pelvis to pelvis.
        let [from, to] =
            [begin, swing.land].map(|frame| take.postures[frame as usize].pelvis.position.flat());
        let root = |time: f32| Place { position: from.mix(to, time), yaw: (to - from).yaw() };
        let pose_at = |key: usize| {
            let time = key as f32 / KEYS_PER_STEP as f32;
            let frame = begin + time * length;
            let mut pose = take.pose(frame, root(time));
            let [free, support] = [swing.side, swing.side.other()].map(|side| side as usize);
            let share = (time - LIFT_OFF) / (1.0 - LIFT_OFF);
            pose.key.feet[support] =
                take.standing_track(swing.side.other(), begin + down * time / (1.0 + LIFT_OFF));
            pose.key.feet[free] = match share {
                ..=0.0 => {
                    take.standing_track(swing.side, swing.lift + down * (time - LIFT_OFF) / (1.0 + LIFT_OFF))
                }
                1.0.. => take.standing_track(swing.side, swing.land),
                _ => take.swinging_track(&swing, swing.lift.mix(swing.land, share), share),
            };
            pose.key.cadence = 1.0 / (length * take.dt);
            pose
        };
        let stance = (down / length).within(RUNNING_STANCE.0, RUNNING_STANCE.1);
        let mut cut = Cut {
            poses: (0..=KEYS_PER_STEP).map(pose_at).collect(),
            support: swing.side.other(),
            velocity: Vec2::new(0.0, (to - from).length() / (length * take.dt)),
            flight: 1.0 + LIFT_OFF - stance,
            ..Cut::default()
        };
        cut.spots[swing.side as usize] = swing.footing.to.relative_to(root(1.0 + 0.5 * stance));
        Some(cut)
    };
    let steps: Vec<Cut> = take.swings_within(frames).into_iter().filter_map(step).collect();
    if steps.is_empty() {
        Err(Error::new("it needs a whole running step, with flight, and none was found"))
    } else {
        Ok(steps)
    }
}

/// Where a `swing` sets its foot, relative to the root halfway from then until it `lifts`.
fn spot(take: &Performance, swing: &Swing, lifts: f32) -> Place {
    swing.footing.to.relative_to(take.root(swing.land).mix(take.root(lifts), 0.5))
}

/// The `steps` one after another, on alternate feet. There is none unless both feet take a step.
pub fn strung(steps: &[Cut]) -> Option<Cut> {
    let mut order: Vec<&Cut> = steps.iter().filter(|step| is_typical(step, steps)).collect();
    order.dedup_by_key(|step| step.support);
    order.truncate(2 * MOST_STRIDES);
    // An odd step is made a stride by the one before it, played again.
    let again = *order.get(order.len().checked_sub(2)?)?;
    order.extend((order.len() % 2 == 1).then_some(again));
    let first = order[0].support as usize;
    order.rotate_left(first);

    let mut poses = rounded(&strip::closed(&order.iter().map(|step| &step.poses[..]).collect::<Vec<_>>()));
    // A smoothed root cuts corners, which leaves the body beside it in a turn.
    let aside = mean(poses.iter().map(|pose| pose.key.pelvis.position.flat()));
    poses.iter_mut().for_each(|pose| pose.key.pelvis.position -= aside.at_height(0.0));
    let footfall = |(index, step): (usize, &&Cut)| {
        let (side, spot) = (step.support.other(), step.spots[step.support.other() as usize]);
        Footfall { time: index as f32 + 1.0, side, spot: Place { position: spot.position - aside, ..spot } }
    };
    let footfalls: Vec<Footfall> = order.iter().enumerate().map(footfall).collect();
    let seconds = mean(order.iter().map(|step| step.seconds()));
    Some(Cut {
        poses,
        support: Side::Left,
        velocity: mean(order.iter().map(|step| step.velocity * step.seconds())) / seconds,
        turn_rate: mean(order.iter().map(|step| step.turn_rate * step.seconds())) / seconds,
        flight: mean(order.iter().map(|step| step.flight)),
        spots: Side::BOTH
            .map(|side| mean_place(footfalls.iter().filter(|own| own.side == side).map(|own| own.spot))),
        footfalls,
    })
}

/// A stumble or a change of gait would come round again and again.
fn is_typical(step: &Cut, steps: &[Cut]) -> bool {
    let alike = || steps.iter().filter(|other| other.support == step.support);
    let off = |of: fn(&Cut) -> f32| (of(step) - quantile(alike().map(of), 0.5)).magnitude();
    off(|step| libm::logf(step.seconds())) < TYPICAL.0
        && off(|step| step.spots[step.support.other() as usize].position.z) < TYPICAL.1
}

/// The loop through the mean step on each foot, for steps that are too unlike each other to be played in turn.
pub fn averaged(steps: &[Cut]) -> Option<Cut> {
    let on = |side: Side| {
        let own: Vec<&Cut> = steps.iter().filter(|step| step.support == side).collect();
        (!own.is_empty()).then(|| mean_step(&own))
    };
    strung(&[on(Side::Left)?, on(Side::Right)?])
}

/// Of steps on one foot.
fn mean_step(steps: &[&Cut]) -> Cut {
    Cut {
        poses: strip::average(&steps.iter().map(|step| &step.poses[..]).collect::<Vec<_>>()),
        velocity: mean(steps.iter().map(|step| step.velocity)),
        turn_rate: mean(steps.iter().map(|step| step.turn_rate)),
        flight: mean(steps.iter().map(|step| step.flight)),
        spots: [0, 1].map(|side| mean_place(steps.iter().map(|step| step.spots[side]))),
        support: steps[0].support,
        footfalls: Vec::new(),
    }
}

/// The feet's tracks have no kinks, and are kept.
fn rounded(poses: &[Pose]) -> Vec<Pose> {
    let count = poses.len() - 1;
    let pose_at = |key: usize| {
        let around = || {
            let aside = (1..BELL.len())
                .flat_map(|far| [key + far, key + count - far].map(|at| (at % count, BELL[far])));
            [(key % count, BELL[0])].into_iter().chain(aside)
        };
        let pose = Pose::blend(around().map(|(at, weight)| (poses[at].clone(), weight)));
        // It is the seconds that are smoothed, so that the loop lasts as long as it did.
        let seconds: f32 = around().map(|(at, weight)| weight / poses[at].key.cadence).sum();
        Pose { key: Key { feet: poses[key].key.feet, cadence: 1.0 / seconds, ..pose.key }, ..pose }
    };
    (0..=count).map(pose_at).collect()
}
