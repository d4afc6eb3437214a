//! A leg in standard form: a ball joint at the hip, hinges at knee and toes, and a sole.

use super::side::Side;
use crate::math::{Quat, Real, Transform, Vec3, inlined, lanewise};

lanewise! {
    /// A foot lying flat and pointing along +Z. Its sole runs from the heel to under the toe tip.
    pub struct FootShape<R = f32> {
        /// The ankle joint above the sole.
        pub ankle_height: R,
        /// The ball joint, and the toe tip, above the sole.
        pub ball_height: R,
        /// From the ankle back to where the heel meets the ground.
        pub heel: R,
        /// From the ankle forward to the ball.
        pub arch: R,
        /// From the ball forward to the tip.
        pub toes: R,
    }

    /// Either leg, since a rig is symmetric. At rest thigh and shin hang straight down.
    pub struct LegShape<R = f32> {
        /// The left hip joint in the pelvis's space.
        pub left_hip: Vec3<R>,
        pub thigh: R,
        pub shin: R,
        pub foot: FootShape<R>,
    }

    /// A leg's joints, each relative to the bone above it.
    pub struct LegPose<R = f32> {
        pub hip: Quat<R>,
        /// The bend about the thigh's X axis: 0 is straight.
        pub knee: R,
        pub ankle: Quat<R>,
        /// How far the toes are bent up from the foot.
        pub toes: R,
    }
}

/// A posed leg, in the space that its pelvis was given in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegPoints<R = f32> {
    pub hip: Transform<R>,
    pub knee: Transform<R>,
    pub ankle: Transform<R>,
    pub ball: Transform<R>,
    pub tip: Vec3<R>,
}

impl FootShape {
    /// Captures have no soles, so this has an adult's, in proportion to the `leg`. `arch` is from ankle to ball.
    pub fn of_adult(leg: f32, arch: Vec3, toes: f32) -> Self {
        let size = leg / 0.83;
        let (ball_height, heel) = (0.02 * size, 0.06 * size);
        Self { ankle_height: ball_height - arch.y, ball_height, heel, arch: arch.z, toes }
    }
}

impl<R: Real> FootShape<R> {
    /// The ball joint in the ankle's space.
    #[inline(always)]
    pub fn ball_offset(&self) -> Vec3<R> {
        Vec3::new(0.0.into(), self.ball_height - self.ankle_height, self.arch)
    }

    /// The ball joint of a foot whose toes are bent up by `toes`.
    #[inline(always)]
    pub fn ball(&self, ankle: Transform<R>, toes: R) -> Transform<R> {
        ankle * Transform { position: self.ball_offset(), rotation: Quat::from_pitch(-toes) }
    }

    /// The sole at the heel, under the ball and under the tip.
    #[inline(always)]
    pub fn sole(&self, ankle: Transform<R>, ball: Transform<R>) -> [Vec3<R>; 3] {
        let zero = R::from(0.0);
        [
            ankle * Vec3::new(zero, -self.ankle_height, -self.heel),
            ball * Vec3::new(zero, -self.ball_height, zero),
            ball * Vec3::new(zero, -self.ball_height, self.toes),
        ]
    }
}

impl<R: Real> LegShape<R> {
    #[inline(always)]
    pub fn scaled(&self, scale: R) -> Self {
        let FootShape { ankle_height, ball_height, heel, arch, toes } = self.foot;
        Self {
            left_hip: self.left_hip * scale,
            thigh: self.thigh * scale,
            shin: self.shin * scale,
            foot: FootShape {
                ankle_height: ankle_height * scale,
                ball_height: ball_height * scale,
                heel: heel * scale,
                arch: arch * scale,
                toes: toes * scale,
            },
        }
    }

    /// The hip joint in the pelvis's space.
    #[inline(always)]
    pub fn hip(&self, side: Side) -> Vec3<R> {
        Vec3 { x: self.left_hip.x * side.sign(), ..self.left_hip }
    }

    /// From hip to ankle with the knee straight.
    #[inline(always)]
    pub fn length(&self) -> R {
        self.thigh + self.shin
    }

    /// From hip to ankle with the knee bent by `knee`.
    #[inline(always)]
    pub fn span(&self, knee: R) -> R {
        let (thigh, shin) = (self.thigh, self.shin);
        let (sine, _) = (knee * 0.5).small_sine_cosine();
        (self.length() * self.length() - thigh * shin * sine * sine * 4.0).sqrt()
    }

    /// Forward kinematics.
    #[inline(always)]
    pub fn points(&self, side: Side, pelvis: Transform<R>, pose: &LegPose<R>) -> LegPoints<R> {
        let zero = R::from(0.0);
        let down = inlined!(|length: R| Vec3::new(zero, -length, zero));
        let hip = pelvis * Transform { position: self.hip(side), rotation: pose.hip };
        let knee = hip * Transform { position: down(self.thigh), rotation: Quat::from_pitch(pose.knee) };
        let ankle = knee * Transform { position: down(self.shin), rotation: pose.ankle };
        let ball = self.foot.ball(ankle, pose.toes);
        LegPoints { hip, knee, ankle, ball, tip: ball * Vec3::new(zero, zero, self.foot.toes) }
    }
}

impl<R: Real> LegPose<R> {
    /// The other leg doing the same.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { hip: self.hip.mirrored(), ankle: self.ankle.mirrored(), ..self }
    }
}

impl Default for LegPose {
    fn default() -> Self {
        Self { hip: Quat::IDENTITY, knee: 0.0, ankle: Quat::IDENTITY, toes: 0.0 }
    }
}
