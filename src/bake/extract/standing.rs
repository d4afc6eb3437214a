//! Cutting what is done on the spot: stands, waits, and the clips that a brain asks for by name.

use std::ops::RangeInclusive;

use super::cut::{Cut, mean_place};
use crate::anim::{Footfall, KEYS_PER_STEP, Side};
use crate::bake::analyse::{Performance, Pose, Swing};
use crate::error::{Error, Result};
use crate::math::{Place, Real};

/// The "steps" per second of a stand, which moves slowly enough for sparse keys.
pub const STAND_CADENCE: f32 = 0.25;
/// Those of a gesture, which gets 32 keys a second.
pub const GESTURE_CADENCE: f32 = 0.5;
/// Seconds. Fading in and out would leave nothing of a shorter one.
const SHORTEST: f32 = 0.8;

/// How far the pelvis of someone who waits may stray from its mean place, in metres and radians.
pub const STRAYING: (f32, f32) = (0.2, 0.6);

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
    let root = centre(take, frames);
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

/// All of `frames`, with the steps in them.
pub fn wait(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let root = centre(take, frames);
    if !stays(take, frames) {
        let (metres, degrees) = (STRAYING.0, STRAYING.1.to_degrees());
        return Err(Error::new(format!(
            "the pelvis strays more than {metres} m or {degrees:.0}° from one place"
        )));
    }
    let first = |side: Side| {
        let step = take.steps[side as usize].iter().find(|step| step.frames.end > *frames.start());
        step.map(|step| step.spot.relative_to(root))
            .ok_or_else(|| Error::new(format!("the {} foot is never down", side.name())))
    };
    let footfall = |swing: Swing| Footfall {
        time: (swing.lift - *frames.start() as f32) * take.dt * STAND_CADENCE,
        side: swing.side,
        spot: swing.footing.to.relative_to(root),
    };
    let cut =
        Cut::standing(played(take, frames, root, STAND_CADENCE)?, [first(Side::Left)?, first(Side::Right)?]);
    Ok(Cut { footfalls: take.swings_within(frames).into_iter().map(footfall).collect(), ..cut })
}

/// Whether the pelvis is within [`STRAYING`] throughout.
pub fn stays(take: &Performance, frames: &RangeInclusive<usize>) -> bool {
    let root = centre(take, frames);
    let mut places = frames.clone().map(|frame| under_pelvis(take, frame).relative_to(root));
    places.all(|place| place.position.length() < STRAYING.0 && place.yaw.magnitude() < STRAYING.1)
}

fn centre(take: &Performance, frames: &RangeInclusive<usize>) -> Place {
    mean_place(frames.clone().map(|frame| under_pelvis(take, frame)))
}

fn under_pelvis(take: &Performance, frame: usize) -> Place {
    let pelvis = take.postures[frame].pelvis;
    Place { position: pelvis.position.flat(), yaw: pelvis.rotation.yaw() }
}

pub fn once(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let (root, spots) = stance(take, frames)?;
    Ok(Cut::standing(played(take, frames, root, GESTURE_CADENCE)?, spots))
}

pub(super) fn played(
    take: &Performance,
    frames: &RangeInclusive<usize>,
    root: Place,
    cadence: f32,
) -> Result<Vec<Pose>> {
    let length = (frames.end() - frames.start()) as f32;
    if length * take.dt < SHORTEST {
        return Err(Error::new(format!("it is shorter than {SHORTEST} s")));
    }
    let last = (length * take.dt * cadence * KEYS_PER_STEP as f32 + 0.5) as usize;
    let pose_at = |key: usize| {
        let mut pose = take.pose(*frames.start() as f32 + length * key as f32 / last as f32, root);
        pose.key.cadence = cadence;
        pose
    };
    Ok((0..=last).map(pose_at).collect())
}

/// The same, bent evenly until it ends where it begins.
pub fn looped(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let Cut { poses, spots, .. } = once(take, frames)?;
    let last = poses.len() - 1;
    let bend = |key: usize| {
        let late = key as f32 / last as f32 - 0.5;
        Pose::blend([(key, 1.0), (0, late), (last, -late)].map(|(key, weight)| (poses[key].clone(), weight)))
    };
    Ok(Cut::standing((0..last).chain([0]).map(bend).collect(), spots))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::ActionSet;
    use crate::anim::Clip;
    use crate::anim::ClipKind;
    use crate::anim::Rig;
    use crate::bake::pipeline::bake;
    use crate::bake::source::Part;
    use crate::math::{Transform, Vec3};

    fn joints(rig: &Rig, clip: &Clip, key: usize) -> Vec<Transform> {
        let mut pose = rig.skeleton.rest_pose();
        pose.iter_mut().zip(clip.upper_at(key)).for_each(|(joint, &rotation)| joint.rotation = rotation);
        pose[0] = clip.keys[key].pelvis;
        rig.pose_legs(&clip.keys[key].legs, &mut pose);
        rig.skeleton.to_world(&mut pose);
        pose
    }

    fn named<'a>(set: &'a ActionSet, name: &str) -> &'a Clip {
        set.gestures().find(|(_, clip)| clip.name == name).unwrap().1
    }

    fn with_parts(parts: &[(ClipKind, RangeInclusive<usize>, &str)]) -> Result<ActionSet> {
        let mut set = crate::bake::builtin::clip_set();
        for (kind, frames, name) in parts.iter().cloned() {
            set.takes[0].actions.push(Part { kind, frames, cycle: false, name: Some(name.into()) });
        }
        bake(&set)
    }

    #[test]
    fn built_in_gestures_leave_the_feet_alone_and_put_the_hands_where_they_belong() {
        let set = with_parts(&[]).unwrap();
        let roles = set.rig.roles;
        let poses =
            |clip: &Clip| (0..clip.keys.len()).map(|key| joints(&set.rig, clip, key)).collect::<Vec<_>>();
        for (_, clip) in set.gestures() {
            for [then, now] in poses(clip).array_windows() {
                let moved = |joint: usize| (now[joint].position - then[joint].position).length();
                assert!(roles.legs.iter().all(|leg| moved(leg.ball) < 5e-4), "{}", clip.name);
                // At 32 keys a second, this is 4 m/s.
                assert!((0..now.len()).all(|joint| moved(joint) < 0.125), "{}", clip.name);
            }
        }
        let ever = |name: &str, holds: fn([Vec3; 2], Vec3) -> bool| {
            let holds = |pose: &Vec<Transform>| {
                holds(roles.arms.map(|arm| pose[arm.wrist].position), pose[roles.head].position)
            };
            poses(named(&set, name)).iter().any(holds)
        };
        assert!(ever("clap", |[left, right], _| left.x - right.x < 0.08));
        assert!(!ever("clap", |[left, right], _| left.x - right.x < 0.05));
        assert!(ever("cheer", |wrists, head| wrists.iter().all(|wrist| wrist.y > head.y + 0.25)));
        assert!(ever("wave", |[left, right], head| right.y > head.y - 0.1 && left.y < 1.0));
    }

    #[test]
    fn a_sets_own_clips_keep_their_length_close_their_loops_and_replace_built_in_ones() {
        let parts = [
            (ClipKind::Gesture, 0..=240, "wave"),
            (ClipKind::Idle, 0..=300, "sway"),
            (ClipKind::Stand, 9..=200, "rest"),
        ];
        let set = with_parts(&parts).unwrap();
        let [wave, sway, rest] = ["wave", "sway", "rest"].map(|name| named(&set, name));
        assert_eq!([wave.kind, sway.kind, rest.kind], [ClipKind::Gesture, ClipKind::Idle, ClipKind::Idle]);
        assert_eq!(set.gestures().filter(|(_, clip)| clip.name == "wave").count(), 1);
        assert!((wave.steps() / wave.cadence - 2.0).abs() < 1e-3);
        let head = |key: usize| joints(&set.rig, sway, key)[set.rig.roles.head].position;
        assert!((head(0) - head(sway.keys.len() - 2)).length() < 0.002);
        let error = with_parts(&[(ClipKind::Gesture, 0..=20, "blink")]).unwrap_err().to_string();
        assert!(error.contains("no gesture can be cut from frames 0..20: it is shorter"), "{error}");
    }
}
