//! One foot's hold on the ground.

use super::body::Animation;
use super::foothold::Foothold;
use super::goal::{FootGoal, fit};
use super::swing::Flight;
use crate::anim::{FootShape, FootTrack, Footing, Ground, Plane, Side};
use crate::math::{DT, Inertializer, Lanes, Mask, Place, Quat, Real, Transform, Vec2, inlined, lanewise};

/// How far a held foot may point inwards and outwards from the body, in radians, before it pivots.
pub const TWIST_IN_AND_OUT: (f32, f32) = (0.35, 0.8);
/// Seconds over which a swing forgets the extra heel lift that it began with.
const RELEASE: f32 = 0.25;

/// The pitch, in radians, below which a foot stands on its heel.
pub const TOES_UP: f32 = -0.02;
/// The radians of excess twist from which a foot pivots, and the share of it that goes in a tick.
const PIVOT: (f32, f32) = (0.01, 0.2);
lanewise! {
    pub struct Hold<R: Lanes = f32> {
        /// In the world: where the foot stands or, in a swing, where it stood.
        spot: Place<R>,
        /// Of a flat foot there.
        height: R,
        rotation: Quat<R>,
        /// Flags for what it did in the last tick. Before the first it has done neither.
        stood: R,
        swung: R,
        /// The least pitch that the held foot can still have. Toes that have come down stay down, whatever
        /// fades in.
        toes_up: R,
        /// The pitch that planting has added to the held foot's, and its change over the last tick.
        heel_lift: R,
        lift_change: R,
        release: Inertializer<R>,
    }

}

/// Moves both `holds` on, and says where the feet are to be. [`Hold::finish`] ends the tick.
#[inline(always)]
pub fn goals<R: Real>(
    holds: &mut [Hold<R>; 2],
    animation: &Animation<R>,
    ground: &impl Ground<R>,
) -> [FootGoal<R>; 2] {
    let (mut goals, mut flights) = ([FootGoal::zero(); 2], [Flight::zero(); 2]);
    for side in Side::BOTH {
        let index = side as usize;
        goals[index] = holds[index].advance(side, &animation.shape.foot, animation, ground);
        flights[index] = holds[index].flight(side, animation, goals[index].base);
    }
    let swinging = [!animation.is_down(Side::Left), !animation.is_down(Side::Right)];
    for_feet(
        swinging,
        &flights,
        &mut goals,
        inlined!(|flight: Flight<R>| flight.goal(&animation.shape, ground)),
    );
    goals
}

/// The same on ground with edges, where each foot has one of the `footholds`.
#[inline(always)]
pub fn planned_goals<R: Real>(
    holds: &mut [Hold<R>; 2],
    animation: &Animation<R>,
    footholds: &[Foothold<R>; 2],
) -> [FootGoal<R>; 2] {
    let mut goals = [FootGoal::zero(); 2];
    for (side, (hold, foothold)) in Side::BOTH.into_iter().zip(holds.iter_mut().zip(footholds)) {
        let (down, Footing { from, to }) = (animation.is_down(side), animation.footings[side as usize]);
        let spot = down.pick(to.position.at_height(foothold.to), from.position.at_height(foothold.from));
        let tread =
            Plane { through: spot - animation.root.position.at_height(R::zero()), slope: foothold.slope };
        let goal = hold.advance(side, &foothold.rocker(&animation.shape.foot, 1.0.into()), animation, &tread);
        goals[side as usize] = goal;
        if (!down).any() {
            goals[side as usize] = down
                .pick(goal, hold.flight(side, animation, goal.base).planned_goal(&animation.shape, foothold));
        }
    }
    goals
}

/// Gives each foot that `needs` it the result of some `work`. Of a walker's two feet seldom more than one does, so
/// one round mostly serves both sides.
#[inline(always)]
pub fn for_feet<R: Real, In: Lanes<Real = R>, Out: Lanes<Real = R>>(
    needs: [R::Mask; 2],
    inputs: &[In; 2],
    results: &mut [Out; 2],
    work: impl Fn(In) -> Out,
) {
    let [mut left, mut right] = needs;
    while (left | right).any() {
        let result = work(left.pick(inputs[0], inputs[1]));
        results[0] = left.pick(result, results[0]);
        results[1] = (right & !left).pick(result, results[1]);
        (left, right) = (R::zero().above(0.0), right & left);
    }
}

impl<R: Real> Hold<R> {
    /// Lands, lifts or pivots the foot. Returns it as it stands on its spot.
    #[inline(always)]
    fn advance(
        &mut self,
        side: Side,
        foot: &FootShape<R>,
        animation: &Animation<R>,
        ground: &impl Ground<R>,
    ) -> FootGoal<R> {
        let (index, down) = (side as usize, animation.is_down(side));
        let (track, footing) = (animation.tracks[index], animation.footings[index]);
        let (stood, is_new) = (self.stood.above(0.0), (self.stood + self.swung).equals(0.0));
        let (lands, lifts) = (down & !stood, stood & !down);
        self.spot = lands.pick(footing.to, is_new.pick(footing.from, self.spot));
        if lifts.any() {
            let mut released = self.release;
            released.absorb(self.heel_lift, self.lift_change / DT, RELEASE);
            self.release = lifts.pick(released, self.release);
        }
        self.release.advance(DT);
        let pitch = lands.either(track.pitch, track.pitch.at_least(self.toes_up));
        self.toes_up = pitch.at_most(0.0);
        let has_moved = lands | is_new | self.pivot(down, side, foot, animation.root.yaw, pitch);

        let spot = nearby(self.spot, animation);
        if has_moved.any() {
            let flat = fit(foot, spot, ground);
            self.height = has_moved.either(flat.position.y, self.height);
            self.rotation = has_moved.pick(flat.rotation, self.rotation);
        }
        FootGoal::rolled(
            foot,
            Transform { position: spot.position.at_height(self.height), rotation: self.rotation },
            pitch,
        )
    }

    #[inline(always)]
    fn flight(&self, side: Side, animation: &Animation<R>, left: Transform<R>) -> Flight<R> {
        let (track, aim) = (animation.tracks[side as usize], animation.footings[side as usize].to);
        Flight {
            footing: Footing { from: nearby(self.spot, animation), to: nearby(aim, animation) },
            left,
            track: FootTrack { pitch: track.pitch + self.release.offset(), ..track },
            swing: animation.swings[side as usize],
            slowness: animation.slowness,
        }
    }

    /// Notes how much further than its animation a foot that is `down` was tipped, for the swing to carry on from.
    #[inline(always)]
    pub fn finish(&mut self, down: R::Mask, heel_lift: R) {
        self.lift_change = self.stood.above(0.0).only(heel_lift - self.heel_lift);
        (self.heel_lift, self.stood, self.swung) = (heel_lift, down.flag(), (!down).flag());
    }

    /// Turns a foot that the body has twisted too far from: on its heel if the toes are up, else on its ball.
    /// Returns where it did.
    #[inline(always)]
    fn pivot(&mut self, down: R::Mask, side: Side, foot: &FootShape<R>, body_yaw: R, pitch: R) -> R::Mask {
        let twist = (self.spot.yaw - body_yaw).wrapped() * side.sign();
        let excess = twist - twist.within(-TWIST_IN_AND_OUT.0, TWIST_IN_AND_OUT.1);
        let pivots = down & excess.magnitude().above(PIVOT.0);
        if pivots.any() {
            let about = Vec2::new(R::zero(), pitch.below(TOES_UP).either(-foot.heel, foot.arch));
            let turn = Place { position: about, yaw: excess * (-PIVOT.1 * side.sign()) };
            self.spot = pivots.pick(self.spot * turn * Place { position: -about, yaw: R::zero() }, self.spot);
        }
        pivots
    }
}

/// A `spot` of the world in the solvers' space.
#[inline(always)]
fn nearby<R: Real>(spot: Place<R>, animation: &Animation<R>) -> Place<R> {
    Place { position: spot.position - animation.root.position, ..spot }
}
