//! The clips that a brain asks for by name.

use std::ops::RangeInclusive;

use super::cut;
use super::cut::{Cut, GESTURE_CADENCE};
use crate::anim::KEYS_PER_STEP;
use crate::bake::analyse::{Performance, Pose};
use crate::error::{Error, Result};

/// Seconds. Fading in and out would leave nothing of a shorter one.
const SHORTEST: f32 = 0.8;

/// All of `frames`, once through.
pub fn once(take: &Performance, frames: &RangeInclusive<usize>) -> Result<Cut> {
    let (root, spots) = cut::stance(take, frames)?;
    let length = (frames.end() - frames.start()) as f32;
    if length * take.dt < SHORTEST {
        return Err(Error::new(format!("it is shorter than {SHORTEST} s")));
    }
    let last = (length * take.dt * GESTURE_CADENCE * KEYS_PER_STEP as f32 + 0.5) as usize;
    let pose_at = |key: usize| {
        let mut pose = take.pose(*frames.start() as f32 + length * key as f32 / last as f32, root);
        pose.key.cadence = GESTURE_CADENCE;
        pose
    };
    Ok(Cut::standing((0..=last).map(pose_at).collect(), spots))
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
