//! The steps of a take, and its feet with the slide taken out.

use super::running::running_contacts;
use std::ops::Range;

use super::posture::Posture;
use crate::anim::{
    FootShape, LegShape, Side, find_contacts, find_stair_contacts, foot_angles, recorded_sole, roll,
};
use crate::math::series::{mean, quantile, smoothed, unwrapped};
use crate::math::{Place, Quat, Real, Transform, Vec3, hermite, soft_max};

/// A foot pitched less than this, in radians, may be lying flat.
const NEARLY_FLAT: f32 = 0.1;
/// Radians of pitch that are noise in a flat foot.
const WOBBLE: f32 = 0.04;
/// Seconds. A walk has both feet down for at least this long.
const SHORTEST_DOUBLE_SUPPORT: f32 = 0.08;
/// The most metres that a foot slides in a stance, and the seconds over which its speed is judged.
const DRAG: (f32, f32) = (0.09, 0.08);
/// Metres per second. Only in a slower walk can a foot be on its way and yet pass for still.
const DRAGGING: f32 = 0.9;
/// Seconds.
const TOUCH: f32 = 0.35;
/// A break in a contact that is under so many seconds and metres is no step.
const SLIP: (f32, f32) = (0.16, 0.12);

/// A foot that lands glides while it is faster than so many metres per second, for at most so many seconds.
/// Both feet are left down for at least the last of these.
const GLIDE: (f32, f32, f32) = (0.13, 0.08, 0.1);
/// Metres.
const SHORTEST_GLIDE: f32 = 0.012;

/// One stay of a foot on the ground.
#[derive(Clone, Debug)]
pub struct Step {
    pub frames: Range<usize>,
    /// Where the foot is held.
    pub spot: Place,
    /// The height of the floor under it.
    pub floor: f32,
    /// The pitch at which it lies flat, which differs a little from step to step.
    flat_pitch: f32,
}

/// A foot through a take, a value for each frame.
#[derive(Clone, Debug)]
pub struct FootPath {
    pub ankle: Vec<Vec3>,
    /// Pitch, yaw and bank, as x, y and z. The yaw never jumps by a turn.
    pub angles: Vec<Vec3>,
}

impl FootPath {
    pub fn of(postures: &[Posture], shape: &LegShape, side: Side) -> Self {
        let ankles: Vec<Transform> =
            postures.iter().map(|p| shape.points(side, p.pelvis, &p.legs[side as usize]).ankle).collect();
        let yaws = unwrapped(ankles.iter().map(|ankle| ankle.rotation.yaw()));
        let angles = |(ankle, yaw): (&Transform, f32)| foot_angles(ankle.rotation, yaw);
        Self {
            ankle: ankles.iter().map(|ankle| ankle.position).collect(),
            angles: ankles.iter().zip(yaws).map(angles).collect(),
        }
    }

    fn sole(&self, foot: &FootShape, frame: usize) -> [Vec3; 3] {
        let Vec3 { x: pitch, y: yaw, z: bank } = self.angles[frame];
        let rotation = Quat::from_yaw(yaw) * Quat::from_bank(bank) * Quat::from_pitch(pitch);
        let ankle = Transform { position: self.ankle[frame], rotation };
        recorded_sole(foot, ankle, pitch)
    }

    /// Where the foot would lie flat if it rolled back without sliding: on the floor, if it is down.
    fn footprint(&self, foot: &FootShape, frame: usize) -> Vec3 {
        let Vec3 { x: pitch, y: yaw, .. } = self.angles[frame];
        self.ankle[frame] - Quat::from_yaw(yaw) * roll(foot, pitch) - Vec3::Y * foot.ankle_height
    }

    fn step(&self, foot: &FootShape, frames: Range<usize>) -> Step {
        let pitch = |frame: usize| self.angles[frame].x;
        let mut flat: Vec<usize> = frames.clone().filter(|&f| pitch(f).magnitude() < NEARLY_FLAT).collect();
        let flat_pitch = quantile(flat.iter().map(|&frame| pitch(frame)), 0.5);
        if flat.is_empty() {
            flat.extend(frames.clone());
        }
        // Halfway along the recorded slide, so neither end of the stance is off by more than half of it.
        let [touchdown, settled] =
            [frames.start, flat[flat.len() - 1]].map(|f| self.footprint(foot, f).flat());
        let yaw = mean(flat.iter().map(|&frame| self.angles[frame].y));
        let floor = quantile(flat.iter().map(|&frame| self.footprint(foot, frame).y), 0.5);
        Step { frames, spot: Place { position: touchdown.mix(settled, 0.5), yaw }, floor, flat_pitch }
    }

    /// The same foot rolling on each step's spot, on a floor at 0, with each swing bent to join them.
    pub fn planted(&self, foot: &FootShape, steps: &[Step]) -> Self {
        let mut planted = self.clone();
        for step in steps {
            for frame in step.frames.clone() {
                let pitch = self.angles[frame].x - step.flat_pitch;
                // A foot that lies flat is left no wobble, and eases onto the ground and off it.
                let pitch = soft_max(pitch - WOBBLE, 0.0, WOBBLE) - soft_max(-pitch - WOBBLE, 0.0, WOBBLE);
                planted.ankle[frame] = step.spot.at_height(foot.ankle_height) * roll(foot, pitch);
                planted.angles[frame] = Vec3::new(pitch, step.spot.yaw, 0.0);
            }
        }
        for pair in steps.windows(2) {
            let (lift, land) = (pair[0].frames.end - 1, pair[1].frames.start);
            // A foot leaves and meets the ground at rest along it, but not at rest in height.
            join(&self.ankle, &mut planted.ankle, [lift, land], |slope| slope.flat().at_height(0.0));
            join(&self.angles, &mut planted.angles, [lift, land], |slope| slope);
        }
        planted
    }
}

/// Carries the changes made at both `ends` of a swing smoothly into it.
fn join(recorded: &[Vec3], changed: &mut [Vec3], [lift, land]: [usize; 2], keep: impl Fn(Vec3) -> Vec3) {
    let change = |frame: usize| changed[frame] - recorded[frame];
    let ends = [(lift, lift - 1), (land, land + 1)]
        .map(|(end, next)| (change(end), keep(change(end) - change(next))));
    let length = (land - lift) as f32;
    for (frame, changed) in changed.iter_mut().enumerate().take(land).skip(lift + 1) {
        for ((value, slope), end) in ends.into_iter().zip([lift, land]) {
            let t = frame.abs_diff(end) as f32 / length;
            // A change of velocity is made up quickly, or it would move the whole swing.
            *changed += hermite(value, Vec3::ZERO, t) + hermite(Vec3::ZERO, slope * (0.4 * length), t / 0.4);
        }
    }
}

/// Both feet's steps, in order.
pub fn find_steps(postures: &[Posture], shape: &LegShape, dt: f32, climbs: bool) -> [Vec<Step>; 2] {
    let paths = Side::BOTH.map(|side| FootPath::of(postures, shape, side));
    let mut contacts = paths.each_ref().map(|path| {
        let sole: Vec<_> = (0..postures.len()).map(|frame| path.sole(&shape.foot, frame)).collect();
        let footprint = |frame: usize| path.footprint(&shape.foot, frame);
        let contacts = bridged(
            if climbs { find_stair_contacts(&sole, dt) } else { find_contacts(&sole, dt) },
            footprint,
            dt,
        );
        let is_slow = |&Range { start, end }: &Range<usize>| {
            (postures[end - 1].pelvis.position - postures[start].pelvis.position).length()
                < DRAGGING * (end - start) as f32 * dt
        };
        contacts
            .into_iter()
            .map(|own| if !climbs && is_slow(&own) { undragged(own, footprint, dt) } else { own })
            .collect::<Vec<_>>()
    });
    drop_touches(&mut contacts, (TOUCH / dt) as usize);
    let pelvis: Vec<Vec3> = postures.iter().map(|posture| posture.pelvis.position).collect();
    let [left, right] = paths
        .each_ref()
        .map(|path| (0..postures.len()).map(|frame| path.sole(&shape.foot, frame)[1]).collect::<Vec<_>>());
    // On stairs the pelvis rises and falls as a runner's does.
    let running = if climbs {
        Default::default()
    } else {
        running_contacts(&pelvis, [&left, &right], shape.length(), dt)
    };

    let margin = (SLIP.0 / dt) as usize;
    for (contacts, running) in contacts.iter_mut().zip(&running) {
        contacts.retain(|own| {
            running.iter().all(|run| own.end + margin < run.start || run.end + margin < own.start)
        });
    }
    overlap(&mut contacts, (SHORTEST_DOUBLE_SUPPORT / dt) as usize + 1);
    for side in [0, 1] {
        let others = contacts[1 - side].clone();
        contacts[side]
            .iter_mut()
            .for_each(|own| skip_glide(own, &others, |frame| paths[side].footprint(&shape.foot, frame), dt));
    }
    for (contacts, running) in contacts.iter_mut().zip(running) {
        contacts.extend(running);
        contacts.sort_by_key(|contact| contact.start);
    }
    [0, 1].map(|side| {
        contacts[side].iter().map(|frames| paths[side].step(&shape.foot, frames.clone())).collect()
    })
}

/// Joins the contacts between which a foot only slips, as a keyed one does.
fn bridged(contacts: Vec<Range<usize>>, footprint: impl Fn(usize) -> Vec3, dt: f32) -> Vec<Range<usize>> {
    let slips = |before: &Range<usize>, after: &Range<usize>| {
        (after.start - before.end) as f32 * dt < SLIP.0
            && (footprint(after.start) - footprint(before.end - 1)).length() < SLIP.1
    };
    contacts.chunk_by(slips).map(|run| run[0].start..run[run.len() - 1].end).collect()
}

/// A foot that is dragged is on its way, however slowly. The faster end of its `contact` is cut until it holds a place.
fn undragged(mut contact: Range<usize>, footprint: impl Fn(usize) -> Vec3, dt: f32) -> Range<usize> {
    let (apart, probe) =
        (|a: usize, b: usize| (footprint(a) - footprint(b)).flat().length(), (DRAG.1 / dt) as usize);
    while contact.len() > 3 * probe && apart(contact.start, contact.end - 1) > DRAG.0 {
        let Range { start, end } = contact;
        contact = if apart(start, start + probe) > apart(end - 1 - probe, end - 1) {
            start + 1..end
        } else {
            start..end - 1
        };
    }
    contact
}

/// A foot that glides in is still swinging. Held from the first, it would land sooner than the actor's does.
fn skip_glide(
    contact: &mut Range<usize>,
    others: &[Range<usize>],
    footprint: impl Fn(usize) -> Vec3,
    dt: f32,
) {
    let glides = |&frame: &usize| (footprint(frame + 1) - footprint(frame)).flat().length() > GLIDE.0 * dt;
    let both_down = others
        .iter()
        .find(|other| other.contains(&contact.start))
        .map_or(0, |other| other.end - contact.start);
    let spare = both_down.saturating_sub((GLIDE.2 / dt) as usize + 1);
    let most = ((GLIDE.1 / dt) as usize).min(contact.len() / 4).min(spare);
    let settled = contact.start + (contact.start..contact.start + most).take_while(glides).count();
    if (footprint(settled) - footprint(contact.start)).flat().length() > SHORTEST_GLIDE {
        contact.start = settled;
    }
}

/// Drops the contacts of fewer than so many `frames` that never carry the body, as when a dragged foot catches.
fn drop_touches(contacts: &mut [Vec<Range<usize>>; 2], frames: usize) {
    for side in [0, 1] {
        let others = contacts[1 - side].clone();
        contacts[side].retain(|own| {
            own.len() >= frames || !others.iter().any(|other| other.start < own.start && own.end < other.end)
        });
    }
}

/// Lengthens contacts that only just miss each other, as a foot that glides in makes them do.
fn overlap(contacts: &mut [Vec<Range<usize>>; 2], frames: usize) {
    for side in [0, 1] {
        for leaving in 0..contacts[side].len() {
            let Range { start, end } = contacts[side][leaving];
            let room =
                |own: &[Range<usize>], at: usize| at == 0 || own[at].start - own[at - 1].end > 2 * frames;
            let arriving = contacts[1 - side].iter().position(|other| other.start > start && other.end > end);
            let Some(arriving) = arriving else { continue };
            let missing = (contacts[1 - side][arriving].start + frames).saturating_sub(end);
            let has_room = room(&contacts[1 - side], arriving)
                && (leaving + 1 == contacts[side].len() || room(&contacts[side], leaving + 1));
            if missing <= 3 * frames && has_room {
                contacts[side][leaving].end += missing / 2;
                contacts[1 - side][arriving].start -= missing.div_ceil(2);
            }
        }
    }
}

/// Brings the floor to 0 under every step, by moving the whole body up or down.
///
/// That evens out a tilted studio floor and steps that stand a centimetre or two higher than others alike.
pub fn level(postures: &mut [Posture], steps: &mut [Vec<Step>; 2], dt: f32) {
    let floor_at = |frame: usize| {
        let gap =
            |step: &Step| step.frames.start.saturating_sub(frame) + frame.saturating_sub(step.frames.end - 1);
        let nearest = steps.iter().flatten().map(gap).min();
        mean(steps.iter().flatten().filter(|step| Some(gap(step)) == nearest).map(|step| step.floor))
    };
    let floor: Vec<f32> = (0..postures.len()).map(floor_at).collect();
    for (posture, floor) in postures.iter_mut().zip(smoothed(&floor, 0.1 / dt)) {
        posture.pelvis.position.y -= floor;
    }
    steps.iter_mut().flatten().for_each(|step| step.floor = 0.0);
}
