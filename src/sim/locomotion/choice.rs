//! Changes of action. They are rare, so they are made for one walker at a time.

use super::forecast::Forecast;
use super::mixer::Cue;
use super::player::{Player, State};
use super::walker::Walker;
use crate::anim::{ActionSet, ClipKind, LIFT_OFF, Side};
use crate::math::{Place, Real, Whole};
use crate::sim::root::Root;

/// A slower goal, as a share of the slowest walk, is begun with a shuffle instead of a start.
const SLOWEST_START: f32 = 0.45;
/// The step of a start at which the walk begins to take over.
const START_ENDS: f32 = 1.6;
/// Later in a step than this, the swinging foot is too far on to be sent elsewhere.
const LAST_CHANCE: f32 = 0.55;
/// Metres that the last foot travels in a stop from a full walk.
const CLOSING_STRIDE: f32 = 0.6;
/// The weight under which nothing is left of a walk.
const FADED: f32 = 0.005;
/// The radians of turn that a metre to the side counts as, in choosing the first foot.
const SIDE_AS_TURN: f32 = 3.0;
/// Radians per second. A sharper turn is begun without a start.
const SHARPEST_START: f32 = 0.8;
/// Radians per second from which the inner foot goes first.
const LEADS: f32 = 0.1;

impl Player {
    pub fn state(&self) -> State {
        self.state.to_whole()
    }

    /// Whether it walks, and is asked for nothing else.
    #[inline]
    pub(super) fn is_content(&self, root: &Root) -> bool {
        self.state == State::Walk.number() && !root.is_halting()
    }

    /// Changes action as the root's goal asks. Only a stop has to wait, for a step that can reach it.
    pub(super) fn choose<'a>(
        &mut self,
        set: &ActionSet,
        root: &Root,
        detours: [Place; 2],
        walker: impl FnOnce() -> Walker<'a>,
    ) {
        let (step, forecast) =
            (self.step(), &self.forecast(root, &set.clips[self.idle.clip as usize].spots, [0.0; 2]));
        match (self.state(), root.is_halting()) {
            // With nothing left of the last walk, the clock is free to begin on either foot.
            (State::Stand, false) if self.mixer.walking_weight(set) < FADED => {
                let leftwards = root.goal_turn_rate + SIDE_AS_TURN * root.goal_velocity.x;
                let support = match leftwards {
                    LEADS.. => Side::Right,
                    _ if leftwards < -LEADS => Side::Left,
                    _ => step.support().other(),
                };
                self.phase = support as usize as f32;
                let is_brisk = self.blend(&walker()).speed_share > SLOWEST_START;
                let starts =
                    is_brisk && root.inertia == 0.0 && root.goal_turn_rate.magnitude() < SHARPEST_START;
                self.enter(if starts { State::Start } else { State::Walk }, set, 0.0);
            }
            (State::Stand | State::Stop | State::Settle | State::Shift, false) => {
                self.enter(State::Walk, set, 0.0)
            }
            (State::Start | State::Walk, true) if step.share < LAST_CHANCE && self.flights == [0.0; 2] => {
                if let [_, true] = self.footsteps.at_rest(forecast, detours) {
                    self.close_up(set, forecast, detours);
                } else if forecast.can_land_at_rest() {
                    self.stop(set, forecast, step.share);
                }
            }
            (State::Start, _) if self.transition_time().is_none_or(|time| time > START_ENDS) => {
                self.enter(State::Walk, set, 0.0);
            }
            (State::Stop, true) if step.share < LIFT_OFF && self.footsteps.just_landed() => {
                self.close_up(set, forecast, detours);
            }
            (State::Shift, true) if step.share < LIFT_OFF && self.footsteps.just_landed() => {
                self.state = State::Stand.number();
            }
            _ => {}
        }
    }

    /// Has someone who stands move one foot to `spot`, which is relative to that foot's in the stand. Returns whether
    /// it is free to.
    pub(super) fn shift(&mut self, set: &ActionSet, side: Side, spot: Place) -> bool {
        let is_free = self.state() == State::Stand
            && self.mixer.walking_weight(set) < FADED
            && self.step().share > 0.9 * LIFT_OFF;
        if is_free {
            (self.state, self.stopping_share, self.stance[side as usize]) =
                (State::Shift.number(), 0.0, spot);
            self.phase = side.other() as usize as f32 + self.step().share;
        }
        is_free
    }

    fn transition_time(&self) -> Option<f32> {
        (self.transition.weight > 0.0).then_some(self.transition.time)
    }

    /// Takes a step that brings the free foot to rest, unless it is there already.
    fn close_up(&mut self, set: &ActionSet, forecast: &Forecast, detours: [Place; 2]) {
        if forecast.step.share < LIFT_OFF && self.footsteps.at_rest(forecast, detours) == [true; 2] {
            self.state = State::Settle.number();
            if self.transition.time < 2.0 {
                self.transition = Cue::default();
            }
        } else {
            self.stop(set, forecast, 1.0 + forecast.step.share);
        }
    }

    /// Goes on with a stop from `time`, in steps, with as much of its stride as this step needs.
    fn stop(&mut self, set: &ActionSet, forecast: &Forecast, time: f32) {
        self.stopping_share = (self.footsteps.last_stride(forecast) / CLOSING_STRIDE).at_most(1.0);
        if self.state() != State::Stop || self.transition_time().is_some_and(|time| time >= 2.0) {
            self.enter(State::Stop, set, time);
        }
    }

    /// Plays the clip of a new state from `time`, taking the one that has the right foot down then.
    fn enter(&mut self, state: State, set: &ActionSet, time: f32) {
        let support = self.step().support();
        self.stance = Default::default();
        let first_support = if time < 1.0 { support } else { support.other() };
        let play = |kind| {
            let fitting = || set.clips_of(kind).filter(|(_, clip)| clip.support == first_support);
            let choice = (self.idle.time * 1000.0) as usize % fitting().count().max(1);
            fitting().nth(choice).map(|(clip, _)| Cue { clip: clip.number(), time, weight: 1.0, loops: 0.0 })
        };
        let transition = match state {
            State::Start => play(ClipKind::Start),
            State::Stop => play(ClipKind::Stop),
            _ => None,
        };
        (self.state, self.transition) = (state.number(), transition.unwrap_or_default());
    }
}
