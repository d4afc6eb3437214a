//! The gestures that every clip set has. They are posed on its own rig, over its own stand.

use std::f32::consts::{PI, TAU};

use super::curve::Curve;
use super::posture::turned;
use super::puppet::{Authored, Controls, Reach, held};
use super::waits::{ON_THE_HIP, WAITS};
use crate::anim::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, Rig, Side};
use crate::bake::analyse::Pose;
use crate::bake::extract::cut::Cut;
use crate::bake::extract::standing::{GESTURE_CADENCE, STAND_CADENCE};
use crate::math::{Real, Vec3, ramp};

/// Radians between the arms, on average in a walk.
const CARRYING: f32 = 0.35;

const GESTURES: [Authored; 7] = [
    ("wave", ClipKind::Gesture, 3.0, wave),
    ("cheer", ClipKind::Gesture, 2.5, cheer),
    ("look_round", ClipKind::Gesture, 5.0, look_round),
    ("check_watch", ClipKind::Gesture, 3.0, check_watch),
    ("clap", ClipKind::Idle, 3.0, clap),
    ("talk", ClipKind::Idle, 4.0, talk),
    ("hands_on_hips", ClipKind::Idle, 5.0, hands_on_hips),
];

fn posed(rig: &Rig, stand: &Clip, (name, kind, seconds, controls): Authored) -> Clip {
    let is_unasked = matches!(kind, ClipKind::Wait | ClipKind::Hold);
    let cadence = if is_unasked { 0.5 * STAND_CADENCE } else { GESTURE_CADENCE };
    let last = (seconds * cadence * KEYS_PER_STEP as f32) as usize;
    let pose_at = |key: usize| {
        let share = (key % last) as f32 / last as f32;
        // Into the stand and back keeps its breathing and sway, and leaves a loop no seam.
        let there = (seconds / PI * stand.cadence).at_most(stand.steps());
        let (index, between) = stand.locate(there * (0.5 - 0.5 * (TAU * share).sine_cosine().1));
        let mut pose =
            Pose::blend([(Pose::of(stand, index), 1.0 - between), (Pose::of(stand, index + 1), between)]);
        controls(share * seconds).apply(rig, &mut pose);
        pose.key.cadence = cadence;
        pose
    };
    let support = if controls(0.5 * seconds).shift.x < 0.0 { Side::Right } else { Side::Left };
    let cut = Cut { support, ..Cut::standing((0..=last).map(pose_at).collect(), stand.spots) };
    Clip { is_borrowed: is_unasked, ..cut.into_clip(name.into(), kind) }
}

fn wave(time: f32) -> Controls {
    let lift = held(time, [0.1, 0.75], [2.15, 2.95]);
    let swing = |lag: f32| {
        held(time - lag, [0.5, 0.85], [1.9, 2.3]) * (TAU * 2.0 * (time - lag - 0.6)).sine_cosine().0
    };
    let arm = Reach {
        wrist: Vec3::new(0.33 + 0.08 * swing(0.0), 0.11, 0.23),
        elbow: Vec3::new(0.45 - 0.3 * swing(0.0), -1.0, 0.0),
        // The hand trails the forearm.
        fingers: Vec3::new(0.5 * swing(0.06), 1.0, -0.1),
        palm: Vec3::new(-0.15, 0.0, 1.0),
        lift,
        bend: held(time, [0.05, 0.55], [2.25, 3.0]),
    };
    Controls {
        shift: Vec3::new(0.012, -0.001, 0.0) * lift,
        chest: turned(0.06 * lift, -0.02 * lift, -0.05 * lift + 0.006 * swing(0.1)),
        head: turned(-0.05 * lift, -0.05 * lift, 0.08 * held(time, [0.2, 0.9], [2.0, 2.8])),
        arms: [None, Some(arm)],
        ..Controls::default()
    }
}

/// A dip, and both arms thrown up, as in a stadium.
fn cheer(time: f32) -> Controls {
    let up = |lag: f32| held(time - lag, [0.3, 0.9], [1.25, 1.95]);
    let dip = held(time, [0.05, 0.4], [0.4, 0.8]) + 0.35 * held(time, [1.5, 1.95], [1.95, 2.45]);
    let arm = |lag: f32| Reach {
        wrist: Vec3::new(0.24, -0.1, 0.27).mix(Vec3::new(0.39, 0.51, 0.2), up(lag))
            + Vec3::Z * (0.35 * up(lag) * (1.0 - up(lag))),
        elbow: Vec3::new(0.35, -1.0, 0.0).mix(Vec3::new(1.0, -0.7, 0.1), up(lag)),
        fingers: Vec3::new(0.0, 0.7, 0.7).mix(Vec3::new(0.3, 1.0, 0.1), up(lag + 0.08)),
        palm: Vec3::new(-0.9, -0.3, 0.3).mix(Vec3::new(-0.3, 0.0, 1.0), up(lag)),
        lift: held(time - lag, [0.1, 0.55], [1.65, 2.35]),
        bend: held(time - lag, [0.0, 0.5], [1.7, 2.45]),
    };
    Controls {
        shift: Vec3::new(0.0, -0.035, -0.02) * dip + Vec3::Z * (0.012 * up(0.0)),
        chest: turned(0.0, 0.14 * dip - 0.1 * up(0.05), 0.0),
        head: turned(0.0, -0.06 * dip - 0.14 * up(0.1), 0.0),
        arms: [Some(arm(0.04)), Some(arm(0.0))],
        ..Controls::default()
    }
}

/// The head leads, the chest follows, and the hips come last.
fn look_round(time: f32) -> Controls {
    let gaze = |lag: f32, slower: f32| {
        let turn = |from: f32, seconds: f32| ramp(time - lag, from, from + seconds + slower);
        1.25 * turn(0.2, 0.6) + 0.15 * turn(1.2, 0.3) - 2.5 * turn(1.9, 0.95) + 1.1 * turn(3.7, 0.6)
    };
    let (hips, chest) = (0.13 * gaze(0.15, 0.4), 0.42 * gaze(0.08, 0.3));
    // The head dips as it crosses over.
    let nod = Curve::through([(0.2, 0.0), (1.2, -0.06), (2.35, 0.07), (3.3, -0.05), (4.5, 0.0)]).at(time);
    Controls {
        shift: Vec3::new(0.07 * hips, -0.1 * hips * hips, 0.0),
        hips: turned(hips, 0.0, 0.0),
        chest: turned(chest - hips, 0.0, 0.0),
        head: turned(gaze(0.0, 0.0) - chest, nod, 0.0),
        arms: [None; 2],
    }
}

fn check_watch(time: f32) -> Controls {
    let (lift, look) = (held(time, [0.2, 0.9], [2.05, 2.85]), held(time, [0.3, 0.85], [1.85, 2.45]));
    let closer = held(time, [0.8, 1.5], [1.9, 2.4]);
    let arm = Reach {
        wrist: Vec3::new(0.03, -0.19 + 0.025 * closer, 0.31 - 0.015 * closer),
        elbow: Vec3::new(1.0, -0.7, 0.0),
        fingers: Vec3::new(-0.9, -0.05, 0.45),
        palm: Vec3::new(0.1, -1.0, 0.3 + 0.2 * closer),
        lift,
        bend: held(time, [0.1, 0.75], [2.15, 2.95]),
    };
    Controls {
        shift: Vec3::new(-0.01, -0.001, 0.0) * lift,
        chest: turned(-0.06 * lift, 0.05 * look, 0.025 * lift),
        head: turned(0.1 * look, 0.52 * look + 0.04 * closer, -0.06 * look),
        arms: [Some(arm), None],
        ..Controls::default()
    }
}

/// Eight claps to the loop, each of which meets on a key. The right hand does most of the work.
fn clap(time: f32) -> Controls {
    let apart = (PI * time * 8.0 / 3.0).sine_cosine().0.magnitude();
    let vigour = 1.0 + 0.2 * (TAU * time / 3.0).sine_cosine().0;
    let arm = |travel: f32, rise: f32| Reach {
        wrist: Vec3::new(0.035 + travel * vigour * apart, -0.17 + 0.02 * rise * apart, 0.28),
        elbow: Vec3::new(0.5, -1.0, -0.2),
        fingers: Vec3::new(-0.1 + 0.3 * apart, 0.6 + 0.25 * rise, 0.8),
        palm: -Vec3::X,
        lift: 1.0,
        bend: 1.0,
    };
    Controls {
        chest: turned(0.0, 0.01 - 0.012 * apart * apart, 0.0),
        head: turned(0.0, -0.04, 0.0),
        arms: [Some(arm(0.055, -1.0)), Some(arm(0.095, 1.0))],
        ..Controls::default()
    }
}

/// The forearms come up and open in beats of unlike size, the right more than the left, and the head nods after them.
fn talk(time: f32) -> Controls {
    let wave = |cycles: f32, lag: f32| (TAU * cycles * (time - lag) / 4.0).sine_cosine().0;
    let beat = |lag: f32| 0.6 * wave(5.0, lag) * (0.6 + 0.4 * wave(1.0, lag)) + 0.4 * wave(2.0, lag);
    let arm = |share: f32, lag: f32| Reach {
        wrist: Vec3::new(
            0.2 + 0.05 * share * wave(1.0, lag + 0.5),
            -0.4 + share * (0.1 + 0.05 * beat(lag)),
            0.15 + 0.1 * share,
        ),
        elbow: Vec3::new(0.45, -1.0, -0.5),
        fingers: Vec3::new(0.15 * beat(lag + 0.1), 0.7 * share - 0.5 + 0.25 * beat(lag + 0.07), 1.0),
        palm: Vec3::new(-1.0, share * (0.6 + 0.4 * wave(2.0, lag)), 0.0),
        lift: 1.0,
        bend: 1.0,
    };
    Controls {
        chest: turned(0.03 * wave(1.0, 0.2), 0.01 * beat(0.1), 0.0),
        head: turned(0.04 * wave(1.0, 1.0), -0.04 * beat(0.12), 0.03 * wave(2.0, 0.4)),
        arms: [Some(arm(0.45, 0.3)), Some(arm(1.0, 0.0))],
        ..Controls::default()
    }
}

fn hands_on_hips(_: f32) -> Controls {
    Controls {
        shift: Vec3::new(0.02, -0.003, 0.008),
        chest: turned(0.0, -0.04, 0.03),
        head: turned(0.0, 0.02, -0.03),
        arms: [Some(ON_THE_HIP); 2],
        ..Controls::default()
    }
}

/// Adds each built-in gesture whose name the `set` does not use, and the ways to wait.
pub fn add_builtin(set: &mut ActionSet) {
    let (_, stand) = set.clips_of(ClipKind::Stand).next().expect("the bake requires a stand");
    // An arm that is carried apart from the other has something in it.
    let [left, right] =
        set.rig.roles.arms.map(|arm| [arm.shoulder, arm.elbow].map(|joint| set.carriage.rotations[joint]));
    let has_free_hands =
        left.iter().zip(right).all(|(left, right)| left.angle_to(right.mirrored()) < CARRYING);
    let is_wanted = |&(name, kind, ..): &Authored| {
        (has_free_hands || kind != ClipKind::Hold)
            && set.clips.iter().all(|own| !own.name.eq_ignore_ascii_case(name))
    };
    let clips: Vec<Clip> =
        GESTURES.into_iter().chain(WAITS).filter(is_wanted).map(|own| posed(&set.rig, stand, own)).collect();
    set.clips.extend(clips);
}
