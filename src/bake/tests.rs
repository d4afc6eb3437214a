//! The bake against a walk whose steps are known, with the flaws of real captures put into it.

use std::ops::RangeInclusive;

use super::analyse::{Footage, Performance, Retarget, Step};
use super::builtin::flaws::KnownWalk;
use super::builtin::{Stance, flaws};
use super::source::{ClipSet, Part, Take};
use super::*;
use crate::anim::{ClipKind, KEYS_PER_STEP, Rig, Side};
use crate::import::Capture;
use crate::math::{Quat, Real, Transform, Vec3};

/// The frames of the known walk in which it is under way.
const WALKING: RangeInclusive<usize> = 200..=480;

fn perform(capture: &Capture) -> Performance {
    let footage = Footage::new(capture, 0, 0);
    Retarget::measure(&capture.skeleton, &[&footage.frames[WALKING]]).unwrap().perform(&footage)
}

/// Pairs each true stance with the step found for it, having checked that they are as many and on time.
#[track_caller]
fn steps_of<'a>(walk: &'a KnownWalk, found: &'a Performance) -> Vec<(&'a Stance, &'a Step)> {
    let mut pairs = Vec::new();
    for side in Side::BOTH {
        let stances = || walk.stances.iter().filter(move |stance| stance.side == side);
        assert_eq!(stances().count(), found.steps[side as usize].len(), "{:?}", found.steps[side as usize]);
        pairs.extend(stances().zip(&found.steps[side as usize]));
    }
    for (stance, step) in &pairs {
        for (truth, frame) in [(stance.touchdown, step.frames.start), (stance.lift_off, step.frames.end)] {
            assert!(
                !truth.is_finite() || (frame as f32 * found.dt - truth).abs() < 0.07,
                "{truth} s, {step:?}"
            );
        }
    }
    pairs
}

fn set_of(capture: Capture, actions: &[(ClipKind, RangeInclusive<usize>)]) -> ClipSet {
    let mut set = builtin::clip_set();
    set.takes.retain(|take| take.actions[0].kind == ClipKind::Stand);
    let actions = actions.iter().map(|(kind, frames)| Part {
        kind: *kind,
        frames: frames.clone(),
        cycle: false,
        name: None,
    });
    set.takes.push(Take {
        name: "known.bvh".into(),
        capture: capture.into(),
        animation: None,
        skip: 0,
        actions: actions.collect(),
    });
    set
}

#[test]
fn every_step_is_found_on_its_spot() {
    let walk = KnownWalk::default();
    for (stance, step) in steps_of(&walk, &perform(&walk.capture())) {
        let off = step.spot.relative_to(stance.spot);
        assert!(off.position.length() < 0.01 && off.yaw.abs() < 0.01, "{off:?}");
    }
}

#[test]
fn a_step_one_or_two_cm_higher_is_still_a_step() {
    let walk = KnownWalk::default().with_raised_step(4, 0.02).with_raised_step(7, 0.01);
    assert_eq!(steps_of(&walk, &perform(&walk.capture())).len(), walk.stances.len());
}

#[test]
fn a_foot_that_slides_as_it_lands_is_held_halfway_along_the_slide() {
    let walk = KnownWalk::default().with_landing_slide(0.04);
    let found = perform(&walk.capture());
    for (stance, step) in steps_of(&walk, &found).into_iter().filter(|pair| pair.0.touchdown.is_finite()) {
        let short = stance.spot.position.z - step.spot.position.z;
        assert!((0.012..0.03).contains(&short), "{short} m");
    }
}

#[test]
fn noise_and_spikes_change_no_step() {
    let (walk, knee) = (KnownWalk::default(), Rig::standard().roles.legs[0].knee);
    for seed in 0..4 {
        let noisy = flaws::with_noise(walk.capture(), seed, 0.15);
        let spiked = (0..8).fold(noisy, |capture, n| flaws::with_spike(capture, 150 + 47 * n, knee, 5.0));
        assert_eq!(steps_of(&walk, &perform(&spiked)).len(), walk.stances.len());
    }
}

#[test]
fn a_tilted_and_raised_floor_is_levelled() {
    let walk = KnownWalk::default();
    let floor = Transform { position: Vec3::Y * 0.3, rotation: Quat::from_pitch(0.012) };
    let (level, tilted) = (perform(&walk.capture()), perform(&flaws::with_floor(walk.capture(), floor)));
    steps_of(&walk, &tilted);
    for (level, tilted) in level.postures.iter().zip(&tilted.postures) {
        assert!((level.pelvis.position.y - tilted.pelvis.position.y).abs() < 0.006);
    }
}

#[test]
fn a_one_frame_pelvis_jump_leaves_no_twitch() {
    let sharpest = |take: Performance| {
        let turns = take.postures.array_windows().map(|[a, b]| a.pelvis.rotation.angle_to(b.pelvis.rotation));
        turns.fold(0.0, Real::at_least).to_degrees()
    };
    let clean = sharpest(perform(&KnownWalk::default().capture()));
    let repaired = sharpest(perform(&KnownWalk::default().with_pelvis_jump(333, 7.6).capture()));
    assert!(repaired < clean + 0.2, "{repaired} degrees in a frame, against {clean}");
}

#[test]
fn loops_close_and_either_foot_can_lead() {
    let set = bake(&builtin::clip_set()).unwrap();
    for kind in [ClipKind::Start, ClipKind::Stop] {
        assert!(Side::BOTH.iter().all(|&side| set.clips_of(kind).any(|(_, clip)| clip.support == side)));
    }
    for ((_, walk), speed) in set.clips_of(ClipKind::Walk).zip([0.8, 1.25, 1.65]) {
        assert!((walk.speed - speed).abs() < 0.02 && walk.keys.first() == walk.keys.last());
        assert!(walk.steps() >= 6.0 && walk.keys[0] != walk.keys[2 * KEYS_PER_STEP]);
        assert!(walk.keys.array_windows().all(|[a, b]| a.legs[0].hip.angle_to(b.legs[0].hip) < 0.05));
    }
}

#[test]
fn an_action_that_is_not_in_its_range_is_refused_with_the_file_and_the_frames() {
    let refusal = |actions: &[(ClipKind, RangeInclusive<usize>)]| {
        bake(&set_of(KnownWalk::default().capture(), actions)).unwrap_err().to_string()
    };
    let walk = (ClipKind::Walk, WALKING);
    for (kind, frames) in [(ClipKind::Start, 0..=100), (ClipKind::Stop, 0..=30), (ClipKind::Stand, WALKING)] {
        let place = format!("known.bvh: no {} can be cut from frames {}..", kind.name(), frames.start());
        assert!(refusal(&[walk.clone(), (kind, frames)]).starts_with(&place));
    }
    assert!(refusal(&[(ClipKind::Start, 0..=400)]).contains("no walk"));
    assert!(refusal(&[(ClipKind::Walk, 0..=1)]).contains("no walk can be cut"));
}
