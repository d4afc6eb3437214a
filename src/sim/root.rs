//! The root: the point on the ground that follows the command, and that the actions follow.

use std::f32::consts::LN_2;

use crate::frame::Intent;
use crate::math::{DT, Mask, Place, Real, Spring, Vec2, Vec3, enter, inlined, lanewise, ramp};

/// The fastest turn, in radians per second.
const TURN_RATE: f32 = 1.6;
/// The most sideways acceleration in a curve, in metres per second squared.
const CORNERING: f32 = 1.1;
/// Metres per second over which a walker becomes a runner, who corners harder and takes longer to change speed.
const RUNNING: (f32, f32) = (1.8, 4.0);
/// The shares by which a runner does so.
const RUNNERS_CORNERING: f32 = 2.0;
const RUNNERS_INERTIA: f32 = 0.8;
/// Metres per second. Beyond a walk, no command is more than this above the present speed.
const SURGE: f32 = 1.6;

/// The most that its inertia changes in a thought.
const ADAPTING: f32 = 0.06;
// Half-lives of the springs that bound the root's accelerations.
const SPEEDING_UP: f32 = 0.3;
const BRAKING: f32 = 0.29;
const TURNING: f32 = 0.16;
/// In the squared steepness: of the slope ahead, and of the slope in any direction.
const SLOPE_WEIGHTS: (f32, f32) = (0.8, 0.2);
/// What a metre takes longer by, as a share: for a steepness of 1, and for its square.
const SLOWING: (f32, f32) = (0.4, 4.0);
/// The metres and radians per second that are worth a step.
const LEAST_COMMAND: (f32, f32) = (0.02, 0.05);
/// The metres per second ahead over which the fastest side step halves.
const HALF_SIDESTEP: (f32, f32) = (0.3, 1.0);

lanewise! {
    /// What the brain and avoidance ask of a walker.
    #[derive(Default)]
    pub struct Command<R = f32> {
        /// In the walker's own space. Whatever is not straight ahead is a side or back step.
        pub velocity: Vec2<R>,
        /// Radians per second.
        pub turn_rate: R,
    }

    #[derive(Default)]
    pub struct Root<R = f32> {
        pub place: Place<R>,
        /// In its own space: z is ahead and x to the left.
        pub velocity: Spring<Vec2<R>>,
        pub turn_rate: Spring<R>,
        pub goal_velocity: Vec2<R>,
        pub goal_turn_rate: R,
        /// Of the ground, at its last command.
        pub slope: Vec2<R>,
        /// The share by which it takes longer than a walker to change its speed. It changes only a little at a time,
        /// which avoidance relies on.
        pub inertia: R,
        /// The height that tells its storey, as of its last thought.
        pub storey: R,
    }
}

impl Root {
    /// The fastest side or back step, in metres per second.
    pub const SIDESTEP_SPEED: f32 = 0.3;

    /// A root that is already walking straight ahead.
    pub fn new(place: Place, speed: f32) -> Self {
        let velocity = Vec2::new(0.0, speed);
        Self { place, velocity: Spring::at_rest(velocity), goal_velocity: velocity, ..Self::default() }
    }

    /// The same on a `storey`, for a walker that likes to go at this `pace`.
    pub fn paced((place, storey): (Place, f32), speed: f32, pace: f32) -> Self {
        Self { storey, inertia: inertia_at(pace), ..Self::new(place, speed) }
    }

    /// Comes to be a runner for a new `pace`, if it `has_room` to take longer over stopping, or ceases to be one.
    pub fn adapt(&mut self, pace: f32, has_room: bool) {
        let wanted = inertia_at(pace.at_least(self.velocity.value.z - 0.5));
        let most = if has_room || self.velocity.value.z < 0.5 { ADAPTING } else { 0.0 };
        self.inertia = wanted.within(self.inertia - ADAPTING, self.inertia + most);
    }

    /// Where it would come to rest if it were told to stop now.
    pub fn rest(&self) -> Place {
        Self { goal_velocity: Vec2::ZERO, goal_turn_rate: 0.0, ..*self }.predict(4.0)
    }

    #[inline]
    pub fn on_floor(&self) -> Vec3 {
        self.place.position.at_height(self.storey)
    }

    /// Takes the commands that a record keeps.
    pub fn obey(&mut self, intent: &Intent) {
        (self.goal_velocity, self.goal_turn_rate) = (intent.velocity, intent.turn_rate);
        (self.inertia, self.storey) = (intent.inertia, intent.storey);
    }

    pub fn world_velocity(&self) -> Vec2 {
        self.velocity.value.turned(self.place.yaw)
    }

    /// No root's [`Root::braking_time`] is longer.
    pub const LONGEST_BRAKING: f32 = BRAKING / LN_2 * (1.0 + RUNNERS_INERTIA);
}

impl<R: Real> Root<R> {
    /// The seconds of its steady speed that it still goes after it is told to stop.
    #[inline(always)]
    pub fn braking_time(&self) -> R {
        (self.inertia + 1.0) * (BRAKING / LN_2)
    }

    /// From here to there, in its own space, if no turn bent the way. A critically damped spring also carries on by
    /// a quarter of that time squared for each unit of acceleration.
    #[inline(always)]
    pub fn braking(&self) -> Vec2<R> {
        let time = self.braking_time();
        self.velocity.value * time + self.velocity.velocity * (time * time * 0.25)
    }

    /// As much of `speed` as legs manage in a `direction` of the root's own space.
    #[inline(always)]
    pub fn manageable(direction: Vec2<R>, speed: R) -> R {
        let aside = sidestep_at(speed * direction.z) / direction.x.magnitude().at_least(1e-3);
        speed.at_most(aside).at_most(R::from(Root::SIDESTEP_SPEED) / (-direction.z).at_least(1e-3))
    }

    /// Takes a new command, as far as legs can follow it on ground of this `slope`.
    #[inline(always)]
    pub fn steer(&mut self, command: Command<R>, top_speed: R, slope: Vec2<R>) {
        let (asked, now) = (command.velocity, self.velocity.value.z);
        let cornering =
            (ramp(asked.z.at_least(now), RUNNING.0, RUNNING.1) * RUNNERS_CORNERING + 1.0) * CORNERING;
        let top_speed = top_speed.at_most((now + SURGE).at_least(RUNNING.0));
        let turn_rate = command.turn_rate.within(-TURN_RATE, TURN_RATE);
        // The stride must shorten on a slope, and speed yields since cadence alone would snap the knees.
        let along = slope.dot(Vec2::from_yaw(self.place.yaw));
        let steepness = (along * along * SLOPE_WEIGHTS.0 + slope.dot(slope) * SLOPE_WEIGHTS.1).sqrt();
        let on_slope = asked.z.at_most(top_speed) / (steepness * (steepness * SLOWING.1 + SLOWING.0) + 1.0);
        let ahead = on_slope.within(-Root::SIDESTEP_SPEED, cornering / turn_rate.magnitude().at_least(1e-3));
        let aside = sidestep_at(ahead);
        let velocity = Vec2::new(asked.x.within(-aside, aside), ahead);
        let sharpest = cornering / self.velocity.value.length().at_least(1e-3);
        let is_worth_a_step =
            !(velocity.length().below(LEAST_COMMAND.0) & turn_rate.magnitude().below(LEAST_COMMAND.1));
        self.slope = slope;
        self.goal_velocity = is_worth_a_step.only(velocity);
        self.goal_turn_rate = is_worth_a_step.only(turn_rate.within(-sharpest, sharpest));
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.advance_by(DT);
    }

    #[inline(always)]
    pub fn advance_by(&mut self, seconds: f32) {
        let turn_rate = self.turn_rate.follow(self.goal_turn_rate, R::from(TURNING), seconds);
        let velocity = self.velocity.follow(self.goal_velocity, self.half_life(), seconds);
        self.place = self.place * Place { position: velocity * R::from(seconds), yaw: turn_rate * seconds };
        // A spring never quite arrives, but a root must come to a dead stop.
        let left = (velocity - self.goal_velocity).length() + self.velocity.velocity.length();
        self.velocity = left.below(1e-4).pick(Spring::at_rest(self.goal_velocity), self.velocity);
        let left = (turn_rate - self.goal_turn_rate).magnitude() + self.turn_rate.velocity.magnitude();
        self.turn_rate = left.below(1e-4).pick(Spring::at_rest(self.goal_turn_rate), self.turn_rate);
    }

    /// Where the root will be in `seconds` if its command stays as it is.
    #[inline(always)]
    pub fn predict(&self, seconds: R) -> Place<R> {
        let yaw = inlined!(|seconds: R| {
            self.place.yaw + self.turn_rate.travel(self.goal_turn_rate, R::from(TURNING), seconds)
        });
        let gone = inlined!(|seconds: R| self.velocity.travel(self.goal_velocity, self.half_life(), seconds));
        enter!(R, {
            // Two straight legs, the first short, since a braking root does most of its way in that one.
            let bend = (seconds * 0.5).at_most(0.5);
            let (first, late) = (gone(bend), ((bend + seconds) * 0.5).at_most(1.0));
            let way = first.turned(yaw(bend * 0.5)) + (gone(seconds) - first).turned(yaw(late));
            Place { position: self.place.position + way, yaw: yaw(seconds).wrapped() }
        })
    }

    /// Whether it has been told to stop.
    #[inline(always)]
    pub fn is_halting(&self) -> R::Mask {
        self.goal_velocity.is_zero() & self.goal_turn_rate.equals(0.0)
    }

    #[inline(always)]
    fn half_life(&self) -> R {
        let (goal, now) = (self.goal_velocity, self.velocity.value);
        goal.dot(goal).below(now.dot(now)).either(BRAKING, SPEEDING_UP) * (self.inertia + 1.0)
    }
}

fn inertia_at(pace: f32) -> f32 {
    ramp(pace, RUNNING.0, RUNNING.1) * RUNNERS_INERTIA
}

/// The fastest side step of a root that also goes `ahead` at some speed.
#[inline(always)]
fn sidestep_at<R: Real>(ahead: R) -> R {
    (ramp(ahead, HALF_SIDESTEP.0, HALF_SIDESTEP.1) * -0.5 + 1.0) * Root::SIDESTEP_SPEED
}
