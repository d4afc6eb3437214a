//! The actions that follow the root: which clips play, how fast, and where the feet step.
//!
//! One clock, counted in steps, drives every clip, so any action can fade into any other at any moment and
//! be in step with it.

mod blend;
mod footsteps;
mod gesture;
mod mixer;

use blend::WalkBlend;
use footsteps::{Footsteps, Plan};
use gesture::Gesture;
use mixer::Mixer;

use super::{Action, Layer, Lean, Member, Motion, Root};
use crate::bake::{ActionSet, ClipKind, LIFT_OFF};
use crate::math::{DT, Real, Spring, Vec2, Vec3};
use crate::rig::Side;
use crate::world::Terrain;

/// A slower goal, as a share of the slowest walk, is begun with a shuffle instead of a start.
const SLOWEST_START: f32 = 0.45;
/// The step of a start at which the walk begins to take over.
const START_ENDS: f32 = 1.6;
/// Later in a step than this, the swinging foot is too far on to be sent elsewhere.
const LAST_CHANCE: f32 = 0.55;
/// Metres that the last foot travels in a stop from a full walk.
const CLOSING_STRIDE: f32 = 0.6;
/// Radians per second from which a walk counts as a turn.
const TURNING: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Stand,
    Start,
    Walk,
    /// The feet are on their way to where the root will rest.
    Stop,
    /// Both feet are there.
    Settle,
}

/// What a gait follows in one tick.
#[derive(Clone, Copy)]
struct Walker<'a> {
    set: &'a ActionSet,
    terrain: &'a Terrain,
    root: &'a Root,
    slope: Vec2,
    scale: f32,
}

impl<'a> Walker<'a> {
    fn new(set: &'a ActionSet, member: &Member, root: &'a Root, terrain: &'a Terrain) -> Self {
        Self { set, terrain, root, slope: terrain.slope(root.place.position), scale: member.scale }
    }
}

/// One walker's actions.
#[derive(Clone, Debug)]
pub struct Gait {
    state: State,
    motion: Motion,
    /// The start or stop that is playing, if the set has one.
    transition: Option<Layer>,
    /// The speed that suits a stop's present step, which is more than the root has left.
    stopping_speed: f32,
    idle: Layer,
    gesture: Gesture,
    mixer: Mixer,
    footsteps: Footsteps,
    /// What the playback rate is multiplied by to keep up with the root.
    hurry: Spring,
    /// Forward, side and look.
    lean: Spring<Vec3>,
}

impl Gait {
    /// A walker that stands or walks as its root does. `offset`, from 0 to 1, sets it apart from others.
    pub fn new(set: &ActionSet, member: &Member, root: &Root, terrain: &Terrain, offset: f32) -> Self {
        let walker = Walker::new(set, member, root, terrain);
        let stands = set.clips_of(ClipKind::Stand);
        let (clip, stand) = stands.cycle().nth(member.index as usize % 8).expect("the bake requires a stand");
        let idle = Layer { clip, time: offset * stand.steps(), weight: 1.0 };
        let walking = !root.is_halting() || root.velocity.value != Vec2::ZERO || root.turn_rate.value != 0.0;
        let mut gait = Self {
            state: if walking { State::Walk } else { State::Stand },
            motion: Motion {
                phase: if walking { (2.0 * offset).at_most(1.999) } else { 0.0 },
                ..Motion::default()
            },
            transition: None,
            stopping_speed: 0.0,
            idle,
            gesture: Gesture::new(member.scale, offset),
            mixer: Mixer::default(),
            footsteps: Footsteps::default(),
            hurry: Spring::at_rest(1.0),
            lean: Spring::default(),
        };
        let blend = gait.blend(walker);
        gait.mix(set, &blend);
        gait.mixer.jump_to_goals();
        gait.motion.layers = gait.mixer.layers();
        gait.footsteps = Footsteps::under(&gait.plan(walker, &blend));
        gait
    }

    /// As of the last tick.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Names the gesture or idle to play whenever it stands.
    pub fn ask_for(&mut self, clip: Option<usize>) {
        self.gesture.wanted = clip;
    }

    /// Follows the root through one tick.
    pub fn advance(&mut self, set: &ActionSet, member: &Member, root: &Root, terrain: &Terrain) -> Motion {
        let walker = Walker::new(set, member, root, terrain);
        let mut blend = self.blend(walker);
        blend.rate *= self.hurry.follow(self.footsteps.hurry(&self.plan(walker, &blend)), 0.08, DT);
        self.choose(&self.plan(walker, &blend), &blend);
        self.mix(set, &blend);
        self.keep_time(set, member, blend.rate_at(self.motion.step_share()));
        self.lean(root, walker.slope, &blend);
        self.motion.layers = self.mixer.layers();
        let plan = self.plan(walker, &blend);
        (self.motion.footings, self.motion.landing_room) = self.footsteps.advance(&plan);
        self.motion.root = root.place;
        self.motion.action = match self.state {
            State::Stand => Action::Stand,
            State::Start => Action::Start,
            State::Walk if root.turn_rate.value.magnitude() > TURNING => Action::Turn,
            State::Walk => Action::Walk,
            State::Stop | State::Settle => Action::Stop,
        };
        self.motion
    }

    fn blend(&self, Walker { set, root, slope, scale, .. }: Walker) -> WalkBlend {
        let (now, goal) = (root.velocity.value.z, root.goal_velocity.z);
        let speed = match self.state {
            State::Stand | State::Start => goal,
            // The stride that is under way is the one for the speed to come.
            State::Walk => now + 0.25 * root.velocity.velocity.z,
            State::Stop | State::Settle => self.stopping_speed.at_most(set.natural_speed()),
        };
        WalkBlend::new(set, scale, speed, root.turn_rate.value, slope.length())
    }

    fn plan<'a>(&self, walker: Walker<'a>, blend: &WalkBlend) -> Plan<'a> {
        let Walker { set, terrain, root, slope, scale } = walker;
        let stance = set.clips[self.idle.clip].spots;
        let stopping = self.state != State::Start && self.state != State::Walk;
        Plan { set, terrain, root, slope, scale, rate: blend.rate, stance, stopping, motion: self.motion }
    }

    /// Changes action as the root's goal asks. Only a stop has to wait, for a step that can reach it.
    fn choose(&mut self, plan: &Plan, blend: &WalkBlend) {
        let (set, root, share) = (plan.set, plan.root, self.motion.step_share());
        match (self.state, root.is_halting()) {
            // With nothing left of the last walk, the clock is free to begin on either foot.
            (State::Stand, false) if self.mixer.walking_weight(set) < 0.005 => {
                let leftwards = root.goal_turn_rate + 3.0 * root.goal_velocity.x;
                let support = match leftwards {
                    0.1.. => Side::Right,
                    ..-0.1 => Side::Left,
                    _ => self.motion.support().other(),
                };
                self.motion.phase = support as usize as f32;
                if blend.speed_share > SLOWEST_START && root.goal_turn_rate.magnitude() < 0.8 {
                    self.enter(State::Start, set, 0.0);
                } else {
                    self.enter(State::Walk, set, 0.0);
                }
            }
            (State::Stand | State::Stop | State::Settle, false) => self.enter(State::Walk, set, 0.0),
            (State::Start | State::Walk, true) if share < LAST_CHANCE => {
                if self.footsteps.rests(plan, self.motion.support()) {
                    self.close_up(plan);
                } else if plan.can_land_at_rest() {
                    self.stop(plan, share);
                }
            }
            (State::Start, _) if self.transition.is_none_or(|start| start.time > START_ENDS) => {
                self.enter(State::Walk, set, 0.0);
            }
            (State::Stop, true) if share < LIFT_OFF && self.footsteps.just_landed() => self.close_up(plan),
            _ => {}
        }
    }

    /// Takes a step that brings the free foot to rest, unless it is there already.
    fn close_up(&mut self, plan: &Plan) {
        let share = self.motion.step_share();
        if share < LIFT_OFF && Side::BOTH.iter().all(|&side| self.footsteps.rests(plan, side)) {
            self.state = State::Settle;
            self.transition = self.transition.filter(|stop| stop.time >= 2.0);
        } else {
            self.stop(plan, 1.0 + share);
        }
    }

    /// Goes on with a stop from `time`, in steps, with as much of its stride as this step needs.
    fn stop(&mut self, plan: &Plan, time: f32) {
        self.stopping_speed = self.footsteps.last_stride(plan) / CLOSING_STRIDE * plan.set.natural_speed();
        if self.state != State::Stop || self.transition.is_some_and(|stop| stop.time >= 2.0) {
            self.enter(State::Stop, plan.set, time);
        }
    }

    /// Plays the clip of a new state from `time`, taking the one that has the right foot down then.
    fn enter(&mut self, state: State, set: &ActionSet, time: f32) {
        let first_support = if time < 1.0 { self.motion.support() } else { self.motion.support().other() };
        let play = |kind| {
            let fitting = || set.clips_of(kind).filter(|(_, clip)| clip.support == first_support);
            let choice = (self.idle.time * 1000.0) as usize % fitting().count().max(1);
            fitting().nth(choice).map(|(clip, _)| Layer { clip, time, weight: 1.0 })
        };
        self.transition = match state {
            State::Start => play(ClipKind::Start),
            State::Stop => play(ClipKind::Stop),
            _ => None,
        };
        self.state = state;
    }

    /// Sets the weight that each clip is heading for.
    fn mix(&mut self, set: &ActionSet, blend: &WalkBlend) {
        self.mixer.release_all();
        let stride = match (self.state, self.transition) {
            (State::Stand, _) | (State::Settle, None) => 0.0,
            _ => blend.stride,
        };
        let gesture = self.gesture.advance(set, self.state == State::Stand);
        let stride = stride * (1.0 - gesture.weight);
        self.mixer.want(set, Layer { weight: 1.0 - stride - gesture.weight, ..self.idle });
        self.mixer.want(set, gesture);
        match self.transition {
            Some(transition) => self.mixer.want(set, Layer { weight: stride, ..transition }),
            None => (blend.loops.iter()).for_each(|&(clip, weight)| {
                self.mixer.want(set, Layer { clip, time: 0.0, weight: weight * stride })
            }),
        }
        self.mixer.fade();
    }

    /// Advances the step clock, and every clip with it.
    fn keep_time(&mut self, set: &ActionSet, member: &Member, rate: f32) {
        let mut steps = self.mixer.cadence(set) * rate * DT;
        if matches!(self.state, State::Stand | State::Settle) {
            // The clock waits just short of the next lift-off.
            let room = (LIFT_OFF - 0.001 - self.motion.step_share()).at_least(0.0);
            if steps >= room {
                (steps, self.state, self.transition) = (room, State::Stand, None);
            }
        }
        self.motion.phase += steps;
        if self.motion.phase >= 2.0 {
            self.motion.phase -= 2.0;
        }
        if let Some(transition) = &mut self.transition {
            transition.time += steps;
        }
        let stand = &set.clips[self.idle.clip];
        self.idle.time += stand.cadence * DT / member.scale.sqrt();
        if self.idle.time >= stand.steps() {
            self.idle.time -= stand.steps();
        }
        self.mixer.keep_time(set, self.motion.phase, steps, self.idle.time, self.gesture.tick);
    }

    fn lean(&mut self, root: &Root, slope: Vec2, blend: &WalkBlend) {
        let (speed, turn_rate) = (root.velocity.value.z, root.turn_rate.value);
        // People lean into a climb, and only a little back from a descent.
        let uphill = slope.dot(Vec2::from_yaw(root.place.yaw)) * (speed / 0.5).within(0.0, 1.0);
        let forward = 0.35 * uphill + 0.2 * uphill.magnitude() + 0.02 * root.velocity.velocity.z;
        // The bank that balances the curve, less what a recorded turn has in it already.
        let side = -0.8 * speed * turn_rate / 9.81 * (1.0 - blend.turn_weight());
        let look = 0.35 * root.goal_turn_rate * (1.0 - blend.turn_weight());
        let Vec3 { x: forward, y: side, z: look } = self.lean.follow(Vec3::new(forward, side, look), 0.2, DT);
        if self.lean.value.length() + self.lean.velocity.length() < 1e-6 {
            self.lean = Spring::default();
        }
        self.motion.lean = Lean { forward, side, look };
    }
}
