//! What those who wait do with their weight and their arms.

use super::posture::turned;
use super::puppet::{Authored, Controls, Reach, held};
use crate::anim::ClipKind;
use crate::math::{Real, Vec3, ramp};

pub const WAITS: [Authored; 9] = [
    ("on the left leg", ClipKind::Wait, 9.0, |time| on_one_leg(time, 1.0)),
    ("on the right leg", ClipKind::Wait, 9.0, |time| on_one_leg(time, -1.0)),
    ("swaying from the left", ClipKind::Wait, 9.0, |time| swaying(time, 1.0)),
    ("swaying from the right", ClipKind::Wait, 9.0, |time| swaying(time, -1.0)),
    ("hands in front", ClipKind::Hold, 4.0, |_| arms([Some(clasped(0.17)), Some(clasped(0.2))])),
    ("hands behind", ClipKind::Hold, 4.0, |_| arms([Some(clasped(-0.17)), Some(clasped(-0.2))])),
    ("arms folded", ClipKind::Hold, 4.0, |_| arms([Some(folded(0.0)), Some(folded(1.0))])),
    ("left hand on the hip", ClipKind::Hold, 4.0, |_| arms([Some(ON_THE_HIP), None])),
    ("right hand on the hip", ClipKind::Hold, 4.0, |_| arms([None, Some(ON_THE_HIP)])),
];

pub const ON_THE_HIP: Reach = Reach {
    wrist: Vec3::new(0.205, -0.365, -0.01),
    elbow: Vec3::new(1.0, 0.0, -0.55),
    fingers: Vec3::new(-0.3, -0.6, 0.75),
    palm: Vec3::new(-1.0, -0.1, -0.3),
    lift: 1.0,
    bend: 1.0,
};

/// The weight goes over, and sinks a little further into the hip as it stays there.
fn on_one_leg(time: f32, sign: f32) -> Controls {
    let load =
        |lag: f32| sign * held(time - lag, [0.0, 1.3], [7.3, 8.7]) * (0.8 + 0.2 * ramp(time, 1.5, 5.0));
    loaded(load(0.0), load(0.2))
}

fn swaying(time: f32, sign: f32) -> Controls {
    let load = |lag: f32| {
        sign * 0.8 * (held(time - lag, [0.0, 1.2], [2.8, 4.4]) - held(time - lag, [3.2, 4.8], [7.3, 8.7]))
    };
    loaded(load(0.0), load(0.2))
}

/// The loaded hip goes out and up, the other knee gives, and the `chest` tips back over the feet. 1 is all on the left.
fn loaded(load: f32, chest: f32) -> Controls {
    Controls {
        shift: Vec3::new(0.05 * load, -0.006 * load.magnitude(), 0.0),
        hips: turned(0.07 * load, 0.0, 0.085 * load),
        chest: turned(-0.03 * chest, 0.0, -0.085 * load - 0.035 * chest),
        head: turned(0.0, 0.0, 0.04 * chest),
        arms: [None; 2],
    }
}

fn arms(arms: [Option<Reach>; 2]) -> Controls {
    Controls { arms, ..Controls::default() }
}

/// One hand lies over the other, so far `ahead` of the shoulders.
fn clasped(ahead: f32) -> Reach {
    Reach {
        wrist: Vec3::new(0.07, -0.47, ahead),
        elbow: Vec3::new(0.8, 0.0, -0.7),
        fingers: Vec3::new(-0.65, -0.75, 0.1 * ahead.signum()),
        palm: -Vec3::Z,
        ..ON_THE_HIP
    }
}

pub fn folded(under: f32) -> Reach {
    Reach {
        wrist: Vec3::new(-0.03, -0.21 - 0.06 * under, 0.21 - 0.04 * under),
        elbow: Vec3::new(0.7, -1.0, 0.2),
        fingers: Vec3::new(-1.0, 0.1 * under, -0.35),
        palm: Vec3::new(0.3, -0.3, -1.0),
        ..ON_THE_HIP
    }
}
