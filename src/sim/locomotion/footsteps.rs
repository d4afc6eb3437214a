//! One spot for each foot, however many actions are fading.

use super::forecast::Forecast;
use super::landing::Plan;
use super::walker::Walker;
use crate::anim::{Footing, Step};
use crate::math::{DT, Lanes, Mask, Place, Real, Spring, Vec2, Vec3, enter, inlined, lanewise, ramp};

// Lengths are in metres for a walker of the rig's own size.
/// How far from its place in a stand a foot may stay. People often stand with one foot a little ahead.
const STANCE_TOLERANCE: Place = Place { position: Vec2 { x: 0.05, z: 0.1 }, yaw: 0.25 };
/// How far behind the body a foot is as it lifts: at a standstill, and more for each metre per second.
const TRAILING: (f32, f32) = (0.33, 0.17);
/// The most that the cadence rises to keep up with the body, as a share.
const MOST_HURRY: f32 = 0.5;
/// How many times farther behind than usual a foot is when it does.
const FAR_BEHIND: f32 = 1.45;
/// The half-life, in seconds, at which the aim follows a change of plan.
const AIMING: f32 = 0.1;
/// The shares of the swing over which it stops doing so.
const AIM_FIXED: (f32, f32) = (0.5, 0.9);

lanewise! {
    #[derive(Default)]
    pub struct Footsteps<R = f32> {
        pub footings: [Footing<R>; 2],
        /// How far each foot is moved from its aim, for what is in its way.
        pub dodges: [Vec2<R>; 2],
        /// For each foot, a flag: whether it is in the air.
        swinging: [R; 2],
        /// A flag.
        just_landed: R,
        /// How fast the swinging foot's aim is moving, in x, yaw and z.
        drift: Vec3<R>,
    }
}

impl<R: Real> Footsteps<R> {
    /// What to multiply the cadence by so that the body does not leave a foot too far behind, as it would when
    /// it gathers speed faster than the step was planned for. `hip` is how far a hip is to the side.
    #[inline(always)]
    pub fn hurry(&self, forecast: &Forecast<R>, hip: R) -> R {
        let Forecast { root, scale, step, .. } = *forecast;
        let left_behind = inlined!(|footing: Footing<R>, aside: R, lift_off: R| {
            (footing.to.position - forecast.root_after(lift_off) * Vec2::new(aside, R::zero())).length()
        });
        let ([free, support], aside) = (step.arrange(self.footings), hip * scale * step.free_sign());
        let mut behind = left_behind(support, -aside, step.next().lift_off() + 1.0);
        let both_down = step.swing().equals(0.0);
        if both_down.any() {
            behind = both_down.only(left_behind(free, aside, step.lift_off())).at_least(behind);
        }
        let usual = root.goal_velocity.z.at_least(root.velocity.value.z) * TRAILING.1 + TRAILING.0;
        step.next().swing().equals(0.0).only(ramp(behind / (usual * scale), 1.0, FAR_BEHIND) * MOST_HURRY)
            + 1.0
    }

    /// Asks for the ground that this tick is going to read.
    #[inline(always)]
    pub(super) fn foresee(&self, walker: &Walker<R>, step: Step<R>) {
        let [Footing { from, to }, _] = step.arrange(self.footings);
        let (root, swinging) =
            (walker.root.place.position, from.position.mix(to.position, ramp(step.swing(), 0.0, 1.0)));
        for at in [root, root.mix(to.position, 0.6.into()), root.mix(to.position, 1.2.into()), swinging] {
            walker.terrain.prefetch(at);
        }
    }

    /// Moves on by a tick. Returns the room that the hips will have at the next touchdown.
    #[inline(always)]
    pub fn advance(&mut self, plan: &Plan<R>) -> R {
        let step = plan.forecast.step;
        let [was_free, was_support] = step.arrange(self.swinging);
        let (swings, flies, goes_on) =
            (step.swing().above(0.0), step.next().swing().above(0.0), was_free.above(0.0));
        self.just_landed = (was_support.above(0.0) & !flies).flag();
        self.swinging = step.arrange([swings.flag(), flies.flag()]);
        if !swings.any() {
            return R::zero();
        }
        let ([free, mut support], landing) = (step.arrange(self.footings), plan.landing());
        let aim = plan.aim(swings, support.to, &landing, step.arrange(self.dodges)[0]);
        // A change of plan moves the aim without a jerk, and not at all once the foot is nearly down.
        let miss = (aim.position - free.to.position).at_height((aim.yaw - free.to.yaw).wrapped());
        let mut change = Spring { value: Vec3::zero(), velocity: self.drift };
        let moved = change.follow(miss, R::from(AIMING), DT) * ramp(step.swing(), AIM_FIXED.1, AIM_FIXED.0);
        let to = Place { position: free.to.position + moved.flat(), yaw: (free.to.yaw + moved.y).wrapped() };
        let next = goes_on.pick(Footing { to, ..free }, Footing { from: free.to, to: aim });
        // A runner's other foot lifts before this one lands. It is given a spot, to be bettered in its own step.
        let lifts = flies & was_support.equals(0.0);
        if lifts.any() {
            support = lifts
                .pick(Footing { from: support.to, to: enter!(R, plan.aim_next(lifts, next.to)) }, support);
        }
        self.footings = step.arrange([swings.pick(next, free), support]);
        self.drift = (swings & goes_on).only(change.velocity);
        swings.only(landing.room(next.to))
    }
}

impl Footsteps {
    /// Feet as they would be had the root always gone as it does now.
    pub fn under(plan: &Plan) -> Self {
        let Forecast { root, step, .. } = plan.forecast;
        let footing = |touchdown: f32, own: Place| {
            let middle = touchdown + 0.5 * (1.0 + step.lift_off());
            let gone = |steps: f32| Place {
                position: root.velocity.value * plan.forecast.seconds_until(steps),
                yaw: 0.0,
            };
            Footing { from: root.place * gone(middle - 2.0) * own, to: root.place * gone(middle) * own }
        };
        let [free, support] = step.arrange(plan.spots());
        Self { footings: step.arrange([footing(-1.0, free), footing(0.0, support)]), ..Self::default() }
    }

    /// On these `footings`, at this moment of a `step`.
    pub fn restored(footings: [Footing; 2], step: Step) -> Self {
        Self { footings, swinging: step.swings().map(|swing| (swing > 0.0).into()), ..Self::default() }
    }

    /// Sends a swinging foot to a `spot` that was planned for it.
    pub fn direct(&mut self, side: usize, spot: Place) {
        (self.footings[side].to, self.drift) = (spot, Vec3::ZERO);
    }

    pub fn just_landed(&self) -> bool {
        self.just_landed > 0.0
    }

    /// Whether the free foot and the supporting one are, or are about to be, where they would stand once the root
    /// is still. Each foot was set down by one of the `detours` from where it aimed.
    pub fn at_rest(&self, forecast: &Forecast, detours: [Place; 2]) -> [bool; 2] {
        let (footings, detours, spots) =
            (forecast.step.arrange(self.footings), forecast.step.arrange(detours), forecast.resting_spots());
        let (allowed, dodges) = (STANCE_TOLERANCE.scaled(forecast.scale), forecast.step.arrange(self.dodges));
        [0, 1].map(|foot| {
            let (spot, detour) = (footings[foot].to, detours[foot]);
            let off = Place {
                position: spot.position - detour.position - dodges[foot],
                yaw: spot.yaw - detour.yaw,
            }
            .relative_to(spots[foot]);
            Vec2::new(off.position.x / allowed.position.x, off.position.z / allowed.position.z).length() < 1.0
                && off.yaw.magnitude() < allowed.yaw
        })
    }

    /// How far the free foot has to go to where it will stand, at the rig's own size.
    pub fn last_stride(&self, forecast: &Forecast) -> f32 {
        let [Footing { from, to }, _] = forecast.step.arrange(self.footings);
        let left = if forecast.step.arrange(self.swinging)[0] > 0.0 { from } else { to };
        (forecast.resting_spots()[0].position - left.position).length() / forecast.scale
    }
}
