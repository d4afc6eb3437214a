//! Telling a walking step from a run, a side step, a kick or a shuffle.

use super::fault::Fault;
use crate::math::series::mean;
use std::ops::RangeInclusive;

use crate::anim::{ClipKind, Rig};
use crate::bake::analyse::{Performance, Swing};
use crate::math::{Real, Vec2, Vec3};

// Lengths are shares of the leg's.
/// Seconds that a foot is in the air.
const SWINGS: RangeInclusive<f32> = 0.2..=1.3;
/// Seconds with both feet down beyond which a step is taken from rest.
const PAUSE: f32 = 0.9;
/// The shortest way for a foot to go.
const SHORTEST: f32 = 0.25;
/// Radians between that way and the way that the body faces.
const MOST_ASIDE: f32 = 0.6;
/// The highest that an ankle lifts.
const MOST_LIFT: f32 = 0.45;
/// A walker vaults over the standing leg, and a runner sinks into it by more than this.
const MOST_SINK: f32 = 0.015;
/// The slowest run, per second.
const RUNNING: f32 = 1.3;
/// The cosine within which the body goes straight ahead, back or aside.
const AHEAD: f32 = 0.9;
/// A turn on the spot is slower than the first, per second, and turns by more than the second, in radians per second.
const PIVOTING: (f32, f32) = (0.3, 0.5);
/// The lowest that the pelvis is, as a share of its standing height.
const LOWEST: f32 = 0.75;
/// Radians that the pelvis tips from how it is carried in a walk.
const MOST_TILT: f32 = 0.45;
/// Seconds left round an action's steps, in case they are found a little otherwise next time.
const MARGIN: f32 = 0.06;

/// A swing, and the step that it ends.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub swing: Swing,
    /// Why it is no walking step, if it is not.
    pub fault: Option<Fault>,
    /// What else it is, if it is a whole step of a run, to the side, backwards or round on the spot.
    pub other: Option<ClipKind>,
    /// Whether it begins with the other foot's touchdown, and the take shows the stance that follows it.
    pub is_whole: bool,
    /// Whether it walks on from the stride before, on the other foot and with no pause.
    pub follows: bool,
    /// How far the foot goes, in metres.
    pub length: f32,
    /// The root's, in metres and radians per second.
    pub speed: f32,
    pub turn_rate: f32,
    /// The speed over its neighbours too, in which a limp cancels.
    pub pace: f32,
    /// How far the root turns, in radians.
    pub turn: f32,
    /// Its first and last frame, with a margin.
    frames: [usize; 2],
}

/// The frames that hold consecutive `strides`, and no other.
pub fn frames_of(strides: &[Stride]) -> RangeInclusive<usize> {
    strides[0].frames[0]..=strides[strides.len() - 1].frames[1]
}

/// One for each swing.
pub fn judge(take: &Performance, rig: &Rig) -> Vec<Stride> {
    let mut strides: Vec<Stride> = take.swings.iter().map(|&swing| Stride::new(take, rig, swing)).collect();
    for index in 1..strides.len() {
        let [before, now] = [strides[index - 1], strides[index]];
        let pause = (now.swing.lift - before.swing.land) * take.dt;
        strides[index].follows = before.fault.or(now.fault).is_none()
            && before.swing.side != now.swing.side
            && (0.0..PAUSE).contains(&pause);
    }
    for index in 0..strides.len() {
        let before = strides[index].follows.then(|| strides[index - 1].speed);
        let after = strides.get(index + 1).filter(|next| next.follows).map(|next| next.speed);
        if before.or(after).is_some() {
            strides[index].pace = strides[index].speed.midpoint(mean(before.into_iter().chain(after)));
        }
    }
    strides
}

impl Stride {
    fn new(take: &Performance, rig: &Rig, swing: Swing) -> Self {
        let (leg, last) = (rig.leg.span(0.0), (take.postures.len() - 1) as f32);
        let support = take.support_since(&swing);
        let touchdown = support.filter(|&frame| frame > 0.0 && (swing.lift - frame) * take.dt < PAUSE);
        let running = take.stance_within(&swing);
        let begin = touchdown.or(running.as_ref().map(|stance| stance.start)).unwrap_or(swing.lift);
        let (moved, seconds) =
            (take.root(swing.land).relative_to(take.root(begin)), (swing.land - begin) * take.dt);
        let (way, middle) =
            (swing.footing.to.position - swing.footing.from.position, swing.lift.mix(swing.land, 0.5));
        let speed = moved.position.length() / seconds;

        let height = |frame: f32| take.postures[frame as usize].pelvis.position.y;
        let is_upright = take.postures[swing.lift as usize..=swing.land as usize].iter().all(|posture| {
            let ankle = rig.leg.points(swing.side, posture.pelvis, &posture.legs[swing.side as usize]).ankle;
            posture.pelvis.position.y > LOWEST * rig.pelvis_height()
                && (posture.pelvis.rotation * Vec3::Y).angle_to(Vec3::Y) < MOST_TILT
                && ankle.position.y < MOST_LIFT * leg + rig.leg.foot.ankle_height
        });
        let sink = height(swing.lift).mix(height(swing.land), 0.5) - height(middle);
        let runs = sink > MOST_SINK * leg && speed > RUNNING * leg;
        let in_the_air = (swing.land - swing.lift) * take.dt;
        let checks = [
            (Fault::Slow, in_the_air <= *SWINGS.end()),
            (Fault::Fast, in_the_air >= *SWINGS.start() && speed < SPEEDS.end() * leg),
            (Fault::Unsupported, support.is_some() && !runs),
            (Fault::Low, is_upright),
            (Fault::Short, way.length() > SHORTEST * leg),
            (
                Fault::Aside,
                way.normalized().dot(Vec2::from_yaw(take.root(middle).yaw)) > MOST_ASIDE.sine_cosine().1,
            ),
        ];
        let fault = Fault::first(checks);
        let lift = swing.next_lift.unwrap_or(2.0 * swing.land + swing.lift - 2.0 * begin);
        let margin = MARGIN / take.dt;
        let (way, turn_rate) = (moved.position.normalized(), moved.yaw / seconds);
        let is_step = support.is_some()
            && swing.lift > margin
            && is_upright
            && fault.is_some()
            && !runs
            && lift + margin < last;
        let other = match way {
            _ if running.is_some() => {
                (way.z > AHEAD && speed > RUNNING * leg && turn_rate.magnitude() < PIVOTING.1)
                    .then_some(ClipKind::Run)
            }
            _ if !is_step => None,
            _ if speed < PIVOTING.0 * leg && turn_rate.magnitude() > PIVOTING.1 => Some(ClipKind::Pivot),
            _ if speed < SPEEDS.start() * leg || turn_rate.magnitude() > PIVOTING.1 => None,
            Vec2 { z, .. } if z < -AHEAD => Some(ClipKind::Backstep),
            Vec2 { x, .. } => (x.magnitude() > AHEAD).then_some(ClipKind::Sidestep),
        };
        Self {
            swing,
            fault,
            other,
            is_whole: touchdown.is_some() && lift + margin < last && speed > SPEEDS.start() * leg,
            follows: false,
            length: way.length(),
            speed,
            turn_rate,
            pace: speed,
            turn: moved.yaw,
            frames: [(begin.at_most(swing.lift) - margin).at_least(0.0), (swing.land + margin).at_most(last)]
                .map(|frame| frame as usize),
        }
    }
}

/// The slowest and the fastest walk, in lengths of the leg per second.
pub const SPEEDS: RangeInclusive<f32> = 0.15..=3.0;

/// An action in some footage.
#[derive(Clone, Debug)]
pub struct Found {
    pub kind: ClipKind,
    pub footage: usize,
    pub frames: RangeInclusive<usize>,
}
