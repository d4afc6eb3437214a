//! Daniel Holden's offline foot locking: constraints between the pelvis and the toes of every frame.
//!
//! Soft constraints keep each point's velocity, and each leg's reach, as recorded. Hard ones hold a foot that is
//! down still and on the floor. He relaxes them one at a time, which carries a correction only a frame or so
//! further in each sweep. But each joins only neighbouring frames, so all can be solved at once as banded
//! least squares, and it takes just a few rounds to follow the legs as they turn.

use std::f32::consts::FRAC_PI_2;

use crate::math::{Banded, Quat, Real, Vec2, Vec3};

/// Frames a second for which the factors are meant.
const RATE: f32 = 60.0;
/// Seconds over which a correction's own velocity changes, so that it starts and ends with no jerk.
const EASING: f32 = 0.05;
/// The share of that where a hold begins or ends. A foot that eased off its spot would creep along the floor.
const CORNER: f32 = 0.1;

// The weights of the soft constraints, against the one on a foot's velocity. By X, Y and Z.
/// The pelvis's velocity. It gives in height rather than along the ground.
const PELVIS_VELOCITY: [f32; 3] = [6.0, 1.0, 6.0];
/// Its place on its path. Left free, it would take back any change that was made to the root's travel.
const PELVIS_PLACE: [f32; 3] = [0.25, 0.05, 0.25];
/// A foot's place: under the pelvis, or the legs would splay to keep their reach, and above the floor.
const FOOT_PLACE: [f32; 3] = [0.2, 0.05, 0.2];
/// A leg's reach, in the air and on the ground.
const REACH: [f32; 2] = [0.5, 1.0];
/// That is divided by the sine of the knee's bend, down to this. A straighter knee turns more for each mm.
const STRAIGHT: f32 = 0.35;

// The weights of the hard ones, against the one on a foot's slide.
/// The sole's height. Held any harder, a foot would slap down.
const ON_FLOOR: f32 = 0.04;
/// A leg's greatest reach.
const TAUT: f32 = 0.05;

/// The share of its height above the floor that a swinging foot keeps at least.
const CLEARANCE: f32 = 0.7;
/// Metres that no point moves by in the last round.
const SETTLED: f32 = 5e-4;
/// After so many rounds, a limit that a leg is held to stays, or a few might come and go for ever.
const FREE_ROUNDS: usize = 8;
const MOST_ROUNDS: usize = 20;
/// The pelvis and two toes, in three axes.
const UNKNOWNS: usize = 9;

/// How firmly each kind of constraint holds, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    pub soft: f32,
    pub hard: f32,
}

impl Default for Factors {
    fn default() -> Self {
        Self { soft: 0.05, hard: 0.9 }
    }
}

/// One leg in one frame, as recorded. The foot keeps its rotation, so the ankle goes where the toe does.
#[derive(Clone, Copy, Debug)]
pub struct Recorded {
    /// From the hip to the ankle.
    pub reach: Vec3,
    /// The longest that this may become.
    pub longest: f32,
    /// The knee's, in radians.
    pub bend: f32,
    /// Of the sole above the floor.
    pub height: f32,
    pub down: bool,
    /// How far the point that the foot stands on has moved since the frame before.
    pub slip: Vec2,
    /// Whether it should not have.
    pub held: bool,
}

/// How far to move the pelvis and the feet in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Correction {
    pub pelvis: Vec3,
    pub feet: [Vec3; 2],
}

/// How a leg is held in a round, which follows from where the round before left it.
#[derive(Clone, Copy, Default)]
struct Grip {
    along: Vec3,
    /// As that round reckoned it, along its own direction. The true length would overstate the pull on the leg.
    length: f32,
    /// Whether it is held to its limits.
    taut: bool,
    on_floor: bool,
}

impl Grip {
    fn update(&mut self, leg: &Recorded, pelvis: Vec3, foot: Vec3, keep_limits: bool) {
        let reach = leg.reach + foot - pelvis;
        self.length = if self.along == Vec3::ZERO { reach.length() } else { reach.dot(self.along) };
        self.along = reach.normalized();
        self.taut =
            if self.taut { keep_limits || self.length > leg.longest } else { reach.length() > leg.longest };
        self.on_floor = (self.on_floor && keep_limits) || leg.height + foot.y < leg.least_height();
    }
}

/// One correction for each of `frames`, which are `dt` seconds apart.
pub fn solve(frames: &[[Recorded; 2]], dt: f32, factors: Factors) -> Vec<Correction> {
    let mut corrections = vec![Correction::default(); frames.len()];
    let mut grips = vec![[Grip::default(); 2]; frames.len()];
    for round in 0..MOST_ROUNDS {
        let mut problem = Problem::new(frames.len(), dt, factors);
        for (frame, legs) in frames.iter().enumerate() {
            problem.hold_pelvis(frame);
            for (side, leg) in legs.iter().enumerate() {
                let Correction { pelvis, feet } = corrections[frame];
                let grip = &mut grips[frame][side];
                grip.update(leg, pelvis, feet[side], round > FREE_ROUNDS);
                problem.hold_foot(frame, side, leg, grip.on_floor);
                problem.ease_foot(frame, side, frame > 0 && frames[frame - 1][side].held != leg.held);
                problem.hold_leg(frame, side, leg, grip);
            }
        }
        let solved = problem.equations.solve();
        let mut change = 0.0;
        for (old, new) in corrections.iter_mut().zip(solved.as_chunks::<3>().0.as_chunks::<3>().0) {
            let [pelvis, left, right] = new.map(Vec3::from_array);
            let moves = [pelvis - old.pelvis, left - old.feet[0], right - old.feet[1]];
            change = moves.map(Vec3::length).into_iter().fold(change, Real::at_least);
            *old = Correction { pelvis, feet: [left, right] };
        }
        if change < SETTLED {
            break;
        }
    }
    corrections
}

impl Recorded {
    fn least_height(&self) -> f32 {
        if self.down { 0.0 } else { CLEARANCE * self.height.at_least(0.0) }
    }
}

struct Problem {
    equations: Banded,
    dt: f32,
    soft: f32,
    hard: f32,
}

impl Problem {
    fn new(frames: usize, dt: f32, Factors { soft, hard }: Factors) -> Self {
        // A constraint that closes a share of its error against one that restores the rest has these odds.
        let odds = |factor: f32| factor / (1.0 - factor);
        Self {
            equations: Banded::new(frames * UNKNOWNS, 2 * UNKNOWNS),
            dt,
            soft: odds(soft),
            hard: odds(hard),
        }
    }

    /// Asks that an unknown have changed by `change` since the frame before.
    fn step(&mut self, at: usize, change: f32, weight: f32) {
        if let Some(before) = at.checked_sub(UNKNOWNS) {
            self.equations.ask(&[(at, 1.0), (before, -1.0)], change, weight / (RATE * self.dt));
        }
    }

    fn ease(&mut self, at: usize, share: f32) {
        if let Some(first) = at.checked_sub(2 * UNKNOWNS) {
            let weight = share * self.soft * EASING / (RATE * self.dt * self.dt);
            self.equations.ask(&[(at, 1.0), (at - UNKNOWNS, -2.0), (first, 1.0)], 0.0, weight);
        }
    }

    fn hold_pelvis(&mut self, frame: usize) {
        for axis in 0..3 {
            let at = frame * UNKNOWNS + axis;
            self.step(at, 0.0, PELVIS_VELOCITY[axis] * self.soft);
            self.ease(at, 1.0);
            self.equations.ask(&[(at, 1.0)], 0.0, PELVIS_PLACE[axis] * self.soft);
        }
    }

    fn hold_foot(&mut self, frame: usize, side: usize, leg: &Recorded, on_floor: bool) {
        let (pelvis, foot) = (frame * UNKNOWNS, frame * UNKNOWNS + 3 * (side + 1));
        for (axis, slip) in [(0, leg.slip.x), (2, leg.slip.z)] {
            let (change, weight) = if leg.held { (-slip, self.hard) } else { (0.0, self.soft) };
            self.step(foot + axis, change, weight);
            self.equations.ask(
                &[(foot + axis, 1.0), (pelvis + axis, -1.0)],
                0.0,
                FOOT_PLACE[axis] * self.soft,
            );
        }
        let (rise, weight) = match leg.down || on_floor {
            true => (leg.least_height() - leg.height, ON_FLOOR * self.hard),
            false => (0.0, FOOT_PLACE[1] * self.soft),
        };
        self.equations.ask(&[(foot + 1, 1.0)], rise, weight);
        self.step(foot + 1, 0.0, self.soft);
    }

    fn ease_foot(&mut self, frame: usize, side: usize, at_corner: bool) {
        let foot = frame * UNKNOWNS + 3 * (side + 1);
        for axis in 0..3 {
            self.ease(foot + axis, if at_corner && axis != 1 { CORNER } else { 1.0 });
        }
    }

    fn hold_leg(&mut self, frame: usize, side: usize, leg: &Recorded, grip: &Grip) {
        let (pelvis, foot) = (frame * UNKNOWNS, frame * UNKNOWNS + 3 * (side + 1));
        let mut ask = |way: Vec3, length: f32, weight: f32| {
            let shares = way.to_array();
            let terms = [0, 1, 2].map(|axis| [(foot + axis, shares[axis]), (pelvis + axis, -shares[axis])]);
            self.equations.ask(terms.as_flattened(), length - leg.reach.dot(way), weight);
        };
        let bent = leg.bend.at_most(FRAC_PI_2).sine_cosine().0.at_least(STRAIGHT);
        let as_recorded =
            (leg.reach.length().at_most(leg.longest), REACH[usize::from(leg.down)] * self.soft / bent);
        let mut tension = 0.0;
        for (length, weight) in [as_recorded, (leg.longest, f32::from(grip.taut) * TAUT * self.hard)] {
            ask(grip.along, length, weight);
            tension += weight * weight * (grip.length - length);
        }
        // A leg that is pulled gets longer as it swings. Rounds that left that out would swing it to and fro.
        let turn = Quat::between(-Vec3::Y, grip.along);
        for across in [Vec3::X, Vec3::Z] {
            ask(turn * across, 0.0, (tension.at_least(0.0) / leg.longest).sqrt());
        }
    }
}
