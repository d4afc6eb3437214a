//! The gait is judged from its finished captures, by forward kinematics alone.

use std::ops::RangeInclusive;

use super::flaws::KnownWalk;
use super::{flaws, *};
use crate::anim::Side;
use crate::math::{Quat, Real, Transform, Vec3};

const WALKS: [&str; 3] = ["slow", "normal", "brisk"];

/// One side of the body in one frame.
#[derive(Clone, Copy)]
struct Limbs {
    pelvis: Vec3,
    wrist: Vec3,
    ankle: Vec3,
    sole: [Vec3; 3],
    /// Degrees.
    knee: f32,
}

impl Limbs {
    fn clearance(&self) -> f32 {
        extent(self.sole.map(|point| point.y)).0
    }

    fn is_down(&self) -> bool {
        self.clearance() < 2e-5
    }

    /// In degrees, positive with the heel up.
    fn pitch(&self) -> f32 {
        let back = self.sole[0] - self.ankle;
        let shape = Rig::standard().leg.foot;
        (shape.ankle_height.angle_with(shape.heel) - (-back.y).angle_with(-back.z)).wrapped().to_degrees()
    }
}

fn limbs(capture: &Capture, side: Side) -> Vec<Limbs> {
    let rig = Rig::standard();
    let (leg, arm) = (rig.roles.legs[side as usize], rig.roles.arms[side as usize]);
    let measure = |frame| {
        let pose = capture.world(frame);
        Limbs {
            pelvis: pose[0].position,
            wrist: pose[arm.wrist].position,
            ankle: pose[leg.ankle].position,
            sole: rig.leg.foot.sole(pose[leg.ankle], pose[leg.ball]),
            knee: capture.local(frame)[leg.knee].rotation.to_rotation_vector().x.to_degrees(),
        }
    };
    (0..capture.frames()).map(measure).collect()
}

fn named(name: &str) -> Arc<Capture> {
    clip_set().takes.into_iter().find(|take| take.name == name).unwrap().capture
}

/// Of all but the runs.
fn every_leg() -> Vec<(String, Vec<Limbs>)> {
    let legs = |take: &Take| Side::BOTH.map(|side| (take.name.clone(), limbs(&take.capture, side)));
    walks_and_stands().iter().flat_map(legs).collect()
}

/// The frames in which the foot has just come down.
fn strikes(leg: &[Limbs]) -> Vec<usize> {
    (1..leg.len()).filter(|&frame| leg[frame].is_down() && !leg[frame - 1].is_down()).collect()
}

/// The left leg from one strike to the next, and the frame of that in which it leaves the ground.
fn cycle(name: &str) -> (Vec<Limbs>, usize) {
    let leg = limbs(&named(name), Side::Left);
    let strikes = strikes(&leg);
    let cycle = leg[strikes[0]..=strikes[1]].to_vec();
    let toe_off = cycle.iter().position(|limbs| !limbs.is_down()).unwrap();
    (cycle, toe_off)
}

fn extent(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    values
        .into_iter()
        .fold((f32::MAX, f32::MIN), |(low, high), value| (low.at_most(value), high.at_least(value)))
}

#[track_caller]
fn assert_within(what: &str, value: f32, range: RangeInclusive<f32>) {
    assert!(range.contains(&value), "{what}: {value} is not in {range:?}");
}

/// The most that any joint differs, in metres, once the pelvises are brought together along the walk.
fn difference(a: &[Transform], b: &[Transform]) -> f32 {
    let travel = Vec3::Z * (a[0].position.z - b[0].position.z);
    extent(a.iter().zip(b).map(|(a, b)| (a.position - b.position - travel).length())).1
}

#[test]
fn a_foot_on_the_ground_neither_slides_nor_sinks() {
    for (name, leg) in every_leg() {
        assert_within(&name, extent(leg.iter().map(Limbs::clearance)).0, -2e-5..=2e-5);
        for pair in leg.windows(2).filter(|pair| pair.iter().all(Limbs::is_down)) {
            let moves = (0..3).map(|point| (pair[1].sole[point] - pair[0].sole[point]).length());
            // The ball joint is the pivot, so the sole under it turns a little.
            assert_within(&name, extent(moves).0, 0.0..=1e-4);
        }
    }
}

#[test]
fn one_foot_is_always_down() {
    for pair in every_leg().chunks(2) {
        assert!(pair[0].1.iter().zip(&pair[1].1).all(|(a, b)| a.is_down() || b.is_down()), "{}", pair[0].0);
    }
}

#[test]
fn a_swing_clears_the_ground_and_does_not_scuff() {
    for (name, leg) in every_leg() {
        for swing in leg.split(Limbs::is_down).filter(|swing| swing.len() > 35) {
            let under_way = &swing[swing.len() / 5..swing.len() * 4 / 5];
            assert_within(&name, extent(under_way.iter().map(Limbs::clearance)).0, 0.015..=0.03);
            for point in 0..3 {
                let low = swing.windows(2).filter(|pair| pair[1].sole[point].y < 0.002);
                let scuff = low.map(|pair| (pair[1].sole[point] - pair[0].sole[point]).flat().length()).sum();
                assert_within(&name, scuff, 0.0..=0.01);
            }
        }
    }
}

#[test]
fn the_walks_have_ordinary_speeds_cadences_and_stances() {
    for (name, (speed, cadence)) in WALKS.into_iter().zip([(0.8, 89.0), (1.25, 110.0), (1.65, 127.0)]) {
        let (cycle, toe_off) = cycle(name);
        let frames = (cycle.len() - 1) as f32;
        let stride = cycle[cycle.len() - 1].pelvis.z - cycle[0].pelvis.z;
        assert_within(name, stride * RATE / frames, speed - 0.02..=speed + 0.02);
        assert_within(name, 120.0 * RATE / frames, cadence - 1.5..=cadence + 1.5);
        assert_within(name, toe_off as f32 / frames, 0.6..=0.64);
    }
}

#[test]
fn a_normal_step_has_the_textbook_joint_ranges() {
    let (cycle, toe_off) = cycle("normal");
    let knees = |from: usize, to: usize| {
        extent(cycle[cycle.len() * from / 100..cycle.len() * to / 100].iter().map(|limbs| limbs.knee))
    };
    assert_within("knee at the strike", cycle[0].knee, 4.0..=8.0);
    assert_within("knee under load", knees(0, 25).1, 13.0..=18.0);
    assert_within("knee in late stance", knees(25, 50).0, 5.0..=8.0);
    assert_within("knee at toe-off", cycle[toe_off].knee, 35.0..=48.0);
    assert_within("knee in the swing", knees(60, 100).1, 57.0..=65.0);
    assert_within("foot at the strike", cycle[0].pitch(), -22.0..=-17.0);
    assert_within("foot at push-off", cycle[toe_off].pitch(), 55.0..=65.0);
    let (low, high) = extent(cycle.iter().map(|limbs| limbs.pelvis.y));
    assert_within("bob", high - low, 0.03..=0.04);
}

#[test]
fn each_arm_swings_against_its_leg_and_further_with_speed() {
    let swings = WALKS.map(|name| {
        let (cycle, _) = cycle(name);
        let ahead = |frame: usize| cycle[frame].wrist.z - cycle[frame].pelvis.z;
        ahead(cycle.len() / 2) - ahead(0)
    });
    assert!(swings[0] > 0.15 && swings.is_sorted(), "{swings:?}");
}

#[test]
fn nothing_pops_and_no_knee_locks() {
    for (name, leg) in every_leg() {
        let fastest = |point: fn(&Limbs) -> Vec3| {
            let bends = leg.windows(3).map(|near| point(&near[0]) + point(&near[2]) - point(&near[1]) * 2.0);
            extent(bends.map(Vec3::length)).1 * RATE * RATE
        };
        assert_within(&name, fastest(|limbs| limbs.ankle), 0.0..=45.0);
        assert_within(&name, fastest(|limbs| limbs.pelvis), 0.0..=10.0);
        assert_within(&name, fastest(|limbs| limbs.wrist), 0.0..=25.0);
        assert_within(
            &name,
            extent(leg.windows(3).map(|near| (near[2].knee - near[0].knee).abs())).1,
            0.0..=8.0,
        );
        assert_within(&name, extent(leg.iter().map(|limbs| limbs.knee)).0, 3.5..=8.0);
    }
}

#[test]
fn the_stand_loops_and_walks_begin_and_end_in_it() {
    let [stand, start, stop] = ["stand", "start", "stop"].map(named);
    for pose in [stand.world(stand.frames() - 1), start.world(0), stop.world(stop.frames() - 1)] {
        assert_within("difference", difference(&pose, &stand.world(0)), 0.0..=1e-4);
    }
    assert_within("idling", difference(&stand.world(300), &stand.world(0)), 0.01..=0.05);
}

#[test]
fn every_moving_take_has_steps_to_spare() {
    for (name, least) in [("start", 4), ("slow", 6), ("normal", 6), ("brisk", 6), ("stop", 4)] {
        let capture = named(name);
        assert!(Side::BOTH.iter().map(|&side| strikes(&limbs(&capture, side)).len()).sum::<usize>() > least);
    }
}

#[test]
fn the_known_stances_are_where_and_when_the_feet_are_down() {
    let walk = KnownWalk::default();
    let legs = Side::BOTH.map(|side| limbs(&walk.capture(), side));
    for stance in &walk.stances[2..walk.stances.len() - 2] {
        let down = |time: f32| legs[stance.side as usize][(time * RATE).round() as usize];
        assert!(!down(stance.touchdown - 0.02).is_down() && down(stance.touchdown + 0.01).is_down());
        assert!(down(stance.lift_off - 0.01).is_down() && !down(stance.lift_off + 0.02).is_down());
        let miss = down(stance.touchdown + 0.2).ankle.flat() - stance.spot.position;
        assert_within("spot", miss.length(), 0.0..=1e-4);
    }
}

#[test]
fn each_flaw_is_as_large_as_asked() {
    let known = KnownWalk::default;
    let (clean, stance) = (known().capture(), known().stances[5]);
    let moved = |spoilt: Capture, time: f32| {
        let [spoilt, clean] = [&spoilt, &clean].map(|take| limbs(take, stance.side)[(time * RATE) as usize]);
        spoilt.ankle - clean.ankle
    };
    let slid = || known().with_landing_slide(0.12).capture();
    assert_within("landing", moved(slid(), stance.touchdown).z, -0.121..=-0.119);
    assert_within("settled", moved(slid(), stance.touchdown + flaws::SLIDE_TIME + 0.01).length(), 0.0..=1e-4);
    assert_within(
        "raised",
        moved(known().with_raised_step(5, 0.02).capture(), stance.lift_off).y,
        0.0199..=0.0201,
    );
    let floor = Transform { position: Vec3::Y * 0.05, rotation: Quat::from_pitch(-0.01) };
    let rise = moved(flaws::with_floor(clean.clone(), floor), stance.touchdown + 0.2).y;
    assert_within("floor", rise - 0.01 * stance.spot.position.z, 0.0499..=0.0501);

    let turned = |spoilt: &Capture, joint: usize| {
        [299, 300, 301].map(|frame| {
            spoilt.local(frame)[joint]
                .rotation
                .angle_to(clean.local(frame)[joint].rotation)
                .to_degrees()
                .round()
        })
    };
    assert_eq!(turned(&known().with_pelvis_jump(300, 7.0).capture(), 0), [0.0, 7.0, 7.0]);
    assert_eq!(turned(&flaws::with_spike(clean.clone(), 300, 2, 20.0), 2), [0.0, 20.0, 0.0]);
    let noisy = |seed| flaws::with_noise(clean.clone(), seed, 1.0);
    assert!(noisy(1) == noisy(1) && noisy(1) != noisy(2));
    assert_within("noise", extent(turned(&noisy(1), 2)).1, 1.0..=2.0);
}

fn walks_and_stands() -> Vec<Take> {
    clip_set().takes.into_iter().filter(|take| take.actions[0].kind != ClipKind::Run).collect()
}

#[test]
fn the_runs_have_flight_and_their_feet_clear_the_ground() {
    for (name, _) in RUNS {
        let [left, right] = Side::BOTH.map(|side| limbs(&named(name), side));
        let flying =
            left.iter().zip(&right).filter(|(left, right)| !left.is_down() && !right.is_down()).count();
        assert_within(name, flying as f32 / left.len() as f32, 0.2..=0.5);
        let swing = left.split(Limbs::is_down).max_by_key(|swing| swing.len()).unwrap();
        let under_way = &swing[swing.len() / 5..swing.len() * 4 / 5];
        assert_within(name, extent(under_way.iter().map(Limbs::clearance)).0, 0.015..=0.3);
    }
}
