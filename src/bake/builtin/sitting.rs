//! Sitting down, sitting and standing up, posed on any rig over its own stand.

use std::f32::consts::TAU;

use super::curve::Curve;
use super::posture::turned;
use super::puppet::{Controls, Reach, held};
use super::waits::folded;
use crate::anim::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, Rig, Side};
use crate::bake::analyse::Pose;
use crate::bake::extract::cut::Cut;
use crate::bake::extract::sitting::{fitted, seated_hips};
use crate::bake::extract::standing::{GESTURE_CADENCE, STAND_CADENCE};
use crate::math::{Real, Vec3, ramp};

/// Radians that the pelvis rolls back on a seat, and that the back rounds over it.
const SLOUCH: (f32, f32) = (0.2, 0.27);
/// The share of a lean that is at the hips, and that which the head undoes.
const LEAN: (f32, f32) = (0.7, 0.6);

/// Its name, its kind, its length in seconds, and the sitter at a time.
type Authored = (&'static str, ClipKind, f32, fn(f32) -> Sitter);

const SITTING: [Authored; 6] = [
    ("sit down", ClipKind::SitDown, 1.75, sit_down),
    ("stand up", ClipKind::StandUp, 1.375, stand_up),
    ("hands on the thighs", ClipKind::Sit, 8.0, at_ease),
    ("leaning forward", ClipKind::Sit, 12.0, |time| {
        let forward = held(time, [0.2, 1.9], [9.9, 11.8]);
        Sitter { lean: 0.5 * forward, along: 0.55 + 0.55 * forward, inward: 0.6 * forward, ..at_ease(time) }
    }),
    ("hands in the lap", ClipKind::Sit, 8.0, |time| {
        let lap = held(time, [0.2, 1.4], [6.5, 7.8]);
        Sitter { along: 0.55 - 0.17 * lap, inward: 0.65 * lap, tilt: 0.04 * lap, ..at_ease(time) }
    }),
    ("arms folded, seated", ClipKind::Sit, 12.0, |time| {
        let back = held(time, [0.2, 1.6], [10.3, 11.8]);
        Sitter { lean: -0.1 * back, folded: back, tilt: -0.03 * back, ..at_ease(time) }
    }),
];

/// The controls of one who sits.
#[derive(Clone, Copy, Default)]
struct Sitter {
    /// How far the hips have gone from the stand to the seat, from 0 to 1.
    back: f32,
    down: f32,
    /// Radians that the trunk leans forward and to the right.
    lean: f32,
    tilt: f32,
    /// How far the hands have gone to the thighs, and from there to being folded.
    resting: f32,
    folded: f32,
    /// Where they rest: as shares of the way to the knees, and of that from there to each other.
    along: f32,
    inward: f32,
    /// From -1 to 1.
    breath: f32,
}

fn at_ease(time: f32) -> Sitter {
    let breath = (TAU * time / 4.0).sine_cosine().0;
    Sitter { back: 1.0, down: 1.0, resting: 1.0, along: 0.55, breath, ..Sitter::default() }
}

/// The trunk bows as the hips go back, to keep the weight over the feet, and comes up once the seat has it.
fn sit_down(time: f32) -> Sitter {
    Sitter {
        back: ramp(time, 0.1, 1.2),
        down: ramp(time, 0.2, 1.25),
        lean: Curve::through([(0.0, 0.0), (0.45, 0.42), (0.95, 0.72), (1.35, 0.33), (1.75, 0.0)]).at(time),
        resting: ramp(time, 0.15, 0.95),
        ..at_ease(0.0)
    }
}

/// The trunk swings over the feet before the hips leave the seat.
fn stand_up(time: f32) -> Sitter {
    Sitter {
        back: ramp(time, 1.15, 0.33),
        down: ramp(time, 1.3, 0.38),
        lean: Curve::through([(0.0, 0.0), (0.3, 0.45), (0.58, 0.75), (1.0, 0.33), (1.375, 0.0)]).at(time),
        resting: ramp(time, 1.3, 0.65),
        ..at_ease(0.0)
    }
}

impl Sitter {
    fn pose(&self, rig: &Rig, stand: &Clip) -> Pose {
        let (mut pose, leg, slouch) = (Pose::of(stand, 0), &rig.leg, ramp(self.down, 0.5, 1.0));
        let (standing, seat) = (pose.key.hips(leg), seated_hips(leg, stand));
        let hips = Vec3 { y: standing.y.mix(seat.y, self.down), ..standing.mix(seat, self.back) };
        let turn = turned(0.0, LEAN.0 * self.lean - SLOUCH.0 * slouch, 0.0);
        let bow = (1.0 - LEAN.0) * self.lean + SLOUCH.1 * slouch - 0.012 * self.breath;
        let trunk = Controls {
            shift: hips - pose.key.pelvis.position - turn * (standing - pose.key.pelvis.position),
            hips: turn,
            chest: turned(0.0, bow, self.tilt),
            head: turned(0.0, -LEAN.1 * self.lean - (SLOUCH.1 - SLOUCH.0) * slouch, -0.5 * self.tilt),
            arms: [None; 2],
        };
        trunk.apply(rig, &mut pose);
        let arms = Side::BOTH.map(|side| Some(self.arm(rig, &pose, side)));
        Controls { arms, ..Controls::default() }.apply(rig, &mut pose);
        pose
    }

    fn arm(&self, rig: &Rig, pose: &Pose, side: Side) -> Reach {
        let leg = rig.leg.points(side, pose.key.pelvis, &pose.key.legs[side as usize]);
        let mut point = leg.knee.position.mix(leg.hip.position, 1.0 - self.along.at_most(1.0))
            + leg.hip.rotation
                * Vec3::new(0.0, rig.leg.thigh * (1.0 - self.along).at_most(0.0), 0.26 * rig.leg.thigh);
        point.x *= 1.2 - self.inward;
        let (lean, crossed) = (turned(0.0, -self.lean, 0.0), folded(side as usize as f32));
        let to_fold = |own: Vec3, folded: Vec3| own.mix(folded, self.folded);
        Reach {
            wrist: to_fold(Reach::wrist_at(rig, pose, side, point), crossed.wrist),
            elbow: to_fold(Vec3::new(0.55, -0.3, -1.0), crossed.elbow),
            fingers: to_fold(lean * Vec3::new(-0.15 - self.inward, self.down - 1.2, 1.0), crossed.fingers),
            palm: to_fold(lean * Vec3::new(-0.3, -1.0, 0.0), crossed.palm),
            lift: self.resting,
            bend: self.resting,
        }
    }
}

/// Fits the sitting that a `set` has to the usual seat, and adds each kind that it lacks.
pub fn add_sitting(set: &mut ActionSet) {
    let stand = set.clips_of(ClipKind::Stand).next().expect("the bake requires a stand").1.clone();
    for clip in set.clips.iter_mut().filter(|clip| clip.kind.sits()) {
        *clip = fitted(&set.rig.leg, &stand, clip);
    }
    let clip = |(name, kind, seconds, sitter): Authored| {
        let cadence = if kind == ClipKind::Sit { 0.5 * STAND_CADENCE } else { GESTURE_CADENCE };
        let last = (seconds * cadence * KEYS_PER_STEP as f32) as usize;
        let pose_at = |key: usize| {
            let mut pose = sitter(seconds * key as f32 / last as f32).pose(&set.rig, &stand);
            pose.key.cadence = cadence;
            pose
        };
        let cut = Cut::standing((0..=last).map(pose_at).collect(), stand.spots);
        Clip { is_borrowed: true, ..cut.into_clip(name.into(), kind) }
    };
    let lacking = SITTING.into_iter().filter(|&(_, kind, ..)| set.clips_of(kind).next().is_none());
    let clips: Vec<Clip> = lacking.map(clip).collect();
    set.clips.extend(clips);
}
