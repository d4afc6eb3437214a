//! The root: the point on the ground that follows the command, and that the actions follow.

use std::f32::consts::LN_2;

use crate::math::{DT, Place, Real, Spring, Vec2, ramp};

/// The fastest turn, in radians per second.
const TURN_RATE: f32 = 1.6;
/// The most sideways acceleration in a curve, in metres per second squared.
const CORNERING: f32 = 1.1;

// Half-lives of the springs that bound the root's accelerations.
const SPEEDING_UP: f32 = 0.3;
const BRAKING: f32 = 0.29;
const TURNING: f32 = 0.16;

/// What the brain and avoidance ask of a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// In the world. Whatever is not along `facing` is a side or back step.
    pub velocity: Vec2,
    /// The yaw to have in [`Command::HORIZON`] seconds.
    pub facing: f32,
}

impl Command {
    pub const HORIZON: f32 = 0.5;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Root {
    pub place: Place,
    /// In its own space: z is ahead and x to the left.
    pub velocity: Spring<Vec2>,
    pub turn_rate: Spring,
    pub goal_velocity: Vec2,
    pub goal_turn_rate: f32,
}

impl Root {
    /// The fastest side or back step, in metres per second.
    pub const SIDESTEP_SPEED: f32 = 0.3;

    /// A root that is already walking straight ahead.
    pub fn new(place: Place, speed: f32) -> Self {
        let velocity = Vec2::new(0.0, speed);
        Self { place, velocity: Spring::at_rest(velocity), goal_velocity: velocity, ..Self::default() }
    }

    pub fn world_velocity(&self) -> Vec2 {
        self.velocity.value.turned(self.place.yaw)
    }

    /// How far a root goes after it is told to stop from a steady `speed`.
    pub fn braking_distance(speed: f32) -> f32 {
        speed * BRAKING / LN_2
    }

    /// As much of `speed` as legs manage in a `direction` of the root's own space.
    pub fn manageable(direction: Vec2, speed: f32) -> f32 {
        let aside = sidestep_at(speed * direction.z) / direction.x.magnitude().at_least(1e-3);
        speed.at_most(aside).at_most(Self::SIDESTEP_SPEED / (-direction.z).at_least(1e-3))
    }

    /// Takes a new command, as far as legs can follow it on ground of this `slope`.
    pub fn steer(&mut self, command: Command, top_speed: f32, slope: Vec2) {
        let asked = command.velocity.turned(-command.facing);
        let turn_rate =
            ((command.facing - self.place.yaw).wrapped() / Command::HORIZON).within(-TURN_RATE, TURN_RATE);
        // The stride must shorten on a slope, and speed yields since cadence alone would snap the knees.
        let along = slope.dot(Vec2::from_yaw(self.place.yaw));
        let steepness = (0.8 * along * along + 0.2 * slope.dot(slope)).sqrt();
        let on_slope = 1.0 / (1.0 + 0.4 * steepness + 4.0 * steepness * steepness);
        let in_curve = CORNERING / turn_rate.magnitude().at_least(1e-3);
        let ahead = (asked.z.at_most(top_speed) * on_slope).within(-Self::SIDESTEP_SPEED, in_curve);
        let aside = sidestep_at(ahead);
        let sharpest = CORNERING / self.velocity.value.length().at_least(1e-3);
        self.goal_velocity = Vec2::new(asked.x.within(-aside, aside), ahead);
        self.goal_turn_rate = turn_rate.within(-sharpest, sharpest);
        // Too little to take a step for.
        if self.goal_velocity.length() < 0.02 && turn_rate.magnitude() < 0.05 {
            (self.goal_velocity, self.goal_turn_rate) = (Vec2::ZERO, 0.0);
        }
    }

    pub fn advance(&mut self) {
        let turn_rate = self.turn_rate.follow(self.goal_turn_rate, TURNING, DT);
        let velocity = self.velocity.follow(self.goal_velocity, self.half_life(), DT);
        self.place = self.place * Place { position: velocity * DT, yaw: turn_rate * DT };
        // A spring never quite arrives, and its tail would end in slow subnormal numbers.
        if (velocity - self.goal_velocity).length() + self.velocity.velocity.length() < 1e-4 {
            self.velocity = Spring::at_rest(self.goal_velocity);
        }
        if (turn_rate - self.goal_turn_rate).magnitude() + self.turn_rate.velocity.magnitude() < 1e-4 {
            self.turn_rate = Spring::at_rest(self.goal_turn_rate);
        }
    }

    /// Where the root will be in `seconds` if its command stays as it is.
    pub fn predict(&self, seconds: f32) -> Place {
        let turned = |seconds| self.turn_rate.travel(self.goal_turn_rate, TURNING, seconds);
        let gone = |seconds| self.velocity.travel(self.goal_velocity, self.half_life(), seconds);
        // Two straight legs, the first short, since a braking root does most of its way in that one.
        let bend = (0.5 * seconds).at_most(0.5);
        let late = (0.5 * (bend + seconds)).at_most(1.0);
        let position =
            gone(bend).turned(turned(0.5 * bend)) + (gone(seconds) - gone(bend)).turned(turned(late));
        self.place * Place { position, yaw: turned(seconds) }
    }

    /// Whether it has been told to stop.
    pub fn is_halting(&self) -> bool {
        self.goal_velocity == Vec2::ZERO && self.goal_turn_rate == 0.0
    }

    fn half_life(&self) -> f32 {
        self.goal_velocity.length().if_below(self.velocity.value.length(), BRAKING, SPEEDING_UP)
    }
}

/// The fastest side step of a root that also goes `ahead` at some speed.
fn sidestep_at(ahead: f32) -> f32 {
    Root::SIDESTEP_SPEED * (1.0 - 0.5 * ramp(ahead, 0.3, 1.0))
}
