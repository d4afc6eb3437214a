//! What a walker remembers between thoughts, and how a decision becomes a wish that legs can follow.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::attention::Attention;
use super::expression::{Expression, MEMORY};
use super::shoulders::Shoulders;
use super::sitter::Sitter;
use crate::brain::{Decision, Senses};
use crate::frame::Action;
use crate::math::{Real, Vec2, ramp};
use crate::sim::direction::Direction;
use crate::sim::root::Command;
use crate::sim::schedule::THOUGHT;
use crate::stage::{Draw, Member, Scenario, Stage};

/// One walker in this many is standing when a run begins.
const STANDING_AT_FIRST: u32 = 8;
/// `go` must pass these to change a walker's mind, so that a brain in two minds does not flicker.
const SET_OFF: f32 = 0.6;
const STAND: f32 = 0.4;
/// The least seconds between changes of mind.
const RESOLVE: f32 = 1.0;
/// The most that the swing of an arm wanders, as a share, and the seconds from one extreme to the next.
const SWINGS: (f32, f32) = (0.2, 1.9);
/// The most seconds for which it has walked, or stood, when a run begins.
const ALREADY: (f32, f32) = (8.0, 1.0);
/// Seconds from one whim to the next, and from one mood to the next.
const PERIODS: (f32, f32) = (4.0, 6.0);

pub struct Mind {
    pub expression: Expression,
    pub attention: Attention,
    pub shoulders: Shoulders,
    pub sitter: Sitter,
    /// A clip that its task has it play, and whether that is for the upper body.
    pub cue: Option<(usize, bool)>,
    /// As in its [`Direction`].
    pub dodge: Vec2,
    /// How much further than usual each arm is swinging, as a share.
    swings: [Noise; 2],
    whim: Noise,
    mood: Noise,
    quirk: f32,
    variety: f32,
    going: bool,
    /// Seconds since `going` changed.
    since: f32,
    action: Action,
    action_time: f32,
    age: f32,
    /// The last that its brain made.
    pub decision: Decision,
    random: Xoshiro256PlusPlus,
}

impl Mind {
    /// A mind somewhere in the middle of a walk or, if it may, a rest.
    pub fn new(stage: &Stage, member: &Member, may_rest: bool) -> Self {
        let mut random = Draw::Mind.stream(member.seed);
        let going = !may_rest || !(member.index + 1).is_multiple_of(STANDING_AT_FIRST);
        let since = THOUGHT + random.random::<f32>() * if going { ALREADY.0 } else { ALREADY.1 };
        let (whim, mood) = (Noise::new(&mut random), Noise::new(&mut random));
        let (quirk, action, decision) = (random.random(), Action::default(), Decision::default());
        let (expression, attention) = (Expression::default(), Attention::new(stage, member));
        let swings = [(); 2].map(|()| Noise::new(&mut random));
        Self {
            expression,
            attention,
            shoulders: Shoulders::default(),
            sitter: Sitter::default(),
            cue: None,
            dodge: Vec2::ZERO,
            swings,
            whim,
            mood,
            quirk,
            variety: member.variety,
            going,
            since,
            action,
            action_time: 0.0,
            age: 0.0,
            decision,
            random,
        }
    }

    /// Notes what the body is doing.
    pub fn feel(&mut self, action: Action) {
        // To a brain a run is a walk, which `own_speed` tells apart.
        let action = if action == Action::Run { Action::Walk } else { action };
        if action != self.action {
            (self.action, self.action_time) = (action, 0.0);
        }
    }

    /// The senses that need no eyes.
    pub fn of_itself(&self, member: &Member, pace: f32) -> Senses {
        Senses {
            action: f32::from(self.action as u8),
            action_time: self.action_time,
            walked: if self.going { self.since } else { 0.0 },
            stood: if self.going { 0.0 } else { self.since },
            age: self.age,
            gestured: self.expression.gestured,
            whim: self.whim.value(),
            mood: self.mood.value(),
            temperament: member.temperament,
            quirk: self.quirk,
            pace,
            ..Senses::default()
        }
    }

    /// As in its [`Direction`].
    #[inline]
    pub fn asked(&self) -> Option<(usize, bool)> {
        self.cue.or(self.expression.gesture.map(|clip| (clip, self.decision.on_the_move())))
    }

    /// What it asks of its body, beyond following the root.
    pub fn direction(&self, scenario: &Scenario) -> Direction {
        Direction {
            gesture: self.asked(),
            seat: self.sitter.seat.map(|seat| scenario.seating.all[seat].edge),
            gaze: self.attention.gaze,
            twist: self.shoulders.twist,
            tuck: self.shoulders.tuck,
            dodge: self.dodge,
            swings: self.swings.each_ref().map(|swing| swing.value() * SWINGS.0 * self.variety),
        }
    }

    /// Acts on a new decision, at a `pace`. None is a wish to stand.
    pub fn resolve(&mut self, scenario: &Scenario, member: &Member, pace: f32) -> Option<Command> {
        self.expression.follow(scenario, member, &self.decision);
        let go = self.decision.go();
        if self.since >= RESOLVE && if self.going { go < STAND } else { go > SET_OFF } {
            (self.going, self.since) = (!self.going, 0.0);
        }
        for timer in [&mut self.since, &mut self.action_time, &mut self.age] {
            *timer = (*timer + THOUGHT).at_most(MEMORY);
        }
        self.whim.advance(PERIODS.0, &mut self.random);
        self.mood.advance(PERIODS.1, &mut self.random);
        self.swings.iter_mut().for_each(|swing| swing.advance(SWINGS.1, &mut self.random));
        self.going.then(|| Command {
            velocity: Vec2::new(self.decision.sidestep(), self.decision.speed() * pace),
            turn_rate: self.decision.turn().to_radians(),
        })
    }
}

/// Eases from one random value between -1 and 1 to the next.
struct Noise {
    from: f32,
    to: f32,
    progress: f32,
}

impl Noise {
    fn new(random: &mut Xoshiro256PlusPlus) -> Self {
        let [from, to] = [(); 2].map(|()| Self::draw(random));
        Self { from, to, progress: random.random() }
    }

    fn value(&self) -> f32 {
        self.from.mix(self.to, ramp(self.progress, 0.0, 1.0))
    }

    /// `period` is the seconds between values.
    fn advance(&mut self, period: f32, random: &mut Xoshiro256PlusPlus) {
        self.progress += THOUGHT / period;
        if self.progress >= 1.0 {
            (self.from, self.to, self.progress) = (self.to, Self::draw(random), self.progress - 1.0);
        }
    }

    fn draw(random: &mut Xoshiro256PlusPlus) -> f32 {
        random.random::<f32>() * 2.0 - 1.0
    }
}
