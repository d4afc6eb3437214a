//! One foot's hold on the ground, and its way from one hold to the next.

use super::{Animation, FootTrack, Footing, Ground, roll, toe_bend};
use crate::math::{DT, Inertializer, Place, Quat, Real, Transform, Vec2, Vec3, ramp, soft_max};
use crate::rig::{FootShape, LegShape, Side};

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

/// Where a foot is to be, in the solvers' space.
#[derive(Clone, Copy, Debug)]
pub struct FootGoal {
    /// The flat foot: on the ground, and tilted with it.
    pub base: Transform,
    pub pitch: f32,
    pub ankle: Transform,
    pub toes: f32,
}

impl FootGoal {
    /// A foot that rolls on `base`.
    pub fn rolled(foot: &FootShape, base: Transform, pitch: f32) -> Self {
        let position = Vec3::Y * foot.ankle_height + roll(foot, pitch);
        Self {
            base,
            pitch,
            ankle: base * Transform { position, rotation: Quat::from_pitch(pitch) },
            toes: toe_bend(pitch),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hold {
    /// In the world: where the foot stands or, in a swing, where it stood.
    spot: Place,
    swinging: bool,
    /// The least pitch that the held foot can still have. Toes that have come down stay down, whatever fades in.
    toes_up: f32,
    /// The pitch that planting has added to the animation's, and its change over the last tick.
    heel_lift: Option<[f32; 2]>,
    release: Inertializer,
}

impl Hold {
    pub fn new(footing: Footing, swinging: bool) -> Self {
        let spot = if swinging { footing.from } else { footing.to };
        Self { spot, swinging, toes_up: f32::MIN, heel_lift: None, release: Inertializer::default() }
    }

    /// Lands, lifts or pivots the foot, and says where it is to be.
    pub fn advance(&mut self, side: Side, animation: &Animation, ground: &impl Ground) -> FootGoal {
        let (foot, index) = (&animation.shape.foot, side as usize);
        let (track, swing, aim) =
            (animation.tracks[index], animation.swings[index], animation.footings[index].to);
        match (std::mem::replace(&mut self.swinging, swing.is_some()), self.swinging) {
            (true, false) => (self.spot, self.toes_up) = (aim, f32::MIN),
            (false, true) => {
                let [lift, change] = self.heel_lift.take().unwrap_or_default();
                self.release.absorb(lift, change / DT, RELEASE);
            }
            _ => {}
        }
        self.release.advance(DT);
        let nearby = |spot: Place| Place { position: spot.position - animation.root.position, ..spot };
        if let Some(swing) = swing {
            let track = FootTrack { pitch: track.pitch + self.release.offset(), ..track };
            return swung(
                &animation.shape,
                Footing { from: nearby(self.spot), to: nearby(aim) },
                track,
                swing,
                ground,
            );
        }
        let pitch = track.pitch.at_least(self.toes_up);
        self.toes_up = pitch.at_most(0.0);
        self.pivot(side, foot, animation.root.yaw, pitch);
        FootGoal::rolled(foot, fit(foot, nearby(self.spot), ground), pitch)
    }

    /// Notes how much further than its animation the held foot was tipped, for the swing to carry on from.
    pub fn note_heel_lift(&mut self, lift: f32) {
        self.heel_lift = Some([lift, self.heel_lift.map_or(0.0, |[before, _]| lift - before)]);
    }

    /// Turns a foot that the body has twisted too far from: on its heel if the toes are up, else on its ball.
    fn pivot(&mut self, side: Side, foot: &FootShape, body_yaw: f32, pitch: f32) {
        let twist = (self.spot.yaw - body_yaw).wrapped() * side.sign();
        let excess = twist - twist.within(-TWIST_IN_AND_OUT.0, TWIST_IN_AND_OUT.1);
        if excess.magnitude() > 0.01 {
            let ahead = if pitch < TOES_UP { -foot.heel } else { foot.arch };
            let turn = Place { position: Vec2::new(0.0, ahead), yaw: -0.2 * excess * side.sign() };
            self.spot = self.spot * turn * Place { position: Vec2::new(0.0, -ahead), yaw: 0.0 };
        }
    }
}

/// A flat foot on `spot`, tilted so that heel and toe tip both touch the ground.
pub fn fit(foot: &FootShape, spot: Place, ground: &impl Ground) -> Transform {
    let (ahead, length) = (Vec2::from_yaw(spot.yaw), foot.arch + foot.toes);
    let height =
        |forward: f32, left: f32| ground.height(spot.position + ahead * forward + ahead.left() * left);
    let (heel, tip, half_width) = (height(-foot.heel, 0.0), height(length, 0.0), 0.4 * foot.arch);
    let rise = (tip - heel) / (foot.heel + length);
    let across =
        (height(0.5 * foot.arch, half_width) - height(0.5 * foot.arch, -half_width)) / (2.0 * half_width);
    let pitch = (-rise).angle_with(1.0);
    let bank = (across * pitch.sine_cosine().1).angle_with(1.0);
    Transform {
        position: spot.position.at_height(heel + rise * foot.heel),
        rotation: Quat::from_yaw(spot.yaw) * Quat::from_pitch(pitch) * Quat::from_bank(bank),
    }
}

/// A foot on its way between the ground that it left and the ground where it will land, clear of what lies
/// between.
fn swung(shape: &LegShape, footing: Footing, track: FootTrack, swing: f32, ground: &impl Ground) -> FootGoal {
    let (foot, size) = (&shape.foot, ((shape.thigh + shape.shin) / SHORT_LEG).at_most(1.0));
    // A short step is slow, and reads as a slide unless the foot sets off, lifts and arrives smartly.
    let short = ramp((footing.to.position - footing.from.position).length(), 1.0, 0.5);
    let progress = track.progress(swing).mix(swing, 0.3 * short);
    let between = fit(foot, footing.from, ground).mix(fit(foot, footing.to, ground), progress);
    let base =
        Transform { position: footing.along(progress).position.at_height(between.position.y), ..between };
    let (mut ankle, toes) = (base * track.ankle(foot, swing), track.toes(swing));
    // The sole leaves and meets the ground briskly: lingering just above it reads as a scuff.
    let from_middle = (2.0 * swing - 1.0).magnitude();

    let gently = 1.0.mix(size * size, ramp(from_middle, 0.2, 0.8));
    let clearance =
        CLEARANCE.0.mix(CLEARANCE.1, short) * gently * (1.0 - from_middle * from_middle * from_middle);
    let gaps = foot.sole(ankle, foot.ball(ankle, toes)).map(|point| point.y - ground.height(point.flat()));
    let softness = 0.02 * ramp(from_middle, 1.0, 0.6);
    ankle.position.y += gaps.into_iter().fold(0.0, |lift, gap| soft_max(lift, clearance - gap, softness));

    FootGoal { base, pitch: track.pitch, ankle, toes }
}
