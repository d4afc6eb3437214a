//! The figures of ordinary adult walking that the gait is authored from.
//!
//! Lengths are in metres, angles in degrees, and moments in steps since a foot touched down: the other
//! foot lands at 1, and this one again at 2.

use crate::math::Real;

/// A figure for a step on the spot, and for a slow, a normal and a brisk one.
#[derive(Clone, Copy)]
pub struct ByPace([f32; 4]);

impl ByPace {
    /// The figure for a step of any length up to a brisk one's.
    pub fn at(self, length: f32) -> f32 {
        let lengths = [0.0, SLOW, NORMAL, BRISK];
        let row = lengths[1..3].partition_point(|&shorter| shorter < length);
        self.0[row].mix(self.0[row + 1], (length - lengths[row]) / (lengths[row + 1] - lengths[row]))
    }

    pub fn radians(self, length: f32) -> f32 {
        self.at(length).to_radians()
    }
}

// Step lengths, which with their cadences make 0.8, 1.25 and 1.65 m/s.
pub const SLOW: f32 = 0.54;
pub const NORMAL: f32 = 0.68;
pub const BRISK: f32 = 0.78;

/// Steps per minute.
pub const CADENCE: ByPace = ByPace([100.0, 89.0, 110.3, 127.0]);

// Standing.
/// From the midline to either ankle.
pub const STAND_WIDTH: f32 = 0.1;
/// The pelvis ahead of the ankles.
pub const STAND_AHEAD: f32 = 0.025;
pub const STAND_KNEE: f32 = 6.0;
pub const TOE_OUT: f32 = 7.0;

// The foot on the ground.
/// From the midline to either ankle.
pub const WALK_WIDTH: f32 = 0.06;
/// The toes are up by this at heel strike.
pub const STRIKE_PITCH: ByPace = ByPace([3.0, 16.0, 20.0, 23.0]);
pub const FOOT_FLAT: f32 = 0.21;
/// When the foot behind leaves the ground, which makes a stance 62% of the cycle.
pub const TOE_OFF: f32 = 0.24;
/// The heel is up by this as the foot leaves.
pub const PUSH_PITCH: ByPace = ByPace([16.0, 50.0, 60.0, 68.0]);

/// The supporting knee: all but straight at the strike, giving under the load, then straight again.
pub const STANCE_KNEE: [(f32, ByPace); 7] = [
    (0.0, ByPace([STAND_KNEE, 5.5, 6.0, 7.0])),
    (0.1, ByPace([7.0, 9.0, 12.0, 15.0])),
    (TOE_OFF, ByPace([8.0, 12.0, 16.0, 19.0])),
    (0.45, ByPace([7.5, 10.0, 12.0, 14.0])),
    (0.64, ByPace([7.0, 7.0, 7.5, 8.0])),
    (0.8, ByPace([6.5, 6.5, 7.0, 7.5])),
    (0.92, ByPace([7.0, 8.5, 9.5, 11.0])),
];
/// The least bend of the knee behind, at the first two of those moments. Its heel rises to allow it.
pub const TRAILING_KNEE: [ByPace; 2] = [ByPace([11.0; 4]), ByPace([17.0, 17.0, 16.0, 14.0])];

// The foot in the air. Moments are shares of the swing.
/// The lowest point of the sole above the ground.
pub const CLEARANCE: [(f32, ByPace); 3] = [
    (0.25, ByPace([0.02, 0.021, 0.022, 0.023])),
    (0.43, ByPace([0.022, 0.02, 0.02, 0.02])),
    (0.86, ByPace([0.012, 0.0125, 0.016, 0.018])),
];
/// How much of the push-off's pitch is left, the rest being the strike's.
pub const SWING_PITCH: [(f32, f32); 2] = [(0.43, 0.5), (0.86, 0.05)];
/// Late in the swing the foot is ahead of an evenly eased one, so that the knee is straight in good time.
pub const SWING_LEAD: (f32, ByPace) = (0.75, ByPace([0.0, 0.055, 0.05, 0.035]));
/// The ankle bows outwards to pass the other.
pub const SWING_BOW: f32 = 0.014;
/// The knee arrives bending more slowly than it goes on, by this per second, so the heel is still coming down.
pub const LANDING_JOLT: ByPace = ByPace([110.0, 140.0, 210.0, 240.0]);

// The pelvis.
/// How much of a step still lies ahead of the pelvis at heel strike: more for the short steps
/// that start and stop a walk.
pub const REACH: ByPace = ByPace([0.9, 0.535, 0.51, 0.49]);
/// It runs ahead of an even pace after each strike, and falls behind it before the next.
pub const SURGE: ByPace = ByPace([0.0, 0.011, 0.01, 0.009]);
/// The share of the way to the supporting foot that it sways.
pub const SWAY: ByPace = ByPace([0.45, 0.45, 0.36, 0.3]);
/// The side of the leading leg comes forward.
pub const PELVIS_TURN: ByPace = ByPace([0.0, 3.5, 4.5, 7.0]);
/// The side of the leg that has just left drops.
pub const PELVIS_LIST: ByPace = ByPace([1.0, 2.8, 3.6, 4.4]);
/// It tips forward and back with every step.
pub const PELVIS_TILT: ByPace = ByPace([0.0, 0.6, 0.8, 1.0]);

// The upper body.
/// The trunk's forward lean.
pub const LEAN: ByPace = ByPace([0.0, 1.5, 2.5, 4.0]);
/// More lean for each m/s² of acceleration.
pub const LEAN_INTO_ACCELERATION: f32 = 4.0;
/// The shoulders turn against the pelvis.
pub const CHEST_TURN: ByPace = ByPace([0.0, 3.0, 4.0, 5.0]);
/// The upper arm, either way from the middle of its swing.
pub const ARM_SWING: ByPace = ByPace([0.0, 9.0, 14.0, 19.0]);
/// The middle of that swing is behind where the arm hangs.
pub const ARM_BACK: ByPace = ByPace([0.0, 2.0, 4.0, 5.0]);
/// The elbow's mean bend, beyond that of a hanging arm.
pub const ELBOW_BEND: ByPace = ByPace([0.0, 4.0, 8.0, 15.0]);
/// The elbow's swing, as a share of the upper arm's.
pub const ELBOW_SWING: f32 = 0.75;
/// Seconds by which the forearm trails the upper arm, and the hand the forearm.
pub const ARM_LAG: f32 = 0.06;

/// A run at one speed.
#[derive(Clone, Copy)]
pub struct RunFigures {
    /// Metres per second, steps per minute, and the seconds that a foot is down.
    pub speed: f32,
    pub cadence: f32,
    pub contact: f32,
    /// How far ahead of the pelvis a foot lands.
    pub reach: f32,
    /// In the stance.
    pub deepest_knee: f32,
    pub push_pitch: f32,
    /// In the swing: the most bend of the knee, and the farthest forward that the thigh comes.
    pub kick: f32,
    pub drive: f32,
    pub lean: f32,
    pub arm_swing: f32,
    pub elbow: f32,
}

/// Cadence and contact are near those of Fukuchi and others, 2017.
#[rustfmt::skip]
pub const RUNS: [(&str, RunFigures); 3] = [
    ("jog", RunFigures { speed: 2.3, cadence: 159.0, contact: 0.28, reach: 0.21, deepest_knee: 45.0, push_pitch: 52.0,
        kick: 78.0, drive: 35.0, lean: 6.0, arm_swing: 20.0, elbow: 72.0 }),
    ("run", RunFigures { speed: 3.5, cadence: 171.0, contact: 0.22, reach: 0.25, deepest_knee: 49.0, push_pitch: 60.0,
        kick: 98.0, drive: 46.0, lean: 8.0, arm_swing: 29.0, elbow: 76.0 }),
    ("sprint", RunFigures { speed: 5.5, cadence: 195.0, contact: 0.162, reach: 0.29, deepest_knee: 50.0, push_pitch: 66.0,
        kick: 118.0, drive: 62.0, lean: 11.0, arm_swing: 42.0, elbow: 76.0 }),
];
