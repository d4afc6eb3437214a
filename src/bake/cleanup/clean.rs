//! Taking the slide out of a capture's feet.

use super::followed::{Followed, Goal};
use super::footwork::Foot;
use super::replay;
use crate::anim::feet::live::{Animated, Live, STRAIGHTEST, stood_on};
use crate::anim::feet::offline::{Factors, Recorded};
use crate::anim::feet::{FeetMode, offline};
use crate::anim::{Ground, LegPoints, Limb, Side, above, foot_pitch};
use crate::bake::source::Take;
use crate::error::{Error, Result};
use crate::import::Capture;
use crate::math::series::{quantile, smoothed};
use crate::math::{Quat, Real, Transform, Vec3};

/// Metres from the floor beyond which a step is on something else, such as a stair.
const OFF_FLOOR: f32 = 0.03;
/// A foot creeps under so many metres per second, and metres above the floor.
const CREEPING: (f32, f32) = (0.6, 0.035);
/// Seconds over which the toes go between their recording and lying on the ground.
const TOE_EASING: f32 = 0.03;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Offline,
    Live,
    Inertial,
    Plant,
    Off,
}

impl Method {
    pub const ALL: [Self; 5] = [Self::Offline, Self::Live, Self::Inertial, Self::Plant, Self::Off];

    pub const fn name(self) -> &'static str {
        ["offline", "live", "inertial", "plant", "off"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cleaning {
    pub method: Method,
    /// What the root's travel along the ground is multiplied by first, which makes the feet slide.
    pub root_scale: f32,
    pub factors: Factors,
}

/// The same take with clean feet. Only the root's position and the legs change.
///
/// `freedoms` says how many position and rotation channels each joint has in the file that it is going to.
pub fn clean(take: &Take, freedoms: &[[usize; 2]], cleaning: Cleaning) -> Result<Capture> {
    let followed = Followed::new(take)?;
    let (take, actor, skeleton) = (&followed.take, &followed.actor, &take.capture.skeleton);
    let lacks = |joint: usize, what: &str| {
        Error::new(format!("`{}` lacks the {what} that cleaning has to change", skeleton.joints[joint].name))
            .in_file(&take.name)
            .mend("export it with all three")
    };
    let root = skeleton.lineage(actor.joints.pelvis).find(|&joint| freedoms[joint][0] == 3);
    let root = root.ok_or_else(|| lacks(actor.joints.pelvis, "position channels"))?;
    let mut turning = actor.joints.legs.iter().flat_map(|leg| [(leg.hip, 3), (leg.knee, 1), (leg.ankle, 3)]);
    if let Some((joint, _)) = turning.find(|&(joint, least)| freedoms[joint][1] < least) {
        return Err(lacks(joint, "rotation channels"));
    }

    let recorded = |frame: usize| (followed.frames[frame][0].position - followed.travel[frame]).flat();
    let scaled = |frame: usize| (recorded(frame) - recorded(0)).at_height(0.0) * (cleaning.root_scale - 1.0);
    let shifts: Vec<Vec3> = (0..followed.frames.len()).map(scaled).collect();
    let goals = match cleaning.method {
        Method::Offline => offline_goals(&followed, &shifts, cleaning.factors),
        Method::Live => live_goals(&followed, &shifts),
        Method::Inertial => replay::goals(&followed, &shifts, FeetMode::Inertial)?,
        Method::Plant => replay::goals(&followed, &shifts, FeetMode::Plant)?,
        Method::Off => shifts.iter().map(|&shift| Goal { shift, feet: None }).collect(),
    };

    let some = || (take.skip..take.capture.frames()).step_by(followed.frames.len().div_ceil(200));
    let limbs = Side::BOTH.map(|side| {
        Limb::measure(skeleton, some().map(|frame| take.capture.local(frame)), actor.joints.legs, side, 0.01)
    });
    let mut cleaned = (*take.capture).clone();
    let poses = cleaned.poses.chunks_mut(skeleton.joints.len()).enumerate().skip(take.skip);
    for (((frame, pose), goal), &travel) in poses.zip(goals).zip(&followed.travel) {
        let in_file = |position: Vec3, rotation: Quat| actor.to_file(Transform { position, rotation });
        let outer = above(skeleton, take.capture.local(frame), root);
        pose[root].position += outer.inverse() * in_file(goal.shift, outer).position;
        for (limb, (ankle, toes)) in limbs.iter().zip(goal.feet.into_iter().flatten()) {
            limb.reach(
                skeleton,
                pose,
                in_file(ankle.position - travel, ankle.rotation),
                in_file(travel, toes).rotation,
            );
        }
    }
    Ok(cleaned)
}

/// The feet and the floor are measured beforehand, as a program would know its own. The frames come one by one.
fn live_goals(followed: &Followed, shifts: &[Vec3]) -> Vec<Goal> {
    let feet = Side::BOTH.map(|side| Foot::measure(followed, side));
    let mut live = Live::new(feet.each_ref().map(|foot| foot.shape), followed.actor.leg);
    let goal = |(frame, &shift): (&Vec<Transform>, &Vec3)| {
        // Each leg is put over a floor at 0, and back over its own.
        let floors = feet.each_ref().map(|foot| foot.floor.height(foot.leg(frame).ball.position.flat()));
        let animated = |side: usize| {
            let by = Transform { position: shift - Vec3::Y * floors[side], ..Transform::IDENTITY };
            let LegPoints { hip, knee, ankle, ball, tip } = feet[side].leg(frame);
            let leg = LegPoints {
                hip: by * hip,
                knee: by * knee,
                ankle: by * ankle,
                ball: by * ball,
                tip: by * tip,
            };
            Animated { leg, floor: 0.0, contact: None }
        };
        let (rise, planted) = live.solve([0, 1].map(animated), followed.dt, &|_| 0.0);
        let foot = |side: usize| {
            let ((ankle, toes), axes) = (planted[side], feet[side].axes);
            let position = ankle.position + Vec3::Y * floors[side];
            (Transform { position, rotation: ankle.rotation * axes[0].inverse() }, toes * axes[1].inverse())
        };
        Goal { shift: shift + Vec3::Y * rise, feet: Some([0, 1].map(foot)) }
    };
    followed.frames.iter().zip(shifts).map(goal).collect()
}

fn offline_goals(followed: &Followed, shifts: &[Vec3], factors: Factors) -> Vec<Goal> {
    let feet = Side::BOTH.map(|side| Foot::measure(followed, side));
    let legs =
        feet.each_ref().map(|foot| followed.frames.iter().map(|frame| foot.leg(frame)).collect::<Vec<_>>());
    let [left, right] = [0, 1].map(|side| record(followed, &feet[side], &legs[side], shifts));
    let grounded = [&left, &right].map(|leg| {
        smoothed(&leg.iter().map(|frame| f32::from(frame.down)).collect::<Vec<_>>(), TOE_EASING / followed.dt)
    });
    let frames: Vec<[Recorded; 2]> = left.into_iter().zip(right).map(Into::into).collect();
    let goal = |(frame, correction): (usize, offline::Correction)| {
        let foot = |side: usize| {
            let (LegPoints { ankle, ball, .. }, axes) = (legs[side][frame], feet[side].axes);
            let position = ankle.position + shifts[frame] + correction.feet[side];
            // The share is a half where a contact ends, and has to be whole within it.
            let share = (2.0 * grounded[side][frame]).within(0.0, 1.0);
            let toes = ball.rotation.mix(feet[side].grounded_ball(ankle).rotation, share);
            (Transform { position, rotation: ankle.rotation * axes[0].inverse() }, toes * axes[1].inverse())
        };
        Goal { shift: shifts[frame] + correction.pelvis, feet: Some([0, 1].map(foot)) }
    };
    offline::solve(&frames, followed.dt, factors).into_iter().enumerate().map(goal).collect()
}

/// A leg as the solver wants it. Contacts are those of the recording, from before its root was shifted.
fn record(followed: &Followed, foot: &Foot, legs: &[LegPoints], shifts: &[Vec3]) -> Vec<Recorded> {
    let recorded = |frame: usize| {
        let (before, LegPoints { hip, knee, ankle, .. }) = (frame.saturating_sub(1), legs[frame]);
        let (thigh, shin) = (knee.position - hip.position, ankle.position - knee.position);
        let pitch = foot_pitch(legs[before].ankle).mix(foot_pitch(ankle), 0.5);
        let stood_on = |frame: usize| shifts[frame] + stood_on(&foot.shape, legs[frame].ankle, pitch);
        Recorded {
            reach: thigh + shin,
            longest: (thigh.length() + shin.length()) * STRAIGHTEST,
            bend: thigh.angle_to(shin),
            height: foot.height(ankle),
            down: false,
            held: false,
            slip: (stood_on(frame) - stood_on(before)).flat(),
        }
    };
    let mut frames: Vec<Recorded> = (0..legs.len()).map(recorded).collect();
    let trace = foot.trace(followed);
    let (mut lifted, mut last_level) = (0, None);
    for contact in &trace.contacts {
        let contact = contact.start.div_ceil(trace.factor)..contact.end.div_ceil(trace.factor);
        let level = quantile(frames[contact.clone()].iter().map(|frame| frame.height), 0.5);
        let level = if level.magnitude() > OFF_FLOOR { level } else { 0.0 };
        // A swing has to clear only the lower of the steps at its ends.
        frames[lifted..contact.start]
            .iter_mut()
            .for_each(|frame| frame.height -= level.at_most(last_level.unwrap_or(level)));
        for frame in &mut frames[contact.clone()] {
            (frame.down, frame.height) = (true, frame.height - level);
        }
        (lifted, last_level) = (contact.end, Some(level));
    }
    frames[lifted..].iter_mut().for_each(|frame| frame.height -= last_level.unwrap_or(0.0));
    hold(&mut frames, &followed.grip, shifts, followed.dt);
    frames
}

/// Holds a foot while it is down, and for as long before and after as it only creeps above its spot.
fn hold(frames: &mut [Recorded], grip: &[Vec3], shifts: &[Vec3], dt: f32) {
    let creeps = |frames: &[Recorded], frame: usize| {
        let own = (grip[frame] - grip[frame - 1] - shifts[frame] + shifts[frame - 1]).flat();
        (frames[frame].slip + own).length() < CREEPING.0 * dt && frames[frame].height < CREEPING.1
    };
    for frame in 1..frames.len() {
        let before = frames[frame - 1];
        frames[frame].held = (before.down && frames[frame].down) || (before.held && creeps(frames, frame));
    }
    for frame in (1..frames.len() - 1).rev() {
        frames[frame].held |= frames[frame + 1].held && creeps(frames, frame);
    }
}
