//! What a walker adds to the upper body of its clips: its gaze, its own manner, and a gesture over the rest.

use super::motion::Lean;
use crate::anim::{Carriage, Rig, Side};
use crate::math::{Lanes, Quat, Real, Vec3, lanewise};
use crate::stage::Manner;

// Shares of the gaze, for the waist, the chest, the neck and the head.
const GAZE_YAW: [f32; 4] = [0.08, 0.17, 0.3, 0.45];
const GAZE_PITCH: [f32; 4] = [0.0, 0.1, 0.35, 0.55];
/// And of the twist.
const TWIST: [f32; 4] = [0.45, 0.55, -0.4, -0.45];
/// The share of their swing and their manner that tucked arms lose, and the radians by which they come in.
const TUCKED: (f32, f32) = (0.8, 0.07);

lanewise! {
    #[derive(Default)]
    pub struct Bearing<R = f32> {
        /// Radians to the left and down.
        pub gaze: [R; 2],
        /// The share by which each arm swings further just now.
        pub swings: [R; 2],
        /// How much of its [`Manner`] shows, from 0 to 1.
        pub manner: R,
        /// Radians that the shoulders turn to the left, under a head that does not.
        pub twist: R,
        /// How far the arms are tucked in, from 0 to 1.
        pub tuck: R,
    }
}

/// A clip that is played on the upper body alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlay {
    pub clip: usize,
    pub time: f32,
    /// For each [`Part`](crate::anim::Part).
    pub weights: [f32; 3],
}

/// The changes to the blended rotations of a walker's spine and arms.
pub struct Adjustment<R = f32> {
    /// What the swing of each shoulder and elbow about the actor's carriage is multiplied by.
    pub gains: [R; 2],
    /// Then added to the [`adjusted_joints`], in the spaces of their parents.
    pub turns: [Quat<R>; 8],
}

/// The waist, chest, neck and head, the shoulders and the elbows. A rig with few joints has some twice.
pub fn adjusted_joints(Rig { skeleton, roles, .. }: &Rig) -> [usize; 8] {
    let (neck, [left, right]) = (skeleton.joints[roles.head].parent.unwrap_or(roles.head), roles.arms);
    [roles.waist, roles.chest, neck, roles.head, left.shoulder, right.shoulder, left.elbow, right.elbow]
}

impl<R: Real> Adjustment<R> {
    #[inline(always)]
    pub fn new(carriage: &Carriage, manner: &Manner<R>, lean: &Lean<R>, bearing: &Bearing<R>) -> Self {
        let (zero, own, [yaw, pitch]) = (R::zero(), bearing.manner, bearing.gaze);
        // A stoop is shared along the back, and the head and the arms undo it.
        let (stoop, tilt) = (manner.stoop * own * 0.5, manner.tilt * own);
        let head = [manner.nod * own - stoop * 2.0, manner.head_tilt * own - tilt];
        let mut adjustment = Self { gains: [zero; 2], turns: [Quat::zero(); 8] };
        for (joint, [bow, bank]) in [[stoop, tilt], [stoop, zero], [zero; 2], head].into_iter().enumerate() {
            adjustment.turns[joint] = turn(Vec3::new(
                bow + pitch * GAZE_PITCH[joint],
                yaw * GAZE_YAW[joint] + bearing.twist * TWIST[joint],
                bank,
            ));
        }
        adjustment.turns[0] = lean.waist() * adjustment.turns[0];
        adjustment.turns[3] = lean.head() * adjustment.turns[3];
        let (free, inward) = (bearing.tuck * -TUCKED.0 + 1.0, bearing.tuck * TUCKED.1);
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let (arm, shown) = (&manner.arms[index], own * free);
            adjustment.gains[index] = (arm.swing * own + bearing.swings[index] + 1.0) * free;
            adjustment.turns[4 + index] = turn(Vec3::new(
                -arm.forward * shown - stoop * 2.0,
                zero,
                (arm.out * shown - inward) * side.sign(),
            ));
            adjustment.turns[6 + index] = turn(Vec3::splat(carriage.hinges[index]) * (-arm.bend * shown));
        }
        adjustment
    }
}

/// About an axis by its length, nearly, for the small angles here.
#[inline(always)]
fn turn<R: Real>(Vec3 { x, y, z }: Vec3<R>) -> Quat<R> {
    Quat { x, y, z, w: 2.0.into() }.normalized()
}
