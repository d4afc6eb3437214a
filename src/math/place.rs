//! Positions with an orientation.

use std::ops::Mul;

use super::{Quat, Real, Vec2, Vec3, lanewise};

lanewise! {
    /// A position and a yaw on the ground plane. `a * b` is `b`, given relative to `a`, in `a`'s space.
    #[derive(Default)]
    pub struct Place<R = f32> {
        pub position: Vec2<R>,
        pub yaw: R,
    }
}

impl<R: Real> Place<R> {
    /// This place as seen from `origin`.
    #[inline(always)]
    pub fn relative_to(self, origin: Self) -> Self {
        Self {
            position: (self.position - origin.position).turned(-origin.yaw),
            yaw: (self.yaw - origin.yaw).wrapped(),
        }
    }

    /// Turns the short way round.
    #[inline(always)]
    pub fn mix(self, other: Self, share: R) -> Self {
        Self {
            position: self.position.mix(other.position, share),
            yaw: self.yaw + (other.yaw - self.yaw).wrapped() * share,
        }
    }

    /// Left and right exchanged.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { position: Vec2::new(-self.position.x, self.position.z), yaw: -self.yaw }
    }

    /// With the position scaled about the origin.
    #[inline(always)]
    pub fn scaled(self, scale: R) -> Self {
        Self { position: self.position * scale, ..self }
    }

    #[inline(always)]
    pub fn at_height(self, y: R) -> Transform<R> {
        Transform { position: self.position.at_height(y), rotation: Quat::from_yaw(self.yaw) }
    }
}

impl<R: Real> Mul for Place<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, local: Self) -> Self {
        Self { position: self * local.position, yaw: (self.yaw + local.yaw).wrapped() }
    }
}

impl<R: Real> Mul<Vec2<R>> for Place<R> {
    type Output = Vec2<R>;
    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "a transform turns a point, then moves it")]
    fn mul(self, local: Vec2<R>) -> Vec2<R> {
        self.position + local.turned(self.yaw)
    }
}

lanewise! {
    /// A rigid transform: a rotation, then a move. `a * b` applies `b` first.
    pub struct Transform<R = f32> {
        pub position: Vec3<R>,
        pub rotation: Quat<R>,
    }
}

impl Transform {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<R: Real> Transform<R> {
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: -(rotation * self.position), rotation }
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: R) -> Self {
        Self {
            position: self.position.mix(other.position, share),
            rotation: self.rotation.mix(other.rotation, share),
        }
    }

    /// Adds `other` to a weighted sum, as [`Quat::plus`] does.
    #[inline(always)]
    pub fn plus(self, other: Self, weight: R) -> Self {
        let position = self.position + other.position * weight;
        Self { position, rotation: self.rotation.plus(other.rotation, weight) }
    }

    /// Left and right exchanged.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { position: self.position.mirrored(), rotation: self.rotation.mirrored() }
    }
}

impl<R: Real> Mul for Transform<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, local: Self) -> Self {
        Self { position: self * local.position, rotation: self.rotation * local.rotation }
    }
}

impl<R: Real> Mul<Vec3<R>> for Transform<R> {
    type Output = Vec3<R>;
    #[inline(always)]
    fn mul(self, local: Vec3<R>) -> Vec3<R> {
        self.position + self.rotation * local
    }
}
