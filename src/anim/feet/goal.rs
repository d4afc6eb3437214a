//! Where a foot is to be, and how it lies on the ground.

use crate::anim::{FootShape, Ground, rolled_ankle, toe_bend};
use crate::math::{Place, Quat, Real, Transform, Vec2, enter, lanewise};

/// Half of a sole, as a share of the arch.
const HALF_WIDTH: f32 = 0.4;

lanewise! {
    /// Where a foot is to be, in the solvers' space.
    pub struct FootGoal<R = f32> {
        /// The flat foot: on the ground, and tilted with it.
        pub base: Transform<R>,
        pub pitch: R,
        pub ankle: Transform<R>,
        pub toes: R,
        /// The arch and the toes that it rolls on: its own, unless they are over an edge.
        pub rocker: [R; 2],
    }
}

impl<R: Real> FootGoal<R> {
    /// A foot that rolls on `base`.
    #[inline(always)]
    pub fn rolled(foot: &FootShape<R>, base: Transform<R>, pitch: R) -> Self {
        let ankle = Transform { position: rolled_ankle(foot, pitch), rotation: Quat::from_pitch(pitch) };
        Self { base, pitch, ankle: base * ankle, toes: toe_bend(pitch), rocker: [foot.arch, foot.toes] }
    }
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
