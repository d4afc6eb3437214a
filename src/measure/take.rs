//! What a capture is, and how much its feet slide.

use super::recorded::stance_slide;
use crate::anim::Side;
use crate::bake::analyse::{pelvis_jumps, resampled};
use crate::bake::cleanup::{Followed, Foot, Trace};
use crate::bake::source::Take;
use crate::bake::source::actor::Up;
use crate::error::Result;
use crate::math::{DT, Real};

/// A foot begins to land when its ankle is this near the step's lowest, in metres.
const LANDING_HEIGHT: f32 = 0.015;
/// It has landed when its ankle is slower than this, in metres per second.
const LANDED_SPEED: f32 = 0.3;
/// Seconds for which it must stay so.
const SETTLED: f32 = 0.05;

pub struct Info {
    pub name: String,
    pub frames: usize,
    pub fps: f32,
    pub joints: usize,
    pub metres_per_unit: f32,
    pub up: Up,
    pub steps: u64,
    /// Medians over the steps, in metres.
    pub landing_slide: Option<f64>,
    pub slide: Option<f64>,
    /// The frames into which the pelvis jumps.
    pub jumps: Vec<usize>,
    /// Leading frames that are no part of the motion.
    pub(super) skip: usize,
    pub(super) feet: [(Foot, Trace); 2],
}

impl Info {
    pub fn of(take: &Take) -> Result<Self> {
        let followed = Followed::new(take)?;
        let take = &followed.take;
        let feet = Side::BOTH.map(|side| Foot::measure(&followed, side));
        let ticks = resampled(followed.frames.clone(), DT / followed.dt);
        let legs = feet.each_ref().map(|foot| ticks.iter().map(|frame| foot.leg(frame)).collect::<Vec<_>>());
        let (steps, slide) =
            stance_slide([0, 1].map(|side| (&legs[side][..], feet[side].shape, &feet[side].floor)));
        let feet = feet.map(|foot| {
            let trace = foot.trace(&followed);
            (foot, trace)
        });
        let landings: Vec<f32> = feet.iter().flat_map(|(_, trace)| landing_slides(trace)).collect();
        let pelvis: Vec<_> = followed.frames.iter().map(|frame| frame[0]).collect();
        Ok(Self {
            name: take.label(),
            frames: take.capture.frames(),
            fps: 1.0 / followed.dt,
            joints: take.capture.skeleton.joints.len(),
            metres_per_unit: followed.actor.metres_per_unit,
            up: followed.actor.up,
            steps,
            landing_slide: median(landings),
            slide,
            jumps: pelvis_jumps(&pelvis, followed.dt).into_iter().map(|frame| frame + take.skip).collect(),
            skip: take.skip,
            feet,
        })
    }
}

/// Between the middle two, of an even number. A take has few steps, and they can differ widely.
fn median(mut values: Vec<f32>) -> Option<f64> {
    values.sort_by(f32::total_cmp);
    Some(f64::from(values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// How far the ankle goes in each landing that the take shows.
fn landing_slides(Trace { legs, contacts, dt, .. }: &Trace) -> impl Iterator<Item = f32> {
    let ankle = |frame: usize| legs[frame].ankle.position;
    contacts.iter().enumerate().filter_map(move |(index, contact)| {
        let is_slow = |frame: &usize| (ankle(frame + 1) - ankle(*frame)).flat().length() < LANDED_SPEED * dt;
        // A captured ankle often stops for an instant as the heel strikes, and then goes on.
        let stays_slow = |frame: &usize| {
            (*frame..(frame + (SETTLED / dt) as usize).min(contact.end - 1)).all(|frame| is_slow(&frame))
        };
        let last = (contact.start..contact.end - 1).find(stays_slow)?;
        let lowest = (last..contact.end).map(|frame| ankle(frame).y).fold(f32::MAX, Real::at_most);
        let is_high = |frame: &usize| ankle(*frame).y > lowest + LANDING_HEIGHT;
        // From the last time that it comes down, since an ankle may dip and rise again before the heel strikes.
        let lifted = index.checked_sub(1).map_or(0, |before| contacts[before].end);
        let first = ((lifted..=last).rfind(is_high)? + 1).min(last);
        Some((ankle(last) - ankle(first)).flat().length())
    })
}
