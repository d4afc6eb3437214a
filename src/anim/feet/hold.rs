//! One foot's hold on the ground, and its way from one hold to the next.

use super::body::Animation;
use crate::anim::foot_track::{FootTrack, Footing, rolled_ankle, toe_bend};
use crate::anim::ground::Ground;
use crate::anim::rig::{FootShape, LegShape, Side};
use crate::math::{
    DT, Inertializer, Lanes, Mask, Place, Quat, Real, Transform, Vec2, enter, inlined, lanewise, ramp,
    soft_max,
};

/// How far a held foot may point inwards and outwards from the body, in radians, before it pivots.
const TWIST_IN_AND_OUT: (f32, f32) = (0.35, 0.8);
/// The least height of a sole in the middle of a swing, in metres: in a stride, and in a short step.
const CLEARANCE: (f32, f32) = (0.02, 0.04);
/// Metres. A leg that is shorter than this steps quicker, and must lift and land gently or its knee snaps.
const SHORT_LEG: f32 = 0.72;
/// Seconds over which a swing forgets the extra heel lift that it began with.
const RELEASE: f32 = 0.25;

/// The pitch, in radians, below which a foot stands on its heel.
pub const TOES_UP: f32 = -0.02;
/// The radians of excess twist from which a foot pivots, and the share of it that goes in a tick.
const PIVOT: (f32, f32) = (0.01, 0.2);
/// Half of a sole, as a share of the arch.
const HALF_WIDTH: f32 = 0.4;
/// Metres of stride at which a step begins to be short, and is wholly so.
const SHORT_STRIDE: (f32, f32) = (1.0, 0.5);
/// The slowness from which a step is lifted as a short one is.
const SLOW: f32 = 0.3;
/// The share of a short step that goes at an even speed, without easing.
const EVENNESS: f32 = 0.3;
/// From the middle of a swing (0) to its ends (1): where a short leg lowers its clearance.
const GENTLE: (f32, f32) = (0.2, 0.8);
/// The metres over which a sole eases into its clearance, and how far from the middle that begins to lessen.
const LIFT_EASING: (f32, f32) = (0.02, 0.6);

lanewise! {
    /// Where a foot is to be, in the solvers' space.
    pub struct FootGoal<R = f32> {
        /// The flat foot: on the ground, and tilted with it.
        pub base: Transform<R>,
        pub pitch: R,
        pub ankle: Transform<R>,
        pub toes: R,
    }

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

    /// A foot on its way between the ground that it left and the ground where it will land.
    struct Flight<R = f32> {
        footing: Footing<R>,
        /// The flat foot where it stood.
        left: Transform<R>,
        track: FootTrack<R>,
        swing: R, slowness: R,
    }
}

impl<R: Real> FootGoal<R> {
    /// A foot that rolls on `base`.
    #[inline(always)]
    pub fn rolled(foot: &FootShape<R>, base: Transform<R>, pitch: R) -> Self {
        let ankle = Transform { position: rolled_ankle(foot, pitch), rotation: Quat::from_pitch(pitch) };
        Self { base, pitch, ankle: base * ankle, toes: toe_bend(pitch) }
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
        goals[index] = holds[index].advance(side, animation, ground);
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
    fn advance(&mut self, side: Side, animation: &Animation<R>, ground: &impl Ground<R>) -> FootGoal<R> {
        let (foot, index, down) = (&animation.shape.foot, side as usize, animation.is_down(side));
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

/// A flat foot on `spot`, tilted so that heel and toe tip both touch the ground.
#[inline(always)]
pub fn fit<R: Real>(foot: &FootShape<R>, spot: Place<R>, ground: &impl Ground<R>) -> Transform<R> {
    enter!(R, {
        let (ahead, length, half_width) =
            (Vec2::from_yaw(spot.yaw), foot.arch + foot.toes, foot.arch * HALF_WIDTH);
        let (middle, aside) = (spot.position + ahead * (foot.arch * 0.5), ahead.left() * half_width);
        let heel = ground.height(spot.position - ahead * foot.heel);
        let rise = (ground.height(spot.position + ahead * length) - heel) / (foot.heel + length);
        let across = (ground.height(middle + aside) - ground.height(middle - aside)) / (half_width * 2.0);
        // A pitch by the one slope and then a bank by the other, from the tangent of half of each.
        let (one, along) = (R::from(1.0), (rise * rise + 1.0).sqrt());
        let (pitch, across) = (-rise / (along + 1.0), across / along);
        let bank = across / ((across * across + 1.0).sqrt() + 1.0);
        let tilt = Quat { x: pitch, y: -pitch * bank, z: bank, w: one }.normalized();
        Transform {
            position: spot.position.at_height(heel + rise * foot.heel),
            rotation: Quat::from_yaw(spot.yaw) * tilt,
        }
    })
}

impl<R: Real> Flight<R> {
    /// It keeps clear of what lies between.
    #[inline(always)]
    fn goal(self, shape: &LegShape<R>, ground: &impl Ground<R>) -> FootGoal<R> {
        let Self { footing, left, track, swing, slowness } = self;
        let (foot, size) = (&shape.foot, (shape.length() / SHORT_LEG).at_most(1.0));
        // A short step is slow, and reads as a slide unless the foot sets off, lifts and arrives smartly.
        let short =
            ramp((footing.to.position - footing.from.position).length(), SHORT_STRIDE.0, SHORT_STRIDE.1);
        let progress = track.progress(swing).mix(swing, short * EVENNESS);
        let between = left.mix(fit(foot, footing.to, ground), progress);
        let base =
            Transform { position: footing.along(progress).position.at_height(between.position.y), ..between };
        let (mut ankle, toes) = (base * track.ankle(foot, swing), track.toes(swing));
        // The sole leaves and meets the ground briskly: lingering just above it reads as a scuff.
        let from_middle = (swing * 2.0 - 1.0).magnitude();
        let from_middle = (from_middle - (-from_middle + 1.0) * slowness).at_least(0.0);
        let arc = -from_middle * from_middle * from_middle + 1.0;
        let gently = R::from(1.0).mix(size * size, ramp(from_middle, GENTLE.0, GENTLE.1));
        let clearance = R::from(CLEARANCE.0)
            .mix(CLEARANCE.1.into(), short.at_least(ramp(slowness, 0.0, SLOW)))
            * gently
            * arc;
        let (softness, mut lift) = (ramp(from_middle, 1.0, LIFT_EASING.1) * LIFT_EASING.0, R::zero());
        for point in &foot.sole(ankle, foot.ball(ankle, toes)) {
            lift = soft_max(lift, clearance - (point.y - ground.height(point.flat())), softness);
        }
        ankle.position.y = ankle.position.y + lift;
        FootGoal { base, pitch: track.pitch, ankle, toes }
    }
}
