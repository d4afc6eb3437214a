//! The part of a gait that moves on in every tick: its clock, its layers, its lean and its feet.

use super::blend::WalkBlend;
use super::catalogue::ClipFacts;
use super::footsteps::Footsteps;
use super::forecast::Forecast;
use super::landing::Plan;
use super::mixer::{Cue, Mixer, Playing};
use super::walker::Walker;
use crate::anim::{ActionSet, ClipKind, LAYERS, LIFT_OFF};
use crate::frame::{Action, Lean, Motion, Step};
use crate::math::{DT, Lanes, Mask, Real, Spring, Vec3, Whole, lanewise, whole};
use crate::stage::Member;

/// Radians per second from which a walk counts as a turn.
const TURNING: f32 = 0.3;
/// Half-lives in seconds: of the playback rate as it keeps up with the root, and of the lean.
const HURRYING: f32 = 0.08;
const LEANING: f32 = 0.2;
/// Seconds ahead for whose speed the stride is chosen.
const ANTICIPATION: f32 = 0.25;
/// Radians of forward lean: for a rise of 1, for a slope of 1 either way, and for each m/s² of acceleration.
const BOW: (f32, f32, f32) = (0.35, 0.2, 0.02);
/// The share of the bank that would balance a curve.
const BANK: f32 = 0.8;
/// Metres per second squared.
const GRAVITY: f32 = 9.81;
/// Seconds of a turn by which the head leads it.
const LOOK_AHEAD: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Stand,
    Start,
    Walk,
    /// The feet are on their way to where the root will rest.
    Stop,
    /// Both feet are there.
    Settle,
}

impl State {
    const ALL: [Self; 5] = [Self::Stand, Self::Start, Self::Walk, Self::Stop, Self::Settle];
}

whole!(State);

lanewise! {
    #[derive(Default)]
    pub struct Player<R = f32> {
        /// An index into the stage's action sets.
        pub set: R,
        pub scale: R,
        /// The number of a [`State`].
        pub state: R,
        /// As in [`Motion`].
        pub phase: R,
        /// Steps per second, over whole steps, as of the last tick.
        pub cadence: R,
        /// The start or stop that is playing. It has no weight if there is none.
        pub transition: Cue<R>,
        /// The speed that suits a stop's present step, as a share of the set's natural one. It is more than the
        /// root has left.
        pub stopping_share: R,
        pub idle: Cue<R>,
        /// What takes the place of the idle, and how many seconds of it go by in a tick.
        pub gesture: Cue<R>,
        gesture_tick: R,
        pub mixer: Mixer<R>,
        pub footsteps: Footsteps<R>,
        /// What the playback rate is multiplied by to keep up with the root.
        hurry: Spring<R>,
        /// Forward, side and look.
        lean: Spring<Vec3<R>>,
    }

    /// What the parts of a tick hand on to each other.
    pub struct Mix<R = f32> {
        blend: WalkBlend<R>,
        playing: Playing<R>,
        stand: ClipFacts<R>,
    }
}

impl Player {
    pub(super) fn new(
        set: &ActionSet,
        member: &Member,
        walker: &Walker,
        offset: f32,
        gesture_tick: f32,
    ) -> Self {
        let (root, stands) = (&walker.root, set.clips_of(ClipKind::Stand));
        let (clip, stand) = stands.cycle().nth(member.index as usize % 8).expect("the bake requires a stand");
        let walking = !root.is_halting() || !root.velocity.value.is_zero() || root.turn_rate.value != 0.0;
        let mut player = Self {
            set: member.set.number(),
            scale: member.scale,
            state: if walking { State::Walk } else { State::Stand }.number(),
            phase: if walking { (2.0 * offset).at_most(1.999) } else { 0.0 },
            idle: Cue { clip: clip.number(), time: offset * stand.steps(), weight: 1.0, loops: 1.0 },
            gesture_tick,
            hurry: Spring::at_rest(1.0),
            ..Self::default()
        };
        let blend = player.blend(walker);
        let goals = player.cue(&blend);
        player.mixer.jump_to(goals);
        let mut playing = Playing::zero();
        player.mixer.describe(walker, &mut playing);
        player.cadence = playing.mean_cadence() * blend.rate;
        player.footsteps = Footsteps::under(&player.plan(walker, &playing, &walker.clip(player.idle.clip)));
        player
    }
}

impl<R: Real> Player<R> {
    /// The first part of a tick: fades the clips in and out.
    #[inline(always)]
    pub(super) fn mix(&mut self, walker: &Walker<R>, Mix { blend, playing, stand }: &mut Mix<R>) {
        (*blend, *stand) = (self.blend(walker), walker.clip(self.idle.clip));
        let goals = self.cue(blend);
        self.mixer.fade(goals);
        self.mixer.describe(walker, playing);
    }

    /// The second: moves them on.
    #[inline(always)]
    pub(super) fn play(&mut self, walker: &Walker<R>, Mix { blend, playing, stand }: &mut Mix<R>) {
        let cadence = playing.mean_cadence();
        self.cadence = cadence * blend.rate;
        let hurry = self.footsteps.hurry(&self.forecast(walker, stand), walker.set.leg.left_hip.x);
        blend.rate = blend.rate * self.hurry.follow(hurry, R::from(HURRYING), DT);
        self.cadence = cadence * blend.rate;

        let steps = playing.cadence(walker.catalogue) * blend.rate_at(Step::at(self.phase).share) * DT;
        self.keep_time(playing, stand, steps);
        self.lean(walker, blend);
    }

    /// The last: aims the swinging foot.
    #[inline(always)]
    pub(super) fn step(&mut self, walker: &Walker<R>, Mix { playing, stand, .. }: &Mix<R>) -> Motion<R> {
        let plan = self.plan(walker, playing, stand);
        let landing_room = self.footsteps.advance(&plan);
        Motion {
            root: walker.root.place,
            action: self.action(walker).to_whole::<Action>(),
            phase: self.phase,
            layers: self.mixer.layers(playing),
            lean: plan.lean,
            footings: self.footsteps.footings,
            landing_room,
        }
    }

    #[inline(always)]
    pub(super) fn blend(&self, walker: &Walker<R>) -> WalkBlend<R> {
        let root = &walker.root;
        // The stride that is under way is the one for the speed to come.
        let coming = root.velocity.value.z + root.velocity.velocity.z * ANTICIPATION;
        let speed = self.state.is(State::Walk).either(coming, root.goal_velocity.z);
        WalkBlend::new(
            walker,
            self.is_stopping().either(self.stopping_share * walker.set.natural_speed, speed),
        )
    }

    #[inline(always)]
    fn is_stopping(&self) -> R::Mask {
        self.state.is(State::Stop) | self.state.is(State::Settle)
    }

    /// The weight that each of the mixer's slots is to head for.
    #[inline(always)]
    fn cue(&mut self, blend: &WalkBlend<R>) -> [R; LAYERS] {
        let (one, in_transition) = (R::from(1.0), self.transition.weight.above(0.0));
        let is_still = self.state.is(State::Stand) | (self.state.is(State::Settle) & !in_transition);
        let stride = (!is_still).only(blend.stride * (one - self.gesture.weight));
        let mut cues = [Cue { weight: one - stride - self.gesture.weight, ..self.idle }; 5];
        cues[1] = self.gesture;
        for (cue, &[clip, weight]) in cues[2..].iter_mut().zip(&blend.loops) {
            *cue = Cue { clip, time: R::zero(), weight: (!in_transition).only(weight * stride), loops: one };
        }
        cues[2] = in_transition.pick(Cue { weight: stride, ..self.transition }, cues[2]);
        self.mixer.seat(&cues)
    }

    #[inline(always)]
    fn forecast<'a>(&self, walker: &'a Walker<R>, stand: &ClipFacts<R>) -> Forecast<'a, R> {
        let Self { scale, cadence, .. } = *self;
        Forecast { root: &walker.root, scale, step: Step::at(self.phase), cadence, stance: stand.spots }
    }

    #[inline(always)]
    fn plan<'a>(&self, walker: &'a Walker<R>, playing: &'a Playing<R>, stand: &ClipFacts<R>) -> Plan<'a, R> {
        let Vec3 { x: forward, y: side, z: look } = self.lean.value;
        let (lean, stopping) =
            (Lean { forward, side, look }, self.is_stopping() | self.state.is(State::Stand));
        Plan { walker, forecast: self.forecast(walker, stand), playing, lean, stopping }
    }

    /// Advances the step clock, and every clip with it.
    #[inline(always)]
    fn keep_time(&mut self, playing: &mut Playing<R>, stand: &ClipFacts<R>, steps: R) {
        // At a standstill the clock waits just short of the next lift-off.
        let room = (-Step::at(self.phase).share + (LIFT_OFF - 0.001)).at_least(0.0);
        let waits = (self.state.is(State::Stand) | self.state.is(State::Settle)) & !steps.below(room);
        let steps = waits.either(room, steps);
        self.state = waits.either(State::Stand.number(), self.state);
        self.transition.time = self.transition.time + steps;
        self.transition = (self.transition.weight.above(0.0) & !waits).only(self.transition);
        self.phase = looped(self.phase + steps, 2.0.into());
        self.idle.time = looped(self.idle.time + stand.cadence * DT / self.scale.sqrt(), stand.steps);
        self.mixer.keep_time(playing, self.phase, steps, self.idle.time, self.gesture_tick);
    }

    #[inline(always)]
    fn lean(&mut self, walker: &Walker<R>, blend: &WalkBlend<R>) {
        let (root, unrecorded) = (&walker.root, -blend.turn_weight() + 1.0);
        let speed = root.velocity.value.z;
        // People lean into a climb, and only a little back from a descent.
        let uphill = walker.uphill * (speed * 2.0).within(0.0, 1.0);
        let forward = uphill * BOW.0 + uphill.magnitude() * BOW.1 + root.velocity.velocity.z * BOW.2;
        // The bank that balances the curve, less what a recorded turn has in it already.
        let side = speed * root.turn_rate.value * (-BANK / GRAVITY) * unrecorded;
        self.lean.follow(
            Vec3::new(forward, side, root.goal_turn_rate * LOOK_AHEAD * unrecorded),
            R::from(LEANING),
            DT,
        );
    }

    /// The number of its [`Action`].
    #[inline(always)]
    fn action(&self, walker: &Walker<R>) -> R {
        let turns = walker.root.turn_rate.value.magnitude().above(TURNING);
        let action = turns.either(Action::Turn.number(), Action::Walk.number());
        let action = self.state.is(State::Start).either(Action::Start.number(), action);
        let action = self.state.is(State::Stand).either(Action::Stand.number(), action);
        self.is_stopping().either(Action::Stop.number(), action)
    }
}

/// A `time` in a loop of this `length`, which it has passed at most once.
#[inline(always)]
fn looped<R: Real>(time: R, length: R) -> R {
    time.if_below(length, time, time - length)
}
