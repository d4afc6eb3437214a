//! Finding actions in the built-in gait, saved and mistreated as real captures are.

use crate::anim::STANDARD;
use crate::bake::extract::cycle_limits::tamed;
use crate::bake::extract::loops;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::ops::Range;

use super::*;
use crate::anim::{ActionSet, Clip};
use crate::bake::builtin;
use crate::bake::builtin::flaws::KnownWalk;
use crate::bake::pipeline::bake;
use crate::bake::source::Take;
use crate::bake::source::actor::families::FAMILIES;
use crate::import::samples::assert_fails;
use crate::import::{Capture, Recording};
use crate::math::{Quat, Vec3};

/// Of the built-in gait's normal walk.
const SPEED: f32 = 1.25;

fn found(capture: Capture) -> Result<ClipSet> {
    let take = Take::new("take.bvh".into(), Recording { animation: None, capture, warnings: Vec::new() });
    let mut set = ClipSet { takes: vec![take], ..ClipSet::default() };
    find_actions(&mut set).map(|()| set)
}

fn kinds(set: &ClipSet) -> Vec<&'static str> {
    let mut kinds: Vec<_> = set.takes[0].actions.iter().map(|part| part.kind.name()).collect();
    kinds.dedup();
    kinds
}

fn built_in(name: &str) -> Capture {
    (*builtin::clip_set().takes.iter().find(|take| take.name == name).unwrap().capture).clone()
}

/// Every `stride`th of some `frames`.
fn part_of(capture: &Capture, frames: Range<usize>, stride: usize) -> Capture {
    let poses = frames.step_by(stride).flat_map(|frame| capture.local(frame).to_vec()).collect();
    Capture { skeleton: capture.skeleton.clone(), frame_time: capture.frame_time * stride as f32, poses }
}

fn changed(mut capture: Capture, change: impl Fn(usize, &mut [Transform])) -> Capture {
    let joints = capture.skeleton.joints.len();
    capture.poses.chunks_mut(joints).enumerate().for_each(|(frame, pose)| change(frame, pose));
    capture
}

fn t_pose(_: usize, pose: &mut [Transform]) {
    pose.iter_mut().for_each(|joint| joint.rotation = Quat::IDENTITY);
    for (arm, lift) in STANDARD.roles.arms.iter().zip([1.4, -1.4]) {
        pose[arm.shoulder].rotation = Quat::from_bank(lift);
    }
}

/// The whole known walk, after `seconds` of its first pose.
fn after_standing(seconds: f32) -> Capture {
    let mut capture = KnownWalk::default().capture();
    capture.poses.splice(..0, capture.local(0).repeat((seconds / capture.frame_time) as usize));
    capture
}

/// The frames in one cycle of the normal walk.
fn period() -> usize {
    let walk = built_in("normal");
    let apart = |frame: &usize| {
        walk.local(0)
            .iter()
            .zip(walk.local(*frame))
            .map(|(a, b)| a.rotation.angle_to(b.rotation))
            .sum::<f32>()
    };
    (100..170).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap()
}

/// Checks that a set's one walk is the normal one, with its legs within `tolerance` radians of that throughout.
#[track_caller]
fn assert_walks_normally(set: &ActionSet, tolerance: f32, what: &str) {
    static REFERENCE: std::sync::LazyLock<Clip> = std::sync::LazyLock::new(|| {
        bake(&builtin::clip_set()).unwrap().clips_of(ClipKind::Walk).nth(1).unwrap().1.clone()
    });
    let [(_, walk)] =
        set.clips_of(ClipKind::Walk).filter(|(_, walk)| !walk.is_borrowed).collect::<Vec<_>>()[..]
    else {
        panic!("{what}: not one walk")
    };
    assert!((walk.speed / SPEED - 1.0).abs() < 0.05, "{what}: {} m/s", walk.speed);
    for (key, true_key) in walk.keys.iter().zip(&REFERENCE.keys) {
        let ([leg, _], [true_leg, _]) = (key.legs, true_key.legs);
        let off = [
            leg.hip.angle_to(true_leg.hip),
            (leg.knee - true_leg.knee).abs(),
            leg.ankle.angle_to(true_leg.ankle),
        ];
        assert!(off.iter().all(|&off| off < tolerance), "{what}: {off:?}");
    }
}

#[test]
fn every_family_of_rig_gives_its_joints_axis_and_unit_and_the_same_walk() {
    let walk = changed(part_of(&built_in("normal"), 0..500, 2), |frame, pose| {
        if frame == 0 {
            t_pose(frame, pose);
        }
    });
    for family in FAMILIES {
        let set = found(family.save(&walk)).unwrap_or_else(|error| panic!("{}: {error}", family.name));
        let (actor, take) = (set.actor().unwrap(), &set.takes[0]);
        let ankle = &*take.capture.skeleton.joints[actor.joints.legs[0].ankle].name;
        assert_eq!(
            (ankle, actor.up, actor.metres_per_unit, take.skip),
            (family.ankle, family.up, family.metres_per_unit, 1)
        );
        let baked = bake(&set).unwrap();
        assert_walks_normally(&baked, 0.15, family.name);
        let standing = baked.rig.standing();
        for (joint, true_joint) in standing.iter().zip(STANDARD.standing()) {
            assert!((joint.position - true_joint.position).length() < 0.14, "{}: {joint:?}", family.name);
        }
    }
}

#[test]
fn one_long_take_gives_a_stand_a_start_a_walk_and_a_stop_at_any_rate() {
    let take = after_standing(2.0);
    for stride in [1, 4, 5, 8] {
        let set = found(part_of(&take, 0..take.frames(), stride)).unwrap();
        assert_eq!(kinds(&set), ["stand", "start", "walk", "stop"], "at {} Hz", 120 / stride);
        assert_walks_normally(&bake(&set).unwrap(), 0.2, &format!("at {} Hz", 120 / stride));
    }
}

#[test]
fn a_held_t_pose_is_not_taken_for_the_stand() {
    let held = |frame: usize, pose: &mut [Transform]| {
        let mut raised = pose.to_vec();
        t_pose(frame, &mut raised);
        for shoulder in STANDARD.roles.arms.map(|arm| arm.shoulder) {
            pose[shoulder] =
                pose[shoulder].mix(raised[shoulder], crate::math::ramp(frame as f32, 240.0, 180.0));
        }
    };
    let stands_at_first = |capture: Capture| {
        let actions = &found(capture).unwrap().takes[0].actions;
        actions.iter().any(|part| part.kind == ClipKind::Stand && *part.frames.start() < 200)
    };
    assert!(stands_at_first(after_standing(2.0)) && !stands_at_first(changed(after_standing(2.0), held)));
}

#[test]
fn a_single_cycle_is_enough_even_on_the_spot_and_gets_a_stand() {
    let on_the_spot =
        |frame: usize, pose: &mut [Transform]| pose[0].position.z -= SPEED * frame as f32 / 120.0;
    for (what, walk) in
        [("travelling", built_in("normal")), ("on the spot", changed(built_in("normal"), on_the_spot))]
    {
        // From any moment of the stride, with and without a last frame that repeats the first.
        for (first, extra, stride) in [(0, 0, 1), (40, 1, 1), (95, 2, 4)] {
            let set = found(part_of(&walk, first..first + period() + extra, stride)).unwrap();
            assert!(
                matches!(set.takes[0].actions[..], [Part { kind: ClipKind::Walk, cycle: true, .. }]),
                "{what}"
            );
            let baked = bake(&set).unwrap();
            assert_walks_normally(&baked, 0.2, what);
            let (_, stand) = baked.clips_of(ClipKind::Stand).next().unwrap();
            assert!(stand.keys.iter().all(|key| key.legs[0].knee < 0.35 && key.pelvis.position.y > 0.95));
        }
    }
}

#[test]
fn a_hurried_walk_is_kept_unless_its_knees_would_whip_and_then_that_is_said() {
    let set = found(Capture { frame_time: 1.0 / 150.0, ..built_in("normal") }).unwrap();
    let hurried = bake(&set).unwrap();
    assert!((hurried.natural_walk().speed / SPEED - 1.25).abs() < 0.03 && hurried.notes.is_empty());

    let steps = loops::steps(&Cutter::new(&set).unwrap().performances[0], &(0..=500)).unwrap();
    let (mut frantic, mut notes) = (loops::strung(&steps).unwrap(), Vec::new());
    frantic.velocity = frantic.velocity * 4.0;
    frantic.poses.iter_mut().for_each(|pose| pose.key.cadence *= 4.0);
    assert!(tamed(frantic.clone(), &STANDARD.leg, &mut notes).speed() < 0.9 * frantic.speed());
    assert!(notes[0].contains("would snap its knees, and is slowed"), "{notes:?}");
}

#[test]
fn a_tilted_camera_and_noise_in_every_joint_leave_the_same_walk() {
    for degrees in [5f32, -20.0, 40.0] {
        let turn = Transform { position: Vec3::ZERO, rotation: Quat::from_pitch(degrees.to_radians()) };
        let tilted = changed(built_in("normal"), |_, pose| pose[0] = turn * pose[0]);
        assert_walks_normally(&bake(&found(tilted).unwrap()).unwrap(), 0.15, &format!("{degrees}°"));
    }
    let (mut noisy, mut random) = (built_in("normal"), Xoshiro256PlusPlus::seed_from_u64(7));
    for joint in &mut noisy.poses {
        // Even, with a deviation of 1.5° about each axis.
        let noise = [(); 3].map(|()| random.random_range(-2.6f32..2.6).to_radians());
        joint.rotation = joint.rotation * Quat::from_rotation_vector(Vec3::from_array(noise));
    }
    assert_walks_normally(&bake(&found(noisy).unwrap()).unwrap(), 0.5, "noise");
}

#[test]
fn a_rig_that_ends_at_its_chest_is_given_a_head() {
    let walk = built_in("normal");
    let (head, joints) = (STANDARD.roles.head, walk.skeleton.joints.len());
    let is_kept = |joint: usize| joint != head && joint != head - 1;
    let mut skeleton = walk.skeleton.clone();
    skeleton.joints.drain(head - 1..=head);
    skeleton
        .joints
        .iter_mut()
        .flat_map(|joint| &mut joint.parent)
        .filter(|parent| **parent > head)
        .for_each(|parent| *parent -= 2);
    let poses = walk
        .poses
        .iter()
        .enumerate()
        .filter(|(at, _)| is_kept(at % joints))
        .map(|(_, joint)| *joint)
        .collect();
    let set = bake(&found(Capture { skeleton, poses, ..walk }).unwrap()).unwrap();
    assert!((set.rig.height() - 1.75).abs() < 0.06, "{}", set.rig.height());
}

#[test]
fn a_wrong_frame_time_is_pointed_out() {
    let slowed = Capture { frame_time: 5.0 / 120.0, ..built_in("normal") };
    assert_fails(found(slowed), &["no walk was found: in frames ", "the steps are too slow", "`fps`"]);
}

#[test]
fn an_arm_that_is_carried_apart_stays_so_unless_the_set_is_mirrored() {
    let arms = STANDARD.roles.arms;
    let mut set =
        found(changed(built_in("normal"), |_, pose| pose[arms[0].elbow].rotation = Quat::from_pitch(-1.3)))
            .unwrap();
    let apart = |set: &ClipSet| {
        let [left, right] = arms.map(|arm| bake(set).unwrap().carriage.rotations[arm.elbow]);
        left.angle_to(right.mirrored())
    };
    assert!(apart(&set) > 1.0, "{}", apart(&set));
    set.mirror = Some(true);
    assert!(apart(&set) < 0.02, "{}", apart(&set));
}

#[test]
fn a_run_is_found_beside_a_walk_and_the_speeds_that_are_lacking_are_borrowed() {
    let take = |name: &str| {
        Take::new(name.into(), Recording { animation: None, capture: built_in(name), warnings: Vec::new() })
    };
    let mut set = ClipSet { takes: vec![take("slow"), take("run")], ..ClipSet::default() };
    find_actions(&mut set).unwrap();
    let set = bake(&set).unwrap();
    let speeds = |kind| {
        set.clips_of(kind).map(|(_, clip)| ((clip.speed * 2.0).round(), clip.is_borrowed)).collect::<Vec<_>>()
    };
    assert_eq!(speeds(ClipKind::Run), [(5.0, true), (7.0, false), (11.0, true)]);
    assert!(matches!(speeds(ClipKind::Walk)[..], [(2.0, false), (_, true), (3.0, true)]));
}

#[test]
fn joints_beyond_the_standard_ones_are_kept_where_the_actor_has_them() {
    for family in FAMILIES {
        let mut set = found(family.save(&built_in("normal"))).unwrap();
        let plain = bake(&set).unwrap();
        set.known.keeps_extras = true;
        let whole = bake(&set).unwrap();
        let (skeleton, standing) = (&whole.rig.skeleton, whole.rig.standing());
        for (joint, own) in plain.rig.skeleton.joints.iter().zip(plain.rig.standing()) {
            let kept = standing[skeleton.find(&joint.name).unwrap()];
            assert!((kept.position - own.position).length() < 0.02, "{}: {}", family.name, joint.name);
        }
        let is_below = |name: &str, top: usize| skeleton.carries(top, skeleton.find(name).unwrap());
        match family.name {
            "CMU" => assert!(is_below("LeftHandIndex1", whole.rig.roles.arms[0].wrist)),
            "Unreal" => assert!(skeleton.lineage(whole.rig.roles.head).count() > 6),
            _ => {}
        }
    }
}

#[test]
fn a_walk_round_a_circle_gives_a_turn_and_a_straight_walk() {
    let curved = changed(built_in("normal"), |_, pose| {
        let (radius, gone) = (2.5, pose[0].position.z);
        pose[0].position = Vec3::new(pose[0].position.x - radius, pose[0].position.y, 0.0);
        pose[0] = Transform { position: Vec3::ZERO, rotation: Quat::from_yaw(gone / radius) } * pose[0];
    });
    let set = bake(&found(curved).unwrap()).unwrap();
    assert!(set.natural_walk().turn_rate.abs() < 1e-4 && set.notes[0].contains("along a curve"));
    assert!(set.clips_of(ClipKind::Turn).any(|(_, turn)| (turn.turn_rate - 0.5).abs() < 0.1));
}

#[test]
fn standing_half_a_cycle_and_going_backwards_are_not_walks() {
    let walk = built_in("normal");
    let backwards =
        changed(walk.clone(), |frame, pose| pose.copy_from_slice(walk.local(walk.frames() - 1 - frame)));
    for capture in [built_in("stand"), part_of(&walk, 0..80, 1), part_of(&walk, 0..2, 1), backwards] {
        assert_fails(found(capture), &["no walk was found"]);
    }
}
