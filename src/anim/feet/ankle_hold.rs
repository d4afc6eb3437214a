//! The usual fix, for comparison: the ankle is held from touchdown until the heel lifts.
//!
//! After that nothing keeps the toe in its place, and it creeps as it does in the recording.

use super::body::{Animation, Body, FootState};
use super::goal::fit;
use super::hips::Hips;
use crate::anim::ground::Ground;
use crate::anim::leg_ik::{headroom, reach, within_reach};
use crate::anim::rig::Side;
use crate::math::{DT, Inertializer, Place, Quat, Real, Transform, Vec2, Vec3};

/// The animated pitch, in radians, at which the heel counts as lifted.
const HEEL_LIFTS: f32 = 0.1;
/// Seconds to take hold, and to let go.
const BLEND: (f32, f32) = (0.08, 0.25);
/// Radians: the straightest that a knee is pulled.
const STRAIGHTEST: f32 = 0.1;
/// Metres before that at which the reach begins to give.
const SOFTENING: f32 = 0.005;

#[derive(Clone, Debug, Default)]
pub struct AnkleHold {
    feet: [Foot; 2],
    hips: Hips,
}

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    /// `None` until the first tick.
    held: Option<bool>,
    blend: Inertializer<Vec3>,
}

impl AnkleHold {
    pub fn solve(&mut self, animation: &Animation, ground: &impl Ground) -> Body {
        let (shape, mut body) = (&animation.shape, animation.body());
        let goals = Side::BOTH.map(|side| self.feet[side as usize].goal(side, animation, ground));
        let hips = Side::BOTH.map(|side| animation.leg(side).hip);
        let limit = shape.span(STRAIGHTEST);
        let room = |side: usize| headroom(hips[side].position, goals[side].position, limit);
        let rise = self.hips.follow(room(0).at_most(room(1)).at_most(0.0), f32::MIN, f32::MAX);
        for (side, (mut hip, goal)) in hips.into_iter().zip(goals).enumerate() {
            hip.position.y += rise;
            let goal =
                Transform { position: within_reach(hip.position, goal.position, limit, SOFTENING), ..goal };
            body.legs[side] =
                reach(shape, animation.turned_pelvis().rotation, hip, goal, animation.legs[side].toes);
            body.feet[side] =
                if self.feet[side].held == Some(true) { FootState::Flat } else { FootState::Free };
        }
        body.pelvis.position.y += rise;
        Body { hip_drop: -rise, ..body }
    }
}

impl Foot {
    fn goal(&mut self, side: Side, animation: &Animation, ground: &impl Ground) -> Transform {
        let (foot, index) = (&animation.shape.foot, side as usize);
        // The recorded foot, as high above the ground under it as it was above the studio floor.
        let ankle = animation.leg(side).ankle;
        let under = Place { position: ankle.position.flat(), yaw: ankle.rotation.yaw() };
        let floor = fit(foot, under, ground);
        let free = ankle.position + Vec3::Y * (floor.position.y - ground.height(Vec2::ZERO));

        let spot = animation.footings[index].to;
        let spot = Place { position: spot.position - animation.root.position, ..spot };
        let fixed = fit(foot, spot, ground) * (Vec3::Y * foot.ankle_height);
        let held = animation.is_down(side) && animation.tracks[index].pitch < HEEL_LIFTS;
        match (self.held.replace(held), held) {
            (Some(false), true) => self.blend.absorb(free - fixed, Vec3::ZERO, BLEND.0),
            (Some(true), false) => self.blend.absorb(fixed - free, Vec3::ZERO, BLEND.1),
            _ => {}
        }
        self.blend.advance(DT);
        Transform {
            position: if held { fixed } else { free } + self.blend.offset(),
            rotation: floor.rotation * Quat::from_yaw(-under.yaw) * ankle.rotation,
        }
    }
}
