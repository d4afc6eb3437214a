//! A take made ready to cut: levelled, with its steps found, its feet planted and a root under it.

use std::ops::{Range, RangeInclusive};

use super::posture::{Pose, Posture};
use super::steps::{FootPath, Step, find_steps, level};
use crate::anim::{FootTrack, Footing, Key, LegShape, Side};
use crate::math::series::{quantile, sample, smoothed, spline_weights, unwrapped};
use crate::math::{Place, Quat, Real, Vec2, Vec3};

/// Seconds of smoothing that leave the sway and surge of a stride in the pelvis and out of the root.
const ROOT_SMOOTHING: f32 = 0.36;
/// The same for a slow walk, as a share of a step, and the most seconds.
const SLOW_SMOOTHING: (f32, f32) = (0.62, 0.8);

pub struct Performance {
    /// Seconds between frames.
    pub dt: f32,
    pub postures: Vec<Posture>,
    pub steps: [Vec<Step>; 2],
    /// Every swing from one step to the next, in order.
    pub swings: Vec<Swing>,
    pub shape: LegShape,
    feet: [FootPath; 2],
    root_positions: Vec<Vec2>,
    root_yaws: Vec<f32>,
}

/// A foot's way from one step to its next. Times are in frames.
#[derive(Clone, Copy, Debug)]
pub struct Swing {
    pub side: Side,
    pub lift: f32,
    pub land: f32,
    /// When the foot lifts again, if the take shows that.
    pub next_lift: Option<f32>,
    pub footing: Footing,
}

impl Performance {
    /// On one floor.
    pub fn new(postures: Vec<Posture>, shape: LegShape, dt: f32) -> Self {
        Self::of(postures, shape, dt, false)
    }

    pub fn of(mut postures: Vec<Posture>, shape: LegShape, dt: f32, climbs: bool) -> Self {
        let mut steps = find_steps(&postures, &shape, dt, climbs);
        level(&mut postures, &mut steps, dt);
        let feet = Side::BOTH
            .map(|side| FootPath::of(&postures, &shape, side).planted(&shape.foot, &steps[side as usize]));
        let swing = |side: Side, [from, to]: &[Step; 2]| Swing {
            side,
            lift: (from.frames.end - 1) as f32,
            land: to.frames.start as f32,
            next_lift: (to.frames.end < postures.len()).then_some((to.frames.end - 1) as f32),
            footing: Footing { from: from.spot, to: to.spot },
        };
        let mut swings: Vec<Swing> = (Side::BOTH.into_iter())
            .flat_map(|side| steps[side as usize].array_windows().map(move |pair| swing(side, pair)))
            .collect();
        swings.sort_by(|a, b| a.lift.total_cmp(&b.lift));
        let pelvis: Vec<Vec2> = postures.iter().map(|posture| posture.pelvis.position.flat()).collect();
        let yaws = unwrapped(postures.iter().map(|posture| posture.pelvis.rotation.yaw()));
        let step = quantile(swings.array_windows().map(|[a, _, b]| 0.5 * (b.land - a.land) * dt), 0.5);
        let sigma = (step * SLOW_SMOOTHING.0).within(ROOT_SMOOTHING, SLOW_SMOOTHING.1) / dt;
        let (root_positions, root_yaws) = (smoothed(&pelvis, sigma), smoothed(&yaws, sigma));
        Self { dt, postures, steps, swings, shape, feet, root_positions, root_yaws }
    }

    /// The swings that lie wholly within `frames`.
    pub fn swings_within(&self, frames: &RangeInclusive<usize>) -> Vec<Swing> {
        let inside = |swing: &&Swing| {
            frames.contains(&(swing.lift as usize)) && frames.contains(&(swing.land as usize))
        };
        self.swings.iter().filter(inside).copied().collect()
    }

    /// When the other foot came down to carry the body through `swing`. It is 0 if it was down already.
    pub fn support_since(&self, swing: &Swing) -> Option<f32> {
        let carries =
            |step: &&Step| (step.frames.start as f32) < swing.lift && swing.land < step.frames.end as f32;
        self.steps[swing.side.other() as usize].iter().find(carries).map(|step| step.frames.start as f32)
    }

    /// The other foot's touchdown and lift-off, if both are within a `swing`, as they are in a run.
    pub fn stance_within(&self, swing: &Swing) -> Option<Range<f32>> {
        let stances = self.steps[swing.side.other() as usize].iter();
        let mut within = stances
            .map(|step| step.frames.start as f32..(step.frames.end - 1) as f32)
            .filter(|stance| swing.lift <= stance.start && stance.end <= swing.land);
        within.next().filter(|_| within.next().is_none())
    }

    pub fn root(&self, frame: f32) -> Place {
        Place { position: sample(&self.root_positions, frame), yaw: sample(&self.root_yaws, frame) }
    }

    /// The body at a frame, relative to `root`, with its feet flat on their spots.
    pub fn pose(&self, frame: f32, root: Place) -> Pose {
        let from_root = root.at_height(0.0).inverse();
        Pose::blend(spline_weights(self.postures.len(), frame).map(|(frame, weight)| {
            let Posture { pelvis, legs, upper } = self.postures[frame].clone();
            let mut key = Key { pelvis: from_root * pelvis, legs, ..Key::default() };
            key.pelvis.rotation = key.pelvis.rotation.positive();
            (Pose { key, upper }, weight)
        }))
    }

    /// A planted foot at a frame.
    pub fn standing_track(&self, side: Side, frame: f32) -> FootTrack {
        FootTrack { pitch: sample(&self.feet[side as usize].angles, frame).x, ..FootTrack::FLAT }
    }

    /// The track that, put together again on the swing's own footing, gives the foot at this frame.
    pub fn swinging_track(&self, swing: &Swing, frame: f32, share: f32) -> FootTrack {
        let foot = &self.feet[swing.side as usize];
        let (ankle, angles) = (sample(&foot.ankle, frame), sample(&foot.angles, frame));
        let mut track = FootTrack { pitch: angles.x, bank: angles.z, ..FootTrack::FLAT };
        let miss = |track: &FootTrack| {
            let place = swing.footing.along(track.progress(share));
            (place, ankle - place.at_height(0.0) * track.ankle(&self.shape.foot, share).position)
        };
        // What lies along the stride goes in `lead` and stretches with it. A very short stride has no direction.
        let stride = swing.footing.to.position - swing.footing.from.position;
        track.lead = miss(&track).1.flat().dot(stride) / (stride.dot(stride) + 0.01);
        let (place, rest): (Place, Vec3) = miss(&track);
        FootTrack { air: Quat::from_yaw(-place.yaw) * rest, yaw: (angles.y - place.yaw).wrapped(), ..track }
    }
}
