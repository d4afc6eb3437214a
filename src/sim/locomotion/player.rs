//! The part of a gait that moves on in every tick: its clock, its layers, its lean and its feet.

use std::f32::consts::TAU;

use super::blend::WalkBlend;
use super::catalogue::ClipFacts;
use super::footsteps::Footsteps;
use super::forecast::Forecast;
use super::landing::Plan;
use super::mixer::{Cue, Mixer, Playing};
use super::upper_body::UpperBody;
use super::walker::Walker;
use crate::anim::{ActionSet, ClipKind, LAYERS, LIFT_OFF, Layer, Side, Step};
use crate::frame::{Action, Lean, Motion, Record, recorded_steps};
use crate::math::{
    DT, Lanes, Mask, Place, Real, Spring, TICK_RATE, Vec2, Vec3, Whole, inlined, lanewise, whole,
};
use crate::sim::root::Root;
use crate::stage::{LegManner, Member};

/// Radians per second from which a walk counts as a turn.
const TURNING: f32 = 0.3;
/// The share by which a runner slows below the speed at which it broke into a run, before it walks again.
const RUNNING_ON: f32 = 0.08;
/// It changes gait within this share of a step, so that the next foot is set down for the new one.
const CHANGING_GAIT: f32 = 0.15;
/// The most steps by which a foot lifts sooner or later than it was set down for.
const RETIMING: f32 = 0.3;
/// The share of the root's way to rest that the pelvis heads for, the most metres, and the half-life in seconds.
/// With that spring's lag it covers about all of the way.
const CATCHING_UP: (f32, f32, f32) = (0.55, 0.1, 0.1);
/// Half-lives in seconds: of the playback rate as it keeps up with the root, and of the lean.
const HURRYING: f32 = 0.08;
const LEANING: f32 = 0.2;
/// The steps per second under which a swing is slow, and the most [`Motion::slowness`].
const SLOW_STEPS: (f32, f32) = (1.7, 3.0);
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
    /// Someone who stands is moving a foot.
    Shift,
}

impl State {
    const ALL: [Self; 6] = [Self::Stand, Self::Start, Self::Walk, Self::Stop, Self::Settle, Self::Shift];
}

whole!(State);

lanewise! {
    pub struct Player<R = f32> {
        /// An index into the stage's action sets.
        pub set: R,
        pub scale: R,
        /// The number of a [`State`].
        pub state: R,
        /// As in [`Motion`].
        pub phase: R,
        pub flights: [R; 2],
        /// What they were as each foot landed.
        landing_flights: [R; 2],
        /// A flag.
        runs: R,
        /// From 0 to 1. It sets a walker apart from others, as by the stride at which it enters a loop.
        pub offset: R,
        manner: LegManner<R>,
        /// How far from their spots in the stand it puts its feet to stand.
        pub stance: [Place<R>; 2],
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
        pub gesture_tick: R,
        pub perch: Perch<R>,
        pub mixer: Mixer<R>,
        pub footsteps: Footsteps<R>,
        /// What the playback rate is multiplied by to keep up with the root.
        hurry: Spring<R>,
        /// Forward, side and look.
        lean: Spring<Vec3<R>>,
        /// Metres that the pelvis is ahead of the root.
        ahead: Spring<R>,
        pub upper_body: UpperBody<R>,
    }

    /// What a seat adds to the clips.
    #[derive(Default)]
    pub struct Perch<R = f32> {
        /// A flag.
        pub is_on: R,
        /// Of the pelvis, in the root's space.
        pub shift: Vec3<R>,
        /// As in [`Motion`].
        pub dangle: R,
    }

    /// What the parts of a tick hand on to each other.
    pub struct Mix<R = f32> {
        blend: WalkBlend<R>,
        playing: Playing<R>,
        stand: ClipFacts<R>,
        /// As in [`Forecast`].
        delays: [R; 2],
        /// As in [`Motion`].
        slowness: R,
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
            phase: if walking { recorded_steps((2.0 * offset).at_most(1.999)) } else { 0.0 },
            idle: Cue { clip: clip.number(), time: offset * stand.steps(), weight: 1.0, loops: 1.0 },
            gesture_tick,
            offset,
            manner: member.manner.legs,
            upper_body: UpperBody::default(),
            hurry: Spring::at_rest(1.0),
            ..Self::zero()
        };
        player.runs = (root.velocity.value.z > player.running_speed(walker)).into();
        let blend = player.blend(walker);
        let goals = player.cue(&blend);
        player.mixer.jump_to(goals);
        let mut playing = Playing::zero();
        player.mixer.describe(walker, &mut playing);
        player.cadence = playing.mean_cadence() * blend.rate;
        (player.flights, player.landing_flights) = ([playing.flight(); 2], [playing.flight(); 2]);
        player.footsteps =
            Footsteps::under(&player.plan(walker, &playing, &walker.clip(player.idle.clip), [0.0; 2]));
        player
    }
}

impl Player {
    /// Plays its gesture from now on, with no fade.
    pub(super) fn cut_to_gesture(&mut self) {
        self.mixer.restore(&[Layer {
            clip: self.gesture.clip as usize,
            time: self.gesture.time,
            weight: 1.0,
        }]);
    }

    /// Carries on from a `record` in which it walks, runs, stands or sits steadily.
    pub(super) fn restore(&mut self, set: &ActionSet, record: &Record) {
        let Motion { action, phase, flights, layers, lean, shift, footings, .. } = record.motion();
        let stands = matches!(action, Action::Stand | Action::Sit);
        (self.state, self.runs) =
            (if stands { State::Stand } else { State::Walk }.number(), (action == Action::Run).into());
        (self.phase, self.flights, self.landing_flights) = (phase, flights, flights);
        self.mixer.restore(&layers);
        let idle =
            layers.iter().find(|layer| layer.weight > 0.0 && set.clips[layer.clip].kind == ClipKind::Stand);
        self.idle.time = idle.map_or(self.idle.time, |layer| layer.time);
        self.footsteps = Footsteps::restored(footings, self.step());
        self.lean = Spring::at_rest(Vec3::new(lean.forward, lean.side, lean.look));
        self.ahead = Spring::at_rest(if action == Action::Sit { 0.0 } else { shift[0] });
        self.upper_body = UpperBody::restored(Record::bearings(&[record]));
    }

    /// Whether its feet have come to rest, and nothing is left of a walk.
    pub(super) fn is_settled(&self, set: &ActionSet) -> bool {
        self.state == State::Stand.number() && self.mixer.walking_weight(set) < 0.2
    }

    /// Steps per second, unhurried.
    pub fn own_cadence(&self) -> f32 {
        self.cadence / self.hurry.value
    }

    /// The root as the free foot would land at each of some `cadences`, and where that foot would aim.
    pub fn aims<const N: usize>(&self, walker: &Walker, cadences: [f32; N]) -> [(Place, Place); N] {
        let mut playing = Playing::zero();
        self.mixer.describe(walker, &mut playing);
        let plan = self.plan(walker, &playing, &walker.clip(self.idle.clip), [0.0; 2]);
        let support = self.step().arrange(self.footsteps.footings)[1].to;
        let mut aims = [Default::default(); N];
        for (aim, cadence) in aims.iter_mut().zip(cadences) {
            let plan = Plan { forecast: Forecast { cadence, ..plan.forecast }, ..plan };
            let root = plan.forecast.root_at_touchdown();
            *aim = (root, plan.wanted(true, support, [root, Place::default()], Vec2::ZERO));
        }
        aims
    }

    /// The rest of this step, tick by tick, as it will go if nothing changes: its layers, itself and its slowness.
    pub fn rehearse(mut self, mut walker: Walker) -> impl Iterator<Item = ([Layer; LAYERS], Step, f32)> {
        let (support, mut mix) = (self.step().support(), Mix::zero());
        let ticks = std::iter::repeat_with(move || {
            walker.root.advance();
            self.mix(&walker, &mut mix);
            self.play(&walker, &mut mix);
            (self.mixer.layers(&mix.playing), self.step(), mix.slowness)
        });
        ticks.take(2 * TICK_RATE as usize).take_while(move |(_, step, _)| step.support() == support)
    }
}

impl<R: Real> Player<R> {
    /// The first part of a tick: fades the clips in and out.
    #[inline(always)]
    pub(super) fn mix(&mut self, walker: &Walker<R>, Mix { blend, playing, stand, .. }: &mut Mix<R>) {
        self.choose_gait(walker);
        (*blend, *stand) = (self.blend(walker), walker.clip(self.idle.clip));
        let goals = self.cue(blend);
        self.mixer.fade(goals);
        self.mixer.describe(walker, playing);
    }

    /// The second: moves them on.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        walker: &Walker<R>,
        Mix { blend, playing, stand, delays, slowness }: &mut Mix<R>,
    ) {
        let cadence = playing.mean_cadence();
        blend.rate = blend.rate / (self.manner.length + 1.0);
        self.cadence = cadence * blend.rate;
        let hurry = self
            .footsteps
            .hurry(&self.forecast(&walker.root, &stand.spots, [R::zero(); 2]), walker.set.leg.left_hip.x);
        let hurry = match walker.guide {
            Some(guide) => guide.cadence.above(0.0).either(guide.cadence / self.cadence, hurry),
            None => hurry,
        };
        blend.rate = blend.rate * self.hurry.follow(hurry, R::from(HURRYING), DT);
        self.cadence = cadence * blend.rate;
        let (cadence, [landing, stance]) = playing.timing(walker.catalogue);
        let (before, steps) = (self.step(), cadence * blend.rate_at(self.step().share) * DT);
        self.keep_time(playing, stand, steps);
        // They were read for the step that has just ended, if one has.
        *delays = (!self.step().share.below(before.share)).only([landing / blend.rate, stance / blend.rate]);
        self.time_lift_offs(before, playing.flight());
        let slower = R::from(SLOW_STEPS.0 * DT) / steps - 1.0;
        *slowness = self.step().swing().above(0.0).only(slower.within(0.0, SLOW_STEPS.1));
        self.lean(walker, blend);
        self.upper_body.advance(&walker.root, blend.speed_share);
    }

    /// The last: aims the swinging foot.
    #[inline(always)]
    pub(super) fn aim(
        &mut self,
        walker: &Walker<R>,
        Mix { playing, stand, delays, slowness, .. }: &Mix<R>,
    ) -> Motion<R> {
        let plan = self.plan(walker, playing, stand, *delays);
        let landing_room = self.footsteps.advance(&plan);
        Motion {
            root: walker.root.place,
            action: self.action(walker).to_whole::<Action>(),
            phase: self.phase,
            flights: self.flights,
            shift: [
                self.ahead.value + self.perch.shift.z,
                self.dip(walker, playing) - self.perch.shift.y,
                self.perch.shift.x,
            ],
            dangle: self.perch.dangle,
            layers: self.mixer.layers(playing),
            lean: plan.lean,
            footings: self.footsteps.footings,
            landing_room,
            slowness: *slowness,
        }
    }

    #[inline(always)]
    pub fn step(&self) -> Step<R> {
        Step::at(self.phase, self.flights)
    }

    #[inline(always)]
    fn running_speed(&self, walker: &Walker<R>) -> R {
        walker.set.breaks_into_a_run * walker.scale.sqrt() * (-self.runs * RUNNING_ON + 1.0)
    }

    /// Breaks into a run, or drops out of one.
    #[inline(always)]
    fn choose_gait(&mut self, walker: &Walker<R>) {
        let threshold = self.running_speed(walker);
        let (is_fast, is_time) =
            (coming_speed(&walker.root).above(threshold), self.step().share.below(CHANGING_GAIT));
        self.runs = self.state.is(State::Walk).only(is_time.either(is_fast.flag(), self.runs));
    }

    #[inline(always)]
    pub(super) fn blend(&self, walker: &Walker<R>) -> WalkBlend<R> {
        let speed =
            self.state.is(State::Walk).either(coming_speed(&walker.root), walker.root.goal_velocity.z);
        let speed = self.is_stopping().either(self.stopping_share * walker.set.natural_speed, speed);
        WalkBlend::new(walker, speed, self.runs.above(0.0))
    }

    /// A foot that is down is to lift when the clips that are playing do, but not in the past, nor much sooner or
    /// later than it was set down for. One that has lifted keeps its time. `before` is the step of the last tick.
    #[inline(always)]
    fn time_lift_offs(&mut self, before: Step<R>, flight: R) {
        let timed = inlined!(|step: Step<R>, planned: R| {
            let wanted = flight.within(planned - RETIMING, planned + RETIMING);
            step.swing()
                .above(0.0)
                .either(step.flights[0], wanted.at_most((-step.share + LIFT_OFF).at_least(0.0)))
        });
        let (lands, [free, support]) =
            (self.step().share.below(before.share), before.arrange(self.landing_flights));
        let flights = [lands.either(flight, timed(before, free)), timed(before.next(), support)];
        self.flights = before.arrange([recorded_steps(flights[0]), recorded_steps(flights[1])]);
        self.landing_flights = before.arrange([lands.either(flight, free), support]);
    }

    /// Metres that the pelvis is lowered: in its own bounce, and as a bank takes the feet from under it.
    #[inline(always)]
    fn dip(&self, walker: &Walker<R>, playing: &Playing<R>) -> R {
        let bank = self.lean.value.y;
        let bounce = ((self.step().share - 0.5 * LIFT_OFF) * TAU).sine_cosine().1 * 0.5 + 0.5;
        (bounce * self.manner.bounce * playing.walking() + bank * bank * 0.5 * walker.set.leg.length())
            * walker.scale
    }

    #[inline(always)]
    pub fn is_stopping(&self) -> R::Mask {
        self.state.is(State::Stop) | self.state.is(State::Settle)
    }

    #[inline(always)]
    pub fn is_standing(&self) -> R::Mask {
        self.state.is(State::Stand) | self.state.is(State::Shift)
    }

    /// The weight that each of the mixer's slots is to head for.
    #[inline(always)]
    fn cue(&mut self, blend: &WalkBlend<R>) -> [R; LAYERS] {
        let (one, in_transition) = (R::from(1.0), self.transition.weight.above(0.0));
        let is_still = self.is_standing() | (self.state.is(State::Settle) & !in_transition);
        let stride = (!is_still).only(blend.stride * (one - self.gesture.weight));
        let mut cues = [Cue { weight: one - stride - self.gesture.weight, ..self.idle }; 5];
        cues[1] = self.gesture;
        for (cue, (own, &weight)) in cues[2..].iter_mut().zip(blend.loops.iter().zip(&blend.weights)) {
            let time = (self.offset * own.strides).whole_part() * 2.0 + self.phase;
            *cue = Cue { clip: own.clip, time, weight: (!in_transition).only(weight * stride), loops: one };
        }
        cues[2] =
            in_transition.pick(Cue { weight: stride * (one - blend.stairs), ..self.transition }, cues[2]);
        cues[4].weight = in_transition.either(stride * blend.stairs, cues[4].weight);
        self.mixer.seat(&cues)
    }

    #[inline(always)]
    pub fn forecast<'a>(&self, root: &'a Root<R>, stand: &[Place<R>; 2], delays: [R; 2]) -> Forecast<'a, R> {
        let (Self { scale, cadence, .. }, mut stance) = (*self, self.stance);
        for ((spot, usual), side) in stance.iter_mut().zip(stand).zip(Side::BOTH) {
            spot.position =
                spot.position + usual.position + Vec2::new(self.manner.width * side.sign(), R::zero());
            spot.yaw = spot.yaw + usual.yaw + self.manner.toe_out * side.sign();
        }
        Forecast { root, scale, step: self.step(), cadence, delays, stance }
    }

    #[inline(always)]
    fn plan<'a>(
        &self,
        walker: &'a Walker<R>,
        playing: &'a Playing<R>,
        stand: &ClipFacts<R>,
        delays: [R; 2],
    ) -> Plan<'a, R> {
        let Vec3 { x: forward, y: side, z: look } = self.lean.value;
        let (lean, stopping) = (Lean { forward, side, look }, self.is_stopping() | self.is_standing());
        Plan {
            walker,
            forecast: self.forecast(&walker.root, &stand.spots, delays),
            playing,
            lean,
            manner: self.manner,
            stopping,
        }
    }

    /// Advances the step clock, and every clip with it.
    #[inline(always)]
    fn keep_time(&mut self, playing: &mut Playing<R>, stand: &ClipFacts<R>, steps: R) {
        // At a standstill the clock waits just short of the next lift-off.
        let room = (-self.step().share + (LIFT_OFF - 0.001)).at_least(0.0);
        let waits = (self.state.is(State::Stand) | self.state.is(State::Settle)) & !steps.below(room);
        let steps = recorded_steps(waits.either(room, steps));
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
        // The feet are where the root will rest long before it is, so the body goes on ahead to stand over them.
        let closes = self.state.is(State::Settle)
            | self.state.is(State::Stand)
            | (self.state.is(State::Stop) & self.transition.time.above(1.0));
        let ahead =
            (closes & root.is_halting()).only((root.braking().z * CATCHING_UP.0).within(0.0, CATCHING_UP.1));
        self.ahead.follow(ahead, R::from(CATCHING_UP.2), DT);
    }

    /// The number of its [`Action`].
    #[inline(always)]
    fn action(&self, walker: &Walker<R>) -> R {
        let turns = walker.root.turn_rate.value.magnitude().above(TURNING);
        let action = turns.either(Action::Turn.number(), Action::Walk.number());
        let action = self.runs.above(0.0).either(Action::Run.number(), action);
        let action = self.state.is(State::Start).either(Action::Start.number(), action);
        let action = self.is_standing().either(Action::Stand.number(), action);
        let action = self.is_stopping().either(Action::Stop.number(), action);
        self.perch.is_on.above(0.0).either(Action::Sit.number(), action)
    }
}

/// A `time` in a loop of this `length`, which it has passed at most once.
#[inline(always)]
fn looped<R: Real>(time: R, length: R) -> R {
    time.if_below(length, time, time - length)
}

/// The stride that is under way is the one for this.
#[inline(always)]
fn coming_speed<R: Real>(root: &Root<R>) -> R {
    root.velocity.value.z + root.velocity.velocity.z * ANTICIPATION
}
